#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "support/text.h"
#include "triage/signature.h"
#include "triage/triage_helpers.h"

namespace gfxcheck::test {
namespace {

TEST(TriageSignatures, EachIsARowThatAPersonCanReview) {
  constexpr size_t kLongestPattern = 120;
  std::set<std::string_view> names;
  for (const triage::Signature* row : triage::all_signatures()) {
    SCOPED_TRACE(row->name);
    EXPECT_TRUE(names.insert(row->name).second);
    EXPECT_LE(std::string_view(row->pattern.source()).size(), kLongestPattern);
    EXPECT_TRUE(row->pattern.in(lowercase(row->example)));
    EXPECT_FALSE(row->pattern.in(""));
    EXPECT_TRUE(contains(row->source, ":") || row->source == triage::kSeenInReports ||
                row->source == triage::kOwnWords);
  }
}

TEST(TriageSignatures, EachExampleIsReadAsItsMessage) {
  for (const triage::Signature* row : triage::all_signatures()) {
    const auto answer = triage_of("ROCm\n" + std::string(row->example), {"--why"});
    if (row->meaning.level == triage::Level::Harmless) {
      EXPECT_EQ(first_cause(answer), "none") << row->name;
    } else {
      EXPECT_THAT(answer["steps"].dump(), testing::HasSubstr("line 2: " + std::string(row->name) + ","));
    }
  }
}

}  // namespace
}  // namespace gfxcheck::test
