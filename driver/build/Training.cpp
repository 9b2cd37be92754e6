//===- Training.cpp - The profiles of a build, saved or from a run --------===//

#include "driver/build/Training.h"

#include "analysis/facts/ProfileFormat.h"
#include "analysis/profile/ProfiledFacts.h"
#include "driver/cli/Files.h"
#include "runtime/core/vm/BuiltEval.h"

#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace kiln {
namespace {

CommandError trainingError(const std::string &reason) {
  return {"kiln: the training run " + reason + ", so nothing was built\n"};
}

std::string describeSignal(int number) {
  return "signal " + std::to_string(number) + " (" + strsignal(number) + ")";
}

std::vector<std::string> trainingCommand(const BuildCommand &command) {
  std::vector<std::string> words{supportDirectory() / "../../bin/kiln", "run"};
  if (std::optional<SourceKind> kind = command.input.kind)
    words.emplace_back(*kind == SourceKind::CommonJs ? "--input-type=commonjs"
                       : *kind == SourceKind::Module ? "--input-type=module"
                                                     : "--input-type=script");
  words.push_back(std::filesystem::absolute(command.input.file));
  words.insert(words.end(), command.trainingArguments.begin(), command.trainingArguments.end());
  return words;
}

/// In the child process. It must not outlive a build that is killed.
[[noreturn]] void becomeTrainingRun(std::vector<std::string> words,
                                    const std::string &profilePath) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const char *options = std::getenv("KILN_OPTIONS");
  setenv("KILN_OPTIONS",
         ((options != nullptr ? options : "") + (" --profile-out=" + profilePath)).c_str(), 1);
  std::vector<char *> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string &word) { return word.data(); });
  execv(argv[0], argv.data());
  std::fputs(fileError("run", words[0]).message.c_str(), stderr);
  _exit(1);
}

/// Gives the text of the run's profile. The run has the build's standard streams.
std::string train(const BuildCommand &command) {
  // A file in memory leaves nothing behind.
  int descriptor = memfd_create("kiln-profile", 0);
  if (descriptor < 0)
    throw fileError("create", "a file in memory");
  std::string path = "/proc/self/fd/" + std::to_string(descriptor);

  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    if (struct sigaction action{};
        sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&awaited, number);
  sigaddset(&awaited, SIGCHLD);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  pid_t child = fork();
  if (child < 0)
    throw fileError("start", "the training run");
  if (child == 0) {
    sigprocmask(SIG_SETMASK, &before, nullptr);
    becomeTrainingRun(trainingCommand(command), path);
  }

  int interruption = 0;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    if (sigwaitinfo(&awaited, &signal) < 0 || signal.si_signo == SIGCHLD)
      continue;
    // A terminal has sent its signal to the program too. A second one ends a program that stays.
    if (interruption != 0 || signal.si_code != SI_KERNEL)
      kill(child, interruption != 0 ? SIGKILL : signal.si_signo);
    interruption = signal.si_signo;
  }
  sigdelset(&awaited, SIGCHLD);
  if (timespec now{}; interruption == 0)
    interruption = std::max(sigtimedwait(&awaited, nullptr, &now), 0);
  if (interruption != 0)
    throw CommandError{trainingError("was interrupted by " + describeSignal(interruption)).message,
                       128 + interruption};
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (WIFSIGNALED(status))
    throw trainingError("was killed by " + describeSignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0)
    throw trainingError("failed with exit code " + std::to_string(WEXITSTATUS(status)));
  std::string text = readFile(path);
  close(descriptor);
  return text;
}

CommandError unusable(const std::string &name, const std::string &problem) {
  return {"kiln: cannot use " + name + ": " + problem + "\n"};
}

/// Each with its name in messages.
std::vector<std::pair<std::string, SavedProfile>> gatherProfiles(const BuildCommand &command) {
  std::vector<std::pair<std::string, SavedProfile>> profiles;
  auto add = [&](const std::string &name, const std::string &text) {
    if (auto problem = profiles.emplace_back(name, SavedProfile()).second.parse(text))
      throw unusable(name, *problem);
  };
  for (const std::string &path : command.profiles)
    add("the profile '" + path + "'", readFile(path));
  if (command.trains)
    add("the profile of the training run", train(command));
  return profiles;
}

/// Gives whether the profile describes any of the program.
bool addProfile(ProfiledFacts &merged, const std::string &name, const SavedProfile &profile) {
  auto [problem, fresh, stale] = merged.add(profile);
  if (problem)
    throw unusable(name, *problem);
  if (fresh == 0)
    std::fprintf(stderr, "kiln: warning: %s describes no function of this program\n", name.c_str());
  else if (stale != 0)
    std::fprintf(stderr, "kiln: warning: %s is stale for %zu of its %zu functions\n", name.c_str(),
                 stale, stale + fresh);
  return fresh != 0;
}

} // namespace

Training learnFromRuns(const BuildCommand &command, const ModuleGraph &graph) {
  std::vector<std::pair<std::string, SavedProfile>> profiles = gatherProfiles(command);
  if (profiles.empty())
    return {};
  ProgramImages images{Image(builtinsImage())};
  std::vector<std::string> paths{std::string(profile_format::kBuiltinsPath)};
  for (const ProgramFile *module : graph.analysedModules()) {
    images.push_back(module->bytecode->image());
    paths.push_back(module->path);
  }
  std::map<std::string, EvalText> evaluated;
  for (auto &[name, profile] : profiles)
    evaluated.merge(profile.evaluated);
  Training training;
  for (const auto &[path, text] : evaluated) {
    CompileResult result = compileEvalText(text, {});
    if (!result.ok())
      continue;
    images.push_back(training.evalImages.emplace_back(std::move(result.buffer)).image());
    training.evalKeys.push_back(keyOfEvalText(text));
    paths.push_back(path);
  }

  ProfiledFacts merged(images, std::move(paths));
  bool isOfUse = false;
  for (const auto &[name, profile] : profiles)
    isOfUse |= addProfile(merged, name, profile);
  if (!isOfUse)
    return {};
  training.facts = merged.finish();
  return training;
}

} // namespace kiln
