//===- FileSelection.h - Finding the files that a pattern names -----------===//
//
// Every list is sorted, and holds only regular files.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <string>
#include <vector>

namespace kiln {

/// By its name: an environment file, a key, or a store of credentials.
bool looksSecret(std::string_view path);

/// At any depth, but for node_modules, secrets, and what is hidden in the user's own folders.
std::vector<std::string> filesBelow(const std::string &folder);

/// Those of filesBelow that match an absolute path in which kUnknownText stands for any text.
/// With `isShallow`, it does not stand for slashes.
std::vector<std::string> filesMatching(const std::string &pattern, bool isShallow);

/// `glob` has `*`, `?`, `[...]` and `**`. A folder stands for its filesBelow. Only a name that is
/// more than stars matches a secret.
std::vector<std::string> filesOfGlob(const std::string &folder, std::string_view glob);

} // namespace kiln
