//===- ModuleGraph.cpp - The files that a program is made of --------------===//

#include "driver/graph/ModuleGraph.h"

#include "driver/cli/Files.h"
#include "frontend/source/Encoding.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/ModuleResolver.h"
#include "runtime/modules/Paths.h"
#include "runtime/node/BuiltinModules.h"
#include "runtime/node/EmbeddedFiles.h"

namespace kiln {

namespace fs = std::filesystem;

constexpr std::string_view kMissingGlobals[] = {
    "fetch",    "WebSocket",      "WebAssembly",       "MessageChannel",     "BroadcastChannel",
    "Temporal", "ReadableStream", "CompressionStream", "DecompressionStream"};

ModuleGraph::ModuleGraph(Runtime &rt, const Input &input, const Config &config,
                         std::vector<Diagnostic> *errors)
    : rt(rt), input(input), errors(errors) {
  std::string contents = readFile(input.file);
  std::string path = canonicalPath(absolutePathOf(input.file));
  root = folderOf(path);
  entry = &files[path];
  *entry = {.path = path,
            .need = Need::Certain,
            .reason = "the entry file",
            .contents = std::move(contents)};
  pending[0].push_back(entry);
  if (!errors)
    addAssets(config);
  visitPending();
  // Packages look for each other in the node_modules above them.
  if (size_t modules = (root + "/").find("/node_modules/"); modules != std::string::npos)
    root.resize(std::max<size_t>(modules, 1));
}

std::string ModuleGraph::displayPathOf(const std::string &path) {
  std::string relative = fs::path(path).lexically_proximate(fs::current_path());
  return relative.size() < path.size() ? relative : path;
}

std::string ModuleGraph::embeddedPathOf(std::string_view path) const {
  return resolvePathFrom(kEmbeddedRoot, "./" + std::string(path.substr(root.size())));
}

std::vector<const ProgramFile *> ModuleGraph::analysedModules() const {
  std::vector<const ProgramFile *> modules = visited;
  std::erase_if(modules, [](const ProgramFile *file) { return !file->isAnalysed(); });
  return modules;
}

ModuleLinks ModuleGraph::moduleLinks() const {
  std::vector<const ProgramFile *> modules = analysedModules();
  std::map<const ProgramFile *, uint32_t> units;
  for (const ProgramFile *module : modules)
    units.emplace(module, kEntryUnit + units.size());
  ModuleLinks result;
  for (const ProgramFile *module : modules) {
    if (module->hasOtherLoaders)
      result.loadedByOthers.insert(units[module]);
    for (auto [position, loaded] : module->loads)
      if (units.contains(loaded))
        result.loads[{units[module], position}] = units[loaded];
  }
  return result;
}

ProgramFile &ModuleGraph::add(const std::string &path, Need need, const std::string &reason) {
  std::string real = "/";
  for (const fs::path &step : fs::path(path).relative_path()) {
    real = resolvePathFrom(real, step.string());
    if (!files.contains(real) && fs::is_symlink(real)) {
      include(real);
      std::string target = canonicalPath(real);
      real = links[real] = target;
    }
  }
  auto [found, isNew] = files.try_emplace(real);
  ProgramFile &file = found->second;
  if (isNew) {
    include(real);
    // An addon is there only so that loading it says why that fails.
    file = {.path = real,
            .reason = reason,
            .contents = extensionOf(real) == ".node" ? "" : readFile(real)};
  }
  if (need < file.need && !file.isVisited) {
    file.need = need;
    file.reason = reason;
    pending[static_cast<size_t>(need)].push_back(&file);
  }
  return file;
}

void ModuleGraph::visitPending() {
  for (;;) {
    auto *queue = std::ranges::find_if(pending, [](const auto &list) { return !list.empty(); });
    if (queue == std::end(pending))
      return;
    ProgramFile &file = *queue->front();
    queue->pop_front();
    if (!std::exchange(file.isVisited, true) && (!errors || file.need < Need::Possible))
      visit(file);
  }
}

std::string ModuleGraph::placeOf(const ProgramFile &file, uint32_t position) const {
  LineColumn place = file.bytecode->image().lineColumn(position);
  return displayPathOf(file.path) + ":" + std::to_string(place.line) + ":" +
         std::to_string(place.column);
}

void ModuleGraph::warn(const ProgramFile &file, uint32_t position, const std::string &message) {
  if (file.need < Need::Possible)
    warnings.push_back(placeOf(file, position) + ": warning: " + message + "\n");
}

/// What a comment is written in makes no difference.
static bool hasReplacedCharacter(Image image) {
  return std::ranges::any_of(image.view(image.header().strings), [&](const StringRecord &string) {
    return string.isTwoByte && image.utf16(string).find(u'\uFFFD') != std::u16string_view::npos;
  });
}

/// A module that is not valid stays as text, and so fails as in Node if it is ever loaded.
bool ModuleGraph::compile(ProgramFile &file, References &references) {
  CompileOptions options{.inspect = [&](const syntax::Program &tree) {
    references = findReferences(tree, file.path);
  }};
  CompileResult result;
  std::string problem;
  if (compileModule(rt, {file.path, file.contents, "", &file == entry ? input.kind : std::nullopt},
                    options, result)
          .isException()) {
    problem = "kiln: " + takeErrorMessage(rt) + "\n";
  } else if (result.error) {
    result.error->fileName = &file == entry ? input.file : displayPathOf(file.path);
    problem = formatDiagnostic(*result.error);
  } else {
    file.bytecode = std::move(result.buffer);
    if (std::optional<size_t> offset = findMalformedByte(file.contents);
        offset && hasReplacedCharacter(file.bytecode->image()))
      warn(file, *offset, std::string(kNotUtf8) + ", or its strings lose characters");
    return true;
  }
  if (file.need == Need::Certain ||
      (file.need == Need::Named && (!result.error || packageFolderOf(file.path).empty()))) {
    if (!errors)
      throw CommandError{problem};
    errors->push_back(result.error.value_or(Diagnostic{Diagnostic::Kind::Syntax,
                                                       problem.substr(0, problem.size() - 1),
                                                       displayPathOf(file.path),
                                                       {0, 0},
                                                       ""}));
  }
  if (file.need < Need::Possible)
    warnings.push_back("warning: " + problem);
  return false;
}

void ModuleGraph::visit(ProgramFile &file) {
  visited.push_back(&file);
  addPackage(file);
  References references;
  if (!compile(file, references))
    return;
  include(references.highestFolder);
  bool computes = references.passesRequireOn;
  for (const Reference &reference : references.all) {
    computes |= reference.kind != Reference::Kind::Path && reference.isComputed();
    if (reference.kind == Reference::Kind::Path)
      followPath(file, reference);
    else if (reference.isComputed())
      followComputed(file, reference);
    else
      followSpecifier(file, reference);
  }
  addSpelledFiles(file, computes);

  std::set<std::string> reported;
  for (const BuiltinUse &use : references.builtinUses) {
    bool isGlobal = use.module.empty();
    if (isGlobal ? std::ranges::count(kMissingGlobals, use.member) == 0
                 : !isUnsupportedMember(use.module, use.member))
      continue;
    std::string name =
        isGlobal ? use.member : use.module.substr(use.module.find(':') + 1) + "." + use.member;
    if (reported.insert(name).second)
      warn(file, use.position, "kiln does not support " + name);
  }
}

/// Null for a builtin and a data URL.
ProgramFile *ModuleGraph::addResolved(const ModuleResolver &resolver, const std::string &path,
                                      Need need, const std::string &reason) {
  if (!path.starts_with('/'))
    return nullptr;
  for (const std::string &manifest : std::span(resolver.used).first(resolver.used.size() - 1))
    add(manifest, Need::Data, "resolves " + displayPathOf(path));
  std::string_view extension = extensionOf(path);
  return &add(resolver.used.back(),
              extension == ".json" || extension == ".node" ? Need::Data : need, reason);
}

void ModuleGraph::reportUnresolved(const ProgramFile &file, const Reference &reference,
                                   const ModuleResolver &resolver) {
  Value code = must(getProperty(rt, rt.pendingException, names::code));
  bool isBadManifest = describeValue(rt, code) == "ERR_INVALID_PACKAGE_CONFIG";
  std::string message = takeErrorMessage(rt);
  if (reference.isOptional || file.need == Need::Possible)
    return;
  if (resolver.wasNotFound) {
    message = "cannot find module '" + reference.text + "'; tried:";
    for (const std::string &path : resolver.tried)
      message += "\n  " + displayPathOf(path);
  }
  if ((reference.kind == Reference::Kind::Import && file.need == Need::Certain) ||
      (isBadManifest && file.need != Need::Optional)) {
    if (!errors)
      throw CommandError{placeOf(file, reference.position) + ": " + message + "\n"};
    Image image = file.bytecode->image();
    errors->push_back({Diagnostic::Kind::Syntax, message.substr(0, message.find("; tried:")),
                       displayPathOf(file.path), image.lineColumn(reference.position),
                       sourceExcerpt(image.source(), reference.position)});
  }
  if (file.need != Need::Optional)
    warn(file, reference.position, message);
}

void ModuleGraph::followSpecifier(ProgramFile &file, const Reference &reference) {
  using enum Reference::Kind;
  const std::string &text = reference.text;
  // A path that is written out in full is one on the machine that runs the program.
  if (!reference.isAnchored && (text.starts_with('/') || text.starts_with("file:")))
    return;
  bool isImport = reference.kind != Require && reference.kind != RequireResolve;
  bool onlyResolves = reference.kind == RequireResolve || reference.kind == ImportResolve;
  ModuleResolver resolver(rt, isImport ? LoadKind::Import : LoadKind::Require, file.path);
  Result<ResolvedModule> resolved =
      resolver.resolve(isImport && reference.isAnchored ? fileUrlOf(text) : text);
  if (!resolved.isException() || !reference.isOptional)
    includeClimb(file, text);
  if (resolved.isException())
    return reportUnresolved(file, reference, resolver);

  std::string path = resolved.value().path;
  Need need = reference.kind == Import ? Need::Certain
              : onlyResolves           ? Need::Possible
              : reference.isOptional   ? Need::Optional
                                       : Need::Named;
  if (onlyResolves && !isProgramExtension(extensionOf(path)))
    need = Need::Data;
  std::string reason = (onlyResolves ? "resolved at "
                        : isImport   ? "imported at "
                                     : "required at ") +
                       placeOf(file, reference.position);
  if (extensionOf(path) == ".node")
    warn(file, reference.position, "kiln does not support native addons: " + displayPathOf(path));
  ProgramFile *loaded = addResolved(resolver, path, std::max(need, file.need), reason);
  if (!loaded)
    return;
  if (onlyResolves && packageFolderOf(path) != packageFolderOf(file.path))
    addPackageData(packageFolderOf(path), "its package is " + reason);
  if ((reference.kind == Import || reference.kind == Require) && file.isAnalysed() &&
      resolved.value().suffix.empty() && file.loads.emplace(reference.position, loaded).second)
    return;
  loaded->hasOtherLoaders = true;
}

/// The folders that a relative specifier climbs through must exist in the executable too.
void ModuleGraph::includeClimb(const ProgramFile &file, std::string_view specifier) {
  std::string_view folder = folderOf(file.path);
  specifier.remove_prefix(specifier.starts_with("./") ? 2 : 0);
  for (; specifier == ".." || specifier.starts_with("../"); folder = folderOf(folder))
    specifier.remove_prefix(std::min<size_t>(specifier.size(), 3));
  include(folder);
}

} // namespace kiln
