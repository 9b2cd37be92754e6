//===- Lint.cpp - Checks one program, and adds to a report ----------------===//

#include "analysis/lint/Lint.h"

#include "analysis/inference/FactsBuilder.h"
#include "analysis/lint/program/TypeReport.h"
#include "analysis/lint/rules/Checker.h"

namespace kiln::lint {
namespace {

/// Whether the entry file may export something.
bool isLibrary(Image entry) {
  if (entry.header().sourceKind == SourceKind::Module)
    return entry.header().module.exports.count != 0;
  return entry.header().sourceKind == SourceKind::CommonJs &&
         entry.source().find("exports") != std::string_view::npos;
}

void checkNode(Checker &checker, const Tree &tree) {
  using enum syntax::NodeKind;
#define KILN_NODE_CHECK(check, ...)                                                                \
  if (std::ranges::count(std::array{__VA_ARGS__}, tree.node->kind) != 0)                           \
    check(checker, tree);
#include "analysis/lint/report/Rules.def"
}

class ProgramLint {
public:
  ProgramLint(const LintInput &input, Program &program, Report &report)
      : input(input), program(program), checker(program), report(report) {
    for (uint32_t unit = kEntryUnit; unit < input.images.size(); ++unit)
      if (input.files[unit - kEntryUnit].isChecked)
        checker.checkedUnits.insert(unit);
  }

  void run(const TierOf &tierOf) {
    if (input.profile)
      matchProfile();
    runRules();
    if (input.profile)
      addObservations(checker, report.profile ? *report.profile : report.profile.emplace());
    for (const Draft &draft : checker.drafts)
      addFinding(draft);
    for (uint32_t unit : checker.checkedUnits) {
      FileReport &file = fileOf(unit);
      if (std::exchange(file.isChecked, true) || !tierOf)
        continue;
      for (size_t i = 0; FunctionRef function : reportTypes(program, unit, file)) {
        Tier tier = tierOf(function);
        file.functions[i].isCompiled = tier.isCompiled;
        file.functions[i++].reason = std::move(tier.reason);
      }
      if (input.wantsSpans)
        reportSpans(program, unit, file);
    }
  }

private:
  /// Causes go first, so that the rules about uses can point to them.
  void runRules() {
    checkStoredTypes(checker, /*ofSeveralFamilies=*/false);
    std::vector<const UnitTree *> units;
    for (uint32_t unit : checker.checkedUnits) {
      units.push_back(&program.treeOf(unit));
      checkVariableTypes(checker, *units.back());
    }
    checkStoredTypes(checker, /*ofSeveralFamilies=*/true);
    checkAddedProperties(checker);
    checkAccessedShapes(checker);
    checkAllocations(checker, units);
    for (const UnitTree *unit : units)
      for (const Tree &tree : unit->nodes)
        checkNode(checker, tree);
  }

  void matchProfile() {
    checker.profile = input.profile;
    for (uint32_t unit = kEntryUnit; unit < input.images.size(); ++unit) {
      const UnitFile &file = input.files[unit - kEntryUnit];
      std::vector<const FunctionProfile *> stale;
      checker.functionProfiles[unit] =
          input.profile->match(file.realPath, input.images[unit], stale);
      for (const FunctionProfile *function : stale)
        if (file.isChecked)
          report.notices.push_back(
              file.displayPath + ": the profile of " +
              quotedOr(function->name, "the top level or an anonymous function") +
              " is stale, and is ignored");
    }
  }

  FileReport &fileOf(uint32_t unit) {
    const UnitFile &source = input.files[unit - kEntryUnit];
    FileReport &file = report.files[source.realPath];
    std::string_view compiled = input.images[unit].source();
    if (!file.text)
      file.text = std::make_unique<SourceText>(
          source.displayPath,
          std::string(source.contents.size() == compiled.size() ? source.contents : compiled));
    return file;
  }

  Location locate(Place place) { return {fileOf(place.function.unit).text.get(), place.offset}; }

  void addHeat(Finding &finding, const Draft &draft) const {
    auto consider = [&](Place place) {
      uint64_t runs = checker.runsOf(place);
      if (runs == 0)
        return;
      // A function's time is shared out by how often each site ran before it was optimized.
      const FunctionProfile &function = *checker.profileOf(place.function);
      uint64_t most = std::ranges::max(function.sites, {}, &SiteProfile::count).count;
      finding.runs = std::max(finding.runs, runs);
      finding.microseconds = std::max(finding.microseconds, function.microseconds * runs / most);
    };
    consider(draft.place);
    finding.verdict = draft.isOnlyObserved ? Verdict::OnlyObserved
                      : finding.runs == 0  ? Verdict::NotRun
                      : draft.isConfirmed  ? Verdict::Confirmed
                                           : Verdict::Unconfirmed;
    if (finding.verdict != Verdict::NotRun)
      std::ranges::for_each(draft.slowed, consider);
  }

  void addFinding(const Draft &draft) {
    Severity severity = input.severities[static_cast<size_t>(draft.rule)];
    if (severity == Severity::Off || !checker.checkedUnits.contains(draft.place.function.unit))
      return;
    Finding finding{draft.rule, severity, locate(draft.place), draft.message,
                    draft.fix,  {},       draft.depth};
    if (finding.location.file->disables(draft.place.offset, nameOf(draft.rule)))
      return;
    for (const auto &[place, note] : draft.path)
      if (place.function.unit != kNone && place.function.unit != kBuiltinsUnit)
        finding.path.push_back({locate(place), note});
    if (input.profile)
      addHeat(finding, draft);
    report.findings.push_back(std::move(finding));
  }

  const LintInput &input;
  Program &program;
  Checker checker;
  Report &report;
};

} // namespace

void lintProgram(const LintInput &input, Report &report) {
  InferenceOptions options = input.inference;
  options.keepsValues = true;
  options.isLibrary = isLibrary(input.images[kEntryUnit]);
  inference::Solver solver(input.images, options, input.links);
  solver.start();
  std::optional<inference::Layouts> layouts = solveWithLayouts(solver);

  // The build knows nothing of a library's callers, nor of the exports of a lone CommonJS file.
  TierOf tierOf;
  if (input.planBuild) {
    bool differs = options.isLibrary && input.images.size() == kEntryUnit + 1;
    tierOf = input.planBuild(differs ? infer(input.images, input.inference, input.links).facts
                                     : inference::buildFacts(solver, *layouts));
  }
  if (uint64_t work = solver.heap.work; options.isLibrary) {
    solver.enterExports();
    if (solver.heap.work != work)
      layouts.emplace(solveWithLayouts(solver));
  }
  Program program(solver, *layouts);
  ProgramLint(input, program, report).run(tierOf);
}

} // namespace kiln::lint
