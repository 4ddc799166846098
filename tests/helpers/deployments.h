// Builds trees that are laid out like real installations.
#pragma once

#include "helpers/checking.h"

namespace gfxcheck::test {

inline Entries operator+(Entries first, const Entries& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Exactly one file's name must have this ending.
inline Entries without(Entries files, const std::string& ending) {
  EXPECT_EQ(std::erase_if(files, [&](const auto& file) { return file.first.ends_with(ending); }), 1U) << ending;
  return files;
}

/// A lazy Tensile folder, with the assembly kernels of one problem type and source kernels to fall back on.
inline Entries tensile_folder(const std::string& folder, const Words& processors) {
  Entries files{{folder + "/TensileLibrary_S_fallback.dat", tensile_leaf(false, true)}};
  for (const std::string& processor : processors) {
    const std::string own = "TensileLibrary_H_" + processor;
    files.insert(files.end(), {{folder + "/TensileLibrary_lazy_" + processor + ".dat",
                                tensile_root({own, "TensileLibrary_S_fallback"})},
                               {folder + "/" + own + ".dat", tensile_leaf(true, false)},
                               {folder + "/" + own + ".co", object_for(processor)}});
    const std::string suffix = processor == "gfx90a" ? "-xnack-" : "";
    for (const char* stem : {"/Kernels.so-000-", "/TensileLibrary_S_fallback_"}) {
      files.emplace_back(folder + stem + processor + suffix + ".hsaco", object_for(processor));
    }
  }
  return files;
}

/// The one warning of a report that passes; fails the test otherwise.
inline json only_warning(const json& report) {
  const auto warnings = findings(report, "warning");
  if (warnings.size() != 1 || report.at("verdict") != "pass") {
    throw std::runtime_error("expected a pass with one warning in " + report.dump(1));
  }
  return warnings[0];
}

MATCHER(PassesWithoutWarnings, "passes without warnings") {
  *result_listener << arg.dump(1);
  return arg.at("verdict") == "pass" && findings(arg, "warning").empty();
}

class DeploymentTest : public testing::Test {
 protected:
  /// A new folder with these files.
  std::string folder(const Entries& files) { return unpack(scratch_, std::to_string(count_++), files); }

  Scratch scratch_;

 private:
  int count_ = 0;
};

}  // namespace gfxcheck::test
