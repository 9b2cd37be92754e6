//===- ModuleGraph.cpp - The files that a build holds ---------------------===//

#include "driver/build/ModuleGraph.h"

#include "driver/cli/Files.h"
#include "runtime/vm/Module.h"

#include <llvm/Support/JSON.h>

#include <set>

namespace kiln {
namespace {

ImageBuffer compileJsonModule(const std::filesystem::path &path, const std::string &name) {
  std::string text = llvm::json::fixUTF8(readFile(path));
  if (text.starts_with("\xEF\xBB\xBF"))
    text.erase(0, 3);
  std::string source = "export default JSON.parse(";
  llvm::raw_string_ostream(source) << llvm::json::Value(std::move(text)) << ");";
  return compile(source, name, SourceKind::Module).buffer;
}

namespace fs = std::filesystem;

/// Names the files by their paths from `root`. Gives nothing if an import leads out of that.
std::optional<ProgramFiles> compileBelow(const fs::path &root, const fs::path &entry,
                                         SourceKind kind) {
  std::string entryName = fs::absolute(entry).lexically_normal().lexically_relative(root);
  ProgramFiles files{.paths = {entry}};
  files.images.push_back(compileFile(entry, entryName, kind));
  std::set<std::string> names{entryName};
  for (size_t i = 0; i < files.images.size() && kind == SourceKind::Module; ++i) {
    Image image = files.images[i].image();
    for (const ModuleRequestRecord &request : image.view(image.header().module.requests)) {
      std::string specifier = image.utf8(request.specifier);
      std::string name = resolveModulePath(image.fileName(), specifier);
      if (name.starts_with("../") && root.has_relative_path())
        return std::nullopt;
      if (name.empty() || name.starts_with('/') || !names.insert(name).second)
        continue;
      fs::path path = (root / name).lexically_proximate(fs::current_path());
      if (!fs::exists(path)) {
        LineColumn place = image.lineColumn(request.sourceOffset);
        throw CommandError{files.paths[i].string() + ":" + std::to_string(place.line) + ":" +
                           std::to_string(place.column) + ": cannot find module '" + specifier +
                           "' at '" + path.string() + "'\n"};
      }
      files.images.push_back(name.ends_with(".json") ? compileJsonModule(path, name)
                                                     : compileFile(path, name, SourceKind::Module));
      files.paths.push_back(path);
    }
  }
  return files;
}

} // namespace

ProgramFiles compileProgram(const fs::path &entry, SourceKind kind) {
  // Below a folder that no import leaves, each file has one name.
  for (fs::path root = fs::absolute(entry).lexically_normal().parent_path();;
       root = root.parent_path())
    if (std::optional<ProgramFiles> files = compileBelow(root, entry, kind))
      return std::move(*files);
}

} // namespace kiln
