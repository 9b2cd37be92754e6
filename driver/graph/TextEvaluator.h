//===- TextEvaluator.h - What a specifier or a path will be ---------------===//
//
// It follows variables that are set once, and knows the functions of `path` and `url` by
// their names. Its answers only choose what to embed.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "driver/graph/References.h"
#include "frontend/ast/Ast.h"

#include <unordered_map>
#include <unordered_set>

namespace kiln::syntax {

struct KnownText {
  std::string text{kUnknownText};
  /// It starts with the module's own place. A file URL is written as its path.
  bool isAnchored = false;
};

class TextEvaluator {
public:
  explicit TextEvaluator(const std::string &path);

  void noteStore(Node *target, Node *value);
  /// What the variable is set to, if that happens in just one place; else null.
  Node *soleValueOf(Node *identifier) const;
  /// Whether it is the CommonJS variable of that name, or an undeclared one.
  static bool isModuleVariable(Node *node, std::string_view name);

  /// Adds to `parts` the anchored expressions that went into the result.
  KnownText evaluate(Node *node, std::unordered_set<Node *> &parts);
  /// `relative` taken from `folder`. It notes how high that climbs.
  std::string follow(std::string_view folder, std::string_view relative);

  std::string highestFolder;

private:
  KnownText evaluate(Node *node);
  KnownText evaluateForm(Node *node);
  KnownText evaluateMember(Member *member);
  KnownText evaluateCall(Call *call);
  KnownText concatenate(NodeList pieces);

  std::string path;
  std::unordered_map<Variable *, Node *> values;
  std::unordered_set<Node *> *anchoredParts = nullptr;
  uint32_t stepsLeft = 0;
};

} // namespace kiln::syntax
