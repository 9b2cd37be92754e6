//===- CommandLine.cpp - What the user asked kiln to do -------------------===//

#include "driver/cli/CommandLine.h"

#include "driver/cli/Files.h"

#include <CLI/CLI.hpp>

namespace kiln {
namespace {

constexpr int kMisuse = 2;

template <typename T>
void addChoice(CLI::App &command, const std::string &name, T &target,
               const std::map<std::string, T> &choices, const std::string &description) {
  command
      .add_option_function<std::string>(
          name, [&target, choices](const std::string &word) { target = choices.at(word); },
          description)
      ->check(CLI::IsMember(choices));
}

void addInputType(CLI::App &command, std::optional<SourceKind> &kind) {
  addChoice<std::optional<SourceKind>>(command, "--input-type", kind,
                                       {{"commonjs", SourceKind::CommonJs},
                                        {"module", SourceKind::Module},
                                        {"script", SourceKind::Script}},
                                       "How to read FILE (default: as Node does)");
}

void addInput(CLI::App &command, Input &input) {
  addInputType(command, input.kind);
  command.add_option("FILE", input.file, "The program's entry file")->required();
}

CLI::App *addBuild(CLI::App &app, BuildCommand &build) {
  CLI::App *command = app.add_subcommand("build", "Compile a program to a native executable");
  addInput(*command, build.input);
  command->add_option(
      "-o,--output", build.output,
      "The file to write (default: FILE's name without its extension; for text, standard output)");
  using enum BuildStage;
  addChoice(*command, "--emit", build.stage,
            {{"bytecode", Bytecode},
             {"facts", Facts},
             {"ir", Ir},
             {"llvm", Llvm},
             {"asm", Assembly},
             {"obj", Object}},
            "Write this stage in place of an executable");
  command
      ->add_option_function<int64_t>(
          "-O,--optimization-level", [&](int64_t level) { build.optimizationLevel = level; },
          "How hard LLVM works")
      ->check(CLI::Range(0, 3));
  command->add_option_function<std::string>(
      "--cpu", [&](const std::string &cpu) { build.cpu = cpu; },
      "The processor to compile for, or 'native'");
  command->add_flag(
      "--train", build.trains,
      "Run the program once, with the arguments after --, and build from what it did");
  command
      ->add_option("--profile", build.profiles,
                   "Build from a run that KILN_OPTIONS=--profile-out=FILE saved; may be repeated")
      ->allow_extra_args(false);
  command->add_flag("-v,--verbose", build.isVerbose,
                    "List the embedded files, and why each is there");
  command->add_option("--report", build.report,
                      "Also write the report of `kiln check`, as .html, .json, .sarif or text");
  const std::string testing = "For testing kiln";
  command->add_flag("--compile-all", build.compilesAll, "Compile every function, hot or not")
      ->group(testing);
  command->add_flag("--verify-ir", build.verifiesIr, "Check the IR after each pass")
      ->group(testing);
  command
      ->add_flag("--verify-types", build.verifiesTypes,
                 "Check at run time each type and range that the optimizer believes")
      ->group(testing);
  command->add_option("--stress-facts", build.stressFactsSeed, "Scramble inference's predictions")
      ->type_name("SEED")
      ->group(testing);
  command->add_option("--skip-pass", build.skippedPass, "Leave out one pass of the optimizer")
      ->group(testing);
  command->footer("Example: kiln build main.js -o main");
  return command;
}

CLI::App *addCheck(CLI::App &app, CheckCommand &check) {
  CLI::App *command =
      app.add_subcommand("check", "Find code whose types or shapes are unstable, before it runs");
  command->add_option("PATHS", check.paths, "Files and folders")->allow_extra_args();
  addInputType(*command, check.kind);
  using enum CheckCommand::Format;
  addChoice<std::optional<CheckCommand::Format>>(
      *command, "--format", check.format,
      {{"text", Text}, {"json", Json}, {"sarif", Sarif}, {"html", Html}},
      "The report's format (default: by the output's extension, or else text)");
  command->add_option("-o,--output", check.output, "The file to write (default: standard output)");
  command->add_flag("--types", check.showsTypes,
                    "In text, also list each function's types and each object's layout");
  command->add_flag("--node-modules", check.checksPackages, "Also report on installed packages");
  command->add_option("--profile", check.profile,
                      "Rank and confirm by a run that KILN_OPTIONS=--profile-out=FILE saved");
  command->add_option("--max-warnings", check.maxWarnings, "Exit with 1 if there are more")
      ->check(CLI::Range(0, INT32_MAX));
  std::map<std::string, std::optional<lint::Rule>> rules;
  for (const lint::RuleInfo &rule : lint::kRules)
    rules.emplace(rule.name, lint::ruleNamed(rule.name));
  addChoice(*command, "--explain", check.explainedRule, rules, "Describe a rule");
  command->footer("Example: kiln check src -o report.html");
  return command;
}

} // namespace

int runCommandLine(int argc, char **argv, const std::function<int(const Command &)> &execute) {
  CLI::App app("kiln compiles JavaScript to small native executables.", "kiln");
  app.set_version_flag("--version", "kiln " KILN_VERSION);
  app.require_subcommand(1);
  BuildCommand build;
  CLI::App *buildCommand = addBuild(app, build);
  CheckCommand check;
  CLI::App *checkCommand = addCheck(app, check);
  RunCommand run;
  CLI::App *runCommand = app.add_subcommand("run", "Run a program at once, with no build step");
  addInput(*runCommand, run.input);
  // Whatever follows FILE belongs to the program, options too.
  runCommand->add_option("ARGS", run.arguments, "The program's arguments");
  runCommand->positionals_at_end();
  runCommand->footer("Example: kiln run main.js first second");

  // The arguments of a training run reach the program as typed.
  char **dashes = std::find(argv, argv + argc, std::string_view("--"));
  if (dashes != argv + argc && std::string_view(argv[1]) == "build" &&
      std::find(argv, dashes, std::string_view("--train")) != dashes) {
    build.trainingArguments.assign(dashes + 1, argv + argc);
    argc = static_cast<int>(dashes - argv);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : kMisuse;
  }
  try {
    // CLI11 gives meaning to some words, such as `--` and `[a,b]`; the program gets them as typed.
    if (runCommand->parsed())
      run.arguments.assign(std::find(argv + 2, argv + argc, run.input.file) + 1, argv + argc);
    if (checkCommand->parsed())
      return execute(check);
    return execute(buildCommand->parsed() ? Command(build) : Command(run));
  } catch (const CommandError &error) {
    std::fputs(error.message.c_str(), stderr);
    return error.exitCode;
  } catch (const std::filesystem::filesystem_error &error) {
    std::fputs(fileError("use", error.path1(), error.code()).message.c_str(), stderr);
    return 1;
  }
}

} // namespace kiln
