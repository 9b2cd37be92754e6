//===- CodeMap.cpp - From machine addresses to compiled functions ---------===//

#include "jit/tiering/CodeMap.h"

#include <algorithm>

namespace kiln {

std::optional<CompiledFunction> CodeMap::findFunction(const void *returnAddress) {
  for (; indexedModules < modules.size(); ++indexedModules) {
    auto [module, end] = modules[indexedModules];
    for (uint32_t id = 0; id < module->counters.size(); ++id)
      starts[module->code.functions[id]] = {module, id};
    starts.try_emplace(end);
  }
  auto after = starts.lower_bound(returnAddress);
  if (after == starts.begin() || std::prev(after)->second.module == nullptr)
    return std::nullopt;
  return std::prev(after)->second;
}

std::optional<ReturnSite> CodeMap::findReturnSite(const void *returnAddress) {
  std::optional<CompiledFunction> function = findFunction(returnAddress);
  if (!function)
    return std::nullopt;
  const TableHeader &tables = function->module->tables();
  std::span<const ReturnPoint> points =
      tables.view(tables.returnPoints, function->record().returnPoints);
  uint32_t offset = static_cast<const char *>(returnAddress) - function->address<const char *>();
  auto point = std::ranges::lower_bound(points, offset, {}, &ReturnPoint::codeOffset);
  if (point == points.end() || (point->isExit() && point->codeOffset != offset))
    return std::nullopt;
  return ReturnSite{*function, &*point};
}

} // namespace kiln
