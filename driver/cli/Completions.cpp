//===- Completions.cpp - Write completions for bash, zsh and fish ---------===//

#include "driver/cli/Usage.h"

namespace kiln {
namespace {

std::string joined(const std::vector<std::string> &words, std::string_view separator = " ") {
  std::string text;
  for (const std::string &word : words)
    text.append(text.empty() ? "" : separator).append(word);
  return text;
}

/// In single quotes, with a backslash before each of `special`. All three shells read this.
std::string quoted(std::string_view text, std::string_view special = "") {
  std::string word = "'";
  for (char c : text) {
    if (special.find(c) != std::string_view::npos)
      word += '\\';
    word += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return word + "'";
}

std::string bashScript(const Usage &usage) {
  std::string values;
  std::string names;
  std::string firstWords;
  for (const OptionUsage &option : usage.program.options)
    firstWords += joined(option.names) + " ";
  for (const CommandUsage &command : usage.commands) {
    firstWords += command.name + " ";
    std::vector<std::string> options;
    for (const OptionUsage &option : command.options) {
      std::string reply = "*) words=" + quoted(joined(option.choices)) + " ;;\n";
      if (option.names.empty() && !option.choices.empty())
        names += "  " + command.name + ",*,[!-]* | " + command.name + ",*," + reply.substr(1);
      for (const std::string &name : option.names) {
        options.push_back(name);
        if (!option.value.empty())
          values += joined({"  " + command.name, name, reply}, ",");
      }
    }
    names += "  " + command.name + ",*,-*) words=" + quoted(joined(options)) + " ;;\n";
  }
  return "_kiln() {\n"
         "  local words='' typed=${2#=} previous=$3\n"
         "  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "  ((COMP_CWORD > 1)) || words=" +
         quoted(firstWords) +
         "\n"
         "  ((COMP_CWORD == 1)) || case ${COMP_WORDS[1]},$previous,$typed in\n" +
         values + names +
         "  esac\n"
         "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$typed\")\n"
         "}\n"
         "complete -o default -F _kiln kiln\n";
}

std::string zshArguments(const CommandUsage &command) {
  std::string text = "_arguments";
  for (const OptionUsage &option : command.options) {
    std::string action = option.choices.empty() ? "_files" : "(" + joined(option.choices) + ")";
    std::string value = option.value.empty() ? "" : quoted(":" + option.value + ":" + action);
    if (option.names.empty())
      text += (option.isRepeated ? " \\\n    '*'" : " \\\n    ") + value;
    for (const std::string &name : option.names)
      text += joined({" \\\n    ",
                      quoted(name + (name.starts_with("--") && !value.empty() ? "=[" : "[")),
                      quoted(option.description, "[]:"), "']'", value},
                     "");
  }
  return text;
}

std::string zshScript(const Usage &usage) {
  std::string commands;
  std::string cases;
  for (const CommandUsage &command : usage.commands) {
    commands += "    " + quoted(command.name + ":" + command.description) + "\n";
    cases += command.name + ")\n  " + zshArguments(command) + "\n  ;;\n";
  }
  return "#compdef kiln\n"
         "if ((CURRENT == 2)); then\n"
         "  local -a choices=(\n" +
         commands +
         "  )\n"
         "  _describe command choices || " +
         zshArguments(usage.program) +
         "\n"
         "  return\n"
         "fi\n"
         "shift words\n"
         "((CURRENT--))\n"
         "case $words[1] in\n" +
         cases + "esac\n";
}

std::string fishLines(const CommandUsage &command, const std::string &condition) {
  std::string text;
  for (const OptionUsage &option : command.options) {
    if (option.names.empty() && option.choices.empty())
      continue;
    text += "complete -c kiln -n " + quoted(condition);
    for (const std::string &name : option.names)
      text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    if (!option.choices.empty())
      text += " -x -a " + quoted(joined(option.choices));
    else if (!option.value.empty())
      text += " -r";
    text += " -d " + quoted(option.description) + "\n";
  }
  return text;
}

std::string fishScript(const Usage &usage) {
  std::string text = fishLines(usage.program, "__fish_use_subcommand");
  for (const CommandUsage &command : usage.commands)
    text += "complete -c kiln -n __fish_use_subcommand -f -a " + command.name + " -d " +
            quoted(command.description) + "\n" +
            fishLines(command, "__fish_seen_subcommand_from " + command.name);
  return text;
}

} // namespace

std::string completionScript(const Usage &usage, Shell shell) {
  return shell == Shell::Bash  ? bashScript(usage)
         : shell == Shell::Zsh ? zshScript(usage)
                               : fishScript(usage);
}

} // namespace kiln
