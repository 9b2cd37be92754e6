//===- ScopedTable.h - Facts that hold wherever a block dominates ---------===//
#pragma once

#include "codegen/ir/Graph.h"

namespace kiln::ir {

/// Lists of entries, the newest first, under small numbers such as node ids or hash buckets.
template <typename T> class ScopedTable {
public:
  void add(uint32_t list, const Block *block, const T &value) {
    if (list >= heads.size())
      heads.resize(2 * size_t{list} + 1, kNone);
    entries.push_back({block, heads[list], value});
    heads[list] = entries.size() - 1;
  }

  /// The newest entry that holds in `block` and that `accepts` takes; else null.
  template <typename Accepts>
  const T *find(uint32_t list, const Block *block, Accepts &&accepts) const {
    for (uint32_t i = list < heads.size() ? heads[list] : kNone; i != kNone; i = entries[i].next)
      if (entries[i].block->dominates(block) && accepts(entries[i].value))
        return &entries[i].value;
    return nullptr;
  }

private:
  struct Entry {
    const Block *block;
    uint32_t next;
    T value;
  };
  std::vector<uint32_t> heads;
  std::vector<Entry> entries;
};

} // namespace kiln::ir
