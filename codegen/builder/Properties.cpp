//===- Properties.cpp - Named properties ----------------------------------===//
//
// An own field needs only a test of the layout, which is an immediate. Anything that
// involves the prototype goes through a binding. The rest uses an inline cache.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {

struct GraphBuilder::AccessPlan {
  AccessCase::Kind kind;
  CellKind cellKind = CellKind::Object;
  LayoutIndex layout = 0;
  LayoutIndex newLayout = 0;
  ClassRef objectClass = kNone;
  /// Of a field, in the object or else in its Storage.
  int64_t offset = 0;
  bool isOutOfLine = false;
  KnownFunction function;
  CallTarget target;

  Node *matchesLayout(Emitter &emitter, Node *header) const {
    Node *word = emitter.emit(Op::HeaderLayout, {header});
    if (!isArrayKind(cellKind))
      return emitter.equal(word, emitter.word32(Cell::makeHeader(cellKind, layout)));
    // The kinds of arrays share their layouts.
    constexpr uint32_t kKindBits = 7;
    static_assert((static_cast<uint32_t>(CellKind::ArrayInt32) & kKindBits) == 0);
    return emitter.equal(emitter.either(word, emitter.word32(kKindBits)),
                         emitter.word32(Cell::makeHeader(cellKind, layout) | kKindBits));
  }

  Node *holderOfField(Emitter &emitter, Node *object) const {
    return isOutOfLine
               ? emitter.load(Width::Word, heapId(heaps::Rare), object, offsetof(Object, storage))
               : object;
  }
};

namespace {

using enum AccessCase::Kind;

/// Builtin objects have no class in the Facts, so each type stands for one.
ClassRef classOfBuiltinType(TypeSet type) {
  return kNone - 1 - static_cast<uint32_t>(type.first());
}

bool allows(const PredictedLayout &layout, size_t position, AccessCase::Kind kind, Opcode opcode) {
  if (kind != Field)
    return layout.liveKind == 0 &&
           (kind != AddField || (layout.isExtensible && position >= layout.attributes.size()));
  Attributes attributes = attributesAt(layout, position);
  return opcode == Opcode::DefineNamed
             ? attributes == attribute::kPlain
             : (attributes & attribute::kAccessor) == 0 &&
                   (opcode == Opcode::GetNamed || (attributes & attribute::kWritable) != 0);
}

} // namespace

/// The Facts are not trusted: a case that contradicts its own layout gives nothing.
std::optional<GraphBuilder::AccessPlan> GraphBuilder::planCase(const AccessCase &access, KeyRef key,
                                                               Opcode opcode) {
  AccessPlan plan{
      .kind = access.kind, .function = functionOf(access.target), .target = access.target};
  if (access.function && !access.target.builtin)
    plan.function = {access.function->unit, access.function->index};
  bool isPrivate = frame->image.string(key.string).isPrivateName;
  bool isAllowed = access.kind == Field ? !(isPrivate && opcode == Opcode::DefineNamed)
                   : access.kind == AddField
                       ? opcode == Opcode::DefineNamed || (opcode == Opcode::SetNamed && !isPrivate)
                   : access.kind == Accessor ? opcode != Opcode::DefineNamed && !isPrivate
                                             : opcode == Opcode::GetNamed && !isPrivate;
  bool callsOrNames = access.kind == Inherited || access.kind == Accessor;
  if (!isAllowed || (access.kind == Accessor && plan.function == KnownFunction{}))
    return std::nullopt;

  uint8_t liveKind = access.layout != kNone ? compilation.facts.layouts[access.layout].liveKind : 0;
  if (liveKind != 0) {
    plan.cellKind = static_cast<CellKind>(liveKind);
  } else if (access.receiver != types::Object) {
    if (!callsOrNames || plan.function == KnownFunction{} || access.receiver.count() != 1 ||
        !access.receiver.is(types::Map | types::Set | types::TypedArray))
      return std::nullopt;
    plan.cellKind = kindOfType(access.receiver);
    plan.layout = emptyLayoutOf(plan.cellKind);
    plan.objectClass = classOfBuiltinType(access.receiver);
    return plan;
  }

  if (access.layout == kNone || (access.kind != Field && access.objectClass == kNone))
    return std::nullopt;
  PredictedLayout layout = compilation.facts.layouts[access.layout];
  // Inference cannot tell whether an inherited value keeps changing, which would unbind all code.
  if (access.kind == Inherited && plan.function == KnownFunction{} &&
      !compilation.facts.areObserved)
    return std::nullopt;
  auto found = std::ranges::find(layout.keys, tables.canonicalKey(key), [&](KeyRef other) {
    return other == KeyRef{} ? other : tables.canonicalKey(other);
  });
  size_t position = layout.skippedKeys + (found - layout.keys.begin());
  bool isLive = layout.liveIndex != 0;
  plan.isOutOfLine = position >= layout.inlineCapacity;
  bool needsInlineSlot =
      (access.kind == AddField || access.kind == Field) && !compilation.facts.areObserved;
  if (!allows(layout, position, access.kind, opcode) ||
      (found != layout.keys.end()) != (access.kind == Field) ||
      layout.inlineCapacity > kMaxInlineCapacity || (needsInlineSlot && plan.isOutOfLine))
    return std::nullopt;
  plan.layout = tables.layoutIndex(layout);
  plan.objectClass = access.objectClass;
  plan.offset = plan.isOutOfLine ? sizeof(Storage) + offsets::word(position - layout.inlineCapacity)
                                 : Object::kInlineSlotsOffset + offsets::word(position);
  if (access.kind == AddField) {
    layout.keys.push_back(key);
    plan.newLayout =
        tables.layoutIndex(isLive ? compilation.facts.layouts[access.newLayout] : layout);
  }
  return plan;
}

std::optional<std::vector<GraphBuilder::AccessPlan>> GraphBuilder::planAccess(KeyRef key,
                                                                              Opcode opcode) {
  if (facts == nullptr || facts->cases.empty())
    return std::nullopt;
  std::vector<AccessPlan> plans;
  for (const AccessCase &access : facts->cases) {
    std::optional<AccessPlan> plan = planCase(access, key, opcode);
    if (!plan)
      return std::nullopt;
    auto isSame = [&](const AccessPlan &other) {
      return other.layout == plan->layout &&
             (plan->kind == Field || other.objectClass == plan->objectClass);
    };
    if (std::ranges::none_of(plans, isSame))
      plans.push_back(*plan);
  }
  return plans;
}

Node *GraphBuilder::selectCase(Node *object, const std::vector<AccessPlan> &plans,
                               const Perform &perform) {
  guard(hasType(object, kCellTypes), ExitReason::WrongType);
  return selectByLayout(loadHeader(*this, object), plans, perform);
}

/// Takes the own fields first, those at one offset together.
Node *GraphBuilder::selectByLayout(Node *header, const std::vector<AccessPlan> &plans,
                                   const Perform &perform) {
  std::map<std::pair<bool, int64_t>, std::vector<const AccessPlan *>> fields;
  std::vector<AccessPlan> others;
  for (const AccessPlan &plan : plans) {
    if (plan.kind == Field)
      fields[{plan.isOutOfLine, plan.offset}].push_back(&plan);
    else
      others.push_back(plan);
  }
  if (fields.empty())
    return selectByShape(header, others, perform);

  Alternatives result(*this);
  for (const auto &[place, group] : fields) {
    if (block == nullptr)
      break;
    Node *matches = boolean(false);
    for (const AccessPlan *plan : group)
      matches = either(matches, plan->matchesLayout(*this, header));
    auto access = [&] { return perform(*group[0], nullptr); };
    if (others.empty() && place == fields.rbegin()->first) {
      guard(matches, ExitReason::WrongLayout);
      return result.finish(access);
    }
    result.addIf(matches, access);
  }
  return result.finish([&] { return selectByShape(header, others, perform); });
}

Node *GraphBuilder::selectByShape(Node *header, const std::vector<AccessPlan> &plans,
                                  const Perform &perform) {
  auto bind = [&](Op op, const AccessPlan &plan) {
    uint32_t binding = tables.binding(plan.objectClass);
    return check(op, {header}, ExitReason::WrongShape,
                 boundShape(binding, plan.cellKind, plan.layout).encode(), binding);
  };
  if (plans.size() == 1)
    return perform(plans[0], bind(Op::CheckBinding, plans[0]));

  std::vector<std::pair<uint32_t, uint32_t>> shapes;
  for (const AccessPlan &plan : plans) {
    uint32_t binding = tables.binding(plan.objectClass);
    shapes.emplace_back(binding, tables.boundShape(binding, plan.layout));
  }
  Alternatives result(*this);
  Node *position =
      check(Op::Dispatch, {header}, ExitReason::WrongShape, 0, tables.dispatchList(shapes));
  std::vector<Block *> cases = switchOn(position, plans.size() - 1);
  for (size_t i = 0; i < plans.size(); ++i)
    result.addFrom(cases[i], [&] { return perform(plans[i], bind(Op::AssumeBinding, plans[i])); });
  return result.finish();
}

Node *GraphBuilder::claimInherited(const AccessPlan &plan, KeyRef key, ClaimRecord::Kind kind,
                                   Node *check) {
  bool hasResult = plan.kind == Inherited || plan.kind == Accessor;
  const KnownFunction &function = plan.function;
  bool isFunction = function != KnownFunction{};
  bool isConstant =
      hasResult && isFunction &&
      (function.builtin != kNone || compilation.hasOneClosure({function.unit, function.index}));
  uint32_t slot = tables.claim(check->aux, {.kind = kind,
                                            .key = tables.stringValue(key),
                                            .expected = hasResult ? function : KnownFunction{},
                                            .isConstant = isConstant ? 1U : 0U});
  if (!hasResult)
    return undefined();
  Node *value =
      isConstant ? staticValue(slot, types::Function) : emit(Op::BoundValue, {check}, slot);
  if (!isFunction)
    return value;
  value->types = value->predicted = types::Function;
  knownFunctions[value] = function;
  return value;
}

Node *GraphBuilder::getByPlan(Node *object, KeyRef key, const AccessPlan &plan, Node *check) {
  switch (plan.kind) {
  case Field: {
    Node *value = load(Width::Value, tables.propertyHeap(key), plan.holderOfField(*this, object),
                       plan.offset);
    value->types = types::Any;
    value->predicted = predictedResult();
    return value;
  }
  case Inherited:
    return claimInherited(plan, key, ClaimRecord::Kind::Data, check);
  case Accessor:
    return callKnown({claimInherited(plan, key, ClaimRecord::Kind::Getter, check), object, {}},
                     plan.function, {&plan.target, 1});
  default:
    return claimInherited(plan, key, ClaimRecord::Kind::Absent, check);
  }
}

Node *GraphBuilder::setByPlan(Node *object, KeyRef key, Node *value, const AccessPlan &plan,
                              Node *check) {
  if (plan.kind == Accessor) {
    callKnown({claimInherited(plan, key, ClaimRecord::Kind::Setter, check), object, {value}},
              plan.function, {&plan.target, 1});
    return undefined();
  }
  Node *holder =
      plan.kind == AddField && plan.isOutOfLine
          ? emit(Op::ReserveStorage, {object},
                 static_cast<int64_t>((plan.offset - sizeof(Storage)) / sizeof(Value) + 1))
          : plan.holderOfField(*this, object);
  if (plan.kind == AddField) {
    if (current().is<insn::SetNamed>())
      claimInherited(plan, key, ClaimRecord::Kind::Assignable, check);
    emit(Op::StoreHeader, {object, boundHeader(check, plan.newLayout)});
  }
  storeField(holder, plan.offset, tables.propertyHeap(key), value);
  return undefined();
}

/// Null unless the only case is a method of the usual arrays, strings, numbers or closures.
Node *GraphBuilder::getPrimitiveMethod(Node *object, KeyRef key) {
  if (facts->cases.empty())
    return nullptr;
  const AccessCase &first = facts->cases[0];
  TypeSet receiver;
  for (const AccessCase &access : facts->cases) {
    if (access.kind != Inherited || access.target.builtin != first.target.builtin)
      return nullptr;
    receiver |= access.receiver;
  }
  const StringRecord &name = frame->image.string(key.string);
  if (!first.target.builtin || name.isPrivateName || frame->image.utf8(key.string) == "length")
    return nullptr;

  IntrinsicId prototype = IntrinsicId::ArrayPrototype;
  if (receiver == types::Array) {
    guardUsualArray(object);
  } else if (receiver == types::String) {
    guardType(object, types::String);
    prototype = IntrinsicId::StringPrototype;
  } else if (receiver == types::Function && compilation.facts.areObserved &&
             isForwarder(frame->image.utf8(key.string))) {
    guardType(object, types::Function);
    guard(equal(shapeOfHeader(*this, loadHeader(*this, object)), integer(kClosureShape)),
          ExitReason::WrongShape);
    prototype = IntrinsicId::FunctionPrototype;
  } else if (receiver.is(types::Number)) {
    guardType(object, types::Number);
    prototype = IntrinsicId::NumberPrototype;
  } else {
    return nullptr;
  }
  return assume(tables.intrinsicValue(prototype), tables.stringValue(key),
                {.builtin = static_cast<uint32_t>(*first.target.builtin)});
}

/// After a polymorphic method lookup, lets the call switch on what the lookup found.
void GraphBuilder::recordCalleeChoice(Node *callee) {
  if (callee == nullptr || !callee->is(Op::Phi) || callee->block != block)
    return;
  CalleeChoice choice;
  std::vector<Node *> positions;
  for (const Node *input : callee->inputs) {
    auto known = knownFunctions.find(input);
    if (known == knownFunctions.end())
      return;
    auto found = std::ranges::find(choice.functions, known->second);
    positions.push_back(integer(found - choice.functions.begin()));
    if (found == choice.functions.end())
      choice.functions.push_back(known->second);
  }
  choice.selector = mergeValues(graph, block, positions);
  calleeChoices[callee] = std::move(choice);
}

/// The first object that gets here has the property watched, and stands for its value from then on.
Node *GraphBuilder::getFromHolder(Node *object, KeyRef key) {
  if (facts->watchedHolder == kNone || object->is(Op::Allocate) || object->is(Op::VirtualObject))
    return nullptr;
  Node *bound = check(Op::CheckHolder, {object}, ExitReason::WrongShape, 0,
                      tables.binding(facts->watchedHolder));
  return claimInherited({.kind = Inherited, .function = functionOf(facts->watchedFunction)}, key,
                        ClaimRecord::Kind::Data, bound);
}

/// It has a binding of its own, since the function may first run before the variable is set.
Node *GraphBuilder::getWatchedGlobal(KeyRef key) {
  Node *bound = check(Op::CheckAssumptions, {}, ExitReason::BrokenAssumption, 0,
                      tables.binding(facts->watchedHolder));
  return claimInherited({.kind = Inherited, .function = functionOf(facts->watchedFunction)}, key,
                        ClaimRecord::Kind::Data, bound);
}

/// What `instanceof` looks for.
Node *GraphBuilder::getPrototypeFromHolder(Node *constructor) {
  Node *bound = check(Op::CheckHolder, {constructor}, ExitReason::WrongShape, 0,
                      tables.binding(facts->watchedHolder));
  tables.claim(bound->aux, {.kind = ClaimRecord::Kind::Data,
                            .key = tables.symbolValue(symbols::hasInstance),
                            .expected = builtinNamed("Function.prototype", "@@hasInstance")});
  return emit(Op::BoundValue, {bound},
              tables.claim(bound->aux, {.kind = ClaimRecord::Kind::InstancePrototype,
                                        .key = tables.textValue("prototype")}));
}

Node *GraphBuilder::getWithoutRunningCode(Node *object, KeyRef key, bool inlinesEntry) {
  uint32_t name = tables.stringValue(key);
  Node *value = make(Op::GetProperty, {object, graph.floating(Op::StaticValue, Rep::Tagged, name)},
                     tables.cacheOfSite(site, name), inlinesEntry ? 1 : 0);
  value->heap = tables.propertyHeap(key);
  value->reason = ExitReason::RunsCode;
  if (compilation.images[key.unit].utf8(key.string) == "length")
    value->reads |= heaps::Length;
  return emit(value);
}

Node *GraphBuilder::lookUpImplicitly(Node *object, uint32_t key) {
  Node *value = make(Op::GetProperty, {object, graph.floating(Op::StaticValue, Rep::Tagged, key)},
                     tables.cacheOfSite(site, key), 1);
  // The key has no heap, so no other read can stand for this one.
  value->traits |= traits::Fixed;
  value->reads = heaps::All;
  value->reason = ExitReason::RunsCode;
  return emit(value);
}

std::optional<KeyRef> GraphBuilder::literalName(const Node *key) const {
  auto name = literalStrings.find(key);
  if (name == literalStrings.end() ||
      std::isdigit(static_cast<unsigned char>(
          compilation.images[name->second.unit].utf8(name->second.string)[0])) != 0)
    return std::nullopt;
  return name->second;
}

Node *GraphBuilder::askPurely(Helper helper, KeyRef key, std::vector<Node *> inputs) {
  inputs.insert(inputs.begin() + 1,
                graph.floating(Op::StaticValue, Rep::Tagged, tables.stringValue(key)));
  Node *call = makeHelperCall(*this, helper, inputs);
  call->reads |= heaps::Own;
  call->heap = tables.propertyHeap(key);
  call->types = types::Boolean | types::Empty;
  Node *answer = emit(call);
  guard(invert(hasType(answer, types::Empty)), ExitReason::RunsCode);
  return equal(answer, tagged(Value::boolean(true)));
}

/// For an ordinary object.
Node *GraphBuilder::hasNamed(Node *object, KeyRef key) {
  uint32_t index = tables.cacheOfSite(site, tables.stringValue(key));
  Node *cache = addressOf(*this, {CodeSymbol::Kind::Caches},
                          static_cast<int64_t>(index * sizeof(PropertyCache)));
  Join has(*this);
  // The object of a `with` stays the same, so a loop is better off asking once.
  if (!withObjects.contains(object)) {
    static_assert(offsetof(PropertyCache, layoutWord) == 0);
    has.addIf(
        equal(both(loadHeader(*this, object), integer(UINT32_MAX)), loadAnew(Width::U32, cache)),
        boolean(true));
  }
  return has.finish(askPurely(Helper::HasNamedPure, key, {object, cache}));
}

Node *GraphBuilder::nameValue(uint32_t string) {
  Node *name = keyOf(string);
  literalStrings[name] = {frame->function.unit, string};
  return name;
}

Node *GraphBuilder::getThroughCache(Node *object, KeyRef key) {
  // A receiver of known type that gets here has few shapes, and no inline slot for the key.
  constexpr double kMinShare = 1e-5;
  bool inlinesEntry = !types::AnyObject.is(predictedInput(0, object)) &&
                      shareOfRun(frame->offset).value_or(1) >= kMinShare;
  if (facts != nullptr && !facts->mayRunCode)
    return getWithoutRunningCode(object, key, inlinesEntry);
  uint32_t name = tables.stringValue(key);
  return checked(emit(Op::GetAnyProperty,
                      {object, graph.floating(Op::StaticValue, Rep::Tagged, name)},
                      tables.cacheOfSite(site, name), inlinesEntry ? 1 : 0));
}

/// Null unless it is predicted to find a function under a name.
Node *GraphBuilder::getSuperMethod(Node *home, Node *key) {
  std::optional<KeyRef> name = literalName(key);
  if (!name || predictedResult() != types::Function)
    return nullptr;
  Node *base = emit(Op::HeaderPrototype, {loadHeader(*this, home)});
  guard(invert(equal(base, integer(0))), ExitReason::WrongShape);
  return getWithoutRunningCode(base, *name, /*inlinesEntry=*/true);
}

Node *GraphBuilder::translate(const insn::GetNamed &instruction) {
  Node *object = reg(instruction.object);
  KeyRef key{frame->function.unit, instruction.name};
  bool isLength = frame->image.utf8(instruction.name) == "length";
  if (object->is(Op::VirtualObject) && isLength)
    return boxInt(argumentCountOf(object));
  if (facts == nullptr)
    return getThroughCache(object, key);

  if (frame->image.utf8(instruction.name) == "next") {
    if (Node *next = methodOfFreshGenerator(object, "next"))
      return next;
    if (Node *next = nextOfNativeIterator(object))
      return next;
  }
  if (Node *method = methodOfRegExpLiteral(object, key))
    return method;
  if (!facts->targets.empty())
    return accessProxy(Completion::GetTrap, object, nameValue(instruction.name), nullptr,
                       [&] { return getThroughCache(object, key); });
  if (Node *builtin = getBuiltinMember(object, instruction.name, facts->builtinPath))
    return builtin;
  if (Node *watched = getWatchedProperty(object, key))
    return watched;
  if (Node *watched = getFromHolder(object, key))
    return watched;
  TypeSet receiver = predictedInput(0, object) - types::Nullish;
  if (isLength && receiver.maybe(kIndexedTypes))
    return receiver.is(kIndexedTypes) ? getLength(object, receiver) : getThroughCache(object, key);
  if (Node *method = getPrimitiveMethod(object, key))
    return method;
  std::optional<std::vector<AccessPlan>> plans = planAccess(key, Opcode::GetNamed);
  if (!plans && !facts->cases.empty() && receiver.maybe(types::Object) &&
      receiver.maybe(types::Primitive))
    countIfInferred();
  if (!plans)
    return getThroughCache(object, key);
  Node *value = selectCase(object, *plans, [&](const AccessPlan &plan, Node *check) {
    return getByPlan(object, key, plan, check);
  });
  recordCalleeChoice(value);
  bool isOfConstant = value != nullptr && object->isConstant() && facts->holder == kNone;
  return isOfConstant ? guardUsualValue(value) : value;
}

void GraphBuilder::setNamed(Node *object, uint32_t name, Node *value, Opcode opcode) {
  KeyRef key{frame->function.unit, name};
  if (auto plans = planAccess(key, opcode)) {
    selectCase(object, *plans, [&](const AccessPlan &plan, Node *check) {
      return setByPlan(object, key, value, plan, check);
    });
    return;
  }
  Helper miss = opcode == Opcode::DefineNamed ? Helper::DefineNamed
                : frame->record->isStrict     ? Helper::SetNamedStrict
                                              : Helper::SetNamedSloppy;
  auto throughCache = [&] {
    return checked(emit(Op::SetAnyProperty, {object, keyOf(name), value}, tables.cacheOfSite(site),
                        static_cast<uint32_t>(miss)));
  };
  if (opcode == Opcode::SetNamed && facts != nullptr && !facts->targets.empty())
    accessProxy(Completion::SetTrap, object, nameValue(name), value, throughCache);
  else
    throughCache();
}

Node *GraphBuilder::translate(const insn::GetSuper &instruction) {
  Node *method = getSuperMethod(reg(instruction.home), reg(instruction.key));
  return method != nullptr ? method : execute(current());
}

Node *GraphBuilder::translate(const insn::GetSuperConstructor &instruction) {
  Node *parent = emit(Op::HeaderPrototype, {loadHeader(*this, reg(instruction.constructor))});
  return select(equal(parent, integer(0)), tagged(Value::null()), parent);
}

void GraphBuilder::translate(const insn::CheckCoercible &instruction) {
  Node *value = reg(instruction.value);
  // The reads that follow test for a cell anyway.
  guard(predictedInput(0, value).is(types::AnyObject) ? hasType(value, kCellTypes)
                                                      : invert(hasType(value, types::Nullish)),
        ExitReason::WrongType);
}

} // namespace kiln::ir
