// What a watched program did, with the watcher's addresses and handles turned into paths and names.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "probe/watcher/events.h"
#include "support/environment.h"

namespace gfxcheck {

/// The program, or one of its libraries.
struct LoadedObject {
  std::string path;
  WatchedRuntime runtime = kNoRuntime;
  /// The GPU runtime had started already.
  bool late = false;
  /// It registered GPU code with HIP.
  bool has_registered = false;
  /// It was not closed again, as it is when one of its needs is missing. A runtime that has started counts as open.
  bool is_open = true;
};

/// Where some GPU code is.
struct CodeSource {
  /// Empty if it is not known.
  std::string path;
  /// The code was handed over in memory, and `path` is the watcher's copy, which may be gone if it loaded.
  bool in_memory = false;
  /// For a bundle that a library registered: its address, as the library's own headers count.
  std::optional<uint64_t> address;

  friend auto operator<=>(const CodeSource&, const CodeSource&) = default;
};

struct WatchedCall {
  CallRole role = kStartsHip;
  std::string function;
  /// The path of the object that made the call.
  std::string caller;
  CodeSource code;
  /// Mangled; it may be a variable.
  std::string kernel;
  int device = 0;
  uint64_t milliseconds = 0;
  /// Nothing if it never returned.
  std::optional<int> result;
  /// It never returned because of an abort.
  bool aborted = false;

  bool succeeded() const { return result == 0; }
  bool is_hsa() const { return function.starts_with("hsa_"); }
  bool is_start() const { return role == kStartsHip || role == kStartsHsa; }
  bool is_load() const { return role == kLoadsPath || role == kLoadsImage; }
  /// Whether its success shows that GPU code has been loaded.
  bool uses_code() const { return !is_start() && role != kRegistersBundle; }
};

struct MissingLibrary {
  std::string name;
  /// The path of the object that wanted it.
  std::string seeker;
  /// It is in that object's list of needs, rather than something that the object tried to open.
  bool is_need = false;

  friend bool operator==(const MissingLibrary&, const MissingLibrary&) = default;
};

struct WatchedProcess {
  /// In the order of loading, with the program first.
  std::vector<LoadedObject> objects;
  std::vector<MissingLibrary> missing;
  /// Libraries that the dynamic loader found, and then did not open.
  std::set<std::string> refused;
  /// Files that it tried in vain to read, and that are called like a kernel library's.
  std::set<std::string> missed_files;
  bool started_runtime = false;
  /// Those that may bear on ROCm, as they were when the runtime started.
  Environment variables;
  /// The target id of each device of HIP's, in its order.
  std::vector<std::string> devices;
  /// Every module load; the first use and the first failure of each kernel on each device; and registrations that
  /// never returned.
  std::vector<WatchedCall> calls;
  /// The path of the object that aborted it, if that was in none of the calls.
  std::string aborted_by;
  /// The runtimes whose calls could not be watched.
  std::vector<std::string> unwatched;
};

struct Record {
  /// A process that calls exec counts as another from then on.
  std::vector<WatchedProcess> processes;
  /// False if events were lost.
  bool is_whole = true;
};

Record read_record(const std::string& folder);

}  // namespace gfxcheck
