//===- Profile.cpp - Fuzzes the reader of saved profiles ------------------===//
//
// Each input gets the right checksum, or next to none would pass that test. It is read
// as a profile of seeds/profiled.js, twice, so that it is also merged.
//
//===----------------------------------------------------------------------===//

#include "analysis/facts/ProfileFormat.h"
#include "analysis/profile/ProfiledFacts.h"
#include "frontend/Compile.h"
#include "runtime/vm/SourceFile.h"
#include "tests/fuzz/targets/Target.h"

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
