// Host files: what they tell the dynamic loader, and GPU code that is not in its usual place.
#include "container/read_file.h"
#include "container/x86_calls.h"
#include "helpers/checking.h"
#include "helpers/offloading.h"

namespace gfxcheck::test {
namespace {

using namespace std::string_literals;

class Hosts : public testing::Test {
 protected:
  json check_content(const std::string& content, const std::string& gpu) const {
    return check(scratch_.write("input", content), gpu, "6.3");
  }

  static std::string with_section(const std::string& name, const std::string& content) {
    return host_library({.sections = {{name, content}}});
  }

  Scratch scratch_;
};

TEST_F(Hosts, RocmsSymbolsAndVersionsAreKeptAndNoOthers) {
  const std::string library =
      host_library({.imported = {"hipInit", "malloc"},
                    .exported = {"rsmi_init", "helper"},
                    .needed_versions = {{"libamdhip64.so.6", "hip_6.0"}, {"libc.so.6", "GLIBC_2.2"}},
                    .defined_versions = {"rsmi_1"},
                    .executable_stack = true});
  const HostBinary host = *read_file_contents(memory_bytes(library), "", {.host_symbols = true}).host;
  EXPECT_TRUE(host.executable_stack);
  EXPECT_THAT(host.symbols->imported, ElementsAre("hipInit"));
  EXPECT_THAT(host.symbols->exported, ElementsAre("rsmi_init"));
  EXPECT_THAT(host.symbols->needed_versions, ElementsAre(testing::FieldsAre("libamdhip64.so.6", "hip_6.0")));
  EXPECT_THAT(host.symbols->defined_versions, ElementsAre("rsmi_1"));
}

TEST_F(Hosts, BundlesOfARenamedOrUnlistedSectionMustEachLoad) {
  const std::string library = read_fixture("libone_bundle_lacks_gfx90a.so");
  std::string renamed = library;
  renamed[renamed.find(".hip_fatbin") + 1] = 'z';
  const std::string unlisted = patched<uint32_t>(patched<uint64_t>(library, 40, 0), 60, 0);
  for (const std::string& content : {renamed, unlisted}) {
    EXPECT_THAT(check_content(content, "gfx1030"), Passes());
    EXPECT_EQ(only_error(check_content(content, "gfx90a"))["code"], "target-missing");
  }
}

TEST_F(Hosts, LibrariesInsideUnknownDataAreNotAlternatives) {
  const std::string data = "an unknown container" + library_for({"gfx1030", "gfx90a"}) + "x" + library_for({"gfx1030"});
  EXPECT_THAT(check_content(data, "gfx1030"), Passes());
  EXPECT_EQ(only_error(check_content(data, "gfx90a"))["code"], "target-missing");
}

TEST_F(Hosts, AnLtoObjectHasUnlinkedCode) {
  EXPECT_THAT(listed(fixture("norm_lto.o")), ElementsAre("gfx1030", "gfx90a"));
  EXPECT_EQ(check(fixture("norm_lto.o"), "gfx90a")["verdict"], "unknown");
  EXPECT_EQ(only_error(check(fixture("norm_lto.o"), "gfx1100"))["code"], "target-missing");
}

TEST_F(Hosts, ADebugFileIsNeitherDamagedNorLoaded) {
  scratch_.write("libvector.so", read_fixture("libvector.so"));
  const std::string debug = scratch_.write("libvector.so.debug", read_fixture("libvector.so.debug"));
  EXPECT_THAT(check(scratch_.path(), "gfx1030", "6.3"), Passes());
  EXPECT_THAT(only_error(check(debug, "gfx1030", "6.3")), Mentions("debug information"));
}

TEST_F(Hosts, OffloadingRecordsOfBothVersionsAreRead) {
  const std::string triple = "amdgcn-amd-amdhsa";
  const std::string records =
      offloading_record({{"gfx900", object_for("gfx900")}}, triple, 1) +
      offloading_record({{"gfx1030", object_for("gfx1030")}, {"gfx90a", "BC\xc0\xde"}}, triple, 2);
  EXPECT_THAT(listed(scratch_.write("input", with_section(".llvm.offloading", records))),
              ElementsAre("gfx900", "gfx1030", "gfx90a"));
}

TEST_F(Hosts, ANewerRecordOrTripleIsTooNewAndNeverSkipped) {
  const Entries images{{"gfx90a", object_for("gfx90a")}};
  const std::string known = offloading_record({{"gfx1030", object_for("gfx1030")}}, "amdgcn-amd-amdhsa", 2);
  for (const std::string& newer :
       {offloading_record(images, "amdgcn-amd-amdhsa", 3), offloading_record(images, "amdgpu9.0a-amd-amdhsa", 2)}) {
    const json report = check_content(with_section(".llvm.offloading", known + newer), "gfx90a");
    EXPECT_EQ(report["verdict"], "unknown");
    EXPECT_THAT(report, Mentions("too new to read"));
    EXPECT_THAT(report, Not(Mentions("corrupt")));
  }
}

std::optional<std::vector<X86Call>> calls_at_4096(const std::string& code, uint64_t budget = 1000) {
  return calls_in_function(memory_bytes(code), 4096, budget);
}

TEST(X86Calls, ArgumentsAreFollowedThroughRegisters) {
  // lea rdx, [rip + 16]; mov rcx, rdx; mov edi, 5; call +32; ret
  const auto calls = calls_at_4096("\x48\x8d\x15\x10\0\0\0\x48\x89\xd1\xbf\x05\0\0\0\xe8\x20\0\0\0\xc3"s);
  ASSERT_TRUE(calls);
  EXPECT_THAT(*calls, ElementsAre(testing::FieldsAre(4096 + 20 + 32, false, 5, 4096 + 7 + 16)));
}

TEST(X86Calls, AFunctionThatIsNotWhollyUnderstoodGivesNothing) {
  EXPECT_FALSE(calls_at_4096("\x0f\x05\xc3")) << "an unknown instruction";
  EXPECT_FALSE(calls_at_4096("\xe9\x01")) << "cut short";
  EXPECT_FALSE(calls_at_4096(std::string(100, '\x90') + "\xc3", 50)) << "past the budget";
}

}  // namespace
}  // namespace gfxcheck::test
