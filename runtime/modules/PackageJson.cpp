//===- PackageJson.cpp - What module loading needs of a package.json ------===//

#include "runtime/modules/PackageJson.h"

#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/Paths.h"

#include <map>

namespace kiln {
namespace {

Result<void> readTarget(Runtime &rt, Value value, PackageTarget &target) {
  using enum PackageTarget::Kind;
  TRY(rt.checkStack());
  if (!value.isObject()) {
    target.kind = value.isString() ? Text : value.isNullish() ? Null : Invalid;
    target.text = TRY(toString(rt, value))->toUtf8(rt);
    return {};
  }
  target.kind = value.is<Array>() ? List : Map;
  for (Value key : TRY(enumerableOwnKeys(rt, value.asObject()))->values()) {
    target.items.push_back({.key = key.asString()->toUtf8(rt)});
    TRY(readTarget(rt, TRY(getKeyed(rt, value, key)), target.items.back()));
  }
  return {};
}

Result<void> readFields(Runtime &rt, PackageJson &package) {
  LineColumn place{1, 1};
  Result<Value> parsed = parseJsonFile(rt, package.path, &place);
  if (parsed.isException() || !parsed.value().isObject()) {
    std::string cause = parsed.isException() ? takeErrorMessage(rt) : "It holds no object";
    if (cause.starts_with(package.path + ": "))
      cause.erase(0, package.path.size() + 2);
    return throwModuleError(rt, "ERR_INVALID_PACKAGE_CONFIG", IntrinsicId::ErrorPrototype,
                            "Invalid package config {}:{}:{}: {}", package.path, place.line,
                            place.column, cause);
  }
  auto field = [&](std::string_view name) {
    return lookupOwnProperty(rt, parsed.value().asObject(), keyOf(rt, name)).value;
  };
  auto text = [&](std::string_view name) {
    return field(name).isString() ? field(name).asString()->toUtf8(rt) : "";
  };
  package.name = text("name");
  package.main = text("main");
  if (std::string type = text("type"); type == "module" || type == "commonjs")
    package.type = type == "module" ? SourceKind::Module : SourceKind::CommonJs;
  TRY(readTarget(rt, field("exports"), package.exports));
  TRY(readTarget(rt, field("imports"), package.imports));
  for (std::string_view group :
       {"dependencies", "optionalDependencies", "peerDependencies", "peerDependenciesMeta"})
    if (field(group).isObject())
      for (Value name : TRY(enumerableOwnKeys(rt, field(group).asObject()))->values())
        (group.starts_with("peer") ? package.peers : package.dependencies)
            .push_back(name.asString()->toUtf8(rt));
  return {};
}

} // namespace

Result<const PackageJson *> readPackageJson(Runtime &rt, std::string_view folder) {
  static auto &known = *new std::map<std::string, PackageJson, std::less<>>;
  if (auto found = known.find(folder); found != known.end())
    return &found->second;
  PackageJson package{.folder = std::string(folder),
                      .path = resolvePathFrom(folder, "package.json")};
  package.exists = kindOfPath(package.path) == PathKind::File;
  if (package.exists)
    TRY(readFields(rt, package));
  return &known.emplace(folder, std::move(package)).first->second;
}

Result<const PackageJson *> packageScopeOf(Runtime &rt, std::string_view path) {
  for (std::string_view folder = folderOf(path);; folder = folderOf(folder)) {
    const PackageJson *package = TRY(readPackageJson(rt, folder));
    if (package->exists || folder == "/" || fileNameOf(folder) == "node_modules")
      return package;
  }
}

} // namespace kiln
