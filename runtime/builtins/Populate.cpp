//===- Populate.cpp - Making builtin objects from the generated tables ----===//
//
// Nothing here runs at start-up. An intrinsic is made when it is first needed, and
// gets its properties when one is first looked up.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/Builtin.h"
#include "runtime/builtins/Tables.h"
#include "runtime/builtins/Upcalls.h"
#include "runtime/core/object/PrimitiveWrapper.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln {

struct RealmBuiltins {
  /// By BuiltinId. Empty until made.
  std::vector<Value> functions = std::vector<Value>(kBuiltinCount);
  /// By the slots of sharedNativeCode.
  std::vector<Code *> closureCodes;
};

namespace {

constexpr std::string_view kSymbolPrefix = "@@";

RealmBuiltins &realmBuiltins(Runtime &rt) {
  if (!rt.realm->builtins) {
    rt.realm->builtins = new RealmBuiltins;
    rt.heap.addRootRange(rt.realm->builtins->functions);
  }
  return *rt.realm->builtins;
}

const BuiltinRecord &recordOf(BuiltinId id) { return kBuiltinRecords[static_cast<size_t>(id)]; }

PropertyKey memberKey(Runtime &rt, std::string_view name) {
  if (!name.starts_with(kSymbolPrefix))
    return PropertyKey::fromName(atomizeStatic(rt, name));
  name.remove_prefix(kSymbolPrefix.size());
#define KILN_SYMBOL(identifier, ...)                                                               \
  if (name == #identifier)                                                                         \
    return symbols::identifier;
#include "runtime/core/string/WellKnown.def"
  __builtin_trap();
}

String *functionName(Runtime &rt, const BuiltinRecord &record) {
  std::string_view name = record.name;
  if (name.starts_with('%'))
    name = name.substr(1, name.size() - 2);
  bool isSymbol = name.starts_with(kSymbolPrefix);
  std::string text = record.role == BuiltinRole::Getter   ? "get "
                     : record.role == BuiltinRole::Setter ? "set "
                                                          : "";
  if (text.empty() && !isSymbol)
    return atomizeStatic(rt, name);
  if (isSymbol)
    text.append("[Symbol.").append(name.substr(kSymbolPrefix.size())).append("]");
  else
    text.append(name);
  String *atom = atomize(rt, text);
  rt.heap.makePermanent(atom);
  return atom;
}

Function *createBuiltin(Runtime &rt, BuiltinId id) {
  const BuiltinRecord &record = recordOf(id);
  String *name = functionName(rt, record);
  if (record.entry)
    return Function::createNative(rt, {.entry = record.entry,
                                       .name = name,
                                       .length = record.length,
                                       .isConstructor = record.role == BuiltinRole::Constructor,
                                       .builtin = id});
  Code &code = rt.ensureBuiltinsUnit(builtinsImage()).code(record.scriptFunction);
  rt.heap.makePermanent(name);
  code.name = name;
  code.length = record.length;
  code.builtin = id;
  return Function::create(rt, code);
}

Attributes methodAttributes(PropertyKey key) {
  if (key == symbols::hasInstance)
    return attribute::kNone;
  return key == symbols::toPrimitive ? attribute::kConfigurable : attribute::kHidden;
}

void defineMembers(Runtime &rt, Object *object, std::span<const MemberRecord> members,
                   Attributes extra) {
  for (const MemberRecord &member : members) {
    BuiltinRole role = recordOf(member.builtin).role;
    PropertyKey key = memberKey(rt, member.name);
    if (role == BuiltinRole::Method) {
      object->defineDirect(rt, key, builtinFunction(rt, member.builtin),
                           methodAttributes(key) | extra);
      continue;
    }
    auto half = [&](BuiltinRole wanted) {
      for (const MemberRecord &other : members)
        if (recordOf(other.builtin).role == wanted && std::string_view(other.name) == member.name)
          return Value(builtinFunction(rt, other.builtin));
      return Value::undefined();
    };
    Value getter = half(BuiltinRole::Getter);
    object->defineAccessorDirect(rt, key, getter, half(BuiltinRole::Setter));
  }
}

bool isDeclaredConstructor(IntrinsicId id) {
  return id != IntrinsicId::None && intrinsicRecord(id).constructor != kNoBuiltin;
}

void linkToPartner(Runtime &rt, IntrinsicId id, Object *object) {
  IntrinsicId partner = intrinsicRecord(id).partner;
  if (partner != IntrinsicId::None && isDeclaredConstructor(id)) {
    object->defineLazyIntrinsic(rt, names::prototype, partner, attribute::kNone);
  } else if (isDeclaredConstructor(partner) && id != IntrinsicId::IteratorPrototype) {
    bool isFunctionKind = intrinsicRecord(partner).parent == IntrinsicId::Function;
    object->defineLazyIntrinsic(rt, names::constructor, partner,
                                isFunctionKind ? attribute::kConfigurable : attribute::kHidden);
  }
}

/// Every intrinsic whose path is one identifier.
void defineGlobalObjects(Runtime &rt, Object *global) {
  for (size_t i = 0; i < kIntrinsicCount; ++i) {
    const IntrinsicRecord &record = kIntrinsicRecords[i];
    bool isNamespace = record.parent == IntrinsicId::ObjectPrototype;
    std::string_view path = record.path;
    if ((isNamespace || record.constructor != kNoBuiltin) &&
        path.find_first_of(".%") == std::string_view::npos)
      global->defineLazyIntrinsic(rt, memberKey(rt, path), static_cast<IntrinsicId>(i));
  }
}

} // namespace

AgentState &createAgentState(Runtime &rt) {
  rt.agent = new AgentState;
  rt.heap.addRootRange({reinterpret_cast<const Value *>(&rt.agent->roots),
                        sizeof(AgentState::Roots) / sizeof(Value)});
  return *rt.agent;
}

Function *builtinFunction(Runtime &rt, BuiltinId id) {
  Value &function = realmBuiltins(rt).functions[static_cast<size_t>(id)];
  if (function.isEmpty())
    function = createBuiltin(rt, id);
  return function.as<Function>();
}

Function *scriptHelper(Runtime &rt, std::string_view name) {
  Unit &unit = rt.ensureBuiltinsUnit(builtinsImage());
  uint32_t index = 0;
  while (unit.image.latin1(unit.image.string(unit.image.function(index).name)) != name)
    ++index;
  return Function::create(rt, unit.code(index));
}

Code &sharedNativeCode(Runtime &rt, uint32_t &slot, const NativeSpec &spec) {
  static uint32_t slotsInUse;
  if (slot == 0)
    slot = ++slotsInUse;
  std::vector<Code *> &codes = realmBuiltins(rt).closureCodes;
  if (slot >= codes.size())
    codes.resize(slot + 1);
  if (!codes[slot])
    codes[slot] = &createNativeCode(rt, spec);
  return *codes[slot];
}

Object *materializeIntrinsic(Runtime &rt, IntrinsicId id) {
  const IntrinsicRecord &record = intrinsicRecord(id);
  Object *parent = rt.intrinsic(record.parent);
  switch (id) {
  case IntrinsicId::BooleanPrototype:
    return PrimitiveWrapper::create(rt, Value::boolean(false), parent);
  case IntrinsicId::NumberPrototype:
    return PrimitiveWrapper::create(rt, Value::int32(0), parent);
  case IntrinsicId::StringPrototype:
    return PrimitiveWrapper::create(rt, String::empty(), parent);
  default:
    break;
  }
  if (record.constructor == kNoBuiltin)
    return Object::create(rt, parent);
  Function *constructor = createBuiltin(rt, record.constructor);
  if (record.parent != IntrinsicId::FunctionPrototype)
    constructor->setPrototypeDirect(rt, parent);
  return constructor;
}

void populateIntrinsic(Runtime &rt, IntrinsicId id, Object *object) {
  const IntrinsicRecord &record = intrinsicRecord(id);
  linkToPartner(rt, id, object);
  if (id == IntrinsicId::Global) {
    defineGlobalObjects(rt, object);
    defineHostGlobals(rt, object);
  }
  bool isHostObject = id >= IntrinsicId::Console;
  defineMembers(rt, object, record.members,
                isHostObject ? attribute::kEnumerable : attribute::kNone);
  if (record.setUp)
    record.setUp(rt, object);
}

} // namespace kiln
