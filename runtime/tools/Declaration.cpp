//===- Declaration.cpp - Checking, reading and writing declarations -------===//

#include "runtime/tools/Declaration.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iterator>

namespace kiln::generator {
namespace {

constexpr std::string_view kResults[] = {
    "Unknown",       "Undefined",   "Boolean",           "Integer", "Number",
    "BigInt",        "String",      "StringOrUndefined", "Symbol",  "Receiver",
    "FirstArgument", "StringArray", "Instance"};
/// NumberFunction follows from the signature alone.
constexpr std::string_view kEffects[] = {"Any", "NoneOnPrimitives", "None"};

constexpr std::string Declaration::*kFields[] = {
    &Declaration::role,        &Declaration::owner,          &Declaration::name,
    &Declaration::length,      &Declaration::result,         &Declaration::effects,
    &Declaration::function,    &Declaration::returnType,     &Declaration::parameterTypes,
    &Declaration::typedSymbol, &Declaration::scriptFunction, &Declaration::location};

std::optional<std::string> tryRead(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    return std::nullopt;
  return std::string(std::istreambuf_iterator<char>(file), {});
}

} // namespace

std::vector<std::string> splitFields(std::string_view text, char separator) {
  std::vector<std::string> parts;
  if (text.empty())
    return parts;
  for (size_t end; (end = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(end + 1))
    parts.emplace_back(text.substr(0, end));
  parts.emplace_back(text);
  return parts;
}

std::optional<std::string> applyOptions(Declaration &declaration, const std::string &length,
                                        const std::vector<std::string> &options) {
  if (length.size() != 1 || length[0] < '0' || length[0] > '9')
    return "the length '" + length + "' is not a digit";
  declaration.length = length;
  for (std::string option : options) {
    std::erase(option, ' ');
    if (std::ranges::count(kResults, option))
      declaration.result = option;
    else if (std::ranges::count(kEffects, option))
      declaration.effects = option;
    else
      return "'" + option + "' is neither a result nor an effect that can be declared";
  }
  return std::nullopt;
}

std::string serialize(const std::vector<Declaration> &declarations) {
  std::string text;
  for (const Declaration &declaration : declarations) {
    for (auto field : kFields)
      text += declaration.*field + '\t';
    text.back() = '\n';
  }
  return text;
}

std::optional<std::vector<Declaration>> deserialize(std::string_view text) {
  std::vector<Declaration> declarations;
  for (const std::string &line : splitFields(text, '\n')) {
    if (line.empty())
      continue;
    std::vector<std::string> values = splitFields(line, '\t');
    if (values.size() != std::size(kFields))
      return std::nullopt;
    Declaration &declaration = declarations.emplace_back();
    for (size_t i = 0; i < values.size(); ++i)
      declaration.*kFields[i] = values[i];
  }
  return declarations;
}

void reportError(const std::string &location, const std::string &message) {
  std::fprintf(stderr, "%s: error: %s\n", location.c_str(), message.c_str());
}

std::optional<std::string> readFile(const std::string &path) {
  std::optional<std::string> text = tryRead(path);
  if (!text)
    reportError(path, std::string("cannot read: ") + std::strerror(errno));
  return text;
}

bool writeIfChanged(const std::string &path, std::string_view text) {
  if (tryRead(path) == text)
    return true;
  std::ofstream file(path, std::ios::binary);
  if (file << text << std::flush)
    return true;
  reportError(path, std::string("cannot write: ") + std::strerror(errno));
  return false;
}

} // namespace kiln::generator
