//===- IndirectFiles.cpp - The files that no specifier names in full ------===//

#include "driver/cli/Files.h"
#include "driver/graph/FileSelection.h"
#include "driver/graph/ModuleGraph.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/ModuleResolver.h"
#include "runtime/modules/Paths.h"

namespace kiln {
namespace {

/// Folders at the top of a package that it does not load from.
constexpr std::string_view kDevelopmentFolders[] = {
    "test", "tests", "__tests__", "example", "examples", "benchmark", "benchmarks", "coverage"};

bool isJavaScriptFile(std::string_view path) {
  std::string_view extension = extensionOf(path);
  return extension == ".js" || extension == ".cjs" || extension == ".mjs";
}

/// A package's TypeScript files are declarations or sources, and are never run.
bool mayBeModule(std::string_view path) {
  std::string_view extension = extensionOf(path);
  return isJavaScriptFile(path) ||
         (!extension.empty() && isProgramExtension(extension) && packageFolderOf(path).empty());
}

ProgramFile::Need needOfNamedFile(std::string_view path) {
  return mayBeModule(path) ? ProgramFile::Need::Possible : ProgramFile::Need::Data;
}

/// Its names and strings that could be paths.
std::vector<std::string> shortStringsOf(const ProgramFile &file) {
  constexpr uint32_t kMaxLength = 255;
  Image image = file.bytecode->image();
  std::vector<std::string> texts;
  for (uint32_t index = 0; index < image.header().strings.count; ++index)
    if (image.string(index).length <= kMaxLength)
      texts.push_back(image.utf8(index));
  return texts;
}

/// `const read = (name) => readFileSync(join(__dirname, name))` and `read("help.txt")` name a file
/// between them.
std::vector<std::string> filesSpelledFor(const ProgramFile &file, std::string_view pattern) {
  size_t gap = pattern.find(kUnknownText);
  // A second one at the end is where `require` may add an extension.
  bool addsExtension = gap + 1 < pattern.size() && pattern.ends_with(kUnknownText);
  pattern.remove_suffix(addsExtension ? 1 : 0);
  std::vector<std::string> paths;
  for (const std::string &text : shortStringsOf(file)) {
    std::string path = resolvePathFrom("/", std::string(pattern).replace(gap, 1, text));
    if (addsExtension && kindOfPath(path) != PathKind::File)
      path += ".js";
    bool isHidden = path.find("/.", gap - 1) != std::string::npos;
    if (!isHidden && !looksSecret(path) && isWithin(path, folderOf(pattern.substr(0, gap))) &&
        kindOfPath(path) == PathKind::File)
      paths.push_back(path);
  }
  return paths;
}

std::vector<std::string> shippedFilesOf(std::string_view package) {
  std::vector<std::string> paths = filesBelow(std::string(package));
  std::erase_if(paths, [&](std::string_view path) {
    std::string_view below = path.substr(package.size() + 1);
    return path.ends_with(".map") ||
           std::ranges::count(kDevelopmentFolders, below.substr(0, below.find('/'))) != 0;
  });
  return paths;
}

} // namespace

void ModuleGraph::addAssets(const Config &config) {
  for (const Config::Asset &asset : config.assets) {
    std::vector<std::string> paths = filesOfGlob(canonicalPath(asset.folder), asset.glob);
    if (paths.empty())
      throw CommandError{asset.place + ": no file matches the asset '" + asset.glob + "'\n"};
    for (const std::string &path : paths)
      add(path, needOfNamedFile(path), "the asset '" + asset.glob + "'");
  }
}

void ModuleGraph::addPackage(const ProgramFile &file) {
  std::string folder(packageFolderOf(file.path));
  if (folder.empty())
    return;
  // A folder of the package may have its own, which says what kind of module its files are.
  for (std::string_view above = folderOf(file.path); isWithin(above, folder);
       above = folderOf(above))
    if (std::string manifest = resolvePathFrom(above, "package.json");
        !files.contains(manifest) && kindOfPath(manifest) == PathKind::File)
      add(manifest, Need::Data, "describes its package");
  if (packages.insert(folder).second && file.need < Need::Possible &&
      kindOfPath(folder + "/binding.gyp") == PathKind::File)
    warnings.push_back(displayPathOf(folder) +
                       ": warning: this package has a native addon, which kiln does not support\n");
}

void ModuleGraph::addPackageData(std::string_view folder, const std::string &reason) {
  if (folder.empty() || !packagesWithData.emplace(folder).second)
    return;
  for (const std::string &path : shippedFilesOf(folder))
    if (!isJavaScriptFile(path))
      add(path, Need::Data, reason);
}

void ModuleGraph::addPackageModules(const ProgramFile &file, const std::string &reason) {
  std::string_view folder = packageFolderOf(file.path);
  if (folder.empty() || !packagesWithModules.emplace(folder).second)
    return;
  for (const std::string &path : shippedFilesOf(folder))
    if (isJavaScriptFile(path) || path.ends_with(".json"))
      add(path, needOfNamedFile(path), reason).hasOtherLoaders = true;
  Result<const PackageJson *> manifest = readPackageJson(rt, folder);
  if (manifest.isException())
    rt.takeException();
  else
    for (const std::string &dependency : manifest.value()->dependencies)
      addGuess(file, dependency, Need::Possible, reason);
}

/// Adds the module if there is one.
void ModuleGraph::addGuess(const ProgramFile &file, const std::string &specifier, Need need,
                           const std::string &reason) {
  for (LoadKind kind : {LoadKind::Require, LoadKind::Import}) {
    ModuleResolver resolver(rt, kind, file.path);
    Result<ResolvedModule> resolved = resolver.resolve(specifier);
    if (resolved.isException()) {
      rt.takeException();
    } else if (std::string path = resolved.value().path;
               !looksSecret(path) && (mayBeModule(path) || path.ends_with(".json"))) {
      includeClimb(file, specifier);
      addResolved(resolver, path, std::max(need, file.need), reason)->hasOtherLoaders = true;
    }
  }
}

/// What a computed specifier comes to is often written somewhere in the same file.
void ModuleGraph::addSpelledFiles(const ProgramFile &file, bool computesSpecifiers) {
  std::vector<std::string> texts = shortStringsOf(file);
  std::string reason = "its name is in " + displayPathOf(file.path);
  Result<const PackageJson *> scope = packageScopeOf(rt, file.path);
  if (scope.isException()) {
    rt.takeException();
    return;
  }
  // Programs find their own version by searching upwards for this file.
  if (std::ranges::count(texts, "package.json") != 0 && file.need < Need::Possible) {
    Result<const PackageJson *> own = packageScopeOf(rt, entry->path);
    if (own.isException())
      rt.takeException();
    else if (own.value()->exists)
      add(own.value()->path, Need::Data, reason);
  }
  // Code that is made from text may import too.
  computesSpecifiers |= std::ranges::any_of(
      texts, [](std::string_view text) { return text.starts_with("return import("); });
  if (!computesSpecifiers)
    return;
  for (const std::string &text : texts) {
    auto names = [&](const std::string &package) { return isWithin(text, package); };
    if (isRelativeSpecifier(text) && text.find_first_not_of("./") != std::string_view::npos)
      addGuess(file, text, Need::Optional, reason);
    else if (std::ranges::any_of(scope.value()->dependencies, names) ||
             std::ranges::any_of(scope.value()->peers, names))
      addGuess(file, text, Need::Possible, reason);
  }
}

/// A pattern that says no more than "something near this file" does not name all that is there.
std::vector<std::string> ModuleGraph::filesNamedBy(const ProgramFile &file,
                                                   const std::string &pattern) {
  std::string_view fixed = std::string_view(pattern).substr(0, pattern.find(kUnknownText));
  std::string_view package = packageFolderOf(file.path);
  bool isNear = isWithin(file.path, folderOf(fixed));
  if (!package.empty() && !isWithin(fixed, package))
    return {};
  if (isNear && fixed.ends_with('/'))
    return package.empty() ? filesSpelledFor(file, pattern) : std::vector<std::string>();
  return filesMatching(pattern, /*isShallow=*/isNear);
}

void ModuleGraph::followComputed(const ProgramFile &file, const Reference &reference) {
  std::string reason = "may be loaded at " + placeOf(file, reference.position);
  std::string pattern = reference.text;
  std::string_view fixed = std::string_view(reference.text).substr(0, pattern.find(kUnknownText));
  bool isOwn =
      reference.isAnchored || (isRelativeSpecifier(fixed) && fixed.find('/') != std::string::npos);
  if (isOwn) {
    includeClimb(file, fixed);
    pattern = resolvePathFrom(folderOf(file.path), pattern);
  } else if (size_t slash = fixed.find('/', fixed.starts_with('@') ? fixed.find('/') + 1 : 0);
             slash != std::string::npos && slash != 0) {
    // Some file of a named package.
    for (const std::string &modules : nodeModulesFolders(folderOf(file.path))) {
      std::string manifest = resolvePathFrom(modules, fixed.substr(0, slash)) + "/package.json";
      if (kindOfPath(manifest) != PathKind::File)
        continue;
      add(manifest, Need::Data, reason);
      for (const std::string &path :
           filesMatching(resolvePathFrom(modules, pattern) + kUnknownText, false))
        if (isJavaScriptFile(path) || path.ends_with(".json"))
          add(path, needOfNamedFile(path), reason).hasOtherLoaders = true;
      break;
    }
    return;
  }

  // `require` may add an extension.
  std::vector<std::string> paths =
      isOwn ? filesNamedBy(file, pattern + kUnknownText) : std::vector<std::string>();
  std::erase_if(
      paths, [](std::string_view path) { return !mayBeModule(path) && !path.ends_with(".json"); });
  for (const std::string &path : paths)
    add(path, needOfNamedFile(path), reason).hasOtherLoaders = true;
  if (!paths.empty())
    return;
  addPackageModules(file, reason);
  if (isOwn && packageFolderOf(file.path).empty() && !reference.isOptional)
    warn(file, reference.position,
         "this computed path will be loaded from beside the executable, unless 'assets' in "
         "toolchain.toml lists it");
}

void ModuleGraph::followPath(const ProgramFile &file, const Reference &reference) {
  std::string reason = "named at " + placeOf(file, reference.position);
  std::string path = resolvePathFrom("/", reference.text);
  std::string_view package = packageFolderOf(file.path);
  bool isFile = !reference.isComputed() && kindOfPath(path) == PathKind::File;
  if (!isFile || path == file.path)
    addPackageData(package,
                   "its package makes paths from its own at " + placeOf(file, reference.position));
  if (isFile && looksSecret(path))
    return warn(file, reference.position,
                displayPathOf(path) + " looks like a secret, so it will be read from beside the "
                                      "executable, unless 'assets' in toolchain.toml lists it");
  // A package has no say in what is taken from the user's folders.
  if (isFile && (package.empty() || !packageFolderOf(path).empty()))
    add(path, needOfNamedFile(path), reason);
  if (!isFile)
    for (const std::string &found :
         filesNamedBy(file, reference.isComputed() ? path : path + '/' + kUnknownText))
      add(found, needOfNamedFile(found), reason);
}

} // namespace kiln
