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
  auto answerOf = [&](Node *action) {
    auto number = [&](CacheAction known) { return integer(static_cast<int64_t>(known)); };
    return mustBeOwn ? less(action, number(CacheAction::TypedArrayLength))
                     : invert(equal(action, number(CacheAction::Missing)));
  };
  Join result(*this);
  Join slow(*this);
  Node *cache = integer(0);
  if (std::optional<KeyRef> name = literalName(key)) {
    uint32_t index = tables.cacheOfSite(site, tables.stringValue(*name));
    cache = addressOf(*this, {CodeSymbol::Kind::Caches},
                      static_cast<int64_t>(index * sizeof(PropertyCache)));
    constexpr size_t kEntry = offsetof(PropertyCache, first);
    Node *known = field(Width::U32, cache, kEntry + offsetof(CacheEntry, shape));
    result.addIf(equal(known, shape), BranchHint::None, [&] {
      return answerOf(field(Width::U8, cache, kEntry + offsetof(CacheEntry, action)));
    });
    slow.addIf(equal(known, integer(0)), nothing(), BranchHint::Unusual);
  } else if (auto loop = enumerations.find(key); loop != enumerations.end()) {
    result.addIf(keepsEnumeratedKeys(object, loop->second.state), boolean(true));
  }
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
  slow.addIf(
      either(invert(equal(difference, integer(0))), equal(layout, word32(kDictionaryLayout))),
      nothing(), BranchHint::Unusual);
  result.add(answerOf(action));
  slow.finish();
  Node *answer = callHelper(Helper::HasKeyPure, {object, key, integer(mustBeOwn ? 1 : 0), cache});
  guard(lessEqual(integer(0), answer), ExitReason::RunsCode);
  return boxBool(result.finish(less(integer(0), answer)));
}

/// Null unless the values are predicted to be numbers, or one of them not to be.
Node *GraphBuilder::inlineSameValue(Node *a, Node *b) {
  TypeSet aTypes = predictedOperand(a);
  TypeSet bTypes = predictedOperand(b);
  if (facts == nullptr || a->is(Op::VirtualObject) || b->is(Op::VirtualObject) || aTypes.empty() ||
      bTypes.empty())
    return nullptr;
  if ((aTypes | bTypes).is(types::Number)) {
    Node *x = toFloat(a, aTypes);
    Node *y = toFloat(b, bTypes);
    return boxBool(either(equal(emit(Op::FloatBits, {x}), emit(Op::FloatBits, {y})),
                          both(invert(equal(x, x)), invert(equal(y, y)))));
  }
  if (aTypes.maybe(types::Number) && bTypes.maybe(types::Number))
    return nullptr;
  guard(invert(hasType(aTypes.maybe(types::Number) ? b : a, types::Number)), ExitReason::WrongType);
  return boxBool(emit(Op::StrictEqual, {a, b}, (aTypes | bTypes).bits()));
}

Node *GraphBuilder::inlineObjectMethod(const CallOperands &call, const BuiltinInfo &info) {
  const std::vector<Node *> &arguments = call.arguments;
  if (info.name == "is" && arguments.size() == 2)
    return inlineSameValue(arguments[0], arguments[1]);
  if (info.name == "hasOwn" && arguments.size() == 2)
    return testKey(arguments[0], arguments[1], /*mustBeOwn=*/true);
  if (info.name == "hasOwnProperty" && arguments.size() == 1)
    return testKey(call.receiver, arguments[0], /*mustBeOwn=*/true);
  return nullptr;
}

} // namespace kiln::ir
