//===- FileSelection.cpp - Finding the files that a pattern names ---------===//

#include "driver/graph/FileSelection.h"

#include "driver/graph/References.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/Paths.h"

#include <filesystem>
#include <fnmatch.h>

namespace kiln {
namespace {

constexpr const char *kSecretNames[] = {
    ".env*",       "*.env",     ".npmrc",      ".netrc",      ".pgpass",
    ".git",        "*.pem",     "*.key",       "*.p12",       "*.pfx",
    "*.jks",       "*.ppk",     "*.keystore",  "*.gpg",       "id_rsa*",
    "id_dsa*",     "id_ecdsa*", "id_ed25519*", "credentials", "credentials.json",
    "secrets.json"};

std::vector<std::string> namesInFolder(const std::string &folder) {
  std::vector<std::string> names;
  std::error_code unreadable;
  for (const auto &entry : std::filesystem::directory_iterator(folder, unreadable))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

bool isRegularFile(const std::string &path) {
  std::error_code missing;
  return std::filesystem::is_regular_file(path, missing);
}

/// Not through a link, which could lead in a circle.
bool isRealFolder(const std::string &path) {
  std::error_code missing;
  return std::filesystem::is_directory(std::filesystem::symlink_status(path, missing));
}

void collectFiles(const std::string &folder, bool isShallow, std::vector<std::string> &files) {
  bool skipsHidden = packageFolderOf(folder + "/.").empty();
  for (const std::string &name : namesInFolder(folder)) {
    std::string path = resolvePathFrom(folder, name);
    if (name == "node_modules" || looksSecret(name) || (skipsHidden && name.starts_with('.')))
      continue;
    if (isRegularFile(path))
      files.push_back(path);
    else if (!isShallow && isRealFolder(path))
      collectFiles(path, false, files);
  }
}

void collectGlob(const std::string &path, std::string_view glob, std::vector<std::string> &files) {
  if (glob.empty() || glob == "**") {
    if (isRegularFile(path) && glob.empty())
      files.push_back(path);
    return collectFiles(path, false, files);
  }
  std::string step(glob.substr(0, glob.find('/')));
  std::string_view rest = glob.substr(std::min(step.size() + 1, glob.size()));
  if (step.find_first_of("*?[") == std::string::npos)
    return collectGlob(resolvePathFrom(path, step), rest, files);
  if (step == "**")
    collectGlob(path, rest, files);
  for (const std::string &name : namesInFolder(path)) {
    std::string next = resolvePathFrom(path, name);
    if (fnmatch(step.c_str(), name.c_str(), FNM_PERIOD) != 0 || name == "node_modules" ||
        (looksSecret(name) && step.find_first_not_of("*.") == std::string::npos))
      continue;
    if (step != "**" || isRealFolder(next))
      collectGlob(next, step == "**" ? glob : rest, files);
  }
}

} // namespace

bool looksSecret(std::string_view path) {
  std::string name(fileNameOf(path));
  return std::ranges::any_of(kSecretNames, [&](const char *pattern) {
    return fnmatch(pattern, name.c_str(), FNM_CASEFOLD) == 0;
  });
}

std::vector<std::string> filesBelow(const std::string &folder) {
  std::vector<std::string> files;
  collectFiles(folder, false, files);
  return files;
}

std::vector<std::string> filesMatching(const std::string &pattern, bool isShallow) {
  std::string glob;
  for (char c : pattern)
    glob += c == kUnknownText ? "*" : std::string{'\\', c};
  std::vector<std::string> files;
  collectFiles(std::string(folderOf(pattern.substr(0, pattern.find(kUnknownText)))), isShallow,
               files);
  std::erase_if(
      files, [&](const std::string &path) { return fnmatch(glob.c_str(), path.c_str(), 0) != 0; });
  return files;
}

std::vector<std::string> filesOfGlob(const std::string &folder, std::string_view glob) {
  std::vector<std::string> files;
  collectGlob(glob.starts_with('/') ? "/" : folder, glob, files);
  std::ranges::sort(files);
  return files;
}

} // namespace kiln
