//===- ModuleResolver.cpp - From a specifier to a file --------------------===//

#include "runtime/modules/ModuleResolver.h"

#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/Paths.h"
#include "runtime/node/BuiltinModules.h"
#include "runtime/node/EmbeddedFiles.h"

#include <cstdlib>

namespace kiln {
namespace {

/// "@scope/name/file" is the package "@scope/name" and the subpath "./file".
struct PackageSpecifier {
  explicit PackageSpecifier(std::string_view text) {
    size_t slash = text.find('/');
    if (text.starts_with('@') && slash != std::string_view::npos)
      slash = text.find('/', slash + 1);
    name = text.substr(0, slash);
    subpath = std::string(".").append(text.substr(name.size()));
  }
  bool isValid() const {
    return !name.empty() && name[0] != '.' && name.find_first_of("%\\") == std::string_view::npos &&
           (name[0] != '@' || name.find('/') != std::string_view::npos);
  }

  std::string_view name;
  std::string subpath;
};

/// With its colon; empty unless `specifier` is a URL.
std::string_view schemeOf(std::string_view specifier) {
  size_t end = specifier.find_first_not_of(
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
  bool isUrl = end != std::string_view::npos && specifier[end] == ':' && std::isalpha(specifier[0]);
  return specifier.substr(0, isUrl ? end + 1 : 0);
}

std::string urlPathOf(std::string_view path) { return fileUrlOf(path).substr(kFileScheme.size()); }

std::string builtinUrlOf(std::string_view name) {
  return std::string(name.starts_with("node:") ? "" : "node:").append(name);
}

/// A user's test or plugin may load the very package that this executable was built from. They
/// must share its state, so a file of that package on disk gives way to the embedded one.
std::string preferEmbedded(const std::string &path) {
  std::string own(packageFolderOf(embeddedEntryFile()->path()));
  std::string installed(packageFolderOf(path));
  if (own.empty() || own == installed || fileNameOf(own) != fileNameOf(installed))
    return path;
  const EmbeddedFile *twin = findEmbedded(own + path.substr(installed.size()));
  const EmbeddedFile *manifest = findEmbedded(own + "/package.json");
  bool isSame =
      twin && manifest && manifest->contents() == readSourceFile(installed + "/package.json").text;
  return isSame ? std::string(twin->path()) : path;
}

} // namespace

std::vector<std::string> nodeModulesFolders(std::string_view folder) {
  std::vector<std::string> folders;
  for (;; folder = folderOf(folder)) {
    if (fileNameOf(folder) != "node_modules")
      folders.push_back(resolvePathFrom(folder, "node_modules"));
    if (folder == "/" || folder == kEmbeddedRoot)
      return folders;
  }
}

std::vector<std::string> globalModuleFolders() {
  std::vector<std::string> folders;
  const char *setting = std::getenv("NODE_PATH");
  for (std::string_view rest = setting ? setting : ""; !rest.empty();) {
    std::string_view folder = rest.substr(0, rest.find(':'));
    rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
    if (!folder.empty())
      folders.push_back(absolutePathOf(folder));
  }
  return folders;
}

Result<ResolvedModule> ModuleResolver::resolve(std::string_view specifier) {
  Result<ResolvedModule> result = resolveHere(specifier);
  if (!result.isException() || !wasNotFound || !embeddedEntryFile())
    return result;

  // An embedded file looks beside the executable. A file on disk, such as a tool's configuration,
  // may ask for one of the tool's own packages.
  size_t start = specifier.starts_with(kFileScheme) ? kFileScheme.size() : 0;
  std::string_view path = specifier.substr(start);
  std::string moved(specifier);
  ModuleResolver elsewhere(rt, kind, diskPathOf(importer));
  elsewhere.extensions = extensions;
  if (isWithin(path, kEmbeddedRoot) && kind == LoadKind::Import)
    moved = fileUrlOf(diskPathOf(percentDecoded(path)));
  else if (isWithin(path, kEmbeddedRoot))
    moved = diskPathOf(path);
  else if (path.starts_with('/') || (elsewhere.importer == importer && isRelativeSpecifier(path)))
    return result;
  else if (elsewhere.importer == importer)
    elsewhere.importer = embeddedEntryFile()->path();

  Value failure = rt.takeException();
  result = elsewhere.resolveHere(moved);
  tried.insert(tried.end(), elsewhere.tried.begin(), elsewhere.tried.end());
  wasNotFound = elsewhere.wasNotFound;
  return wasNotFound ? rt.throwValue(failure) : result;
}

Result<ResolvedModule> ModuleResolver::resolveHere(std::string_view specifier) {
  if (isBuiltinModule(specifier))
    return ResolvedModule{builtinUrlOf(specifier)};
  if (specifier.starts_with("node:"))
    return throwModuleError(rt, "ERR_UNKNOWN_BUILTIN_MODULE", IntrinsicId::ErrorPrototype,
                            "No such built-in module: {}", specifier);
  return kind == LoadKind::Require ? resolveRequire(specifier) : resolveImport(specifier);
}

Thrown ModuleResolver::throwNotFound(std::string_view what, std::string_view name) {
  wasNotFound = true;
  if (kind == LoadKind::Require)
    return throwModuleError(rt, "MODULE_NOT_FOUND", IntrinsicId::ErrorPrototype,
                            "Cannot find module '{}'", name);
  return throwModuleError(rt, "ERR_MODULE_NOT_FOUND", IntrinsicId::ErrorPrototype,
                          "Cannot find {} '{}'{}", what, name, importedFrom());
}

ResolvedModule ModuleResolver::found(const std::string &path, std::string_view suffix) {
  used.push_back(path);
  std::string real = realPathOf(path);
  return {embeddedEntryFile() ? preferEmbedded(real) : real, std::string(suffix)};
}

bool ModuleResolver::isFile(const std::string &path) {
  if (kindOfPath(path) == PathKind::File)
    return true;
  tried.push_back(path);
  return false;
}

/// Empty if there is none, as for the next two.
std::string ModuleResolver::findWithExtension(const std::string &path) {
  for (const std::string &extension : extensions)
    if (isFile(path + extension))
      return path + extension;
  return "";
}

Result<std::string> ModuleResolver::findInFolder(const std::string &folder) {
  const PackageJson *package = TRY(readPackageJson(rt, folder));
  if (!package->main.empty()) {
    used.push_back(package->path);
    std::string main = resolvePathFrom(folder, package->main);
    std::string file = isFile(main) ? main : findWithExtension(main);
    if (!file.empty() || !(file = findWithExtension(main + "/index")).empty())
      return file;
  }
  return findWithExtension(resolvePathFrom(folder, "index"));
}

Result<std::string> ModuleResolver::findFileOrFolder(const std::string &path, bool isFolderOnly) {
  std::string file = isFolderOnly ? "" : isFile(path) ? path : findWithExtension(path);
  if (!file.empty() || kindOfPath(path) != PathKind::Folder)
    return file;
  return findInFolder(path);
}

Result<ModuleResolver::Match> ModuleResolver::resolveSelf(std::string_view specifier,
                                                          std::string_view from) {
  PackageSpecifier wanted(specifier);
  const PackageJson *scope = TRY(packageScopeOf(rt, from));
  if (scope->exports.kind == PackageTarget::Kind::Null || scope->name != wanted.name)
    return Match();
  return Match(TRY(resolveExports(*scope, wanted.subpath)));
}

Result<ResolvedModule> ModuleResolver::resolveRequire(std::string_view specifier) {
  std::string_view last = fileNameOf(specifier);
  bool isFolderOnly = last.empty() || last == "." || last == "..";
  if (specifier.starts_with('/') || isRelativeSpecifier(specifier)) {
    std::string file =
        TRY(findFileOrFolder(resolvePathFrom(folderOf(importer), specifier), isFolderOnly));
    if (file.empty())
      return throwNotFound("module", specifier);
    return found(file);
  }
  if (specifier.starts_with('#') &&
      TRY(packageScopeOf(rt, importer))->imports.kind != PackageTarget::Kind::Null)
    return finishUrl(TRY(resolveImports(specifier)), specifier);
  if (Match own = TRY(resolveSelf(specifier, importer)))
    return finishUrl(*own, specifier);

  PackageSpecifier wanted(specifier);
  std::vector<std::string> folders =
      packageFolders ? *packageFolders : nodeModulesFolders(folderOf(importer));
  std::ranges::move(globalModuleFolders(), std::back_inserter(folders));
  for (const std::string &folder : folders) {
    std::string path = resolvePathFrom(folder, specifier);
    if (kindOfPath(folder) != PathKind::Folder) {
      tried.push_back(path);
      continue;
    }
    const PackageJson *package = TRY(readPackageJson(rt, resolvePathFrom(folder, wanted.name)));
    if (wanted.isValid() && package->exports.kind != PackageTarget::Kind::Null)
      return finishUrl(TRY(resolveExports(*package, wanted.subpath)), specifier);
    if (std::string file = TRY(findFileOrFolder(path, isFolderOnly)); !file.empty())
      return found(file);
  }
  return throwNotFound("module", specifier);
}

/// Gives a URL without its scheme, or a `node:` one.
Result<std::string> ModuleResolver::resolvePackage(std::string_view specifier,
                                                   std::string_view from) {
  if (isBuiltinModule(specifier))
    return builtinUrlOf(specifier);
  PackageSpecifier wanted(specifier);
  if (!wanted.isValid())
    return throwModuleError(rt, "ERR_INVALID_MODULE_SPECIFIER", IntrinsicId::TypeErrorPrototype,
                            "Invalid module \"{}\" is not a valid package name{}", specifier,
                            importedFrom());
  if (Match own = TRY(resolveSelf(specifier, from)))
    return *own;
  for (const std::string &modules : nodeModulesFolders(folderOf(from))) {
    std::string folder = resolvePathFrom(modules, wanted.name);
    if (kindOfPath(folder) != PathKind::Folder) {
      tried.push_back(folder);
      continue;
    }
    const PackageJson *package = TRY(readPackageJson(rt, folder));
    if (package->exports.kind != PackageTarget::Kind::Null)
      return resolveExports(*package, wanted.subpath);
    if (wanted.subpath != ".")
      return urlPathOf(folder) + wanted.subpath.substr(1);
    std::string main = TRY(findInFolder(folder));
    if (main.empty())
      return throwNotFound("package", folder + "/index.js");
    return urlPathOf(main);
  }
  return throwNotFound("package", wanted.name);
}

Result<ResolvedModule> ModuleResolver::resolveImport(std::string_view specifier) {
  std::string_view scheme = schemeOf(specifier);
  if (scheme == "data:" || (!scheme.empty() && scheme != "file:" && !needsFile))
    return ResolvedModule{std::string(specifier)};
  if (scheme == "file:") {
    std::string_view rest = specifier.substr(scheme.size());
    for (std::string_view host : {"//localhost/", "///"})
      rest.remove_prefix(rest.starts_with(host) ? host.size() - 1 : 0);
    return finishUrl(rest, specifier);
  }
  if (!scheme.empty())
    return throwModuleError(rt, "ERR_UNSUPPORTED_ESM_URL_SCHEME", IntrinsicId::ErrorPrototype,
                            "Only URLs with a scheme in: file, data, and node are supported by the "
                            "default ESM loader. Received protocol '{}'",
                            scheme);
  if (specifier.starts_with('/'))
    return finishUrl(specifier, specifier);
  if (isRelativeSpecifier(specifier))
    return finishUrl(urlPathOf(folderOf(importer)).append("/").append(specifier), specifier);
  return finishUrl(TRY(specifier.starts_with('#') ? resolveImports(specifier)
                                                  : resolvePackage(specifier, importer)),
                   specifier);
}

Result<ResolvedModule> ModuleResolver::finishUrl(std::string_view url, std::string_view specifier) {
  if (url.starts_with("node:"))
    return ResolvedModule{std::string(url)};
  std::string_view suffix = url.substr(std::min(url.find_first_of("?#"), url.size()));
  url.remove_suffix(suffix.size());
  for (std::string_view separator : {"%2f", "%2F", "%5c", "%5C"})
    if (url.find(separator) != std::string_view::npos)
      return throwModuleError(
          rt, "ERR_INVALID_MODULE_SPECIFIER", IntrinsicId::TypeErrorPrototype,
          R"(Invalid module "{}" must not include encoded "/" or "\" characters{})", specifier,
          importedFrom());
  std::string path = resolvePathFrom("/", percentDecoded(url));
  if (url.ends_with('/') && path != "/")
    path += '/';
  if (isFile(path))
    return found(path, suffix);
  if (!needsFile)
    return ResolvedModule{path, std::string(suffix)};
  if (kind == LoadKind::Import && kindOfPath(path) == PathKind::Folder)
    return throwModuleError(rt, "ERR_UNSUPPORTED_DIR_IMPORT", IntrinsicId::ErrorPrototype,
                            "Directory import '{}' is not supported resolving ES modules{}", path,
                            importedFrom());
  return throwNotFound("module", path);
}

} // namespace kiln
