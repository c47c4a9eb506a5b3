#include "config/namelist/namelist_array.hpp"

#include <algorithm>
#include <utility>

#include "config/text/characters.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

struct Section {
  std::int64_t first = 1;
  std::int64_t last = max_namelist_values;
  std::int64_t stride = 1;

  [[nodiscard]] bool holds(std::int64_t index) const {
    return stride > 0 ? index <= last : index >= last;
  }
};

// Reads "first:last:stride". As in gfortran, a lone index takes the elements after it too.
Section section_of(std::string_view text) {
  Section section;
  std::string_view rest = text;
  bool valid = !trimmed(text).empty();
  for (std::int64_t* part : {&section.first, &section.last, &section.stride}) {
    const std::string_view digits = rest.substr(0, rest.find(':'));
    if (!trimmed(digits).empty()) *part = whole_number_in(trimmed(digits)).value_or(0);
    valid = valid && *part != 0 && std::abs(*part) <= max_namelist_values;
    rest.remove_prefix(std::min(rest.size(), digits.size() + 1));
  }
  if (!valid || !rest.empty() || section.first < 1 || section.last < 1) {
    fail(ErrorKind::config, "({}) is no valid subscript; write (n) or (first:last), from 1 to {}",
         printable(text), max_namelist_values);
  }
  return section;
}

void charge_values(std::int64_t& budget, std::int64_t bytes) {
  budget -= 1 + bytes / 16;
  if (budget < 0) {
    fail(ErrorKind::config, "the namelist gives more than the limit of {} values; give fewer",
         max_namelist_values);
  }
}

std::string with_substring(std::string text, const Section& range, std::string part) {
  const auto first = static_cast<std::size_t>(range.first - 1);
  if (range.stride != 1 || range.last < range.first) {
    fail(ErrorKind::config, "a substring is written (first:last)");
  }
  if (text.size() < first) text.resize(first, ' ');
  const auto length = static_cast<std::size_t>(range.last) - first;
  part.resize(std::min(length, std::max(part.size(), text.size() - first)), ' ');
  return text.replace(first, length, part);
}

}  // namespace

void NamelistArray::assign(const Assignment& assignment, std::int64_t& budget) {
  const auto& brackets = assignment.brackets;
  const std::size_t subscripts = is_scalar_ ? 0 : 1;
  const bool has_substring =
      brackets.size() == subscripts + 1 && brackets.back().find(':') != std::string::npos;
  if (brackets.size() > subscripts && !has_substring) {
    fail(ErrorKind::config, "it has too many subscripts; remove the last");
  }
  if (assignment.appends && !brackets.empty()) {
    fail(ErrorKind::config, "'+=' adds to a whole list; remove the subscript");
  }
  const bool indexed = !is_scalar_ && !brackets.empty();
  Section section = indexed ? section_of(brackets[0]) : Section{};
  if (is_scalar_) section.last = 1;
  if (assignment.appends) section.first = list_length_ + 1;

  auto& target = indexed ? indexed_ : listed_;
  bool replaces_list = brackets.empty() && !assignment.appends;
  std::int64_t index = section.first;
  for (const NamelistValue& value : assignment.values) {
    if (value.is_null()) {
      index += value.repeat * section.stride;
      continue;
    }
    if (std::exchange(replaces_list, false)) listed_.clear();
    for (std::int64_t copy = 0; copy < value.repeat; ++copy, index += section.stride) {
      if (!section.holds(index)) {
        fail(ErrorKind::config, "'{}' is one value too many; remove it, or add a missing '='",
             printable(value.text));
      }
      NamelistValue stored = value;
      if (has_substring) {
        const auto& earlier =
            target.contains(index) || !listed_.contains(index) ? target[index] : listed_[index];
        stored.text = with_substring(earlier.text, section_of(brackets.back()), value.text);
      }
      charge_values(budget, std::ssize(stored.text));
      target[index] = std::move(stored);
      if (!indexed) list_length_ = index;
    }
  }
}

std::map<std::int64_t, NamelistValue> NamelistArray::elements() const {
  auto all = indexed_;
  all.insert(listed_.begin(), listed_.end());
  return all;
}

}  // namespace landio
