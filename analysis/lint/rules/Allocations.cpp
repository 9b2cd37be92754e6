//===- Allocations.cpp - allocation-in-loop -------------------------------===//
//
// Only an object that could be made once is reported: its contents are the same on
// every pass, and nothing changes or keeps it.
//
//===----------------------------------------------------------------------===//

#include "analysis/lint/rules/Indices.h"

namespace kiln::lint {
namespace {

/// A loop that runs once, with fewer passes than this, is not hot.
constexpr double kMinHotPasses = 32;

class AllocationCheck {
public:
  explicit AllocationCheck(Checker &checker) : checker(checker), program(checker.program) {}

  /// Gives whether it was reported.
  bool check(const Tree &tree) {
    bool isScratch = isScratchBuffer(tree);
    if ((!isAllocation(tree) && !isScratch) || tree.size < 2 || tree.isTarget() ||
        isDestructured(tree))
      return false;
    const Tree *loop = tree.loop();
    std::vector<Op> ops =
        program.opsAt(tree, {Opcode::NewArray, Opcode::NewObject, Opcode::Construct});
    std::optional<Op> hottest = program.hottest(ops);
    if (!hottest || program.depthOf(*hottest) == 0 ||
        (program.depthOf(*hottest) == 1 && isShort(loop)) ||
        tree.isConditionalIn(loop ? *loop : *tree.function) || isHandedOut(tree) ||
        (!isScratch && !isInvariant(tree, loop)))
      return false;
    for (const Tree &part : tree.subtree())
      if (isAllocation(part))
        for (ObjectId id : program.valueOf(part).objects)
          if (isChanged(checker.heap[id]) || (&part == &tree && isKept(checker.heap[id])))
            return false;
    std::string noun = tree.is<syntax::New>()            ? (&tree)[1].spelling()
                       : tree.is<syntax::ArrayLiteral>() ? "array"
                                                         : "object";
    Draft &draft =
        checker.report(Rule::AllocationInLoop, *hottest,
                       "the same " + noun + " is made on every " +
                           (loop ? "pass of the loop" : "call, from a loop"),
                       isScratch ? "make it once, before the loop, and reset it with fill"
                       : loop    ? "make it once, before the loop"
                                 : "make it once, outside the function");
    if (loop)
      draft.path = {{program.placeOf(*loop), "the loop starts here"}};
    draft.isConfirmed = checker.runsOf(draft.place) > 1;
    return true;
  }

private:
  static bool isAllocation(const Tree &tree) {
    if (!tree.is<syntax::New>())
      return tree.is<syntax::ArrayLiteral>() || tree.is<syntax::ObjectLiteral>();
    const Tree &callee = (&tree)[1];
    std::string name = callee.variable() ? "" : callee.spelling();
    // A buffer that is made from a length is made to be written.
    return tree.size > 2 && (name == "Set" || name == "Map" || name == "RegExp" ||
                             (name.ends_with("Array") && (&tree)[2].is<syntax::ArrayLiteral>()));
  }

  /// A buffer of a fixed size that a loop's body only indexes.
  static bool isScratchBuffer(const Tree &tree) {
    if (!tree.is<syntax::New>() || tree.size != 3 || (&tree)[1].variable() ||
        !(&tree)[1].spelling().ends_with("Array") || !constantOf((&tree)[2]) || !tree.loop())
      return false;
    const Tree *declarator =
        tree.parent->memberName() == "fill" ? tree.parent->parent->parent : tree.parent;
    const syntax::Variable *variable =
        declarator->is<syntax::Declarator>() ? declarator[1].variable() : nullptr;
    return variable && !variable->isCaptured &&
           std::ranges::all_of(tree.unit->mentionsOf(variable), [&](const Tree *mention) {
             const Tree &use = *mention->parent;
             return &use == declarator ||
                    (use.is<syntax::Member>() &&
                     (use.memberName().empty() || use.memberName() == "length"));
           });
  }

  static bool isDestructured(const Tree &tree) {
    return (tree.parent->is<syntax::Assign>() || tree.parent->is<syntax::Declarator>()) &&
           (tree.parent[1].node->isPattern() || tree.parent->isTarget());
  }

  static bool isHandedOut(const Tree &tree) {
    // A literal as an argument is how options are passed.
    if (!tree.is<syntax::New>() &&
        (tree.parent->is<syntax::Call>() || tree.parent->is<syntax::New>()))
      return true;
    const Tree *outer = tree.parent;
    while (outer->is<syntax::Conditional>() || outer->is<syntax::Logical>())
      outer = outer->parent;
    return outer->is<syntax::Return>() || outer->is<syntax::Throw>() || outer->is<syntax::Yield>();
  }

  static bool isShort(const Tree *loop) {
    const auto *header = loop ? loop->as<syntax::Loop>() : nullptr;
    if (!header || !header->test || !header->test->is<syntax::Binary>())
      return false;
    std::optional<double> limit = constantOf(*loop->child(header->test).children()[1]);
    return limit && *limit > 0 && *limit < kMinHotPasses;
  }

  /// Without a loop, only what is the same in every call counts.
  static bool isInvariant(const Tree &tree, const Tree *loop) {
    return std::ranges::all_of(tree.subtree(), [&](const Tree &part) {
      if (const syntax::Variable *variable = part.variable()) {
        bool isOutside = loop ? variable->position < loop->node->position
                              : variable->storage == syntax::Storage::Unit;
        return (isOutside && !variable->isReassigned) || constantOf(part).has_value();
      }
      return isAllocation(part) || part.is<syntax::Literal>() || part.is<syntax::Property>() ||
             part.is<syntax::Binary>() || part.is<syntax::Unary>() ||
             (part.is<syntax::Identifier>() && part.parent->is<syntax::New>());
    });
  }

  bool isChanged(const AbstractObject &object) const {
    constexpr std::string_view kWriters[] = {
        "push", "pop",     "shift", "unshift",     "splice",
        "sort", "reverse", "fill",  "copyWithin",  "add",
        "set",  "delete",  "clear", "getOrInsert", "getOrInsertComputed"};
    for (auto cell = checker.stores.lower_bound({object.id, 0});
         cell != checker.stores.end() && cell->first.first == object.id; ++cell)
      for (const Store &store : cell->second)
        if (store.op.site() != object.birth && !store.op.is<insn::ArrayAppend>())
          return true;
    return std::ranges::any_of(program.accessesOf(object.id), [&](Op op) {
      std::string builtin = Program::builtinOf(op);
      return op.is<insn::SetKeyed>() || op.is<insn::SetNamed>() || op.is<insn::DeleteKeyed>() ||
             std::ranges::count(kWriters, builtin.substr(builtin.rfind('.') + 1)) != 0;
    });
  }

  bool isKept(const AbstractObject &object) {
    if (held.empty()) {
      held.resize(checker.heap.objectCount());
      auto hold = [&](const inference::Cell &cell) {
        for (ObjectId id : program.objectsOf(cell.value))
          held[id] = true;
      };
      for (ObjectId id = 0; id < held.size(); ++id) {
        const AbstractObject &holder = checker.heap[id];
        hold(holder.elements);
        hold(holder.keys);
        hold(holder.computed);
        for (const inference::Property *property : holder.properties)
          hold(property->cell);
        if (holder.type == types::Array)
          for (const inference::Cell *slot : holder.slots)
            hold(*slot);
      }
    }
    return object.hasEscaped || held[object.id];
  }

  Checker &checker;
  Program &program;
  /// By object: another one refers to it.
  std::vector<bool> held;
};

} // namespace

void checkAllocations(Checker &checker, std::span<const UnitTree *const> units) {
  AllocationCheck check(checker);
  for (const UnitTree *unit : units)
    for (size_t i = 0; i < unit->nodes.size();)
      i += check.check(unit->nodes[i]) ? unit->nodes[i].size : 1;
}

} // namespace kiln::lint
