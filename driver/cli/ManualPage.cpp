//===- ManualPage.cpp - Write kiln(1) from the commands' definitions ------===//

#include "driver/cli/Usage.h"

namespace kiln {
namespace {

constexpr const char *kClosingSections = R"(.SH ENVIRONMENT
.TP
.B KILN_OPTIONS
Runtime options for \fBkiln run\fR and for built executables, such as \fB\-\-stats\fR,
\fB\-\-trace\-deopt\fR or \fB\-\-max\-heap=\fIMB\fR. An unknown one lists them all.
.SH FILES
.TP
.I toolchain.toml
Settings. The nearest one beside or above the entry file applies.
.TP
.I ~/.cache/kiln
Compiled code that later builds reuse. It is below \fBXDG_CACHE_HOME\fR if that is set.
.SH EXIT STATUS
.TP
1
An error in the program or its files, or an uncaught exception.
.TP
2
A wrong command line.
.TP
134
Out of memory.
.SH SEE ALSO
The manual in \fIshare/doc/kiln\fR, below the folder that kiln is installed in.
)";

std::string roff(std::string_view text) {
  // The empty character keeps a leading dot from being a request.
  std::string escaped = "\\&";
  for (char c : text)
    escaped += c == '-'    ? "\\-"
               : c == '\\' ? "\\e"
               : c == '\'' ? "\\(aq"
               : c == '`'  ? "\\(ga"
                           : std::string(1, c);
  return escaped;
}

std::string describeOption(const OptionUsage &option) {
  std::string text = ".TP\n";
  for (const std::string &name : option.names)
    text += "\\fB" + roff(name) + "\\fR" + (&name == &option.names.back() ? " " : ", ");
  text += "\\fI" + roff(option.value) + "\\fR\n" + roff(option.description) + ".\n";
  for (const std::string &choice : option.choices)
    text += (&choice == &option.choices.front() ? "One of \\fB" : "\\fB") + roff(choice) +
            (&choice == &option.choices.back() ? "\\fR.\n" : "\\fR,\n");
  return text;
}

std::string describeCommand(const CommandUsage &command) {
  std::string text = roff(command.description) + ".\n";
  for (const OptionUsage &option : command.options)
    text += describeOption(option);
  text += ".PP\nExamples:\n.PP\n.EX\n";
  for (const std::string &example : command.examples)
    text += roff("  " + example) + "\n";
  return text + ".EE\n";
}

} // namespace

std::string manualPage(const Usage &usage) {
  std::string page = ".TH KILN 1 \"\" \"kiln " KILN_VERSION "\"\n"
                     ".SH NAME\nkiln \\- compile JavaScript to small native executables\n"
                     ".SH SYNOPSIS\n";
  for (const CommandUsage &command : usage.commands) {
    page += "\\fBkiln " + command.name + "\\fR [\\fIOPTIONS\\fR]";
    for (const OptionUsage &option : command.options)
      if (option.names.empty())
        page += " \\fI" + option.value + "\\fR";
    page += "\n.br\n";
  }
  page += ".SH DESCRIPTION\n" + describeCommand(usage.program) + ".SH COMMANDS\n";
  for (const CommandUsage &command : usage.commands)
    page += ".SS kiln " + command.name + "\n" + describeCommand(command);
  return page + kClosingSections;
}

} // namespace kiln
