//===- Suggestion.cpp - What a mistyped word was meant to be --------------===//

#include "driver/cli/Suggestion.h"

#include <algorithm>

namespace kiln {
namespace {

constexpr size_t kTooFar = 4;

std::string_view withoutDashes(std::string_view word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

/// The length of the one stretch in which the words differ, or kTooFar if they share too little.
size_t difference(std::string_view typed, std::string_view known) {
  size_t front = std::ranges::mismatch(typed, known).in1 - typed.begin();
  if (front >= 3 && (front == typed.size() || front == known.size()))
    return typed.size() != known.size();
  typed.remove_prefix(front);
  known.remove_prefix(front);
  size_t back = std::mismatch(typed.rbegin(), typed.rend(), known.rbegin(), known.rend()).first -
                typed.rbegin();
  size_t stretch = std::max(typed.size(), known.size()) - back;
  bool isSwap = std::ranges::is_permutation(typed, known);
  return stretch <= front + back + isSwap ? stretch : kTooFar;
}

} // namespace

std::string suggestionFor(std::string_view typed, std::span<const std::string> known) {
  auto distance = [&](const std::string &word) {
    return difference(withoutDashes(typed), withoutDashes(word));
  };
  auto nearest = std::ranges::min_element(known, {}, distance);
  return nearest != known.end() && distance(*nearest) < kTooFar
             ? "; did you mean '" + *nearest + "'?"
             : "";
}

} // namespace kiln
