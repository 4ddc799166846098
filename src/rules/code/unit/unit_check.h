// One load unit under judgement: what its rules are given, and where they put their faults.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rules/code/selection.h"
#include "rules/code/unit_rules.h"

namespace gfxcheck {

class UnitCheck {
 public:
  UnitCheck(const UnitContext& unit_context, const LoadUnit& checked, std::vector<Fault>& faults);

  const UnitContext& context;
  const InventoryFile& file;
  const LoadUnit& unit;
  const TargetId& gpu;
  /// The situation's, except that a Windows file is judged by the HIP that it imports.
  const Release& release;
  const Failures& failures;

  Finding finding(const Reason& reason, std::vector<std::string> facts = {}, std::vector<Fix> fixes = {}) const;

  /// What the user sees if HIP ends so. Nothing where HIP's errors on Linux don't apply, or the outcome is unknown.
  std::optional<Symptom> symptom(int outcome) const;
  /// The same for a failure to choose an entry, which HIP does as it starts.
  std::optional<Symptom> selection_symptom(int outcome) const;

  /// Without an `object`, the fault gets one that can name the kernels lost.
  Fault& add(Finding found, const CodeObject* object, std::optional<Symptom> seen = std::nullopt);
  Fault& add_gap(std::optional<Symptom> seen);
  void add_damage(const Problem& problem);
  /// For generic code or SPIR-V that is meant for the GPU, and that the release doesn't take.
  Fault& add_form_not_taken(const CodeObject& object, std::optional<Symptom> seen);

 private:
  const CodeObject* described_object() const;
  /// It has variables only, so no launch of its own can fail.
  bool has_no_kernels() const;

  std::vector<Fault>& faults_;
};

/// Has the release select an entry, then checks that.
void check_bundle(UnitCheck& check);

/// An object that would be loaded.
void check_selected_object(UnitCheck& check, const CodeObject& object);

/// For a bundle whose ids and contents are out of step.
Fix bundle_in_order_fix();

}  // namespace gfxcheck
