#include "inventory/packages/inflation_budget.h"

#include <algorithm>
#include <atomic>

#include "inventory/packages/read_again.h"
#include "io/xz_threads.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kWhat = "the archive";
// One member may be mostly padding, as a library is after its code has moved out; a bomb needs more than that.
constexpr uint64_t kGraceForOneMember = uint64_t{6} << 30U;
constexpr uint64_t kGraceForTheRest = uint64_t{1} << 30U;

}  // namespace

struct InflationBudget::Sums {
  uint64_t file_size = 0;
  std::atomic<uint64_t> members = 0;
  std::atomic<uint64_t> promised = 0;
};

class InflationBudget::CountedFile final : public ByteSource {
 public:
  explicit CountedFile(Bytes file) : file_(std::move(file)) {}

  uint64_t size() const override { return file_.size(); }
  void read(uint64_t offset, std::span<char> out) override {
    file_.read(offset, out, kWhat);
    read_ += out.size();
  }
  uint64_t next_data(uint64_t offset) override { return file_.next_data(offset); }
  uint64_t read_so_far() const { return std::min(read_.load(), size()); }

 private:
  Bytes file_;
  std::atomic<uint64_t> read_ = 0;
};

class InflationBudget::Metered final : public Stream {
 public:
  Metered(InflationBudget& budget, Stream& source, uint64_t paid) : budget_(budget), source_(source), paid_(paid) {}

  std::string_view next() override {
    const std::string_view piece = source_.next();
    const uint64_t unpaid = piece.size() - std::min<uint64_t>(piece.size(), paid_);
    paid_ -= piece.size() - unpaid;
    unstated_ += unpaid;
    budget_.inflated_ += piece.size();
    enforce(budget_.limits_, &Limits::inflated, unstated_, "a member's inflated size");
    budget_.enforce_ratios(unstated_);
    budget_.promise(unpaid);
    return piece;
  }

 private:
  InflationBudget& budget_;
  Stream& source_;
  uint64_t paid_;
  uint64_t unstated_ = 0;
};

InflationBudget::InflationBudget(const Limits& limits, std::shared_ptr<Sums> sums, uint64_t size)
    : limits_(limits), sums_(std::move(sums)), size_(size) {}

InflationBudget::InflationBudget(const Limits& limits, const Bytes& file)
    : InflationBudget(limits, std::make_shared<Sums>(), file.size()) {
  sums_->file_size = std::max<uint64_t>(size_, 1);
  file_ = std::make_shared<CountedFile>(file);
}

InflationBudget InflationBudget::for_member(uint64_t size) const { return {limits_, sums_, size}; }

Bytes InflationBudget::file() const { return Bytes(file_); }

uint64_t InflationBudget::read_so_far() {
  const uint64_t read = file_ ? file_->read_so_far() : size_;
  if (!reads_ahead_) return read;
  if (milestones_.empty() || milestones_.back().read < read) milestones_.push_back({inflated_, read});
  for (; !milestones_.empty() && milestones_.front().inflated + kMostInflatedAhead <= inflated_;
       milestones_.pop_front()) {
    surely_used_ = milestones_.front().read;
  }
  return surely_used_;
}

void InflationBudget::enforce_ratios(uint64_t unstated_size) {
  const uint64_t compressed = read_so_far();
  try {
    enforce_ratio(limits_, unstated_size, compressed, kWhat, kRatioGrace);
    enforce_total(inflated_, compressed);
  } catch (const InputError&) {
    if (reads_ahead_) throw ReadAgainPlainly();
    throw;
  }
}

void InflationBudget::admit(uint64_t stated_size) {
  // Threads may step past a limit together, so a refusal names the first amount that is too much.
  if (++sums_->members > limits_.members) {
    enforce(limits_, &Limits::members, limits_.members + 1, "the number of members");
  }
  enforce(limits_, &Limits::inflated, stated_size, "a member's inflated size");
  largest_ = std::max(largest_, stated_size);
  enforce_total(promised_ + stated_size, size_);
  promise(stated_size);
}

void InflationBudget::promise(uint64_t size) {
  promised_ += size;
  const uint64_t sum = sums_->promised += size;
  if (sum > kGraceForOneMember && sum / sums_->file_size > limits_.ratio) {
    const uint64_t ratio = std::max(kGraceForOneMember / sums_->file_size, limits_.ratio + 1);
    enforce(limits_, &Limits::ratio, ratio, "the archive's compression ratio");
  }
}

std::unique_ptr<Stream> InflationBudget::meter(Stream& source, uint64_t admitted_size) {
  return std::make_unique<Metered>(*this, source, admitted_size);
}

void InflationBudget::enforce_total(uint64_t inflated, uint64_t compressed) const {
  enforce_ratio(limits_, inflated, compressed, kWhat, kGraceForOneMember);
  enforce_ratio(limits_, inflated - std::min(inflated, largest_), compressed, kWhat, kGraceForTheRest);
}

}  // namespace gfxcheck
