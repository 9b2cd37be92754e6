//===- Code.cpp - The run-time state of functions and source files --------===//

#include "runtime/core/state/Code.h"

#include "runtime/core/interpreter/Frame.h"
#include "runtime/core/object/Function.h"
#include "runtime/core/vm/LazyBytecode.h"
#include "runtime/core/vm/Tiering.h"

#include <cstdlib>

namespace kiln {

struct NativeCode : Code {
  /// What `entry` was before it had to switch realms.
  Entry body;
  NativeCode *next;
};

namespace {

template <typename T> T *allocateZeroed(size_t count) {
  void *memory = std::calloc(std::max<size_t>(count, 1), sizeof(T));
  if (!memory)
    exitOutOfMemory();
  return static_cast<T *>(memory);
}

uint64_t closureHeaderFor(Runtime &rt, Object *prototype) {
  prototype->becomePrototype(rt);
  return pinnedHeader(rt, CellKind::Function, kLazyFunctionLayout, prototype);
}

IntrinsicId functionPrototypeOf(const FunctionRecord &record) {
  if (record.isGenerator)
    return record.isAsync ? IntrinsicId::AsyncGeneratorFunctionPrototype
                          : IntrinsicId::GeneratorFunctionPrototype;
  return record.isAsync ? IntrinsicId::AsyncFunctionPrototype : IntrinsicId::FunctionPrototype;
}

Result<Value> callInOwnRealm(Runtime &rt, Function *callee, Value thisValue, const Value *args,
                             uint32_t count, Value newTarget) {
  auto *code = static_cast<NativeCode *>(callee->code);
  // A proxy belongs to no realm.
  RealmScope scope(rt, callee->kind() == CellKind::Function ? *code->realm : *rt.realm);
  return code->body(rt, callee, thisValue, args, count, newTarget);
}

} // namespace

String *Code::functionName(Runtime &rt) const {
  if (name)
    return name;
  return isNative() ? String::empty() : unit->string(record->name).asString();
}

PropertyCache *Code::allocateCaches() {
  return caches = allocateZeroed<PropertyCache>(record->cacheCount);
}

void Code::setLiteralCapacity(uint32_t offset, uint32_t inlineCapacity) {
  uint32_t cache = Instruction(bytecode + offset).as<insn::NewObject>().cache;
  ensureCaches()[cache].literal.inlineCapacity = inlineCapacity;
}

Code &createNativeCode(Runtime &rt, const NativeSpec &spec) {
  Realm &realm = *rt.realm;
  if (spec.name)
    rt.heap.makePermanent(spec.name);
  // Function.prototype is itself a native, and the first of its realm.
  Object *prototype = realm.intrinsics[static_cast<size_t>(IntrinsicId::FunctionPrototype)];
  rt.nativeCodes = new NativeCode{
      {.entry = rt.mainRealm.next ? callInOwnRealm : spec.entry,
       .closureHeader = closureHeaderFor(
           rt, prototype ? prototype : realm.intrinsic(IntrinsicId::ObjectPrototype)),
       .realm = &realm,
       .name = spec.name,
       .captureCount = spec.captureCount,
       .length = spec.length,
       .builtin = spec.builtin,
       .constructKind = spec.isConstructor ? ConstructKind::Allocating : ConstructKind::None},
      spec.entry,
      rt.nativeCodes};
  return *rt.nativeCodes;
}

void enableRealmSwitches(Runtime &rt) {
  for (NativeCode *code = rt.nativeCodes; code; code = code->next)
    code->entry = callInOwnRealm;
  if (rt.tiering)
    rt.tiering->assumptionsBroken();
}

UnitArrays UnitArrays::withRoomFor(size_t functionCount, size_t stringCount) {
  return {allocateZeroed<Code>(functionCount), allocateZeroed<Value>(stringCount)};
}

Unit &Unit::create(Runtime &rt, Image image, UnitArrays arrays) {
  const ImageHeader &header = image.header();
  const ScopeRecord &scope = header.unitScope;
  auto *unit = new Unit{
      .image = image,
      .codes = arrays.codes ? arrays.codes : allocateZeroed<Code>(header.functions.count),
      .strings = arrays.strings ? arrays.strings : allocateZeroed<Value>(header.strings.count),
      .variables = arrays.variables ? arrays.variables : allocateZeroed<Value>(scope.slotCount),
      .runtime = &rt,
      .realm = rt.realm,
      .next = rt.units};
  rt.units = unit->host = unit;
  for (uint32_t i = 0; i < scope.slotCount; ++i)
    if (!image.variable(scope.firstVariable + i).startsEmpty)
      unit->variables[i] = Value::undefined();
  rt.heap.addRootRange({unit->variables, scope.slotCount});
  return *unit;
}

Code &Unit::initializeCode(uint32_t index) {
  const FunctionRecord &record = image.function(index);
  Code &code = codes[index];
  code.closureHeader = closureHeaderFor(*runtime, realm->intrinsic(functionPrototypeOf(record)));

  code.unit = this;
  code.realm = realm;
  code.index = index;
  code.captureCount = record.captureCount;
  code.length = record.length;
  code.builtin = kNoBuiltin;
  code.constructKind = record.kind == FunctionKind::DerivedConstructor ? ConstructKind::Allocating
                       : record.isConstructor()                        ? ConstructKind::Base
                                                                       : ConstructKind::None;
  code.adoptRecord();
  return code;
}

void Code::adoptRecord() {
  record = &unit->image.function(index);
  bytecode = unit->image.view(record->code).data();
  entry = lacksBytecode(*this) ? generateAndEnter : interpret;
  if (unit->runtime->tiering && entry == interpret)
    unit->runtime->tiering->codeCreated(*this);
}

Value Unit::materializeString(uint32_t index) {
  Runtime &rt = *runtime;
  const StringRecord &record = image.string(index);
  // A static atom uses the image's characters, so it must not outlive the unit.
  String *atom = keeper
                     ? atomize(rt, record.isTwoByte ? String::fromUtf16(rt, image.utf16(record))
                                                    : String::fromLatin1(rt, image.latin1(record)))
                 : record.isTwoByte ? atomizeStatic(rt, image.utf16(record))
                                    : atomizeStatic(rt, image.latin1(record));
  Value value = record.isPrivateName ? Value(Symbol::create(rt, atom, Symbol::kPrivate)) : atom;
  if (keeper)
    rt.heap.writeBarrier(keeper, nullptr, value);
  else if (record.isPrivateName)
    rt.heap.makePermanent(value.asCell());
  return strings[index] = value;
}

uint64_t Unit::keptHeader(CellKind kind, LayoutIndex layout, Object *prototype) const {
  ShapeIndex shape = runtime->shapes.shapeFor(*runtime, layout, prototype);
  keepShape(shape);
  return Cell::makeHeader(kind, layout, shape);
}

} // namespace kiln
