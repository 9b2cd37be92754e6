//===- Evidence.cpp - Solve the rules, and print what they prove ----------===//

#include "runtime/tools/hazards/Evidence.h"

#include <llvm/Support/raw_ostream.h>

namespace kiln::hazards {

void Evidence::addRule(const Claim &conclusion, Claims premises) {
  rules.emplace(conclusion, std::move(premises));
}

Claim Evidence::anyOf(const Claims &claims) {
  if (llvm::is_contained(claims, kAlways))
    return kAlways;
  Claim any = claims.empty() ? "never" : "any " + std::to_string(rules.size());
  for (const Claim &claim : claims)
    addRule(any, {claim});
  return any;
}

Position Evidence::positionOf(const clang::SourceManager &sources, clang::SourceLocation location) {
  location = sources.getFileLoc(location);
  std::string file = sources.getFilename(location).str();
  if (isNew("file " + file)) {
    std::optional<Position> comment;
    unsigned number = 0;
    for (llvm::StringRef line :
         llvm::split(sources.getBufferData(sources.getFileID(location)), '\n')) {
      ++number;
      if (!line.split("//").second.split("gc-safe:").second.trim().empty())
        comment = {file, number};
      if (comment && !line.ltrim().starts_with("//"))
        excuses[{file, number}] = *std::exchange(comment, std::nullopt);
    }
  }
  return {file, sources.getSpellingLineNumber(location)};
}

std::vector<Position> Evidence::excusesAt(const Position &position) const {
  auto found = excuses.find(position);
  return found == excuses.end() ? std::vector<Position>() : std::vector{found->second};
}

std::set<Claim> Evidence::solve() const {
  std::set<Claim> proven = {kAlways};
  auto holds = [&](const Claim &claim) { return proven.contains(claim); };
  for (size_t before = 0; before != proven.size();) {
    before = proven.size();
    for (const auto &[conclusion, premises] : rules)
      if (!holds(conclusion) && llvm::all_of(premises, holds))
        proven.insert(conclusion);
  }
  return proven;
}

size_t Evidence::report() const {
  std::set<Claim> proven = solve();
  auto holds = [&](const Claim &claim) { return proven.contains(claim); };
  std::set<std::pair<Position, std::string>> hazards;
  std::set<Position> neededExcuses;
  for (const Suspicion &suspicion : suspicions) {
    if (!llvm::all_of(suspicion.ifAll, holds) || llvm::any_of(suspicion.unlessAny, holds))
      continue;
    if (suspicion.excuses.empty())
      hazards.emplace(suspicion.position, suspicion.message);
    neededExcuses.insert(suspicion.excuses.begin(), suspicion.excuses.end());
  }
  for (const auto &[code, comment] : excuses)
    if (!neededExcuses.contains(comment))
      hazards.emplace(comment, "this gc-safe comment excuses nothing [idle-excuse]");

  for (const auto &[position, message] : hazards)
    llvm::outs() << position.file << ':' << position.line << ": error: " << message << '\n';
  return hazards.size();
}

} // namespace kiln::hazards
