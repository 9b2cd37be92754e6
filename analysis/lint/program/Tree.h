//===- Tree.h - A unit's syntax, with links to parents and uses -----------===//
#pragma once

#include "analysis/facts/Facts.h"
#include "frontend/SyntaxTree.h"

#include <unordered_map>

namespace kiln::lint {

class UnitTree;

/// A node. Its descendants follow it in memory.
struct Tree {
  /// Null if it is of another kind.
  template <typename T> T *as() const { return node->tryAs<T>(); }
  template <typename T> bool is() const { return node->is<T>(); }

  /// It comes first.
  std::span<const Tree> subtree() const { return {this, size}; }
  bool contains(const Tree &other) const { return this <= &other && &other < this + size; }
  const Tree &child(const syntax::Node *wanted) const;
  std::vector<const Tree *> children() const;
  /// Null unless it is an identifier that names a variable.
  syntax::Variable *variable() const {
    return is<syntax::Identifier>() ? as<syntax::Identifier>()->variable : nullptr;
  }
  /// The nearest loop that repeats it, within its function.
  const Tree *loop() const;
  /// Whether it may be skipped when `ancestor` runs. Jumps are not considered.
  bool isConditionalIn(const Tree &ancestor) const;
  /// Whether an assignment, an update or a declaration writes it.
  bool isTarget() const;
  /// The `b` of `a.b`; else empty.
  std::string_view memberName() const;
  /// A short rendering of a name or a chain of members; empty for anything else.
  std::string spelling() const;

  syntax::Node *node;
  const Tree *parent;
  /// The one around it. The top level is around itself.
  const Tree *function;
  const UnitTree *unit;
  const syntax::NodeResult *result = nullptr;
  uint32_t size = 1;
};

class UnitTree {
public:
  UnitTree(uint32_t index, Image image);

  /// In source order. The declaration of a simple parameter is among them.
  std::span<const Tree *const> mentionsOf(const syntax::Variable *variable) const;
  /// Null if there is none.
  const Tree *at(uint32_t position, syntax::NodeKind kind) const;

  const uint32_t index;
  std::vector<Tree> nodes;

private:
  SyntaxTree syntax;
  std::unordered_map<const syntax::Variable *, std::vector<const Tree *>> mentions;
  std::vector<const Tree *> byPosition;
};

/// The value that a variable is declared with, if it never changes; else null.
const Tree *definitionOf(const Tree &identifier);
/// The index of the parameter that the identifier names, if it never changes; else kNone.
uint32_t parameterIndexOf(const Tree &identifier);
/// The function whose variable the identifier names.
const Tree &ownerOf(const Tree &identifier);
/// Follows constants to their values.
const Tree &resolved(const Tree &expression);
std::optional<double> constantOf(const Tree &expression);

} // namespace kiln::lint
