//===- CommandLine.cpp - What the user asked kiln to do -------------------===//

#include "driver/cli/CommandLine.h"

#include "driver/cli/Files.h"
#include "driver/cli/Suggestion.h"
#include "driver/cli/Usage.h"

#include <CLI/CLI.hpp>

namespace kiln {
namespace {

constexpr int kMisuse = 2;

template <typename T>
CLI::Option *addChoice(CLI::App &command, const std::string &name, const std::string &valueName,
                       T &target, const std::map<std::string, T> &choices,
                       const std::string &description) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto &[word, meaning] : choices)
    words.push_back(word);
  auto check = [words](const std::string &word) {
    return std::ranges::count(words, word) != 0
               ? ""
               : "'" + word + "' is not one of " + CLI::detail::join(words, ", ") +
                     suggestionFor(word, words);
  };
  return command
      .add_option_function<std::string>(
          name, [&target, choices](const std::string &word) { target = choices.at(word); },
          description)
      ->type_name(valueName)
      ->check(check, "{" + CLI::detail::join(words) + "}");
}

void addInputType(CLI::App &command, std::optional<SourceKind> &kind) {
  addChoice<std::optional<SourceKind>>(command, "--input-type", "TYPE", kind,
                                       {{"commonjs", SourceKind::CommonJs},
                                        {"module", SourceKind::Module},
                                        {"script", SourceKind::Script}},
                                       "How to read the program (default: as Node does)");
}

void addExamples(CLI::App &command, std::initializer_list<const char *> examples) {
  command.footer("Examples:\n  " + CLI::detail::join(examples, "\n  "));
}

void addTestingOptions(CLI::App *command, BuildCommand &build) {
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
      ->type_name("NAME")
      ->group(testing);
}

CLI::App *addBuild(CLI::App &app, BuildCommand &build) {
  CLI::App *command = app.add_subcommand("build", "Compile a program to a native executable");
  addInputType(*command, build.input.kind);
  command->add_option("FILE", build.input.file, "The program's entry file")
      ->type_name("")
      ->required();
  command
      ->add_option("-o,--output", build.output,
                   "The file to write (default: FILE's name without its extension; for text, "
                   "standard output)")
      ->type_name("FILE");
  using enum BuildStage;
  addChoice(*command, "--emit", "STAGE", build.stage,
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
      ->type_name("LEVEL")
      ->check(CLI::Range(0, 3).description("0-3"));
  command
      ->add_option_function<std::string>(
          "--cpu", [&](const std::string &cpu) { build.cpu = cpu; },
          "The oldest processor to run on, such as x86-64-v3, or 'native' for this one")
      ->type_name("NAME");
  command->add_flag("--static", build.isStatic,
                    "Link the C library in too, so that the executable needs no other file");
  command->add_flag("-s,--strip", build.strips,
                    "Leave out the names that profilers and debuggers show");
  command->add_flag(
      "--train", build.trains,
      "Run the program once, with the arguments after --, and build from what it did");
  command
      ->add_option("--profile", build.profiles,
                   "Build from a run that KILN_OPTIONS=--profile-out=FILE saved; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command->add_flag("-v,--verbose", build.isVerbose,
                    "List the embedded files, and why each is there");
  command
      ->add_option("--report", build.report,
                   "Also write the report of `kiln check`, as .html, .json, .sarif or text")
      ->type_name("FILE");
  addTestingOptions(command, build);
  addExamples(*command,
              {"kiln build main.js -o main",
               "kiln build --static --strip main.js    # one file that needs no library",
               "kiln build --train main.js -- input    # tuned by a run of `main.js input`",
               "kiln build --emit=ir main.js           # prints the optimized code"});
  return command;
}

CLI::App *addCheck(CLI::App &app, CheckCommand &check) {
  CLI::App *command =
      app.add_subcommand("check", "Find code whose types or shapes are unstable, before it runs");
  command->add_option("PATHS", check.paths, "Files and folders")->type_name("")->allow_extra_args();
  addInputType(*command, check.kind);
  using enum CheckCommand::Format;
  addChoice<std::optional<CheckCommand::Format>>(
      *command, "--format", "FORMAT", check.format,
      {{"text", Text}, {"json", Json}, {"sarif", Sarif}, {"html", Html}},
      "The report's format (default: by the output's extension, or else text)");
  command->add_option("-o,--output", check.output, "The file to write (default: standard output)")
      ->type_name("FILE");
  command->add_flag("--types", check.showsTypes,
                    "In text, also list each function's types and each object's layout");
  command->add_flag("--node-modules", check.checksPackages, "Also report on installed packages");
  command
      ->add_option("--profile", check.profile,
                   "Rank and confirm by a run that KILN_OPTIONS=--profile-out=FILE saved")
      ->type_name("FILE");
  command->add_option("--max-warnings", check.maxWarnings, "Exit with 1 if there are more")
      ->type_name("COUNT")
      ->check(CLI::Range(0, INT32_MAX).description(""));
  std::map<std::string, std::optional<lint::Rule>> rules;
  for (const lint::RuleInfo &rule : lint::kRules)
    rules.emplace(rule.name, lint::ruleNamed(rule.name));
  addChoice(*command, "--explain", "RULE", check.explainedRule, rules, "Describe a rule");
  addExamples(*command, {"kiln check main.js", "kiln check src -o report.html",
                         "kiln check --explain type-change"});
  return command;
}

CLI::App *addRun(CLI::App &app, RunCommand &run) {
  CLI::App *command = app.add_subcommand("run", "Run a program at once, with no build step");
  addInputType(*command, run.input.kind);
  command->add_option("-e,--eval", run.code, "Run this text in place of a file")->type_name("CODE");
  command->add_option("FILE", run.input.file, "The program's entry file, or - for standard input")
      ->type_name("");
  command->add_option("ARGS", run.arguments, "The program's arguments")->type_name("");
  command->callback([&run] {
    if (!run.code && run.input.file.empty())
      throw CLI::RequiredError("FILE, - or -e CODE");
  });
  addExamples(*command, {"kiln run main.js first second", "kiln run -e 'console.log(6 * 7)'",
                         "echo 'console.log(6 * 7)' | kiln run -"});
  return command;
}

/// Moves all that follows the program of `kiln run` into `run`, since CLI11 would give meaning to
/// words such as `--` and `[a,b]`. Gives the number of words that are left.
int takeProgramArguments(int argc, char **argv, RunCommand &run) {
  if (argc < 2 || std::string_view(argv[1]) != "run")
    return argc;
  for (int next = 2; next < argc;) {
    std::string_view word = argv[next++];
    bool isCode = word.starts_with("-e") || word.starts_with("--eval");
    if (next < argc && (word == "-e" || word == "--eval" || word == "--input-type" || word == "--"))
      ++next;
    if (isCode || word == "-" || word == "--" || !word.starts_with('-')) {
      // As in Node, `--` may stand between the code and its arguments.
      bool skipsDashes = isCode && next < argc && std::string_view(argv[next]) == "--";
      run.arguments.assign(argv + next + skipsDashes, argv + argc);
      return next;
    }
  }
  return argc;
}

/// The same for what follows `--` in `kiln build --train`.
int takeTrainingArguments(int argc, char **argv, BuildCommand &build) {
  char **dashes = std::find(argv, argv + argc, std::string_view("--"));
  if (dashes == argv + argc || std::string_view(argv[1]) != "build" ||
      std::find(argv, dashes, std::string_view("--train")) == dashes)
    return argc;
  build.trainingArguments.assign(dashes + 1, argv + argc);
  return static_cast<int>(dashes - argv);
}

CommandUsage usageOf(const CLI::App &command) {
  CommandUsage usage{.name = command.get_name(), .description = command.get_description()};
  for (const CLI::Option *option : command.get_options()) {
    // Such as "STAGE:{asm,ir}".
    std::string type = option->get_type_size() == 0 || option->get_expected_max() == 0
                           ? ""
                           : option->get_type_name();
    OptionUsage &described = usage.options.emplace_back();
    for (const std::string &name : option->get_snames())
      described.names.push_back("-" + name);
    for (const std::string &name : option->get_lnames())
      described.names.push_back("--" + name);
    described.value = option->nonpositional() ? type.substr(0, type.find(':')) : option->get_name();
    if (size_t open = type.find('{'); open != std::string::npos)
      described.choices = CLI::detail::split(type.substr(open + 1, type.size() - open - 2), ',');
    described.description = option->get_description();
    described.isRepeated = option->get_expected_max() > 1;
  }
  for (const std::string &line : CLI::detail::split(command.get_footer(), '\n'))
    if (line.starts_with(' '))
      usage.examples.push_back(CLI::detail::trim_copy(line));
  return usage;
}

Usage usageOfAll(const CLI::App &app) {
  Usage usage{.program = usageOf(app)};
  for (const CLI::App *command : app.get_subcommands({}))
    usage.commands.push_back(usageOf(*command));
  return usage;
}

/// The commands that only print something about kiln. They run as part of the parse.
void addPrinters(CLI::App &app) {
  auto print = [](const std::string &text) { std::fputs(text.c_str(), stdout); };
  CLI::App *notices =
      app.add_subcommand("notices", "Print the licence notices to ship with an executable");
  CLI::Option *isStatic =
      notices->add_flag("--static")->description("For one that was built with --static");
  notices->callback([=] {
    print(readFile(supportDirectory() / "notices.txt"));
    if (*isStatic)
      print(readFile(supportDirectory() / "static/notices.txt"));
  });
  addExamples(*notices, {"kiln notices >NOTICES.txt"});

  CLI::App *completions = app.add_subcommand(
      "completions", "Print the script that completes kiln's commands in a shell");
  auto shell = std::make_shared<Shell>();
  addChoice(*completions, "SHELL", "", *shell,
            {{"bash", Shell::Bash}, {"zsh", Shell::Zsh}, {"fish", Shell::Fish}}, "Which shell")
      ->required();
  completions->callback([=, &app] { print(completionScript(usageOfAll(app), *shell)); });
  addExamples(*completions, {"source <(kiln completions bash)"});

  CLI::App *manual = app.add_subcommand("manual", "Print the source of the manual page");
  manual->callback([=, &app] { print(manualPage(usageOfAll(app))); });
  addExamples(*manual, {"kiln manual >kiln.1"});
}

/// Names the first word that kiln does not know, since CLI11 may only report what that led to.
std::string describeMisuse(const CLI::App *app, const CLI::Error &error) {
  const CLI::App &command = app->get_subcommands().empty() ? *app : *app->get_subcommands().front();
  std::vector<std::string> known;
  for (const CLI::App *inner : command.get_subcommands({}))
    known.push_back(inner->get_name());
  for (const OptionUsage &option : usageOf(command).options)
    known.insert(known.end(), option.names.begin(), option.names.end());

  std::string message = error.what();
  std::vector<std::string> unknown = app->remaining(/*recurse=*/true);
  std::erase(unknown, "--");
  if (!unknown.empty()) {
    const std::string &word = unknown.front();
    std::string name = word.substr(0, word.find('='));
    if (word.starts_with('-'))
      message = "unknown option '" + name + "'" + suggestionFor(name, known);
    else if (&command != app)
      message = "unexpected argument '" + word + "'";
    else if (std::filesystem::path(word).has_extension())
      message = "unknown command '" + word + "'; did you mean 'kiln run " + word + "'?";
    else
      message = "unknown command '" + word + "'" + suggestionFor(word, known);
  } else if (&command == app) {
    return app->help();
  }
  return "kiln: " + message + "\nSee 'kiln " + (&command == app ? "" : command.get_name() + " ") +
         "--help'.\n";
}

} // namespace

int runCommandLine(int argc, char **argv, const std::function<int(const Command &)> &execute) {
  CLI::App app("Compile JavaScript to small native executables", "kiln");
  app.set_version_flag("-V,--version", "kiln " KILN_VERSION, "Print the version and exit");
  app.require_subcommand(1);
  app.failure_message(describeMisuse);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands");
  BuildCommand build;
  CLI::App *buildCommand = addBuild(app, build);
  RunCommand run;
  CLI::App *runCommand = addRun(app, run);
  CheckCommand check;
  CLI::App *checkCommand = addCheck(app, check);
  addPrinters(app);
  addExamples(app,
              {"kiln build main.js -o main && ./main", "kiln run main.js", "kiln build --help"});

  try {
    argc = takeProgramArguments(argc, argv, run);
    app.parse(takeTrainingArguments(argc, argv, build), argv);
    if (buildCommand->parsed())
      return execute(build);
    if (runCommand->parsed())
      return execute(run);
    return checkCommand->parsed() ? execute(check) : 0;
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : kMisuse;
  } catch (const CommandError &error) {
    std::fputs(error.message.c_str(), stderr);
    return error.exitCode;
  } catch (const std::filesystem::filesystem_error &error) {
    std::fputs(fileError("use", error.path1(), error.code()).message.c_str(), stderr);
    return 1;
  }
}

} // namespace kiln
