//===- Profile.cpp - Fuzzes the reader of saved profiles ------------------===//
//
// Each input gets the right checksum, or next to none would pass that test. It is read
// as a profile of seeds/profiled.js, twice, so that it is also merged.
//
//===----------------------------------------------------------------------===//

#include "analysis/facts/ProfileFormat.h"
#include "analysis/profile/ProfiledFacts.h"
#include "frontend/Compile.h"
#include "runtime/system/SourceFile.h"
#include "tests/fuzz/targets/Target.h"

#include <random>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t maxSize);

/// Few changes of bytes leave the text JSON, so most mutations put one value in another's place.
extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t maxSize, unsigned seed) {
  constexpr std::string_view kOddValues[] = {
      "0",    "1",     "2",          "7",          "40",   "255",
      "-1",   "65536", "4294967294", "4294967295", "1e30", "18446744073709551615",
      "null", "true",  "\"\"",       "[]",         "{}",   "[0,1,2,3,4,5,6,7,8]"};
  std::minstd_rand random(seed);
  std::string text(data, size);
  // A value, or the start of one, from a random place on.
  auto someValue = [&] {
    size_t start = std::min(text.find_first_of(":[", random() % size), size - 1) + 1;
    size_t end = start;
    for (int depth = 0; end < size && (depth > 0 || text[end] != ','); ++end) {
      depth += text[end] == '[' || text[end] == '{' ? 1 : 0;
      if ((text[end] == ']' || text[end] == '}') && --depth < 0)
        break;
    }
    return std::pair(start, end - start);
  };
  if (size == 0 || random() % 8 == 0)
    return LLVMFuzzerMutate(data, size, maxSize);
  auto [from, fromLength] = someValue();
  auto [start, length] = someValue();
  text.replace(start, length,
               random() % 2 == 0 ? std::string_view(data + from, fromLength)
                                 : kOddValues[random() % std::size(kOddValues)]);
  return text.copy(data, maxSize);
}
// NOLINTEND(readability-identifier-naming)

namespace kiln::fuzz {

void tryInput(std::string_view input) {
  static const std::string kPath = KILN_SEEDS_DIR "/profiled.js";
  static const CompileResult kProgram =
      compile(readSourceFile(kPath).text, kPath, SourceKind::CommonJs);
  static const ProgramImages kImages{Image(builtinsImage()), kProgram.image()};

  std::string text(input.substr(0, input.rfind(profile_format::kChecksumPrefix)));
  std::string checksum = profile_format::hashOf(text);
  text.append(profile_format::kChecksumPrefix).append(checksum).append("\"}");
  SavedProfile profile;
  if (std::optional<std::string> problem = profile.parse(text))
    return require(problem->starts_with("it "), "a refusal gives no reason");

  ProfiledFacts merged(kImages, {std::string(profile_format::kBuiltinsPath), kPath});
  if (merged.add(profile).problem)
    return;
  require(!merged.add(profile).problem, "a profile cannot be merged with itself");
  // The optimizer indexes with these, and does not check them.
  Facts facts = merged.finish();
  for (const Variant &variant : facts.variants)
    for (const auto &[offset, site] : variant.sites) {
      for (const AccessCase &access : site.cases)
        require(access.layout == kNone || access.layout < facts.layouts.size(), "no such layout");
      for (const CallTarget &target : site.targets)
        require(target.variant == kNone || target.variant < facts.variants.size(),
                "no such variant");
    }
}

} // namespace kiln::fuzz
