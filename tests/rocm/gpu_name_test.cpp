#include "rocm/names/gpu_name.h"

#include <gmock/gmock.h>

#include <set>

#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

// The short target ids, or the refusal.
std::string parsed(std::string_view list) {
  std::vector<std::string> names;
  try {
    for (const NamedGpu& gpu : parse_gpu_list(list)) names.push_back(short_name(gpu.target));
  } catch (const UsageError& error) {
    return std::string("refused: ") + error.what();
  }
  return join(names, " ");
}

// "words=processor|processor" for each mention.
std::string mentioned(std::string_view line) {
  std::vector<std::string> found;
  for (const ProductMention& mention : find_product_mentions(line)) {
    std::string text(line.substr(mention.offset, mention.length));
    for (const Product* product : mention.products) {
      text.append(product == mention.products.front() ? "=" : "|").append(product->processor);
    }
    found.push_back(text);
  }
  return join(found, "; ");
}

TEST(GpuName, TakesTargetIdsInEverySpelling) {
  const Cases cases{{"gfx1030", "gfx1030"},
                    {" GFX 1030\r\n", "gfx1030"},
                    {"GFX90A:XNACK+", "gfx90a:xnack+"},
                    {"gfx90a-xnack+", "gfx90a:xnack+"},
                    {"gfx906-sramecc--xnack+", "gfx906:sramecc-:xnack+"},
                    {"gfx906:xnack+:sramecc-", "gfx906:sramecc-:xnack+"},
                    {"amdgcn-amd-amdhsa--gfx90a", "gfx90a"},
                    {"hipv4-amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-", "gfx942"},
                    {"MI250X:xnack+", "gfx90a:xnack+"},
                    {"1002:73bf", "gfx1030"},
                    {"[1002:744C]", "gfx1100"},
                    {"0x740f", "gfx90a"}};
  for (const auto& [typed, expected] : cases) EXPECT_EQ(parsed(typed), expected) << typed;
  EXPECT_EQ(to_string(parse_gpu_list("gfx90a")[0].target), "gfx90a:sramecc+:xnack-");
}

TEST(GpuName, TakesProductsAsPeopleTypeThem) {
  const Cases cases{{"RX 6800XT", "gfx1030"},
                    {"7900 xtx", "gfx1100"},
                    {"rx7900xtx", "gfx1100"},
                    {"RX 7900", "gfx1100"},
                    {"RX 6800", "gfx1030"},
                    {"RX 6800M", "gfx1031"},
                    {"RX 6800S", "gfx1032"},
                    {"RX 7700S", "gfx1102"},
                    {"RX 6700 XT 12 GB", "gfx1031"},
                    {"RX 6750 GRE 10GB", "gfx1032"},
                    {"RX 6750 GRE 12GB", "gfx1031"},
                    {"Radeon RX 580 Series", "gfx803"},
                    {"MI250X", "gfx90a"},
                    {"mi-300x", "gfx942"},
                    {"MI200", "gfx90a"},
                    {"MI300", "gfx942"},
                    {"MI6", "gfx803"},
                    {"Radeon Instinct MI60", "gfx906"},
                    {"AMD Instinct MI300X VF", "gfx942"},
                    {"AMD Instinct MI250X / MI250", "gfx90a"},
                    {"AMD Radeon(TM) RX 7600", "gfx1102"},
                    {"AMD Radeon\u2122\u00a0RX 9070 XT", "gfx1201"},
                    {"Radeon 780M Graphics", "gfx1103"},
                    {"W7900", "gfx1100"},
                    {"R9700", "gfx1201"},
                    {"Radeon VII", "gfx906"},
                    {"Vega 64", "gfx900"},
                    {"Radeon RX Vega", "gfx900"},
                    {"steamdeck", "gfx1033"},
                    {"navi21", "gfx1030"},
                    {"Strix Halo", "gfx1151"},
                    {"Navi 21 [Radeon RX 6800/6800 XT / 6900 XT]", "gfx1030"},
                    {"Radeon Vega 8 (gfx90c)", "gfx90c"}};
  for (const auto& [typed, expected] : cases) EXPECT_EQ(parsed(typed), expected) << typed;
  EXPECT_EQ(parse_gpu_list("7900xt")[0].product, "Radeon RX 7900 XT");
  EXPECT_EQ(parse_gpu_list("RX 7900")[0].product, "");
}

TEST(GpuName, KnowsWhichGraphicsACpuHas) {
  const Cases cases{{"2200G", "gfx902"},
                    {"Ryzen 5 7520U", "gfx1036"},
                    {"7730U", "gfx90c"},
                    {"R7 7735HS", "gfx1035"},
                    {"7940HS", "gfx1103"},
                    {"7945HX", "gfx1036"},
                    {"Ryzen 5 7600", "gfx1036"},
                    {"AMD Ryzen 9 7950X 16-Core Processor", "gfx1036"},
                    {"AMD Ryzen 7 PRO 7840U w/ Radeon 780M Graphics", "gfx1103"},
                    {"AMD Ryzen 7 5700G with Radeon Graphics", "gfx90c"},
                    {"AMD RYZEN AI MAX+ PRO 395", "gfx1151"},
                    {"AMD Ryzen 5 3400G with Radeon Vega Graphics", "gfx902"},
                    {"AMD Ryzen 5 3500U with Radeon Vega Mobile Gfx", "gfx902"},
                    {"Ryzen Z2", "gfx1103"},
                    {"Z2 Extreme", "gfx1150"},
                    {"EPYC 4564P", "gfx1036"}};
  for (const auto& [typed, expected] : cases) EXPECT_EQ(parsed(typed), expected) << typed;
  for (const char* cpu : {"Ryzen 5 7500F", "Ryzen 7 8700F", "Ryzen 5 5600", "Ryzen 7 5800X3D", "Ryzen 7 7435HS"}) {
    EXPECT_THAT(parsed(cpu), HasSubstr("not a CPU that is known to have integrated graphics"));
  }
}

TEST(GpuName, EveryNameInTheTableLeadsToItsProcessor) {
  const std::set<std::string_view> shared{"Aqua Vanjaram", "Radeon Vega",    "Radeon Vega 6", "Radeon Vega 8",
                                          "Radeon 840M",   "Ryzen AI 5 330", "Vega 10",       "Vega 20"};
  for (const Product& product : all_products()) {
    ASSERT_NE(find_processor(product.processor), nullptr) << product.name;
    const std::string answer = parsed(product.name);
    if (shared.contains(product.name)) {
      EXPECT_THAT(answer, AllOf(HasSubstr("ambiguous"), HasSubstr(product.processor))) << product.name;
    } else {
      EXPECT_EQ(answer, product.processor) << product.name;
    }
  }
}

TEST(GpuName, EachPciIdHasOneProcessor) {
  for (const Processor& processor : all_processors()) {
    for (const uint16_t id : pci_ids_of(processor.name)) EXPECT_EQ(processor_for_pci_id(id), &processor) << id;
    const bool named = !products_of(processor.name).empty() || !code_names_of(processor.name).empty();
    EXPECT_TRUE(named || pci_ids_of(processor.name).empty()) << processor.name;
    EXPECT_TRUE(!named || !product_series(processor.name).empty()) << processor.name;
  }
  EXPECT_EQ(processor_for_pci_id(0xab28), nullptr);  // A card's audio function.
}

TEST(GpuName, ListsKeepTheirOrderAndLoseRepeats) {
  const Cases cases{{"gfx1100;gfx90a, 7900 XTX,,MI210", "gfx1100 gfx90a"},
                    {"gfx90a gfx942\tgfx90a:xnack+", "gfx90a gfx942 gfx90a:xnack+"},
                    {R"(["gfx90a", "gfx942"])", "gfx90a gfx942"},
                    {"RDNA 3", "gfx1100 gfx1101 gfx1102 gfx1103"},
                    {"rdna3.5", "gfx1150 gfx1151 gfx1152 gfx1153"},
                    {"gfx1201 rdna4", "gfx1201 gfx1200"},
                    {"cdna3", "gfx942"},
                    {"vega", "gfx900 gfx902 gfx904 gfx906 gfx90c"}};
  for (const auto& [typed, expected] : cases) EXPECT_EQ(parsed(typed), expected) << typed;
}

TEST(GpuName, RefusalsSayWhatToChange) {
  const Cases cases{{" , ", "empty"},
                    {"gfx1030:xnack+", "gfx1030 has no xnack"},
                    {"gfx900:sramecc+", "gfx900 has no sramecc"},
                    {"gfx90a:xnack", "followed by + or -"},
                    {"gfx90a:xnak+", "followed by + or -"},
                    {"gfx90a:xnack+:xnack-", "at most once"},
                    {"gfx12-generic", "covers: gfx1200,gfx1201"},
                    {"RTX 4090", "NVIDIA"},
                    {"sm_90", "NVIDIA"},
                    {"Arc A770", "Intel"},
                    {"1002:ab28", "not the PCI id"},
                    {"AMD Radeon Graphics", "many GPUs"},
                    {"gxf1030", "did you mean gfx1030?"},
                    {"gfx90a gfx1O30", "did you mean gfx1030?"},
                    {"1030", "did you mean gfx1030?"},
                    {"10.3.0", "did you mean gfx1030?"},
                    {"rnda3", "did you mean rdna3?"},
                    {"RX 6800 XTX", "did you mean Radeon RX 6800 XT?"},
                    {"Radoen RX 7600", "did you mean Radeon RX 7600?"},
                    {"RX 7900 XTZ", "did you mean Radeon RX 7900 XT"},
                    {"Sapphire Pulse RX 7800 XT", "did you mean Radeon RX 7800 XT?"},
                    {"RX 6800 RX 7600", "unknown GPU"},
                    {"RX 6800 (gfx1100)", "unknown GPU"},
                    {"7260", "unknown GPU"},
                    {"RX 6080 XT", "did you mean Radeon RX 6800 XT?"},
                    {"HD 5450", "explain gpus"},
                    {"gfx600", "older than gfx700"},
                    {"gfx1490", "newer gfxcheck"},
                    {"gfx1250-strict", "early revision of gfx1250"},
                    {"250", "unknown GPU"},
                    {"Radeon HD 7000", "unknown GPU"},
                    {"toaster", "explain gpus"},
                    {std::string(5000, 'x'), "too long"}};
  for (const auto& [typed, words] : cases) EXPECT_THAT(parsed(typed), AllOf(HasSubstr("refused"), HasSubstr(words)));
}

TEST(GpuName, AnAmbiguousNameListsItsCandidates) {
  const std::vector<std::array<std::string, 3>> cases{{"7600", "Radeon RX 7600 (gfx1102)", "Ryzen 5 7600 (gfx1036)"},
                                                      {"7900", "gfx1100", "Ryzen 9 7900"},
                                                      {"7900X", "gfx1100", "Ryzen 9 7900X"},
                                                      {"RX 7000", "gfx1100", "gfx1102"},
                                                      {"Vega 8", "gfx902", "gfx90c"},
                                                      {"RX 6750 GRE", "12GB (gfx1031)", "10GB (gfx1032)"},
                                                      {"gfx110X", "gfx1100", "gfx1103"},
                                                      {"rdna", "rdna1", "rdna4"}};
  for (const auto& [typed, one, other] : cases) {
    EXPECT_THAT(parsed(typed), AllOf(HasSubstr("ambiguous"), HasSubstr(one), HasSubstr(other)));
  }
}

TEST(ProductMentions, FindsNamesInProseAndToolOutput) {
  const Cases cases{
      {"Ryzen 5 7600 and an RX 7600.", "Ryzen 5 7600=gfx1036; RX 7600=gfx1102"},
      {"my 7900xtx works, the 6700 XT doesn't", "7900xtx=gfx1100; 6700 XT=gfx1031"},
      {"  Marketing Name:  AMD Radeon(TM) RX 6800M  ", "AMD Radeon(TM) RX 6800M=gfx1031"},
      {"8x MI300X, 2xMI250 and one W7900", "MI300X=gfx942; MI250=gfx90a; W7900=gfx1100"},
      {"Ryzen AI Max+ 395 w/ Radeon 8060S", "Ryzen AI Max+ 395=gfx1151; Radeon 8060S=gfx1151"},
      {"the 780M iGPU of a 7840HS", "780M=gfx1103; 7840HS=gfx1103"},
      {"Radeon Vega 8 Graphics", "Radeon Vega 8=gfx902|gfx90c"},
      {"with Radeon Vega Mobile Gfx", "Radeon Vega=gfx900|gfx902|gfx90c"},
      {"RX 6800 / RX 7600", "RX 6800=gfx1030; RX 7600=gfx1102"},
      {"Ryzen 5 7500F, RX 9070", "RX 9070=gfx1201"},
      {"03:00.0 VGA compatible controller: Advanced Micro Devices, Inc. [AMD/ATI] Navi 22 [Radeon RX 6700/6700 XT/6750 "
       "XT / 6800M/6850M XT] (rev c1)",
       "Navi 22=gfx1031; Radeon RX 6700/6700 XT/6750 XT / 6800M/6850M XT=gfx1031"},
      {"VGA compatible controller: Advanced Micro Devices, Inc. [AMD/ATI] Raphael (rev c1)", "Raphael=gfx1036"},
      {"[AMD/ATI] Vega 10 XL/XT [Radeon RX Vega 56/64]", "Vega 10=gfx900; Radeon RX Vega 56=gfx900"},
      {"[AMD/ATI] Vega 20 [Radeon VII]", "Vega 20=gfx906; Radeon VII=gfx906"}};
  for (const auto& [line, expected] : cases) EXPECT_EQ(mentioned(line), expected);
}

TEST(ProductMentions, LeavesOtherThingsAlone) {
  for (const char* line :
       {"hip_code_object.cpp:7600: 6800 us, pid 9070, line 580",
        "GeForce GTX 780M, RTX 4090, GeForce 6800 XT, driver v520", "Intel Core i9-7900X, i5-7600, i7-5500U",
        "tmpfs 780M 680M 610M", "took 7600s, then 6800 s", "eth0: RX 580 bytes", "AMD 570 chipset, ASUS ROG Strix",
        "/home/raphael/amd test", "Raphael wrote from Hawaii",
        "PCI bridge: Advanced Micro Devices, Inc. [AMD] Vega 10 PCIe Bridge",
        "PCI bridge: Advanced Micro Devices, Inc. [AMD/ATI] Navi 10 XL Upstream Port of PCI Express Switch",
        "Audio device: Advanced Micro Devices, Inc. [AMD/ATI] Navi 21/23 HDMI/DP Audio Controller",
        "Host bridge: Advanced Micro Devices, Inc. [AMD] Raphael/Granite Ridge Root Complex",
        "RX 76000, xRX 7600, 0x7900, R9: 0000000000000290", ""}) {
    EXPECT_EQ(mentioned(line), "") << line;
  }
}

}  // namespace
}  // namespace gfxcheck
