//===- Declaration.h - One builtin, as the generator's steps pass it on ---===//
//
// Each source file is scanned alone into a list of declarations, a line each, so
// that the build system rescans only what changed. A last step merges the lists.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::generator {

/// The fields are text, spelled as the generated code spells them.
struct Declaration {
  /// A BuiltinRole, "Alias" or "SetUp".
  std::string role;
  std::string owner;
  std::string name;
  std::string length;
  std::string result;
  std::string effects = "Any";
  /// The name of the C++ or JavaScript function.
  std::string function;
  std::string returnType;
  /// Separated by commas.
  std::string parameterTypes;
  std::string typedSymbol;
  /// Its index in the image, if it is written in JavaScript.
  std::string scriptFunction;
  /// "file:line:column".
  std::string location;

  bool isNative() const { return scriptFunction.empty(); }
  bool isBuiltin() const { return role != "Alias" && role != "SetUp"; }
};

std::vector<std::string> splitFields(std::string_view text, char separator);

/// Sets the length, and the result and effects that `options` name. Returns what is wrong, if
/// anything is.
std::optional<std::string> applyOptions(Declaration &declaration, const std::string &length,
                                        const std::vector<std::string> &options);

std::string serialize(const std::vector<Declaration> &declarations);
std::optional<std::vector<Declaration>> deserialize(std::string_view text);

void reportError(const std::string &location, const std::string &message);

/// These report their own failures.
std::optional<std::string> readFile(const std::string &path);
/// Leaves an unchanged file's time stamp alone, so that nothing is rebuilt because of it.
bool writeIfChanged(const std::string &path, std::string_view text);

} // namespace kiln::generator
