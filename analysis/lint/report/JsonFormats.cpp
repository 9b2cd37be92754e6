//===- JsonFormats.cpp - A report as JSON, as SARIF, and as a page's data -===//

#include "analysis/lint/report/Formats.h"

#include <nlohmann/json.hpp>

namespace kiln::lint {
namespace {

using Json = nlohmann::json;

constexpr int kSchemaVersion = 1;

#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char kPage[] = {
#embed "analysis/lint/report/page.html" suffix(, 0)
};
constexpr char kPageScript[] = {
#embed "analysis/lint/report/page.js" suffix(, 0)
};

std::string dump(const Json &json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <typename Items, typename Convert> Json listOf(const Items &items, Convert &&convert) {
  Json list = Json::array();
  for (const auto &item : items)
    list.push_back(convert(item));
  return list;
}

Json located(Location location, Json fields) {
  LineColumn start = location.file->lineColumn(location.offset);
  fields["file"] = location.file->path;
  fields["line"] = start.line;
  fields["column"] = start.column;
  return fields;
}

uint32_t endColumnOf(Location location) {
  const SourceText &file = *location.file;
  return file.lineColumn(location.offset).column +
         file.unitsBefore(file.tokenEnd(location.offset)) - file.unitsBefore(location.offset);
}

Json namesJson(const std::vector<TypedName> &names) {
  return listOf(names, [](const TypedName &name) {
    Json json;
    json["name"] = name.name;
    json["type"] = name.type;
    json["stability"] = nameOf(name.stability);
    return json;
  });
}

Json findingJson(const Finding &finding) {
  Json json;
  json["rule"] = nameOf(finding.rule);
  json["severity"] = nameOf(finding.severity);
  json["endColumn"] = endColumnOf(finding.location);
  json["message"] = finding.message;
  json["fix"] = finding.fix;
  json["loopDepth"] = finding.depth;
  json["path"] = listOf(finding.path, [](const PathStep &step) {
    return located(step.location, {{"note", step.note}});
  });
  if (finding.verdict != Verdict::NoProfile)
    json["profile"] = {{"verdict", nameOf(finding.verdict)},
                       {"runs", finding.runs},
                       {"microseconds", finding.microseconds}};
  return located(finding.location, std::move(json));
}

Json functionJson(const FunctionReport &function) {
  Json json;
  json["name"] = function.name;
  json["endLine"] = function.location.file->lineColumn(function.end).line;
  json["signature"] = function.signature();
  json["parameters"] = namesJson(function.parameters);
  json["result"] = function.result;
  json["variables"] = namesJson(function.variables);
  json["aheadOfTime"] = function.isCompiled;
  json["reason"] = function.reason;
  json["loopDepth"] = function.depth;
  return located(function.location, std::move(json));
}

Json layoutJson(const LayoutReport &layout) {
  Json json;
  json["name"] = layout.name;
  json["kind"] = layout.isClass ? "class" : "literal";
  json["fields"] = namesJson(layout.fields);
  json["layouts"] = layout.layouts;
  return located(layout.location, std::move(json));
}

Json reportJson(const Report &report) {
  Json json;
  json["version"] = kSchemaVersion;
  json["findings"] = listOf(report.findings, findingJson);
  json["errors"] = listOf(report.errors, [](const Diagnostic &error) {
    return Json{{"file", error.fileName},
                {"line", error.position.line},
                {"column", error.position.column},
                {"message", error.message}};
  });
  json["notices"] = report.notices;
  json["files"] = json["functions"] = json["layouts"] = Json::array();
  for (const auto &[path, file] : report.files) {
    if (file.isChecked)
      json["files"].push_back(file.text->path);
    for (const FunctionReport &function : file.functions)
      json["functions"].push_back(functionJson(function));
    for (const LayoutReport &layout : file.layouts)
      json["layouts"].push_back(layoutJson(layout));
  }
  json["summary"] = {{"errors", report.count(Severity::Error)},
                     {"warnings", report.count(Severity::Warning)},
                     {"notes", report.count(Severity::Note)}};
  if (report.profile)
    json["profile"] = {{"unstableSites", report.profile->unstableSites},
                       {"foreseenSites", report.profile->foreseenSites}};
  return json;
}

Json sarifText(std::string_view text) { return {{"text", text}}; }

/// In a SARIF message, brackets make links and braces make placeholders.
Json sarifMessage(std::string_view text) {
  std::string escaped;
  for (char c : text) {
    if (c == '[' || c == ']' || c == '\\')
      escaped += '\\';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return sarifText(escaped);
}

Json sarifLocation(const std::string &path, LineColumn place) {
  constexpr std::string_view kPlain = "/-._~";
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (uint8_t c : path) {
    std::array<char, 4> escape{static_cast<char>(c)};
    if (std::isalnum(c) == 0 && kPlain.find(escape[0]) == std::string_view::npos)
      std::snprintf(escape.data(), escape.size(), "%%%02X", c);
    uri += escape.data();
  }
  Json json;
  json["physicalLocation"]["artifactLocation"]["uri"] = uri;
  if (place.line != 0)
    json["physicalLocation"]["region"] = {{"startLine", place.line}, {"startColumn", place.column}};
  return json;
}

Json sarifLocation(Location location) {
  Json json = sarifLocation(location.file->path, location.file->lineColumn(location.offset));
  json["physicalLocation"]["region"]["endColumn"] = endColumnOf(location);
  return json;
}

Json sarifResult(const Finding &finding) {
  Json json;
  json["ruleId"] = nameOf(finding.rule);
  json["ruleIndex"] = static_cast<int>(finding.rule);
  json["level"] = nameOf(finding.severity);
  json["message"] = sarifMessage(finding.message + ". Fix: " + finding.fix + ".");
  json["locations"].push_back(sarifLocation(finding.location));
  if (finding.path.empty())
    return json;
  Json &steps = json["codeFlows"][0]["threadFlows"][0]["locations"];
  auto add = [&](Location location, const std::string &note) {
    Json step;
    step["location"] = sarifLocation(location);
    step["location"]["message"] = sarifMessage(note);
    steps.push_back(std::move(step));
  };
  add(finding.location, finding.message);
  for (const PathStep &step : finding.path)
    add(step.location, step.note);
  return json;
}

/// Spans are flat: the start and length in UTF-16 code units, the type's index, the stability.
Json sourceJson(const FileReport &file) {
  std::map<std::string_view, size_t> indices;
  std::vector<std::string_view> types;
  std::vector<size_t> spans;
  for (const TypedSpan &span : file.spans) {
    auto [entry, isNew] = indices.try_emplace(span.type, types.size());
    if (isNew)
      types.emplace_back(span.type);
    uint32_t start = file.text->unitsBefore(span.offset);
    spans.insert(spans.end(), {start, file.text->unitsBefore(span.offset + span.length) - start,
                               entry->second, static_cast<size_t>(span.stability)});
  }
  return {{"path", file.text->path}, {"text", file.text->text}, {"types", types}, {"spans", spans}};
}

} // namespace

std::string formatJson(const Report &report) { return dump(reportJson(report), 1) + "\n"; }

std::string formatSarif(const Report &report) {
  Json run;
  Json &driver = run["tool"]["driver"];
  driver["name"] = "kiln";
  driver["version"] = KILN_VERSION;
  for (size_t i = 0; i < kRules.size(); ++i) {
    Json help = sarifText(kRules[i].summary);
    help["markdown"] = explanationOf(static_cast<Rule>(i));
    driver["rules"].push_back({{"id", kRules[i].name},
                               {"shortDescription", sarifText(kRules[i].summary)},
                               {"help", help}});
  }
  run["columnKind"] = "utf16CodeUnits";
  run["results"] = listOf(report.findings, sarifResult);
  Json &invocation = run["invocations"][0];
  invocation["executionSuccessful"] = report.errors.empty();
  Json &notifications = invocation["toolExecutionNotifications"] = Json::array();
  for (const Diagnostic &error : report.errors) {
    notifications.push_back({{"level", "error"}, {"message", sarifMessage(error.message)}});
    notifications.back()["locations"].push_back(sarifLocation(error.fileName, error.position));
  }
  for (const std::string &notice : report.notices)
    notifications.push_back({{"level", "warning"}, {"message", sarifMessage(notice)}});
  Json json;
  json["$schema"] = "https://json.schemastore.org/sarif-2.1.0.json";
  json["version"] = "2.1.0";
  json["runs"].push_back(std::move(run));
  return dump(json, 1) + "\n";
}

std::string formatHtml(const Report &report) {
  Json json = reportJson(report);
  json["sources"] =
      listOf(report.files, [](const auto &entry) { return sourceJson(entry.second); });
  std::string page = kPage;
  page += R"(<script id="data" type="application/json">)";
  // Nothing in the data can then end the element.
  for (char c : dump(json, -1))
    page.append(c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1));
  return page + "</script>\n<script>\n" + kPageScript + "</script>\n";
}

} // namespace kiln::lint
