#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "inventory/collect.h"
#include "inventory/packages/package.h"
#include "io/spool.h"

namespace gfxcheck {

/// Reads one file of any kind, archives included. May be used from several threads.
class Examiner {
 public:
  explicit Examiner(const CollectRequest& request) : request_(request) {}

  const CollectRequest& request() const { return request_; }

  /// Never throws for bad input. `name` is the file's own.
  std::shared_ptr<Examined> examine(const Bytes& bytes, std::string_view name, bool probably_unwanted);

  /// For a file that is not an archive.
  std::shared_ptr<Examined> examine_plain(const Bytes& bytes, std::string_view name, bool probably_unwanted);

  /// Throws InputError once the files that were read hold more than one report may.
  void enforce_report_limit() const;

  bool wants_bytes_of(const Examined& examined) const;
  Store& store() { return store_; }

 private:
  const CollectRequest& request_;
  Store store_;
  std::atomic<uint64_t> items_ = 0;
};

std::shared_ptr<Examined> unreadable(Problem problem);

/// Whether some part of `path` carries targets, none of them a wanted one.
bool named_for_other_gpus(std::string_view path, const ReadPlan& plan);

}  // namespace gfxcheck
