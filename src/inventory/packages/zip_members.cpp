#include "inventory/packages/zip_members.h"

namespace gfxcheck {

std::unique_ptr<ArchiveReader> ZipMembers::take_reader_before(uint64_t number) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(idle_, [&](const auto& reader) { return reader->count() < number; });
  if (found == idle_.end()) return std::make_unique<ArchiveReader>(zip_, PackageFormat::Zip);
  auto reader = std::move(*found);
  idle_.erase(found);
  return reader;
}

Member ZipMembers::read(uint64_t number, const std::function<Member(Stream&)>& use) {
  auto reader = take_reader_before(number);
  while (reader->count() < number) {
    if (!reader->next_entry()) throw InputError(Problem::Kind::Unreadable, "it changed while it was being read");
  }
  Member member = use(*reader);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(reader));
  return member;
}

}  // namespace gfxcheck
