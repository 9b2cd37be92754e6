//===- Function.cpp - Closures, bound functions and scopes ----------------===//

#include "frontend/bytecode/Walk.h"
#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/object/CacheState.h"
#include "runtime/core/vm/LazyBytecode.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Tiering.h"

namespace kiln {
namespace {

/// kArguments is Empty, the only argument, or a ValueArray of them.
enum BoundCapture : uint8_t { kTarget, kThis, kArguments, kBoundCaptureCount };

std::span<const Value> boundArgumentsOf(Function *bound) {
  const Value &arguments = bound->captures()[kArguments];
  if (arguments.is<ValueArray>())
    return arguments.as<ValueArray>()->values();
  return {&arguments, arguments.isEmpty() ? 0U : 1U};
}

Result<Value> callBound(Runtime &rt, Function *callee, Value, const Value *args, uint32_t count,
                        Value newTarget) {
  TRY(rt.checkStack());
  Value target = callee->captures()[kTarget];
  auto forward = [&](const Value *all, uint32_t total) {
    if (newTarget.isUndefined())
      return opCall(rt, target, callee->captures()[kThis], all, total);
    return opConstruct(rt, target, newTarget == callee ? target : newTarget, all, total);
  };
  std::span<const Value> leading = boundArgumentsOf(callee);
  if (leading.empty())
    return forward(args, count);
  if (leading.size() == 1 && count <= 1) {
    Value both[] = {leading[0], count == 1 ? args[0] : Value::undefined()};
    return forward(both, 1 + count);
  }
  std::array<Value, 8> few;
  uint32_t total = leading.size() + count;
  Value *all = total <= few.size() ? few.data() : ValueArray::create(rt, total)->data();
  for (uint32_t i = 0; i < total; ++i) {
    all[i] = i < leading.size() ? leading[i] : args[i - leading.size()];
    asm(""); // Keeps this short loop from becoming calls of memmove.
  }
  return forward(all, total);
}

String *withPrefix(Runtime &rt, std::string_view prefix, String *name) {
  if (name->length + prefix.size() > String::kMaxLength)
    return name;
  return must(concatStrings(rt, String::fromLatin1(rt, prefix), name));
}

/// The `prototype` that a function of the program starts with, or null.
Object *createInitialPrototype(Runtime &rt, Function *function) {
  const FunctionRecord *record = function->code->record;
  Realm &realm = *function->code->realm;
  if (record && record->isGenerator)
    return Object::create(rt,
                          realm.intrinsic(record->isAsync ? IntrinsicId::AsyncGeneratorPrototype
                                                          : IntrinsicId::GeneratorPrototype),
                          0);
  if (!record || record->kind != FunctionKind::Normal || record->isAsync)
    return nullptr;
  Object *prototype = Object::create(rt, realm.intrinsic(IntrinsicId::ObjectPrototype), 1);
  prototype->addSlot(rt, names::constructor, function, attribute::kHidden);
  return prototype;
}

bool hasOriginalLengthAndName(Runtime &rt, Function *function) {
  if (function->layoutIndex() == kLazyFunctionLayout)
    return true;
  // They were made first. A dictionary has room for both, and its unused entries match no key.
  auto holds = [&](size_t position, PropertyKey key, Value value) {
    if (function->isDictionary()) {
      const auto &entry = reinterpret_cast<DictionaryEntry *>(function->storage->slots())[position];
      if (entry.key() == key)
        return entry.value == value && !(entry.attributes() & attribute::kLazy);
    }
    PropertySlot slot = function->findSlot(rt, key);
    return slot && *slot.value == value;
  };
  return function->kind() == CellKind::Function &&
         holds(0, names::length, Value::int32(function->code->length)) &&
         holds(1, names::name, function->code->functionName(rt));
}

/// How many distinct properties the constructor's own code stores into `this`.
uint32_t countInitializedFields(Code &code) {
  if (code.isNative() || ensureBytecode(code))
    return 0;
  std::vector<bool> holdsThis(code.record->registerCount);
  std::vector<uint32_t> fields;
  forEachInstruction(code.unit->image, *code.record, [&](uint32_t, Instruction instruction) {
    if (instruction.is<insn::SetNamed>() || instruction.is<insn::DefineNamed>()) {
      const auto &store = instruction.as<insn::SetNamed>();
      uint32_t name = store.name;
      if (holdsThis[store.object] && fields.size() < kMaxInlineCapacity &&
          std::ranges::find(fields, name) == fields.end())
        fields.push_back(name);
    }
    bool isThis = instruction.is<insn::LoadThis>() || instruction.is<insn::CoerceThis>() ||
                  (instruction.is<insn::Move>() && holdsThis[instruction.as<insn::Move>().src]);
    instruction.forEachDef([&](Reg reg) { holdsThis[reg] = isThis; });
  });
  return fields.size();
}

} // namespace

Scope *Scope::create(Runtime &rt, Image image, uint32_t scopeIndex) {
  const ScopeRecord &record = image.scope(scopeIndex);
  const VariableRecord *variables = image.view(image.header().variables).data();
  auto *scope =
      rt.heap.allocateCell<Scope>(headerFor(record.slotCount), record.slotCount * sizeof(Value));
  for (uint32_t i = 0; i < record.slotCount; ++i)
    scope->slots()[i] =
        variables[record.firstVariable + i].startsEmpty ? Value::empty() : Value::undefined();
  return scope;
}

Scope *Scope::clone(Runtime &rt) {
  auto *copy = rt.heap.allocateCell<Scope>(headerFor(slotCount()), slotCount() * sizeof(Value));
  std::copy_n(slots(), slotCount(), copy->slots());
  return copy;
}

Result<Function *> Function::createBound(Runtime &rt, Function *target, Value boundThis,
                                         std::span<const Value> boundArguments) {
  Value prototype = target->kind() == CellKind::Function ? Value::cellOrNull(target->prototype(rt))
                                                         : TRY(target->getPrototypeOf(rt));
  Code *&code = rt.realm->boundCodes[target->isConstructor()];
  if (!code)
    code = &createNativeCode(rt, {.entry = callBound,
                                  .isConstructor = target->isConstructor(),
                                  .captureCount = kBoundCaptureCount});
  Value arguments = boundArguments.empty()       ? Value::empty()
                    : boundArguments.size() == 1 ? boundArguments[0]
                                                 : ValueArray::create(rt, boundArguments);
  // As Function::create, with a size that is a constant.
  auto *bound =
      rt.heap.allocateCell<Function>(code->closureHeader, kBoundCaptureCount * sizeof(Value));
  bound->storage = nullptr;
  bound->code = code;
  bound->rareData = nullptr;
  std::ranges::copy(std::array<Value, kBoundCaptureCount>{target, boundThis, arguments},
                    bound->captures());
  if (prototype != bound->prototype(rt))
    bound->setPrototypeDirect(rt, prototype.isNull() ? nullptr : prototype.asObject());
  // The target's Code tells its length and name, so the bound function's can wait too.
  if (hasOriginalLengthAndName(rt, target) && !target->boundTarget())
    return bound;

  double length = 0;
  if (TRY(target->hasOwnProperty(rt, names::length))) {
    if (Value targetLength = TRY(target->get(rt, names::length)); targetLength.isNumber())
      length = std::max(0.0, must(toIntegerOrInfinity(rt, targetLength)) -
                                 static_cast<double>(boundArguments.size()));
  }
  Value name = TRY(target->get(rt, names::name));
  bound->defineDirect(rt, names::length, Value::number(length), attribute::kConfigurable);
  bound->defineDirect(rt, names::name,
                      withPrefix(rt, "bound ", name.isString() ? name.asString() : String::empty()),
                      attribute::kConfigurable);
  return bound;
}

Function *Function::boundTarget() {
  bool isBound = code == code->realm->boundCodes[0] || code == code->realm->boundCodes[1];
  return isBound ? captures()[kTarget].as<Function>() : nullptr;
}

std::string_view Function::sourceText() const {
  // The library of Node's API holds builtins of the language too, such as Intl.
  if (code->isNative() || code->unit->isBuiltins() ||
      code->unit->image.fileName().starts_with("node:"))
    return {};
  const FunctionRecord &record = *code->record;
  return code->unit->image.source().substr(record.sourceStart,
                                           record.sourceEnd - record.sourceStart);
}

void Function::reify(Runtime &rt) {
  int32_t length = code->length;
  String *name = code->functionName(rt);
  if (Function *target = boundTarget()) {
    length = std::max(0, target->code->length - static_cast<int>(boundArgumentsOf(this).size()));
    name = withPrefix(rt, "bound ", target->code->functionName(rt));
  }
  Object *initialPrototype = createInitialPrototype(rt, this);
  setLayout(rt, emptyLayoutOf(CellKind::Function));
  addSlot(rt, names::length, Value::int32(length), attribute::kConfigurable);
  addSlot(rt, names::name, name, attribute::kConfigurable);
  if (initialPrototype)
    addSlot(rt, names::prototype, initialPrototype, attribute::kWritable);
}

void Function::setName(Runtime &rt, PropertyKey key, std::string_view prefix) {
  String *name = key.isSymbol() ? key.asSymbol()->description : keyToValue(rt, key).asString();
  if (!name)
    name = String::empty();
  else if (key.isSymbol() && !key.isPrivate())
    name = withPrefix(rt, "[", must(concatStrings(rt, name, characterString(']'))));
  defineDirect(rt, names::name, withPrefix(rt, prefix, name), attribute::kConfigurable);
}

FunctionRareData *ensureRareData(Runtime &rt, Function *function) {
  if (function->rareData)
    return function->rareData;
  uint32_t capacity = function->code->instanceCapacity;
  if (capacity == 0 && function->isConstructor())
    capacity = countInitializedFields(*function->code);
  auto *rare = rt.heap.allocateCell<FunctionRareData>(Cell::makeHeader(FunctionRareData::kKind));
  rare->instanceHeader = rare->instanceOfEpoch = 0;
  rare->instanceCapacity =
      capacity == 0 ? kDefaultInlineCapacity : std::min(capacity, kMaxInlineCapacity);
  rt.heap.store(function, function->rareData, rare);
  return rare;
}

uint64_t ensureInstanceHeader(Runtime &rt, Function *newTarget) {
  if (newTarget->rareData && newTarget->rareData->instanceHeader != 0)
    return newTarget->rareData->instanceHeader;
  PropertyLookup found = lookupOwnProperty(rt, newTarget, names::prototype);
  if (found.kind != PropertyLookup::Kind::Data || !found.value.isObject())
    return 0;
  Object *prototype = found.value.asObject();
  prototype->becomePrototype(rt);

  ensureRareData(rt, newTarget);
  if (rt.tiering)
    rt.tiering->capacityChosen(*newTarget->code, prototype, newTarget->rareData->instanceCapacity);
  LayoutIndex layout = emptyObjectLayout(newTarget->rareData->instanceCapacity);
  return newTarget->rareData->instanceHeader =
             Cell::makeHeader(CellKind::Object, layout, rt.shapes.shapeFor(rt, layout, prototype));
}

Object *findInstancePrototype(Runtime &rt, Function *constructor) {
  if (constructor->kind() != CellKind::Function || constructor->boundTarget())
    return nullptr;
  PropertyLookup method = lookupProperty(rt, constructor, symbols::hasInstance);
  PropertyLookup found = lookupOwnProperty(rt, constructor, names::prototype);
  // Compiled code calls this, and must not see an object change its layout.
  if (method.value != constructor->code->realm->value(RealmValue::HasInstance) ||
      !found.value.isObject() || !found.value.asObject()->isDictionary())
    return nullptr;
  found.value.asObject()->becomePrototype(rt);
  ensureRareData(rt, constructor)->instanceOfEpoch = rt.instanceOfEpoch;
  // gc-safe: the field is not traced.
  return constructor->rareData->instancePrototype = found.value.asObject();
}

std::optional<bool> inheritsFrom(Runtime &rt, Object *object, const Object *prototype) {
  ShapeIndex shape = object->shapeIndex();
  CacheState::AncestorEntry &entry = rt.caches->ancestorEntry(shape, prototype);
  if (entry.prototype == prototype && entry.shape == shape &&
      entry.epoch == rt.caches->ancestorEpoch)
    return entry.isAncestor;
  Object *parent = object->prototype(rt);
  // A proxy has none, and may share its shape with an object that really has none.
  if (parent == nullptr && !object->hooks().getPrototypeOf)
    return false;
  for (; parent != nullptr && parent != prototype; parent = object->prototype(rt))
    object = parent;
  if (parent == nullptr && object->hooks().getPrototypeOf)
    return std::nullopt;
  entry = {prototype, rt.caches->ancestorEpoch, shape, parent != nullptr};
  return entry.isAncestor;
}

Result<Object *> allocateThisSlow(Runtime &rt, Function *newTarget) {
  if (uint64_t header = ensureInstanceHeader(rt, newTarget)) {
    Object *object = Object::createWithHeader(rt, header, newTarget->rareData->instanceCapacity);
    keepAlive(newTarget);
    return object;
  }
  return Object::create(
      rt, TRY(getPrototypeFromConstructor(rt, newTarget, IntrinsicId::ObjectPrototype)));
}

void growInstanceCapacity(Runtime &rt, Function *newTarget, Object *instance) {
  FunctionRareData *rare = newTarget->rareData;
  uint32_t wanted = std::min(instance->layout(rt).count, kMaxInlineCapacity);
  if (rare && wanted > rare->instanceCapacity) {
    rare->instanceCapacity = wanted;
    rare->instanceHeader = 0;
    if (rt.tiering)
      rt.tiering->capacityChosen(*newTarget->code, instance->prototype(rt), wanted);
  }
}

void traceScope(Tracer &tracer, Cell *cell) {
  auto *scope = cell->as<Scope>();
  tracer.visit(std::span(scope->slots(), scope->slotCount()));
}

void traceFunction(Tracer &tracer, Cell *cell) {
  auto *function = static_cast<Function *>(cell);
  // A unit outlives young collections.
  if (tracer.isFullCollection())
    function->code->trace(tracer);
  tracer.visit(function->rareData);
  tracer.visit(std::span(function->captures(), function->code->captureCount));
}

void traceFunctionRareData(Tracer &tracer, Cell *cell) {
  tracer.visitShape(cell->as<FunctionRareData>()->instanceHeader >> Cell::kShapeShift);
}

} // namespace kiln
