#include "codeobject/demangle.h"
#include "helpers/checking.h"

namespace gfxcheck::test {
namespace {

class Reading : public testing::Test {
 protected:
  /// Under a name that says nothing.
  std::string file(const std::string& content) { return scratch_.write("data" + std::to_string(count_++), content); }

  Scratch scratch_;
  int count_ = 0;
};

TEST_F(Reading, EveryCodeObjectVersionGivesItsTargetAndKernels) {
  const std::tuple<const char*, int, const char*> cases[] = {{"gfx900_xnack-_v2.co", 2, "gfx900:xnack-"},
                                                             {"gfx1030_v3.co", 3, "gfx1030"},
                                                             {"gfx906_sramecc+_v4.co", 4, "gfx906:sramecc+"},
                                                             {"gfx1030_v5.co", 5, "gfx1030"},
                                                             {"gfx11-generic_v6.co", 6, "gfx11-generic"}};
  for (const auto& [name, version, target] : cases) {
    const json object = run_json({"list", "--kernels", fixture(std::string("oracle/") + name)})["code_objects"][0];
    EXPECT_EQ(object["version"], version);
    EXPECT_EQ(object["target"], target);
    ASSERT_EQ(object["kernels"].size(), 1U) << name;
    EXPECT_EQ(object["kernels"][0]["name"], "scale");
    EXPECT_EQ(object["kernels"][0]["vgprs"], 2);
  }
}

TEST_F(Reading, KernelsHaveTheirResourcesAndReadableNames) {
  const json kernel = run_json({"list", "--kernels", fixture("libvector.so")})["code_objects"][1]["kernels"][0];
  EXPECT_EQ(kernel["name"], "void demo::reverse<double>(double*)");
  EXPECT_EQ(kernel["lds"], 64 * 8);
  EXPECT_EQ(kernel["wavefront_size"], 64);
  EXPECT_EQ(kernel["hostcall"], false);
  EXPECT_EQ(run_json({"list", "--kernels", fixture("hostcall.co")})["code_objects"][0]["kernels"][0]["hostcall"], true);
}

TEST_F(Reading, ANameThatWouldExplodeStaysMangled) {
  std::string name = "_Z1f1AIiiE";
  for (const char earlier : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"))
    name += fmt::format("S_IS{0}_S{0}_E", earlier);
  EXPECT_EQ(demangle(name.substr(0, 20)), "f(A<int, int>, A<A<int, int>, A<int, int>>)");
  EXPECT_EQ(demangle(name), name);
}

TEST_F(Reading, RealHostFilesOfEveryKind) {
  EXPECT_THAT(listed(fixture("program")), ElementsAre("gfx1030"));
  EXPECT_THAT(listed(fixture("norm.dll")), ElementsAre("gfx1030", "gfx1100"));
  EXPECT_THAT(listed(fixture("norm.obj")), ElementsAre("gfx1030", "gfx1100"));
  EXPECT_THAT(listed(fixture("norm_offloading.o"), "format"), ElementsAre("bitcode", "bitcode"));
  EXPECT_THAT(listed(fixture("norm_relocatable_device_code.o")), ElementsAre("gfx1030", "gfx90a"));
  EXPECT_THAT(listed(fixture("libstatic.a"), "path"),
              ElementsAre(EndsWith("libstatic.a!norm_one.o"), EndsWith("!norm_relocatable_device_code.o"), testing::_));
  EXPECT_EQ(listed(fixture("libmixed_compression.so")).size(), 6U);
}

TEST_F(Reading, BundlesOfEveryCompressionMixInAnyOrder) {
  std::vector<std::pair<std::string, std::string>> bundles{
      {"gfx1010", compressed_bundle(bundle_for({"gfx1010"}), 1)},
      {"gfx1011", compressed_bundle(bundle_for({"gfx1011"}), 1, Codec::Zlib)},
      {"gfx1030", compressed_bundle(bundle_for({"gfx1030"}), 2, Codec::Zlib)},
      {"gfx1100", compressed_bundle(bundle_for({"gfx1100"}), 3)},
      {"gfx900", bundle_for({"gfx900"})}};
  for (size_t turn = 0; turn < bundles.size(); ++turn, std::ranges::rotate(bundles, bundles.begin() + 1)) {
    std::string section;
    Words expected;
    for (const auto& [target, bytes] : bundles) {
      section = padded(section + bytes, turn % 2 == 0 ? 4096 : 1);
      expected.push_back(target);
    }
    EXPECT_EQ(listed(file(host_library({.fatbin = section}))), expected);
  }
}

TEST_F(Reading, MagicBytesInsideAPayloadDoNotSplitIt) {
  const std::string inner = compressed_bundle(bundle_for({"gfx900"}), 2);
  EXPECT_THAT(listed(file(host_library({.fatbin = bundle({{"gfx1030", object_for("gfx1030") + inner}})}))),
              ElementsAre("gfx1030"));
}

TEST_F(Reading, JunkInAFatbinIsAFindingAndTheRestIsStillRead) {
  const std::string first = padded(bundle_for({"gfx1030"}), 4096);
  const std::string library = host_library({.fatbin = padded(first + "junk", 4096) + bundle_for({"gfx90a"})});
  const json listing = run_json({"list", file(library)});
  EXPECT_EQ(listing["code_objects"].size(), 2U);
  EXPECT_EQ(only_error(listing)["code"], "corrupt-input");
  EXPECT_EQ(only_error(listing)["offset"], library.find("junk"));
}

TEST_F(Reading, ABundleOverwrittenWithZerosIsMissed) {
  std::string library = read_fixture("libone_bundle_lacks_gfx90a.so");
  const size_t second = library.rfind("__CLANG_OFFLOAD_BUNDLE__");
  const size_t length = 4096 + run_json({"list", file(library)})["code_objects"][2]["size"].get<size_t>();
  const json report = check(file(library.replace(second, length, length, '\0')), "gfx90a");
  EXPECT_EQ(only_error(report)["code"], "corrupt-input");
  EXPECT_EQ(only_error(report)["offset"], second);
}

TEST_F(Reading, ALargeCompressedBundleIsReadInPieces) {
  // Its tables lie at both ends of more than the reader keeps.
  std::string object = broken_object_for("gfx90a");
  uint64_t headers = 0;
  std::memcpy(&headers, object.data() + 40, sizeof headers);
  const std::string table = object.substr(headers);
  object.resize(30U << 20U, 'x');
  object = patched<uint64_t>(object, 40, object.size()) + table;
  const std::string plain = bundle({{"gfx90a", object}, {"gfx1030", object_for("gfx1030")}});
  for (const Codec codec : {Codec::Zlib, Codec::Zstd}) {
    const std::string path = file(compressed_bundle(plain, 2, codec));
    EXPECT_THAT(check(path, "gfx1030"), Passes());
    EXPECT_EQ(only_error(check(path, "gfx90a"))["code"], "undefined-symbol");
  }
}

TEST_F(Reading, EachTvmModuleMustLoadInEveryLayout) {
  for (const TvmLayout layout : {TvmLayout::To020, TvmLayout::V021, TvmLayout::From022}) {
    const std::string blob = tvm_blob({object_for("gfx1030"), object_for("gfx1100")}, layout);
    const json error = only_error(check(file(host_library({.sections = {{".rodata", "x" + blob}}})), "gfx1030"));
    EXPECT_THAT(error, Mentions("1 of the 2 TVM modules"));
    EXPECT_THAT(fix(error, "rebuild"), Mentions("TVM target"));
  }
}

TEST_F(Reading, ATvmModuleWithARuinedObjectIsDamage) {
  const std::string blob = tvm_blob({"ruined", object_for("gfx1030")}, TvmLayout::To020);
  EXPECT_EQ(only_error(check(file(host_library({.sections = {{".rodata", blob}}})), "gfx1030"))["code"],
            "corrupt-input");
}

TEST_F(Reading, IreeVariantsAreAlternatives) {
  for (const bool as_zip : {false, true}) {
    const std::string path = file(iree_module({object_for("gfx942"), object_for("gfx1100")}, as_zip));
    EXPECT_THAT(check(path, "gfx942"), Passes());
    EXPECT_THAT(fix(only_error(check(path, "gfx90a")), "rebuild"), Mentions("--iree-rocm-target=gfx90a"));
  }
}

TEST_F(Reading, EmbeddedCodeIsFoundAtAnyAlignment) {
  // Round the edges of the search's blocks and windows.
  for (const size_t offset : {1, 15, 16, 17, 131008, 131069, 131071, 131072, 131073}) {
    const std::string data = std::string(offset, 'x') + object_for("gfx1030") + "y" + bundle_for({"gfx90a"}) + "z";
    EXPECT_THAT(listed(file(data)), testing::UnorderedElementsAre("gfx1030", "gfx90a")) << offset;
  }
}

TEST_F(Reading, OneEmbeddedTargetMustFitAndEachOfItsObjectsBeSound) {
  const std::string path =
      file("x" + object_for("gfx1030") + object_for("gfx90a") + broken_object_for("gfx90a") + bundle_for({"gfx900"}));
  EXPECT_THAT(check(path, "gfx1030"), Passes());
  EXPECT_THAT(check(path, "gfx900"), Passes());
  EXPECT_EQ(only_error(check(path, "gfx90a"))["code"], "undefined-symbol");
  EXPECT_EQ(only_error(check(path, "gfx1100"))["code"], "target-missing");
}

TEST_F(Reading, MagicThatBeginsNothingIsJustData) {
  const std::string noise =
      padded("__CLANG_OFFLOAD_BUNDLE__", 64) + padded("CCOB\x02", 64) + padded("\x7f\x45LF\x02\x01", 64) + "hsaco";
  EXPECT_THAT(check(file(library_for({"gfx1030"}, {.sections = {{".rodata", noise}}})), "gfx1030"), Passes());
}

TEST_F(Reading, ADatabaseOfKernelsCutIntoPagesIsNotDamage) {
  EXPECT_THAT(listed(file("SQLite format 3" + object_for("gfx1030").substr(0, 1000))), IsEmpty());
}

TEST_F(Reading, KpackAndAks2ListTheirObjects) {
  for (const bool compressed : {false, true}) {
    const std::string archive =
        kpack_archive({{"a#0", {{"gfx1100", object_for("gfx1100")}, {"gfx1101", "filler"}}}}, compressed);
    EXPECT_THAT(listed(file(archive), "format"), ElementsAre("elf", "other"));
  }
  EXPECT_THAT(listed(file(aks2_pack({object_for("gfx1100"), "", object_for("gfx1101")}))),
              ElementsAre("gfx1100", "gfx1101"));
}

}  // namespace
}  // namespace gfxcheck::test
