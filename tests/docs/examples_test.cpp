#include <gtest/gtest.h>

#include "helpers/run.h"

namespace gfxcheck::test {
namespace {

TEST(Manual, ExamplesPrintWhatTheyShow) {
  const ProgramResult result =
      shell("python3 -B '" GFXCHECK_SOURCE_DIR "/tests/docs/examples.py' '" GFXCHECK_PROGRAM "' 2>&1");
  EXPECT_EQ(result.exit_code, 0) << result.out << "To accept it: python3 tests/docs/examples.py PROGRAM --rewrite";
}

}  // namespace
}  // namespace gfxcheck::test
