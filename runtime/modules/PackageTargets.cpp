//===- PackageTargets.cpp - The `exports` and `imports` of a package ------===//

#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/ModuleResolver.h"
#include "runtime/modules/Paths.h"

namespace kiln {
namespace {

/// Whether a step of the path could lead out of the package's own files.
bool hasEscapingStep(std::string_view path) {
  std::string steps = "/" + percentDecoded(path) + "/";
  for (char &c : steps)
    c = c == '\\' ? '/' : static_cast<char>(std::tolower(static_cast<uint8_t>(c)));
  return steps.find("/./") != std::string::npos || steps.find("/../") != std::string::npos ||
         steps.find("/node_modules/") != std::string::npos;
}

std::string withStar(std::string_view pattern, std::optional<std::string_view> star) {
  std::string text;
  for (const char &c : pattern)
    text += star && c == '*' ? *star : std::string_view(&c, 1);
  return text;
}

} // namespace

std::string ModuleResolver::importedFrom() const {
  return kind == LoadKind::Import ? " imported from " + importer : "";
}

Result<std::string> ModuleResolver::resolveExports(const PackageJson &package,
                                                   const std::string &subpath) {
  used.push_back(package.path);
  const PackageTarget &exports = package.exports;
  size_t subpaths = std::ranges::count_if(
      exports.items, [](const PackageTarget &item) { return item.key.starts_with('.'); });
  if (subpaths != 0 && subpaths != exports.items.size())
    return throwModuleError(rt, "ERR_INVALID_PACKAGE_CONFIG", IntrinsicId::ErrorPrototype,
                            R"(Invalid package config {}: "exports" mixes subpaths and conditions)",
                            package.path);
  Match match;
  if (subpaths != 0)
    match = TRY(matchSubpath(package, exports, subpath));
  else if (subpath == ".")
    match = TRY(resolveTarget(package, exports, subpath, std::nullopt));
  if (match && !match->empty())
    return *match;
  std::string problem = subpath == "."
                            ? R"(No "exports" main defined)"
                            : "Package subpath '" + subpath + R"(' is not defined by "exports")";
  return throwModuleError(rt, "ERR_PACKAGE_PATH_NOT_EXPORTED", IntrinsicId::ErrorPrototype,
                          "{} in {}{}", problem, package.path, importedFrom());
}

Result<std::string> ModuleResolver::resolveImports(std::string_view specifier) {
  if (specifier == "#" || specifier.ends_with('/'))
    return throwModuleError(
        rt, "ERR_INVALID_MODULE_SPECIFIER", IntrinsicId::TypeErrorPrototype,
        R"(Invalid module "{}" is not a valid internal imports specifier name{})", specifier,
        importedFrom());
  const PackageJson &package = *TRY(packageScopeOf(rt, importer));
  if (Match match = TRY(matchSubpath(package, package.imports, specifier));
      match && !match->empty()) {
    used.push_back(package.path);
    return *match;
  }
  return throwModuleError(rt, "ERR_PACKAGE_IMPORT_NOT_DEFINED", IntrinsicId::TypeErrorPrototype,
                          R"(Package import specifier "{}" is not defined{} imported from {})",
                          specifier, package.exists ? " in package " + package.path : "", importer);
}

/// An exact key wins; then the pattern with the most before its star, then the longest.
Result<ModuleResolver::Match> ModuleResolver::matchSubpath(const PackageJson &package,
                                                           const PackageTarget &map,
                                                           std::string_view subpath) {
  const PackageTarget *best = nullptr;
  std::pair<size_t, size_t> bestRank;
  for (const PackageTarget &item : map.items) {
    std::string_view key = item.key;
    size_t star = key.find('*');
    if (star == std::string_view::npos && key == subpath && !key.ends_with('/'))
      return resolveTarget(package, item, subpath, std::nullopt);
    if (star == std::string_view::npos || star != key.rfind('*') || subpath.size() < key.size() ||
        !subpath.starts_with(key.substr(0, star)) || !subpath.ends_with(key.substr(star + 1)))
      continue;
    if (std::pair rank(star, key.size()); !best || rank > bestRank) {
      best = &item;
      bestRank = rank;
    }
  }
  if (!best)
    return Match();
  return resolveTarget(package, *best, subpath,
                       subpath.substr(bestRank.first, subpath.size() - bestRank.second + 1));
}

Result<ModuleResolver::Match> ModuleResolver::resolveTarget(const PackageJson &package,
                                                            const PackageTarget &target,
                                                            std::string_view subpath,
                                                            std::optional<std::string_view> star) {
  using enum PackageTarget::Kind;
  if (target.kind == Text || target.kind == Invalid)
    return resolveTargetText(package, target, subpath, star);
  if (target.kind == Map) {
    std::string_view own = kind == LoadKind::Import ? "import" : "require";
    for (const PackageTarget &item : target.items)
      if (item.key == "default" || item.key == "node" || item.key == "module-sync" ||
          item.key == own)
        if (Match match = TRY(resolveTarget(package, item, subpath, star)))
          return match;
    return Match();
  }
  // The first usable target of a list wins; without one, the last refusal does.
  Match refusal = target.items.empty() ? Match("") : Match();
  Value failure = Value::empty();
  for (const PackageTarget &item : target.items) {
    isTargetInvalid = false;
    Result<Match> result = resolveTarget(package, item, subpath, star);
    if (result.isException() && isTargetInvalid) {
      failure = rt.takeException();
    } else if (result.isException()) {
      return Thrown{};
    } else if (Match match = result.value()) {
      if (!match->empty())
        return match;
      refusal = match;
      failure = Value::empty();
    }
  }
  isTargetInvalid = !failure.isEmpty();
  if (isTargetInvalid)
    return rt.throwValue(failure);
  return refusal;
}

Result<ModuleResolver::Match>
ModuleResolver::resolveTargetText(const PackageJson &package, const PackageTarget &target,
                                  std::string_view subpath, std::optional<std::string_view> star) {
  std::string_view text = target.text;
  bool isImport = subpath.starts_with('#');
  if (isImport && target.kind == PackageTarget::Kind::Text && !isRelativeSpecifier(text) &&
      !text.starts_with('/') && text.find(':') == std::string_view::npos)
    return Match(TRY(resolvePackage(withStar(text, star), package.path)));
  if (!text.starts_with("./") || hasEscapingStep(text.substr(2))) {
    isTargetInvalid = true;
    return throwModuleError(
        rt, "ERR_INVALID_PACKAGE_TARGET", IntrinsicId::ErrorPrototype,
        R"(Invalid "{}" target "{}" defined for '{}' in the package config {}{})",
        isImport ? "imports" : "exports", text, subpath, package.path, importedFrom());
  }
  if (star && hasEscapingStep(*star))
    return throwModuleError(rt, "ERR_INVALID_MODULE_SPECIFIER", IntrinsicId::TypeErrorPrototype,
                            R"(Invalid module "{}" is not a valid match for a pattern of {}{})",
                            subpath, package.path, importedFrom());
  return Match(fileUrlOf(package.folder).substr(kFileScheme.size()) +
               withStar(text.substr(1), star));
}

} // namespace kiln
