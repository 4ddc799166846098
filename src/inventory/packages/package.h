// An archive after it was read: the name of every member, and what was found in each.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "container/file_contents.h"
#include "inventory/inventory.h"
#include "io/bytes.h"
#include "support/environment.h"

namespace gfxcheck {

struct Package;

/// What reading one file gave.
struct Examined {
  FileContents contents;
  /// If it is an archive.
  std::shared_ptr<const Package> package;
  /// If the request keeps bytes.
  Bytes bytes;

  bool is_of_interest() const {
    return package || contents.host || !contents.units.empty() || !contents.problems.empty() ||
           contents.tensile_index || contents.other != OtherKind::None;
  }
};

/// A file of a saved image, as it is held against the image's manifest.
struct Digest {
  uint64_t size = 0;
  /// In lower-case hexadecimal.
  std::string sha256;
  bool is_compressed = false;
  /// A tar archive without members is only zeros, with no header to know it by.
  bool is_empty_tar = false;
};

enum class NodeKind { Missing, File, Folder, Link, Special };

struct Member {
  NodeKind kind = NodeKind::File;
  uint64_t size = 0;
  /// A link's target; or the content of the few small files that steer a search, such as ld.so.cache.
  std::string text;
  /// Its name in the archive, if it is installed under another.
  std::string stored_name;
  /// Null if there was nothing of interest.
  std::shared_ptr<const Examined> examined;
  /// Only if it is named as the files of a saved image are.
  std::shared_ptr<const Digest> digest;
};

struct Package {
  enum class Kind {
    Archive,
    /// One file that is merely compressed.
    SingleFile,
    /// An archive at the end of a file that counts in its own right, as a program does.
    Appended,
  };

  Kind kind = Kind::Archive;
  /// Null unless a package manager installs it.
  std::shared_ptr<const PackageId> id;
  /// By normal absolute path. Folders that only hold other members need not be here.
  std::map<std::string, Member> members;
  std::vector<Problem> problems;
  /// The variables that a container image sets.
  std::optional<Environment> environment;
  /// Bytes of the archive for each byte of its members.
  double packed_share = 1;
};

}  // namespace gfxcheck
