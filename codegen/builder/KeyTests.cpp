//===- KeyTests.cpp - Whether an object has a key, in place ---------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/core/object/CacheState.h"

namespace kiln::ir {

/// This is CacheState::findGlobal. Null unless the key is predicted to be a string, and the object
/// to be an ordinary one.
Node *GraphBuilder::testKey(Node *object, Node *key, bool mustBeOwn) {
  if (facts == nullptr || !predictedOperand(key).is(types::String) ||
      !predictedOperand(object).is(types::Object | types::Array | types::Function) ||
      object->is(Op::VirtualObject))
    return nullptr;
  auto field = [&](Width width, Node *base, size_t offset) {
    return loadAnew(width, add(base, integer(static_cast<int64_t>(offset))));
  };
  auto times = [&](Node *number, size_t factor) {
    return emit(Op::Mul, {number, integer(static_cast<int64_t>(factor))});
  };
  guardType(object, types::AnyObject);
  guardType(key, types::String);
  if (block == nullptr)
    return undefined();
  Node *header = loadHeader(*this, object);
  Node *shape = shapeOfHeader(*this, header);
  Node *hash = emit(Op::Shr, {key, integer(3)});
  Node *caches = load(Width::Word, kAnyHeap, runtimeAddress(*this), offsetof(Runtime, caches));
  using Entry = CacheState::GlobalEntry;
  Node *position = both(add(hash, times(shape, CacheState::kShapeFactor)),
                        integer(CacheState::kGlobalEntryCount - 1));
  Node *entry = add(caches, times(position, sizeof(Entry)));
  constexpr size_t kFirst = offsetof(CacheState, global);
  static_assert(static_cast<int>(Access::Get) == 0);
  Node *group = both(hash, integer(CacheState::kKeyGroupCount - 1));

  // The bits that differ from what a hit has. A string that is no name may lie where one did.
  Node *difference = emit(Op::Xor, {field(Width::Word, entry, kFirst + offsetof(Entry, key)), key});
  auto require = [&](Node *a, Node *b) { difference = either(difference, emit(Op::Xor, {a, b})); };
  require(field(Width::U32, entry, kFirst + offsetof(CacheEntry, shape)), shape);
  require(
      field(Width::U32, entry, kFirst + offsetof(Entry, epoch)),
      field(Width::U32, add(caches, times(group, sizeof(uint32_t))), offsetof(CacheState, epochs)));
  if (!literalName(key))
    require(both(field(Width::U8, key, String::kFlagsOffset), integer(String::kName)),
            integer(String::kName));
  Node *layout = emit(Op::Shr, {emit(Op::HeaderLayout, {header}), word32(Cell::kLayoutShift)});
  Node *action = field(Width::U8, entry, kFirst + offsetof(CacheEntry, action));
  auto number = [&](CacheAction known) { return integer(static_cast<int64_t>(known)); };

  Join result(*this);
  result.addIf(
      either(invert(equal(difference, integer(0))), equal(layout, word32(kDictionaryLayout))),
      BranchHint::Unusual, [&] {
        Node *answer = callHelper(Helper::HasKeyPure, {object, key, integer(mustBeOwn ? 1 : 0)});
        guard(lessEqual(integer(0), answer), ExitReason::RunsCode);
        return less(integer(0), answer);
      });
  return boxBool(result.finish(mustBeOwn ? less(action, number(CacheAction::TypedArrayLength))
                                         : invert(equal(action, number(CacheAction::Missing)))));
}

Node *GraphBuilder::inlineObjectMethod(const CallOperands &call, const BuiltinInfo &info) {
  const std::vector<Node *> &arguments = call.arguments;
  if (info.name == "hasOwn" && arguments.size() == 2)
    return testKey(arguments[0], arguments[1], /*mustBeOwn=*/true);
  if (info.name == "hasOwnProperty" && arguments.size() == 1)
    return testKey(call.receiver, arguments[0], /*mustBeOwn=*/true);
  return nullptr;
}

} // namespace kiln::ir
