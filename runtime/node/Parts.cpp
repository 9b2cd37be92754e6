//===- Parts.cpp - Which optional parts a program may use -----------------===//
//
// The test reads only names and text, so it errs towards linking.
//
//===----------------------------------------------------------------------===//

#include "runtime/node/Parts.h"

#include "runtime/node/LazyProperties.h"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <unordered_set>

namespace kiln {

#define KILN_PART(name, words) extern "C" [[gnu::weak]] const Part kilnLinked_##name;
#include "runtime/node/Parts.def"

namespace {

using NameSet = std::unordered_set<std::string_view>;

struct PartWords {
  std::string_view part;
  std::string_view words;
};

constexpr PartWords kPartWords[] = {
#define KILN_PART(name, words) {#name, words},
#include "runtime/node/Parts.def"
};

bool hasAnyWord(const NameSet &names, std::string_view words) {
  return std::ranges::any_of(std::views::split(words, ' '), [&](auto word) {
    return names.contains(std::string_view(word.begin(), word.end()));
  });
}

/// Whether `object` is written anywhere but before a dot and a name that is not in `members`.
bool mayReachMembers(std::string_view source, std::string_view object,
                     std::span<const LazyProperties> members) {
  auto isWordPart = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '$'; };
  for (size_t at = 0; (at = source.find(object, at)) != std::string_view::npos;) {
    bool startsWord = at == 0 || !isWordPart(source[at - 1]);
    std::string_view rest = source.substr(at += object.size());
    if (!startsWord || (!rest.empty() && isWordPart(rest[0])))
      continue;
    if (!rest.starts_with('.'))
      return true;
    std::string_view member(rest.begin() + 1,
                            std::find_if_not(rest.begin() + 1, rest.end(), isWordPart));
    if (member.empty() || std::ranges::any_of(members, [&](const LazyProperties &group) {
          return isAmongWords(group.names, member);
        }))
      return true;
  }
  return false;
}

bool mayUseLibrary(std::string_view source, const NameSet &names) {
  auto reaches = [&](std::string_view object, std::span<const LazyProperties> members) {
    return names.contains(object) && mayReachMembers(source, object, members);
  };
  return source.find("require") != std::string_view::npos ||
         source.find("import") != std::string_view::npos ||
         (source.find("export") != std::string_view::npos &&
          source.find("from") != std::string_view::npos) ||
         reaches("process", kLazyProcessMembers) || reaches("process", kLazyEmitterMembers) ||
         reaches("process", kLazyChannelMembers) ||
         reaches("performance", kLazyPerformanceMembers) || reaches("globalThis", {}) ||
         reaches("global", {}) ||
         std::ranges::any_of(kLazyGlobals, [&](const LazyProperties &group) {
           return hasAnyWord(names, group.names);
         });
}

} // namespace

std::span<const Part *const> linkedParts() {
  static const Part *const parts[] = {
#define KILN_PART(name, words) &kilnLinked_##name,
#include "runtime/node/Parts.def"
  };
  return parts;
}

std::vector<std::string_view> allPartNames() {
  auto names = std::views::transform(kPartWords, &PartWords::part);
  return {names.begin(), names.end()};
}

std::vector<std::string_view> partsNeededBy(std::span<const Image> images) {
  bool isNeeded[std::size(kPartWords)] = {};
  for (Image image : images) {
    NameSet names;
    for (const StringRecord &string : image.view(image.header().strings))
      if (!string.isTwoByte)
        names.insert(image.latin1(string));
    for (size_t i = 0; i < std::size(kPartWords); ++i)
      if (hasAnyWord(names, kPartWords[i].words))
        isNeeded[i] = isNeeded[0] = true;
    isNeeded[0] = isNeeded[0] || mayUseLibrary(image.source(), names);
  }
  std::vector<std::string_view> parts;
  for (size_t i = 0; i < std::size(kPartWords); ++i)
    if (isNeeded[i])
      parts.push_back(kPartWords[i].part);
  return parts;
}

} // namespace kiln
