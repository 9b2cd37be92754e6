//===- ModuleLinks.cpp - Follows imports to their exports -----------------===//

#include "analysis/inference/ModuleLinks.h"

namespace kiln {
namespace {

/// Longer chains of modules that pass an export on are not followed.
constexpr size_t kMaxExportChain = 100;

class ImportTracer {
public:
  ImportTracer(const ProgramImages &images, const ModuleLinks &links)
      : images(images), links(links), namedExports(images.size()) {
    for (uint32_t unit = kEntryUnit; unit < images.size(); ++unit)
      for (const ExportRecord &record : exportsOf(unit))
        if (record.exportName != kNone)
          namedExports[unit].emplace(images[unit].utf8(record.exportName), &record);
  }

  /// `entry` is an import of `unit`, or an export that it passes on.
  template <typename Entry> std::optional<ImportSource> trace(uint32_t unit, const Entry &entry) {
    uint32_t source = requestedUnit(images, links, unit, entry.request);
    if (source == kNone)
      return std::nullopt;
    if (entry.importName == kNone)
      return ImportSource{ImportSource::Kind::Namespace, source};
    std::string name = images[unit].utf8(entry.importName);
    if (isModule(source))
      return findExport(source, name);
    bool isWhole = name == "default" || name == "module.exports";
    return ImportSource{isWhole ? ImportSource::Kind::Exports : ImportSource::Kind::Property,
                        source, kNone, name};
  }

private:
  bool isModule(uint32_t unit) const {
    return images[unit].header().sourceKind == SourceKind::Module;
  }
  std::span<const ExportRecord> exportsOf(uint32_t unit) const {
    return images[unit].view(images[unit].header().module.exports);
  }

  std::optional<ImportSource> findExport(uint32_t unit, const std::string &name) {
    auto [entry, isNew] = known.try_emplace({unit, name});
    if (isNew && depth < kMaxExportChain) {
      ++depth;
      entry->second = searchExports(unit, name);
      --depth;
    }
    return entry->second;
  }

  std::optional<ImportSource> searchExports(uint32_t unit, const std::string &name) {
    auto named = namedExports[unit].find(name);
    if (!isModule(unit) && named != namedExports[unit].end())
      return ImportSource{ImportSource::Kind::Property, unit, kNone, name};
    if (!isModule(unit))
      return std::nullopt;
    if (named != namedExports[unit].end())
      return named->second->request == kNone
                 ? ImportSource{ImportSource::Kind::Variable, unit, named->second->slot}
                 : trace(unit, *named->second);
    for (const ExportRecord &record : exportsOf(unit)) {
      bool isStar = record.exportName == kNone && name != "default";
      uint32_t source = isStar ? requestedUnit(images, links, unit, record.request) : kNone;
      if (std::optional<ImportSource> found =
              source == kNone ? std::nullopt : findExport(source, name))
        return found;
    }
    return std::nullopt;
  }

  const ProgramImages &images;
  const ModuleLinks &links;
  std::vector<std::map<std::string, const ExportRecord *>> namedExports;
  std::map<std::pair<uint32_t, std::string>, std::optional<ImportSource>> known;
  size_t depth = 0;
};

} // namespace

uint32_t requestedUnit(const ProgramImages &images, const ModuleLinks &links, uint32_t unit,
                       uint32_t request) {
  Image image = images[unit];
  auto found =
      links.loads.find({unit, image.view(image.header().module.requests)[request].sourceOffset});
  return found == links.loads.end() ? kNone : found->second;
}

ImportSources traceImports(const ProgramImages &images, const ModuleLinks &links) {
  ImportTracer tracer(images, links);
  ImportSources sources;
  for (uint32_t unit = kEntryUnit; unit < images.size(); ++unit)
    for (const ImportRecord &record : images[unit].view(images[unit].header().module.imports))
      if (std::optional<ImportSource> source = tracer.trace(unit, record))
        sources.emplace(std::pair(unit, record.slot), std::move(*source));
  return sources;
}

} // namespace kiln
