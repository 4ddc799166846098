#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "inventory/packages/archive_reader.h"

namespace gfxcheck {

/// Lets several threads each read a member of one ZIP file. A reader only moves forward and is costly to open, so
/// those that are idle are kept; asking for members in rising order needs no more of them than there are threads.
class ZipMembers {
 public:
  explicit ZipMembers(Bytes zip) : zip_(std::move(zip)) {}

  /// `number` counts entries from 1, as ArchiveReader::count does.
  Member read(uint64_t number, const std::function<Member(Stream&)>& use);

 private:
  std::unique_ptr<ArchiveReader> take_reader_before(uint64_t number);

  Bytes zip_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<ArchiveReader>> idle_;
};

}  // namespace gfxcheck
