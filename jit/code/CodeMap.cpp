//===- CodeMap.cpp - From machine addresses to compiled functions ---------===//

#include "jit/code/CodeMap.h"

#include <algorithm>
#include <utility>

namespace kiln {

void CodeMap::index() {
  for (auto [module, end] : unindexed) {
    for (uint32_t id = 0; id < module->counters.size(); ++id)
      starts[module->code.functions[id]] = {module, id};
    starts.try_emplace(end);
  }
  unindexed.clear();
}

void CodeMap::remove(const CodeModule &module, const void *end) {
  index();
  recent.clear();
  std::erase(allModules, &module);
  starts.erase(starts.upper_bound(module.code.functions[0]), starts.lower_bound(end));
  if (auto after = starts.find(end); after != starts.end() && after->second.module == nullptr)
    starts.erase(after);
  // Other code may end here, but no marker may stay where new code could be put.
  auto first = starts.find(module.code.functions[0]);
  if (first != starts.begin() && std::prev(first)->second.module != nullptr)
    first->second = {};
  else
    starts.erase(first);
}

std::optional<CompiledFunction> CodeMap::findFunction(const void *returnAddress) {
  index();
  auto after = starts.lower_bound(returnAddress);
  if (after == starts.begin() || std::prev(after)->second.module == nullptr)
    return std::nullopt;
  return std::prev(after)->second;
}

std::optional<ReturnSite> CodeMap::findReturnSite(const void *returnAddress) {
  // Two places for each address, or one pair of a stack's frames could keep evicting each other.
  constexpr size_t kPairCount = 64;
  if (recent.empty())
    recent.resize(2 * kPairCount);
  auto bits = reinterpret_cast<uintptr_t>(returnAddress);
  auto *pair = &recent[2 * ((bits ^ bits >> 6) % kPairCount)];
  if (pair[1].first == returnAddress)
    return pair[1].second;
  if (pair[0].first != returnAddress)
    pair[1] = std::exchange(pair[0], {returnAddress, searchReturnSite(returnAddress)});
  return pair[0].second;
}

std::optional<ReturnSite> CodeMap::searchReturnSite(const void *returnAddress) {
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
