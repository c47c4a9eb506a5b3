#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"

// What gives a restart set's numbers their meaning. One list of facts is both written and compared,
// so a fact that is added to it is checked by every continue run. Nothing here needs MPI.
namespace landio {

struct Fact {
  Attribute value;      ///< As files hold it: text, or doubles. Names and texts are of the format.
  std::string subject;  ///< What a message calls it.
  /// The text for which a file has no attribute. Without one, such a file is not compared.
  std::optional<std::string> if_absent{};
};

/// For the `.r.` file. Each tape has a list of its own, in history/resume.
std::vector<Fact> facts_of_run(const Model& model);
/// The one of the run's facts that says which member of which model it is.
Fact fact_of_member(const Settings& settings);

void record(std::span<const Fact> facts, Attributes& attributes);
/// "SUBJECT was OLD and is now NEW", unless they agree. Numbers may differ by their rounding.
std::optional<std::string> change_in(const Fact& fact, const Attributes& saved);

/// Both lists, or of long ones the first value that differs by more than that share of its size.
/// Nothing if none does.
std::optional<std::pair<std::string, std::string>> differing_numbers(std::span<const double> one,
                                                                     std::span<const double> other,
                                                                     double tolerance);

inline constexpr std::string_view branch_remedy = "undo the change, or start a branch run";

}  // namespace landio
