#include "inventory/packages/thinned_library.h"

#include <algorithm>
#include <vector>

#include "container/bundle.h"
#include "inventory/packages/read_again.h"
#include "io/elf_file.h"
#include "io/spool.h"

namespace gfxcheck {
namespace {

/// The bundles that a library registers each begin a page, and their tables fit in it.
constexpr uint64_t kPageSize = 4096;

struct Omission {
  uint64_t start = 0;
  uint64_t end = 0;
  /// By this omission and all before it.
  uint64_t total_left_out = 0;
};

/// A bundle's first page and then zeros, which is enough to read its table.
class FirstPageOfBundle final : public ByteSource {
 public:
  explicit FirstPageOfBundle(std::string_view page) : page_(page) {}

  uint64_t size() const override { return uint64_t{1} << 40U; }
  void read(uint64_t offset, std::span<char> out) override {
    std::ranges::fill(out, '\0');
    if (offset < page_.size()) page_.copy(out.data(), out.size(), offset);
  }

 private:
  std::string_view page_;
};

/// In the order of their offsets.
std::vector<CodeObject> unchosen_entries(std::string_view page, const ReadPlan& plan) {
  Limits limits = plan.limits;
  limits.entries = kPageSize / (3 * sizeof(uint64_t));
  LoadUnit unit;
  try {
    unit = locate_bundle(Bytes(std::make_shared<FirstPageOfBundle>(page)), limits).unit;
  } catch (const InputError&) {
    return {};  // The readers will say what is wrong with it.
  }
  unit.registered = true;
  const std::vector<bool> chosen = plan.choose(unit);
  std::vector<CodeObject> entries;
  for (size_t index = 0; index < chosen.size(); ++index) {
    if (!chosen[index]) entries.push_back(std::move(unit.objects[index]));
  }
  std::ranges::sort(entries, {}, &CodeObject::offset);
  return entries;
}

/// Passes a library on without its omissions.
class ThinningStream final : public Stream {
 public:
  ThinningStream(Stream& source, const ReadPlan& plan) : source_(source), plan_(plan) {}

  std::string_view next() override {
    while (!rest_.empty() || !(rest_ = source_.next()).empty()) {
      while (next_omission_ < omissions_.size() && omissions_[next_omission_].end <= position_) ++next_omission_;
      if (next_omission_ == omissions_.size()) return take_and_look_for_table();
      const Omission& omission = omissions_[next_omission_];
      if (position_ < omission.start) return take(omission.start - position_);
      take(omission.end - position_);
    }
    return {};
  }

  uint64_t position() const { return position_; }
  const std::vector<Omission>& omissions() const { return omissions_; }

 private:
  std::string_view take(uint64_t most) {
    const std::string_view piece = rest_.substr(0, most);
    rest_.remove_prefix(piece.size());
    position_ += piece.size();
    return piece;
  }

  std::string_view take_and_look_for_table() {
    const bool begins_page = position_ % kPageSize == 0;
    const std::string_view piece = take(kPageSize - position_ % kPageSize);
    const bool may_begin_bundle = begins_page && kBundleMagic.starts_with(piece.substr(0, kBundleMagic.size()));
    if (may_begin_bundle || !page_.empty()) page_ += piece;
    if (page_.size() == kPageSize) {
      if (page_.starts_with(kBundleMagic)) add_omissions(position_ - kPageSize);
      page_.clear();
    }
    return piece;
  }

  void add_omissions(uint64_t bundle_start) {
    // Its header is always read, and the search for a bundle after padding looks a page ahead.
    constexpr uint64_t kKeptOfEachEntry = 2 * kPageSize;
    for (const CodeObject& entry : unchosen_entries(page_, plan_)) {
      const Omission last = omissions_.empty() ? Omission() : omissions_.back();
      const uint64_t start = std::max(bundle_start + entry.offset + kKeptOfEachEntry, last.end);
      const uint64_t end = bundle_start + entry.offset + entry.size;
      if (start < end) omissions_.push_back({start, end, last.total_left_out + end - start});
    }
  }

  Stream& source_;
  const ReadPlan& plan_;
  /// Of the source's latest piece, and where that begins.
  std::string_view rest_;
  uint64_t position_ = 0;
  /// What has come so far of a page that may begin a bundle.
  std::string page_;
  std::vector<Omission> omissions_;
  size_t next_omission_ = 0;
};

/// Puts what was kept back at its offsets.
class ThinnedLibrary final : public ByteSource {
 public:
  ThinnedLibrary(Bytes kept, std::vector<Omission> omissions, uint64_t size)
      : kept_(std::move(kept)), omissions_(std::move(omissions)), size_(size) {}

  uint64_t size() const override { return size_; }
  void read(uint64_t offset, std::span<char> out) override {
    const auto next_omission = std::ranges::upper_bound(omissions_, offset, {}, &Omission::end);
    if (next_omission != omissions_.end() && next_omission->start < offset + out.size()) throw ReadAgainPlainly();
    const uint64_t left_out = next_omission == omissions_.begin() ? 0 : std::prev(next_omission)->total_left_out;
    kept_.read(offset - left_out, out, "a library");
  }

 private:
  Bytes kept_;
  std::vector<Omission> omissions_;
  uint64_t size_;
};

}  // namespace

bool can_be_thinned(std::string_view head, const ReadPlan& plan) {
  if (plan.depth == ReadPlan::Depth::Everything || !is_elf64(head) || head.size() < sizeof(elf::Elf64_Ehdr)) {
    return false;
  }
  // Of any other file, the kernels that it will ask for are learnt from all of a bundle's entries.
  const auto header = number_at<elf::Elf64_Ehdr>(head, 0);
  return header.e_machine == elf::EM_X86_64 && header.e_type != elf::ET_REL;
}

Bytes spool_thinned(Stream& library, const ReadPlan& plan) {
  ThinningStream thinning(library, plan);
  Bytes kept = spool(thinning, plan.workers);
  if (thinning.omissions().empty()) return kept;
  return Bytes(std::make_shared<ThinnedLibrary>(std::move(kept), thinning.omissions(), thinning.position()));
}

}  // namespace gfxcheck
