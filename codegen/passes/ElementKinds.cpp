//===- ElementKinds.cpp - Arrays that a loop can take to hold only numbers ===//

#include "codegen/passes/ElementKinds.h"

#include "codegen/ir/RuntimeAccess.h"
#include "codegen/passes/Beliefs.h"

namespace kiln::ir {

ElementKinds::ElementKinds(Emitter &emitter, const Loop &loop, const Uses &uses, Require require)
    : emitter(emitter), loop(loop), uses(uses), require(std::move(require)) {
  bool hasHadEffect = false;
  for (const Block *member : loop.blocks) {
    for (const Node *node : member->nodes) {
      if (node->is(Op::Load) && node->heap == heapId(heaps::Elements))
        noteLoad(node);
      if (!noteWrite(node, !hasHadEffect)) {
        assumptions.clear();
        accesses.clear();
        return;
      }
      hasHadEffect |= node->has(traits::Effect);
    }
  }
}

Node *ElementKinds::arrayOf(const Node *access) const {
  Node *array = access->inputs[0];
  if (access->is(Op::Load))
    array =
        array->is(Op::Load) && array->heap == heapId(heaps::Storage) ? array->inputs[0] : nullptr;
  auto isEarlierLoad = [&](const Node *user) {
    return user->is(Op::Load) && user->block != loop.header && user->block->dominates(loop.header);
  };
  return array != nullptr && std::ranges::any_of(uses[array->id], isEarlierLoad) ? array : nullptr;
}

ElementKinds::Assumption &ElementKinds::assume(Node *array, CellKind kind) {
  auto known = std::ranges::find(assumptions, array, &Assumption::array);
  Assumption &assumption =
      known != assumptions.end() ? *known : assumptions.emplace_back(Assumption{array});
  assumption.kind = std::max(assumption.kind, kind);
  return assumption;
}

void ElementKinds::noteLoad(const Node *load) {
  std::span<Node *const> users = uses[load->id];
  auto unbox = std::ranges::find_if(users, [](const Node *user) {
    return user->is(Op::UnboxInt) || user->is(Op::UnboxFloat) || user->is(Op::TruncateValue);
  });
  Node *array = unbox != users.end() ? arrayOf(load) : nullptr;
  if (array == nullptr)
    return;
  bool isInteger = (*unbox)->is(Op::UnboxInt) || !(*unbox)->testedTypes().maybe(types::Double);
  assume(array, isInteger ? CellKind::ArrayInt32 : CellKind::ArrayDouble).isLoaded = true;
  accesses.emplace_back(load, array);
}

bool ElementKinds::noteWrite(const Node *node, bool mayRepeatRound) {
  using namespace heaps;
  if (!node->is(Op::SetElement))
    return (node->writes & (All | Header | Length | Storage | Elements)) == 0;
  if (node->imm != static_cast<int64_t>(ElementPosition::InBounds))
    return false;
  const Node *value = node->inputs[2];
  Node *array = arrayOf(node);
  // Every kind holds a small integer.
  if (array == nullptr)
    return isTaggedInt32(value);
  if (!isTaggedDouble(value) && !isTaggedInt32(value) && !(value->is(Op::BoxInt) && mayRepeatRound))
    return false;
  assume(array, isTaggedDouble(value) ? CellKind::ArrayDouble : CellKind::ArrayInt32);
  accesses.emplace_back(node, array);
  return true;
}

void ElementKinds::emitConditions(Node *rounds) {
  for (auto &[array, kind, isLoaded, elements] : assumptions) {
    // Value numbering is not told when a store widens a kind, and so must not share this load.
    Node *found = emitter.load(Width::U8, heapId(heaps::Header), array, Cell::kKindOffset);
    found->traits = traits::Fixed;
    Node *holey = emitter.integer(static_cast<int64_t>(holeyKindOf(kind)));
    if (isLoaded) {
      Join isPacked(emitter);
      isPacked.addIf(emitter.equal(found, emitter.integer(static_cast<int64_t>(kind))),
                     emitter.nothing(), BranchHint::Usual);
      require(emitter.equal(found, holey));
      require(emitter.less(emitter.integer(0), emitter.emit(makeHelperCall(
                                                   emitter, Helper::TryToPack, {array, rounds}))));
      isPacked.finish(emitter.nothing());
    } else {
      require(emitter.equal(emitter.either(found, emitter.integer(1)), holey));
    }
    elements = loadElementPointer(emitter, array, types::Array);
  }
}

void ElementKinds::emitStore(const Node *store, const Assumption &assumption) {
  Node *value = store->inputs[2];
  if (assumption.kind == CellKind::ArrayDouble) {
    // A constant would be boxed as an integer again.
    Node *number = emitter.emit(Op::UnboxFloat, {value});
    value = number->isConstant() ? emitter.tagged(Value::fromDouble(number->floatValue()))
                                 : emitter.emit(Op::BoxFloat, {number});
  } else if (!isTaggedInt32(value)) {
    Node *narrow = emitter.emit(Op::SignExtend, {emitter.emit(Op::ToWord32, {value->inputs[0]})});
    require(emitter.equal(narrow, value->inputs[0]));
    require(emitter.invert(value->inputs[1]));
    value = emitter.boxInt(narrow);
  }
  emitter.store(Width::Value, heapId(heaps::Elements), assumption.elements, 0, value,
                store->inputs[1]);
}

Node *ElementKinds::emitAccess(const Node *original, Node *copy) {
  auto access = std::ranges::find(accesses, original, &std::pair<const Node *, Node *>::first);
  if (access == accesses.end())
    return nullptr;
  const Assumption &assumption = assume(access->second);
  if (copy->is(Op::SetElement)) {
    emitStore(copy, assumption);
    return emitter.nothing();
  }
  bool holdsDoubles = assumption.kind == CellKind::ArrayDouble;
  Node *element = emitter.emit(copy);
  checkBelief(emitter, element, holdsDoubles ? types::Number : types::Int32, Op::Load);
  if (holdsDoubles) {
    Node *bits = emitter.add(element, emitter.integer(static_cast<int64_t>(Value::kInt32Tag)));
    return emitter.emit(Op::BoxFloat, {emitter.emit(Op::FloatFromBits, {bits})});
  }
  Node *number = emitter.emit(Op::SignExtend, {emitter.emit(Op::ToWord32, {element})});
  number->range = kInt32Range;
  return emitter.emit(Op::BoxInt, {number, emitter.boolean(false)}, 1);
}

} // namespace kiln::ir
