//===- IdSets.cpp - Interned sets of small numbers ------------------------===//

#include "analysis/inference/IdSets.h"

#include <algorithm>

namespace kiln::inference {

size_t IdSets::Hash::operator()(const std::vector<uint32_t> &members) const {
  uint64_t hash = 0;
  for (uint32_t member : members)
    hash = mixHash(hash, member);
  return hash;
}

IdSet IdSets::intern(std::vector<uint32_t> members) {
  auto [entry, isNew] = ids.try_emplace(std::move(members), sets.size());
  if (isNew)
    sets.emplace_back(entry->first);
  return entry->second;
}

IdSet IdSets::unite(IdSet a, IdSet b) {
  if (a == b || b == 0)
    return a;
  if (a == 0)
    return b;
  auto [entry, isNew] = unions.try_emplace(pairKey(std::min(a, b), std::max(a, b)));
  if (isNew) {
    std::vector<uint32_t> members;
    members.reserve(sets[a].size() + sets[b].size());
    std::ranges::set_union(sets[a], sets[b], std::back_inserter(members));
    entry->second = intern(std::move(members));
  }
  return entry->second;
}

} // namespace kiln::inference
