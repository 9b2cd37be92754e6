//===- ModuleGraph.h - The files that a program is made of ----------------===//
//
// From the entry file it follows what the code names. An installed package also gives
// what it may load from its own folder. The user's folders give nothing unnamed.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/inference/ModuleLinks.h"
#include "driver/cli/CommandLine.h"
#include "driver/cli/Config.h"
#include "driver/graph/References.h"

#include <deque>
#include <set>

namespace kiln {

class ModuleResolver;
struct Runtime;

struct ProgramFile {
  /// How sure it is that the program loads the module, from the most.
  enum class Need : uint8_t { Certain, Named, Optional, Possible, Data };

  /// Its real path.
  std::string path;
  Need need = Need::Data;
  /// For --verbose.
  std::string reason;
  std::string contents;
  /// Its file name is empty. A module that is not valid has none.
  std::optional<ImageBuffer> bytecode;
  /// By the position of an import or a `require` in the source, the module that it loads.
  std::map<uint32_t, const ProgramFile *> loads;
  /// Something loads it in a way that inference does not follow.
  bool hasOtherLoaders = false;
  bool isVisited = false;

  /// The others are left to the JIT.
  bool isAnalysed() const { return bytecode && need < Need::Possible; }
};

class ModuleGraph {
public:
  /// Throws a CommandError for a program that cannot start, unless there is a list for `errors`.
  /// With one, the graph is only for analysis, and has no assets.
  ModuleGraph(Runtime &rt, const Input &input, const Config &config,
              std::vector<Diagnostic> *errors = nullptr);

  /// The analysed modules in the order of their units. The entry file is first.
  std::vector<const ProgramFile *> analysedModules() const;
  ModuleLinks moduleLinks() const;
  /// Where an executable has the file with this real path. No absolute path shows in it.
  std::string embeddedPathOf(std::string_view path) const;
  /// From the working directory, if that is shorter.
  static std::string displayPathOf(const std::string &path);

  std::map<std::string, ProgramFile> files;
  /// The symbolic links that lead to them, each with its real path.
  std::map<std::string, std::string> links;
  /// Each is a line, with its newline.
  std::vector<std::string> warnings;

private:
  using Need = ProgramFile::Need;

  // ModuleGraph.cpp
  ProgramFile &add(const std::string &path, Need need, const std::string &reason);
  void visitPending();
  bool compile(ProgramFile &file, References &references);
  void visit(ProgramFile &file);
  void followSpecifier(ProgramFile &file, const Reference &reference);
  ProgramFile *addResolved(const ModuleResolver &resolver, const std::string &path, Need need,
                           const std::string &reason);
  void reportUnresolved(const ProgramFile &file, const Reference &reference,
                        const ModuleResolver &resolver);
  std::string placeOf(const ProgramFile &file, uint32_t position) const;
  void warn(const ProgramFile &file, uint32_t position, const std::string &message);
  void includeClimb(const ProgramFile &file, std::string_view specifier);
  void include(std::string_view path) { root = std::string(commonFolder(root, path)); }

  // IndirectFiles.cpp: those that no specifier names in full.
  void addAssets(const Config &config);
  void addPackage(const ProgramFile &file);
  void addPackageData(std::string_view folder, const std::string &reason);
  void addPackageModules(const ProgramFile &file, const std::string &reason);
  void addGuess(const ProgramFile &file, const std::string &specifier, Need need,
                const std::string &reason);
  void addSpelledFiles(const ProgramFile &file, bool computesSpecifiers);
  void followComputed(const ProgramFile &file, const Reference &reference);
  void followPath(const ProgramFile &file, const Reference &reference);
  std::vector<std::string> filesNamedBy(const ProgramFile &file, const std::string &pattern);

  Runtime &rt;
  const Input &input;
  std::vector<Diagnostic> *errors;
  ProgramFile *entry = nullptr;
  /// The folder that kEmbeddedRoot stands for.
  std::string root;
  /// By Need. A module is visited once, at the greatest need that it will have.
  std::deque<ProgramFile *> pending[static_cast<size_t>(Need::Data)];
  std::vector<const ProgramFile *> visited;
  // Package folders.
  std::set<std::string, std::less<>> packages;
  std::set<std::string, std::less<>> packagesWithData;
  std::set<std::string, std::less<>> packagesWithModules;
};

} // namespace kiln
