//===- Check.cpp - `kiln check`, and the report of a build ----------------===//

#include "driver/check/Check.h"

#include "analysis/lint/Lint.h"
#include "analysis/lint/report/Formats.h"
#include "codegen/aot/AotPlan.h"
#include "driver/cli/Files.h"
#include "driver/graph/Archive.h"
#include "driver/graph/FileSelection.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/Paths.h"

#include <fnmatch.h>
#include <list>
#include <unistd.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;
using Format = CheckCommand::Format;

constexpr int kMisuse = 2;

CommandError misuse(const std::string &message) {
  return {"kiln: " + lint::printableText(message) + "\n", kMisuse};
}

bool isSourceName(std::string_view path) {
  bool declaresTypes =
      path.ends_with(".d.ts") || path.ends_with(".d.mts") || path.ends_with(".d.cts");
  return !extensionOf(path).empty() && isProgramExtension(extensionOf(path)) && !declaresTypes;
}

/// `*` stays within a name, and `**` stands for any number of names. A folder has all below it.
bool matchesGlob(fs::path::iterator name, fs::path::iterator nameEnd, fs::path::iterator glob,
                 fs::path::iterator globEnd) {
  if (glob == globEnd || glob->empty())
    return true;
  if (*glob == "**" && matchesGlob(name, nameEnd, std::next(glob), globEnd))
    return true;
  return name != nameEnd && fnmatch(glob->c_str(), name->c_str(), 0) == 0 &&
         matchesGlob(std::next(name), nameEnd, *glob == "**" ? glob : std::next(glob), globEnd);
}

bool isIgnored(const std::string &path, const Config &config) {
  return std::ranges::any_of(config.ignoredPaths, [&](const Config::Asset &ignored) {
    fs::path name = fs::path(path).lexically_relative(canonicalPath(ignored.folder));
    fs::path glob = fs::path(ignored.glob).lexically_normal();
    return matchesGlob(name.begin(), name.end(), glob.begin(), glob.end());
  });
}

Format formatOfName(const std::string &path) {
  std::string_view extension = extensionOf(path);
  return extension == ".html" || extension == ".htm"              ? Format::Html
         : extension == ".sarif" || path.ends_with(".sarif.json") ? Format::Sarif
         : extension == ".json"                                   ? Format::Json
                                                                  : Format::Text;
}

lint::TierOf planTiers(const ProgramImages &images, const Facts &facts, const Config &config) {
  AotPlan plan(images, facts,
               {.build = {.countsGenericPaths = true},
                .nodeBudget = static_cast<uint64_t>(config.aotBudget),
                .onlyPlans = true});
  plan.optimizeAll();
  return [outcomes = plan.outcomes()](FunctionRef function) -> lint::Tier {
    auto found = outcomes.find(function);
    if (found == outcomes.end())
      return {false, "no call of it was found"};
    return {found->second.isCompiled, found->second.reason};
  };
}

class Check {
public:
  explicit Check(const CheckCommand &command)
      : command(command), format(command.format.value_or(formatOfName(command.output))) {}

  void readProfile() {
    if (command.profile.empty())
      return;
    std::string text;
    try {
      text = readFile(command.profile);
    } catch (const CommandError &error) {
      throw CommandError{error.message, kMisuse};
    }
    if (std::optional<std::string> problem = profile.emplace().parse(text))
      throw misuse("cannot use the profile '" + command.profile + "': " + *problem);
  }

  void findFiles() {
    for (const std::string &argument : command.paths) {
      std::error_code cause;
      fs::file_status status = fs::status(argument, cause);
      if (cause)
        throw misuse("cannot read '" + argument + "': " + cause.message());
      std::string path = canonicalPath(absolutePathOf(argument));
      packages.emplace(packageFolderOf(fs::is_directory(status) ? path + "/." : path));
      std::vector<std::string> found =
          fs::is_directory(status) ? filesBelow(path) : std::vector{path};
      if (fs::is_directory(status))
        std::erase_if(found, [](const std::string &file) { return !isSourceName(file); });
      if (found.empty())
        throw misuse("'" + argument + "' holds no JavaScript or TypeScript files");
      for (const std::string &file : found)
        if (!isIgnored(file, configOf(file)))
          files.push_back(canonicalPath(file));
    }
  }

  /// A file that another one loads is checked as a part of that one's program.
  void checkFiles(Runtime &rt) {
    struct Entry {
      std::string path;
      Input input;
      std::optional<ModuleGraph> graph;
    };
    std::list<Entry> entries;
    std::set<std::string> covered;
    for (const std::string &path : files) {
      if (!covered.insert(path).second)
        continue;
      Entry entry{path, {ModuleGraph::displayPathOf(path), command.kind}, {}};
      if (access(path.c_str(), R_OK) != 0) {
        report.errors.push_back(
            {Diagnostic::Kind::Limit, std::strerror(errno), entry.input.file, {0, 0}, ""});
        continue;
      }
      Entry &added = entries.emplace_back(std::move(entry));
      ModuleGraph &graph = added.graph.emplace(rt, added.input, configOf(path), &report.errors);
      std::set<std::string> loaded;
      for (const ProgramFile *module : graph.analysedModules())
        loaded.insert(module->path);
      entries.remove_if(
          [&](const Entry &other) { return &other != &added && loaded.contains(other.path); });
      covered.merge(loaded);
    }
    for (; !entries.empty(); entries.pop_front())
      if (const Entry &entry = entries.front();
          entry.graph && entry.graph->files.at(entry.path).bytecode)
        checkProgram(*entry.graph, configOf(entry.path));
  }

  void checkProgram(const ModuleGraph &graph, const Config &config) {
    ProgramImages images{Image(builtinsImage())};
    ModuleLinks links = graph.moduleLinks();
    lint::LintInput input{
        .images = images,
        .links = links,
        .inference = {.workBudget = static_cast<uint64_t>(config.inferenceBudget),
                      .maxVariantsPerFunction = static_cast<uint32_t>(config.maxVariants)},
        .severities = config.severities,
        .profile = profile ? &*profile : nullptr,
        .wantsSpans = format == Format::Html};
    for (const ProgramFile *module : graph.analysedModules()) {
      images.push_back(module->bytecode->image());
      std::string_view package = packageFolderOf(module->path);
      bool isWanted = package.empty() || command.checksPackages || packages.contains(package) ||
                      input.files.empty();
      input.files.push_back({module->path, ModuleGraph::displayPathOf(module->path),
                             module->contents, isWanted && !isIgnored(module->path, config)});
    }
    markConstantImports(images, links);
    if (format == Format::Json || format == Format::Html || command.showsTypes)
      input.planBuild = [&](const Facts &facts) { return planTiers(images, facts, config); };
    lint::lintProgram(input, report);
  }

  void requireHarmlessOutput() const {
    std::error_code missing;
    auto isOutput = [&](const std::string &path) {
      return fs::equivalent(path, command.output, missing);
    };
    if ((isSourceName(command.output) && fs::exists(command.output, missing)) ||
        std::ranges::any_of(files, isOutput) || isOutput(command.profile))
      throw misuse("cannot write '" + command.output + "': it is an input");
  }

  int write() {
    report.finish();
    for (const std::string &notice : report.notices)
      std::fprintf(stderr, "kiln: warning: %s\n", lint::printableText(notice).c_str());
    const char *noColour = std::getenv("NO_COLOR");
    bool isColoured =
        command.output.empty() && isatty(STDOUT_FILENO) != 0 && (!noColour || *noColour == 0);
    std::string text = format == Format::Json    ? formatJson(report)
                       : format == Format::Sarif ? formatSarif(report)
                       : format == Format::Html  ? formatHtml(report)
                                                 : formatText(report, isColoured);
    FILE *out = command.output.empty() ? stdout : std::fopen(command.output.c_str(), "w");
    if (out == nullptr || std::fwrite(text.data(), 1, text.size(), out) != text.size() ||
        (out == stdout ? std::fflush(out) : std::fclose(out)) != 0)
      throw CommandError{
          fileError("write", command.output.empty() ? "standard output" : command.output).message,
          kMisuse};
    auto warnings = static_cast<int64_t>(report.count(lint::Severity::Warning));
    bool hasTooMany = command.maxWarnings >= 0 && warnings > command.maxWarnings;
    if (hasTooMany)
      std::fprintf(stderr, "kiln: too many warnings: %s, where --max-warnings allows %s\n",
                   std::to_string(warnings).c_str(), std::to_string(command.maxWarnings).c_str());
    return hasTooMany || report.count(lint::Severity::Error) != 0 ? 1 : 0;
  }

private:
  const Config &configOf(const std::string &file) {
    std::string folder(folderOf(file));
    try {
      auto found = configs.find(folder);
      return found != configs.end() ? found->second : configs[folder] = Config::forEntry(file);
    } catch (const CommandError &error) {
      throw CommandError{error.message, kMisuse};
    }
  }

  const CheckCommand &command;
  Format format;
  std::optional<SavedProfile> profile;
  /// Real paths.
  std::vector<std::string> files;
  /// The folders of the installed packages that the arguments name.
  std::set<std::string, std::less<>> packages;
  std::map<std::string, Config> configs;
  lint::Report report;
};

} // namespace

int runCheck(Runtime &rt, const CheckCommand &command) {
  if (command.explainedRule) {
    std::string_view page = lint::explanationOf(*command.explainedRule);
    std::fwrite(page.data(), 1, page.size(), stdout);
    return 0;
  }
  if (command.paths.empty())
    throw misuse("name the files or folders to check, as in `kiln check src`");
  Check check(command);
  check.readProfile();
  check.findFiles();
  check.requireHarmlessOutput();
  check.checkFiles(rt);
  return check.write();
}

void writeBuildReport(const ModuleGraph &graph, const Config &config, const std::string &path) {
  CheckCommand command{.output = path};
  Check check(command);
  check.requireHarmlessOutput();
  check.checkProgram(graph, config);
  check.write();
}

} // namespace kiln
