#include "codeobject/metadata.h"

#include "helpers/checking.h"

namespace gfxcheck::test {
namespace {

TEST(Metadata, EachKernelHasItsOwnHostcallHoweverItsArgumentsRepeat) {
  json kernels = json::array();
  for (size_t index = 0; index < 200; ++index) {
    const char* kind = index % 3 == 0 ? "hidden_hostcall_buffer" : "hidden_default_queue_x";
    const json arguments = json::array({{{".size", index % 20 < 10 ? 8 : index}}, {{".value_kind", kind}}});
    kernels.push_back({{".args", arguments}, {".name", std::to_string(index)}});
  }
  std::string note;
  json::to_msgpack({{"amdhsa.kernels", kernels}}, note);

  const Metadata metadata = read_metadata({{"AMDGPU", elf::NT_AMDGPU_METADATA, note}}, {});
  ASSERT_EQ(metadata.kernels.size(), kernels.size());
  for (size_t index = 0; index < kernels.size(); ++index) {
    EXPECT_EQ(metadata.kernels[index].name, std::to_string(index));
    EXPECT_EQ(metadata.kernels[index].resources.hostcall, index % 3 == 0) << index;
  }
}

}  // namespace
}  // namespace gfxcheck::test
