//===- Uses.h - Which nodes have a node as an input -----------------------===//
#pragma once

#include "codegen/ir/Graph.h"

#include <numeric>

namespace kiln::ir {

/// A snapshot, of the nodes in blocks. States do not count.
class Uses {
public:
  explicit Uses(const Graph &graph) : starts(graph.nodeCount() + 1) {
    graph.forEachNode([&](const Node *node) {
      for (const Node *input : node->inputs)
        ++starts[input->id];
    });
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    users.resize(starts.back());
    std::vector<uint32_t> next = starts;
    graph.forEachNode([&](Node *node) {
      for (const Node *input : node->inputs)
        users[next[input->id]++] = node;
    });
  }

  /// By the id of the input.
  std::span<Node *const> operator[](uint32_t id) const {
    return std::span(users).subspan(starts[id], starts[id + 1] - starts[id]);
  }

private:
  std::vector<uint32_t> starts;
  std::vector<Node *> users;
};

} // namespace kiln::ir
