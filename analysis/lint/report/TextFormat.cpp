//===- TextFormat.cpp - A report for the terminal -------------------------===//

#include "analysis/lint/report/Formats.h"

#include "frontend/source/Unicode.h"

#include <cstdio>

namespace kiln::lint {
namespace {

/// In bytes. No more of a minified line is looked at, on either side.
constexpr uint32_t kExcerptWindow = 400;

std::string counted(size_t count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

class TextWriter {
public:
  explicit TextWriter(bool isColoured) : isColoured(isColoured) {}

  void write(const Report &report) {
    size_t files = 0;
    for (const auto &[path, file] : report.files) {
      files += file.isChecked ? 1 : 0;
      for (const FunctionReport &function : file.functions)
        write(function);
      for (const LayoutReport &layout : file.layouts)
        write(layout);
    }
    for (const Diagnostic &error : report.errors)
      write(error);
    for (const Finding &finding : report.findings)
      write(finding);
    out += counted(files, "file") + " checked: " + counted(report.count(Severity::Error), "error") +
           ", " + counted(report.count(Severity::Warning), "warning");
    if (size_t notes = report.count(Severity::Note); notes != 0)
      out += ", " + counted(notes, "note");
    out += "\n";
  }

  std::string out;

private:
  std::string paint(const char *style, std::string_view text) const {
    return isColoured ? std::string("\x1b[") + style + "m" + printableText(text) + "\x1b[0m"
                      : printableText(text);
  }

  static const char *styleOf(Severity severity) {
    constexpr const char *kStyles[] = {"", "1;36", "1;33", "1;31"};
    return kStyles[static_cast<size_t>(severity)];
  }

  static std::string placeOf(const std::string &path, LineColumn place) {
    return place.line == 0
               ? path
               : path + ":" + std::to_string(place.line) + ":" + std::to_string(place.column);
  }
  static std::string placeOf(Location location) {
    return placeOf(location.file->path, location.file->lineColumn(location.offset));
  }

  void writeExcerpt(std::string_view excerpt, uint32_t line, size_t width, const char *style) {
    size_t newline = excerpt.find('\n');
    std::string number = std::to_string(line);
    number.insert(0, 5 - std::min<size_t>(number.size(), 5), ' ');
    std::string_view padding = excerpt.substr(newline + 1, excerpt.rfind('^') - newline - 1);
    out += paint("2", number + " | ") + printableText(excerpt.substr(0, newline)) + "\n";
    out += paint("2", std::string(number.size(), ' ') + " | ") + std::string(padding) +
           paint(style, std::string(std::max<size_t>(width, 1), '^')) + "\n";
  }

  void writeExcerpt(Location location, const char *style) {
    const SourceText &file = *location.file;
    uint32_t number = file.lineColumn(location.offset).line;
    std::string_view line = file.line(number);
    auto lineStart = static_cast<uint32_t>(line.data() - file.text.data());
    uint32_t column = location.offset - std::min(lineStart, location.offset);
    uint32_t skipped = column - std::min(column, kExcerptWindow);
    writeExcerpt(
        sourceExcerpt(line.substr(skipped, size_t{2} * kExcerptWindow), column - skipped), number,
        file.unitsBefore(file.tokenEnd(location.offset)) - file.unitsBefore(location.offset),
        style);
  }

  void write(const Diagnostic &error) {
    out += paint("1", placeOf(error.fileName, error.position) + ": ") +
           paint(styleOf(Severity::Error), "error: ") + printableText(error.message) + "\n";
    if (!error.excerpt.empty())
      writeExcerpt(error.excerpt, error.position.line, 1, styleOf(Severity::Error));
    out += "\n";
  }

  void write(const Finding &finding) {
    out += paint("1", placeOf(finding.location) + ": ") +
           paint(styleOf(finding.severity), std::string(nameOf(finding.severity)) + ": ") +
           paint("1", finding.message) + " [" + std::string(nameOf(finding.rule)) + "]\n";
    writeExcerpt(finding.location, styleOf(finding.severity));
    for (const PathStep &step : finding.path) {
      out += "  " + printableText(placeOf(step.location) + ": " + step.note) + "\n";
      writeExcerpt(step.location, "36");
    }
    if (finding.verdict == Verdict::NotRun)
      out += "  profile: this did not run\n";
    else if (finding.verdict != Verdict::NoProfile)
      out += std::string("  profile: ") + nameOf(finding.verdict) + ", at least " +
             counted(finding.runs, "run") + ", about " +
             std::to_string(finding.microseconds / 1000) + " ms\n";
    out += "  " + paint("1;32", "fix: ") + printableText(finding.fix) + "\n\n";
  }

  void write(const std::vector<TypedName> &names) {
    for (const TypedName &name : names)
      out +=
          "    " + printableText(name.name) + ": " +
          (name.stability == Stability::Mixed ? paint("33", name.type) : printableText(name.type)) +
          "\n";
  }

  void write(const FunctionReport &function) {
    out += printableText(placeOf(function.location)) + ": " +
           paint("1", function.name + function.signature()) + "\n  " +
           (function.isCompiled ? paint("32", "compiled ahead of time")
                                : "not compiled ahead of time") +
           (function.reason.empty() ? "" : ": " + function.reason) + "\n";
    write(function.variables);
    out += "\n";
  }

  void write(const LayoutReport &layout) {
    out += printableText(placeOf(layout.location)) + ": " +
           paint("1", (layout.isClass ? "class " : "literal ") + layout.name) + "\n";
    for (const std::vector<std::string> &keys : layout.layouts) {
      std::string list;
      for (const std::string &key : keys)
        list += (list.empty() ? "" : ", ") + key;
      out += "  layout {" + printableText(list) + "}\n";
    }
    write(layout.fields);
    out += "\n";
  }

  bool isColoured;
};

} // namespace

std::string printableText(std::string_view text) {
  std::string shown;
  for (size_t next = 0; next < text.size();) {
    char32_t c = unicode::decode(text, next);
    bool isControl = (c < ' ' && c != '\t') || (c >= 0x7F && c < 0xA0);
    bool reorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    if (isControl || reorders || unicode::isSurrogate(c)) {
      std::array<char, 8> escape{};
      std::snprintf(escape.data(), escape.size(), "\\u%04x", static_cast<unsigned>(c));
      shown += escape.data();
    } else {
      unicode::appendUtf8(shown, c);
    }
  }
  return shown;
}

std::string formatText(const Report &report, bool isColoured) {
  TextWriter writer(isColoured);
  writer.write(report);
  return std::move(writer.out);
}

} // namespace kiln::lint
