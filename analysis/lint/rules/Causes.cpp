//===- Causes.cpp - Traces a value of mixed types back to a finding -------===//

#include "analysis/lint/rules/Checker.h"

namespace kiln::lint {
namespace {

constexpr uint32_t kMaxTraceSteps = 60;

class CauseSearch {
public:
  explicit CauseSearch(Checker &checker) : checker(checker), program(checker.program) {}

  Draft *find(const Tree &value) {
    if (++steps > kMaxTraceSteps)
      return nullptr;
    if (value.variable())
      return findForVariable(value);
    if (value.is<syntax::Member>())
      return findInCells((&value)[1], value.memberName().empty()
                                          ? kNone
                                          : checker.heap.keys.named(value.memberName()));
    if (value.is<syntax::Call>())
      return findInResults(value);
    if (const auto *assign = value.as<syntax::Assign>()) {
      Draft *cause = find(value.child(assign->value));
      return cause || assign->op == syntax::TokenKind::Assign ? cause : find((&value)[1]);
    }
    if (value.is<syntax::Binary>() || value.is<syntax::Logical>() ||
        value.is<syntax::Conditional>())
      for (const Tree *operand : value.children())
        if (Draft *cause = isMixed(*operand) ? find(*operand) : nullptr)
          return cause;
    return nullptr;
  }

  bool isMixed(const Tree &value) {
    return inference::mixesFamilies(program.valueOf(value).definite);
  }

private:
  Draft *findInCells(const Tree &holder, Key key) {
    for (ObjectId id : program.valueOf(holder).objects)
      if (auto found = checker.mixedCells.find({id, key}); found != checker.mixedCells.end())
        return found->second;
    return nullptr;
  }

  Draft *findInResults(const Tree &call) {
    for (Op op : program.opsAt(call, {Opcode::Call, Opcode::CallMethod})) {
      for (const inference::Target &target : op.site()->targets) {
        if (!target.variant || target.variant->plan.isBuiltin())
          continue;
        const inference::FunctionPlan &plan = target.variant->plan;
        const Tree *callee = program.treeOf(plan.function.unit)
                                 .at(plan.record.sourceStart, syntax::NodeKind::Function);
        for (const Tree &tree : callee ? callee->subtree() : std::span<const Tree>())
          if (tree.is<syntax::Return>() && tree.function == callee && tree.size > 1)
            if (Draft *cause = find((&tree)[1]))
              return cause;
      }
    }
    return nullptr;
  }

  Draft *findInArguments(const Tree &owner, uint32_t index) {
    for (const Clone *variant : program.variantsOf(Program::functionOf(owner))) {
      for (Op op : program.callersOf(*variant)) {
        const Tree *call = program.treeOf(op, syntax::NodeKind::Call);
        if (!call || steps > kMaxTraceSteps)
          continue;
        std::vector<const Tree *> parts = call->children();
        // A method such as `map` passes its receiver's elements.
        if (Program::builtinOf(op).starts_with("Array.prototype.") &&
            parts[0]->is<syntax::Member>()) {
          if (Draft *cause = findInCells(parts[0][1], kNone))
            return cause;
        } else if (Draft *cause = index + 1 < parts.size() ? find(*parts[index + 1]) : nullptr) {
          return cause;
        }
      }
    }
    return nullptr;
  }

  Draft *findForVariable(const Tree &name) {
    if (auto found = checker.mixedVariables.find(name.variable());
        found != checker.mixedVariables.end())
      return found->second;
    if (const Tree *definition = definitionOf(name))
      return find(*definition);
    if (uint32_t index = parameterIndexOf(name); index != kNone)
      return findInArguments(ownerOf(name), index);
    const Tree *declarator = name.unit->at(name.variable()->position, syntax::NodeKind::Declarator);
    if (const Tree *loop = declarator ? declarator->parent->parent : nullptr;
        loop && loop->is<syntax::ForEach>())
      return findInCells(*loop->children()[1], kNone);
    return nullptr;
  }

  Checker &checker;
  Program &program;
  uint32_t steps = 0;
};

} // namespace

Draft *causeOfMix(Checker &checker, const Tree &expression) {
  return CauseSearch(checker).find(expression);
}

} // namespace kiln::lint
