// Rules that the conformance run found. Every expected value was measured on the release named.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "container/bundle.h"
#include "helpers/containers.h"
#include "helpers/files.h"
#include "helpers/run.h"
#include "rules/code/selection.h"
#include "rules/code/unit_rules.h"

namespace gfxcheck {
namespace {

/// "loads", or the first error's code with "crash" or its number.
std::string predicted(const std::string& path, const std::string& release, const std::string& gpu = "gfx1030") {
  const auto errors = test::findings(test::run_json({path, "--gpu", gpu, "--rocm", release}));
  if (errors.empty()) return "loads";
  const auto symptom = errors[0].value("symptom", nlohmann::json::object());
  return errors[0]["code"].get<std::string>() + " " +
         (symptom.contains("crash") ? "crash" : std::to_string(symptom.value("hip_error", 0)));
}

TEST(MeasuredRules, OddObjects) {
  const std::vector<std::array<std::string, 3>> rows{
      {"emit_relocs", "6.1", "invalid-code-object 209"},
      {"emit_relocs", "6.3", "loads"},
      {"no_note_section", "5.2-debian", "invalid-code-object crash"},
      {"no_note_section", "6.0", "loads"},
      {"short_version", "6.3", "invalid-code-object 209"},
      {"text_version", "6.3", "invalid-code-object 209"},
      {"unknown_version", "6.3", "loads"},
      {"no_workgroup_size", "6.0", "invalid-code-object 303"},
      {"notes_merged", "6.3", "loads"},
      {"note_passed_over", "6.3", "loads"},
      {"notes_unmerged", "6.3", "invalid-code-object crash"},
      {"name_unlike_function", "6.3", "invalid-code-object 500"},
      {"untyped_label", "6.3", "invalid-code-object 209"},
      {"undefined_variable", "6.3", "undefined-symbol crash"},
      {"absolute_variable", "6.3", "undefined-symbol crash"},
      {"undefined_kernel", "6.3", "invalid-code-object 209"},
      {"relative_to_undefined", "6.3", "loads"},
  };
  for (const auto& [name, release, expected] : rows) {
    EXPECT_EQ(predicted(test::fixture("conformance/" + name + ".co"), release), expected) << name << " on " << release;
  }
}

TEST(MeasuredRules, EditedHeaders) {
  const test::Scratch scratch;
  const auto edited = [&](const char* name, size_t offset, char value) {
    std::string bytes = test::read_fixture(name);
    bytes[offset] = value;
    return predicted(scratch.write("edited.co", bytes), "6.3");
  };
  EXPECT_EQ(edited("oracle/gfx1030_v4.co", 8, 0), "invalid-code-object 209") << "version 2 without its note";
  EXPECT_EQ(edited("oracle/gfx1030_v4.co", 16, 0), "invalid-code-object 209") << "ET_NONE";
  EXPECT_EQ(edited("oracle/gfx1030_v4.co", 16, 4), "invalid-code-object crash") << "ET_CORE";
  EXPECT_EQ(edited("oracle/gfx1030_v4.co", 20, 2), "invalid-code-object 209") << "e_version";
  EXPECT_EQ(edited("oracle/gfx1030_v3.co", 49, 1), "feature-mismatch 209") << "xnack on a processor without it";
}

TEST(MeasuredRules, OddEntries) {
  const test::Scratch scratch;
  const auto number = [](uint64_t value) { return std::string(reinterpret_cast<const char*>(&value), sizeof value); };
  const auto bundled = [&](const std::string& kind, const std::string& code) {
    const std::string id = kind + "-amdgcn-amd-amdhsa--gfx1030";
    return scratch.write("a.hipfb", "__CLANG_OFFLOAD_BUNDLE__" + number(1) + number(56 + id.size()) +
                                        number(code.size()) + number(id.size()) + id + code);
  };
  EXPECT_EQ(predicted(bundled("hipv4", ""), "6.0"), "invalid-code-object 1");
  EXPECT_EQ(predicted(bundled("hipv4", test::read_fixture("oracle/libgeneric.so")), "6.0"), "invalid-code-object 303");
  EXPECT_EQ(predicted(bundled("hip", test::read_fixture("oracle/gfx1030_v6.co")), "5.7-debian"),
            "code-object-version 209");

  EXPECT_EQ(predicted(test::fixture("conformance/short_host_id.hipfb"), "6.3"), "loads");
  EXPECT_EQ(predicted(test::fixture("conformance/short_host_id.hipfb"), "6.4-debian"), "invalid-code-object 1");
}

TEST(MeasuredRules, IdsThatHipsOwnSelectorTakesOrDiesOf) {
  const test::Scratch scratch;
  const std::string code = test::object_for("gfx1030");
  const auto on = [&](const test::Entries& entries, const char* release, const char* gpu = "gfx1030") {
    return predicted(scratch.write("a.hipfb", test::bundle(entries)), release, gpu);
  };
  EXPECT_EQ(on({{"gfx906:xnack", code}, {"gfx1030", code}}, "5.2-debian"), "invalid-code-object crash");
  EXPECT_EQ(on({{"gfx906:xnack", code}, {"gfx1030", code}}, "6.3"), "loads");
  EXPECT_EQ(on({{"gfx1030", code}, {"gfx906:xnack", code}}, "5.7-debian"), "loads");
  EXPECT_EQ(on({{"gfx1030", code}, {"gfx906:xnack", code}}, "5.7-debian", "gfx1031"), "invalid-code-object crash");
  EXPECT_EQ(on({{"gfx1030", code}, {"hipv4", code}}, "5.2-debian"), "loads");
  EXPECT_EQ(on({{"gfx1030", code}, {"hipv4", code}}, "5.7-debian"), "invalid-code-object crash");

  for (const char* id : {"hip", "hip-nvptx64-nvidia-cuda--sm_80", "hip-spirv64-amd-amdhsa--amdgcnspirv"}) {
    EXPECT_EQ(on({{id, code}}, "5.2-debian"), "loads") << id;
  }
  EXPECT_EQ(on({{"hip-nvptx64-nvidia-cuda--sm_80", code}}, "6.3"), "invalid-code-object 209");
  EXPECT_EQ(on({{"hip-spirv64-amd-amdhsa--amdgcnspirv", code}}, "6.4-debian"), "invalid-code-object 1");
}

TEST(MeasuredRules, DebiansRocrTakesGfx909ForGfx902) {
  const test::Scratch scratch;
  std::string bytes = test::read_fixture("oracle/gfx900_v4.co");
  bytes[48] = static_cast<char>(find_processor("gfx909")->elf_machine);
  EXPECT_EQ(predicted(scratch.write("a.co", bytes), "6.4-debian", "gfx902"), "loads");
  EXPECT_EQ(predicted(scratch.path("a.co"), "7.2-debian", "gfx902"), "loads");
  EXPECT_EQ(predicted(scratch.path("a.co"), "6.3", "gfx902"), "target-missing 209");
}

TEST(MeasuredRules, Hip7OpensAFileBeforeItLoadsIt) {
  const test::Scratch scratch;
  const std::string core_file = test::patched(test::read_fixture("oracle/gfx1030_v4.co"), 16, uint16_t{4});
  EXPECT_EQ(predicted(scratch.write("a.co", core_file), "7.2-debian"), "invalid-code-object 200");
  const std::string for_mesa = test::bundle({{"gfx1030", test::read_fixture("oracle/mesa.co")}});
  EXPECT_EQ(predicted(scratch.write("a.hipfb", for_mesa), "7.2-debian"), "invalid-code-object 209");
}

TEST(MeasuredRules, ABundleWithoutKernelsFailsWhereItsVariablesAreUsed) {
  const std::string library = test::fixture("conformance/libvariables_only.so");
  const auto symptom = [&](const char* release) {
    return test::findings(test::run_json({library, "--gpu", "gfx1010", "--rocm", release})).at(0).at("symptom");
  };
  for (const char* release : {"5.7-debian", "6.3", "7.2-debian"}) {
    EXPECT_EQ(symptom(release).at("stage"), "load") << release;
    EXPECT_EQ(symptom(release).at("hip_error"), 218) << release;
  }
  EXPECT_EQ(symptom("5.2-debian").at("stage"), "init");
  EXPECT_EQ(predicted(library, "6.0", "gfx1010"), "target-missing crash");
  EXPECT_EQ(predicted(library, "6.3"), "loads");
}

TEST(MeasuredRules, Version2LoadsWithAWarningThatItsKernelsCannotBeFound) {
  const auto answer = test::run_json({test::fixture("oracle/gfx900_xnack-_v2.co"), "--gpu", "gfx900", "--rocm", "6.3"});
  EXPECT_EQ(answer["verdict"], "pass");
  EXPECT_THAT(test::codes(answer, "warning"), testing::ElementsAre("invalid-code-object"));
}

TEST(MeasuredRules, Debians64LacksWhatItsNewerComgrDropped) {
  EXPECT_TRUE(parse_release("6.4").knows(*find_processor("gfx940")));
  EXPECT_FALSE(parse_release("6.4-debian").knows(*find_processor("gfx940")));
}

constexpr const char* kUsual = "hipv4-amdgcn-amd-amdhsa--";

/// Each entry holds a sound object for what its id says, if that can be told, else for gfx906.
LoadUnit bundle_with(const std::vector<std::string>& ids, int compression = 0) {
  LoadUnit bundle{.kind = LoadUnit::Kind::Bundle, .compression = compression};
  for (const std::string& id : ids) {
    CodeObject& entry = bundle.objects.emplace_back(*object_for_entry_id(id.starts_with("gfx") ? kUsual + id : id));
    const bool generic = entry.target.processor.ends_with("-generic");
    entry.size = 1;
    entry.header = {entry.target.info() != nullptr ? entry.target : TargetId{"gfx906"}, generic ? 6 : 4,
                    generic ? 1 : 0};
  }
  return bundle;
}

Selection selection(const LoadUnit& bundle, const char* release, const char* gpu = "gfx906") {
  return select_from(bundle, with_usual_features(*parse_target_id(gpu)), parse_release(release));
}

/// The index of the selected entry, or -1.
std::ptrdiff_t selected(const LoadUnit& bundle, const char* release, const char* gpu = "gfx906") {
  const CodeObject* entry = selection(bundle, release, gpu).entry;
  return entry != nullptr ? entry - bundle.objects.data() : -1;
}

TEST(MeasuredRules, EachSelectorReadsIdsInItsOwnWay) {
  // Taken or not: plain on 5.2 and 6.3, compressed on 6.3 and Debian's 6.4.
  const std::vector<std::pair<std::string, std::string>> rows{
      {"hcc-amdgcn-amd-amdhsa--gfx906", "yynn"},
      {"openmp-amdgcn-amd-amdhsa--gfx906", "nnyy"},
      {"hipv4-amdgcn-amd-amdhsa-gfx906", "nnyn"},
      {"hipv4-amdgcn-amd-amdhsa-unknown-gfx906", "nnyy"},
      {"hipv4-amdgcn-amd-amdhsa-gnu-gfx906", "nnnn"},
      {"hip-amdgcn-amd-amdpal--gfx906", "ynnn"},
      {"gfx906:xnack-:sramecc+", "nyyy"},
      {"gfx906:xnack+:xnack-", "nynn"},
      {"gfx906:", "nnyy"},
  };
  for (const auto& [id, expected] : rows) {
    std::string taken;
    for (const auto& [release, compression] : {std::pair{"5.2-debian", 0}, {"6.3", 0}, {"6.3", 2}, {"6.4-debian", 2}}) {
      taken += selected(bundle_with({id}, compression), release) == 0 ? 'y' : 'n';
    }
    EXPECT_EQ(taken, expected) << id;
  }
}

TEST(MeasuredRules, HipsOwnSelectorPassesOverAHeaderThatIsTooNewForIt) {
  LoadUnit bundle = bundle_with({"hip-amdgcn-amd-amdhsa--gfx906"});
  bundle.objects[0].header->version = 5;
  EXPECT_EQ(selected(bundle, "5.2-debian"), -1);
  EXPECT_EQ(selected(bundle, "5.7-debian"), 0);
}

TEST(MeasuredRules, ACompressedBundleIsNotSearchedInFileOrder) {
  EXPECT_EQ(selected(bundle_with({"gfx906", "gfx906"}), "6.3"), 0);
  EXPECT_EQ(selected(bundle_with({"gfx906", "gfx906"}, 2), "6.3"), 1);
  EXPECT_EQ(selected(bundle_with({"gfx90a:xnack-", "gfx90a"}, 2), "6.3", "gfx90a"), 1);
  EXPECT_EQ(selected(bundle_with({"gfx10-3-generic", "gfx1030"}), "6.4-debian", "gfx1030"), 0);
  EXPECT_EQ(selected(bundle_with({"gfx10-3-generic", "gfx1030"}, 2), "6.4-debian", "gfx1030"), 1);
  EXPECT_EQ(selected(bundle_with({"gfx11-generic"}, 2), "6.4-debian", "gfx1152"), -1);
}

TEST(MeasuredRules, GenericCodeIsKnownByItsHeader) {
  LoadUnit bundle = bundle_with({"gfx10-3-generic"});
  bundle.objects[0].header = {{"gfx1030"}, 4};
  EXPECT_EQ(selected(bundle, "6.4-debian", "gfx1030"), -1);
  EXPECT_EQ(selection(bundle, "6.4-debian", "gfx1030").failure, 1);
}

TEST(MeasuredRules, ALongTableAndAnEmptyEntry) {
  LoadUnit bundle = bundle_with({"gfx906", "gfx906"});
  bundle.objects[1].id->row_end = 4097;
  EXPECT_EQ(selection(bundle, "6.3").outcome, Selection::Outcome::Taken);
  EXPECT_EQ(selection(bundle, "6.4-debian").outcome, Selection::Outcome::OutOfReach);
  EXPECT_EQ(selection(bundle, "7.2-debian").outcome, Selection::Outcome::OutOfReach);
  EXPECT_EQ(selection(bundle, "6.1", "gfx1030").failure, 1);

  bundle.objects[1].id->row_end = bundle.objects[0].size = 0;
  EXPECT_EQ(selected(bundle, "6.3"), 0);
  EXPECT_EQ(selected(bundle, "6.4-debian"), 1);
  EXPECT_EQ(selection(bundle, "6.3").failure, 209);
  EXPECT_EQ(selection(bundle, "5.2-debian").failure, kSegfault);
}

TEST(Selection, ACompressedBundlesEntryIsKnownBeforeAnyHeaderIsRead) {
  LoadUnit bundle = bundle_with({"gfx10-3-generic", "gfx1030", "gfx906"}, 3);
  for (CodeObject& entry : bundle.objects) entry.header.reset();
  const auto objects = [&](const char* gpu, const char* release) {
    return selected_objects(bundle, {gpu}, parse_release(release));
  };
  EXPECT_THAT(objects("gfx1030", "7.2"), testing::ElementsAre(&bundle.objects[1]));
  EXPECT_THAT(objects("gfx1031", "7.2"), testing::ElementsAre(bundle.objects.data()));
  EXPECT_THAT(objects("gfx1100", "7.2"), testing::IsEmpty());
  EXPECT_THAT(objects("gfx1030", "6.1"), testing::IsEmpty()) << "it can't unpack the bundle";
}

TEST(Selection, AnObjectThatWasNotReadNeverPasses) {
  for (const LoadUnit::Kind kind : {LoadUnit::Kind::Bundle, LoadUnit::Kind::Bare, LoadUnit::Kind::Alternatives}) {
    LoadUnit unit = bundle_with({"gfx1030"});
    unit.kind = kind;
    Inventory inventory;
    inventory.files.emplace_back().contents = std::make_shared<FileContents>();
    const Release release = parse_release("6.3");
    std::vector<Fault> faults;
    check_unit({inventory, {{"gfx1030"}, release}}, unit, faults);
    ASSERT_EQ(faults.size(), 1);
    EXPECT_EQ(verdict_of(faults[0].finding), Verdict::Unknown);
  }
}

TEST(MeasuredRules, TheFirstCompressedFormatDependsOnItsCodec) {
  LoadUnit bundle = bundle_with({"gfx906"}, 1);
  bundle.objects[0].packing = Packing{Codec::Zstd};
  EXPECT_EQ(compression_support(bundle, parse_release("6.3")), Support::No);
  EXPECT_EQ(compression_outcome(bundle, parse_release("6.3")), 1);
  bundle.objects[0].packing = Packing{Codec::Zlib};
  EXPECT_EQ(compression_support(bundle, parse_release("6.3")), Support::Unconfirmed);
  EXPECT_EQ(compression_support(bundle, parse_release("6.1")), Support::No);
}

}  // namespace
}  // namespace gfxcheck
