//===- Intrinsics.cpp - The operations behind CallIntrinsic ---------------===//

#include "analysis/inference/Arithmetic.h"
#include "analysis/inference/BuiltinModels.h"
#include "analysis/inference/Evaluator.h"

namespace kiln::inference {
namespace {

constexpr BuiltinResult kDeclaredResults[] = {
#define KILN_INTRINSIC(Name, spelling, arguments, Result) BuiltinResult::Result,
#include "frontend/bytecode/Intrinsics.def"
};

} // namespace

Value Evaluator::callIntrinsic(const insn::CallIntrinsic &instruction) {
  Arguments arguments{valuesOf(instruction.arguments)};
  auto argument = [&](size_t index) { return arguments.at(heap, index); };
  Value first = argument(0);

  switch (static_cast<Intrinsic>(instruction.intrinsic)) {
  case Intrinsic::ThisObject:
    return heap.narrowed(first, types::AnyObject | types::String);
  case Intrinsic::ToLength:
    return Value::size();
  case Intrinsic::IsObject:
    return testTypes(instruction.arguments.first, types::AnyObject);
  case Intrinsic::IsArray:
    return testTypes(instruction.arguments.first, types::Array);
  case Intrinsic::IsIterable: {
    Value methods = getProperty(heap.narrowed(first, types::Object), keys::Iterator);
    bool mayBe = methods.maybe(types::Function) || !first.is(types::Object);
    bool mayNotBe = methods.mayBeUndefined() || first.maybe(types::OtherObject | types::Function |
                                                            (types::Primitive - types::String));
    return mayBe && mayNotBe ? Value::of(types::Boolean) : Value::boolean(mayBe);
  }
  case Intrinsic::ArraySpeciesCreate:
  case Intrinsic::ArrayConstruct: {
    // A subclass of Array is rare enough to ignore.
    Value array = newArray({});
    Value length = arguments.values.back();
    heap.soleObject(array)->isSizedElsewhere |= length.is(types::Number) && length.range.high > 0;
    return array;
  }
  case Intrinsic::DefineElement:
    addElement(first, argument(2));
    return Value::undefined();
  case Intrinsic::ThrowTypeError:
  case Intrinsic::ThrowRangeError:
    return {};
  case Intrinsic::DerivedResult: {
    Value result = heap.narrowed(first, types::AnyObject);
    if (first.mayBeUndefined())
      heap.join(result, heap.narrowed(argument(1), types::AnyObject));
    return result;
  }

  case Intrinsic::Await:
    if (!site().awaited)
      site().awaited = &heap.createCell();
    heap.write(*site().awaited, argument(1));
    return heap.narrowed(first, types::OtherObject);
  case Intrinsic::AsyncResolve:
    addElement(first, awaited(argument(1)));
    return heap.narrowed(first, types::OtherObject);
  case Intrinsic::AsyncReject:
    heap.write(solver.thrown, argument(1));
    return heap.narrowed(first, types::OtherObject);

  case Intrinsic::TypedArrayConstruct:
    return call(first, {{}, {{Value::size()}}, first, Route::Implicit});
  case Intrinsic::TypedArraySpeciesCreate:
  case Intrinsic::TypedArrayCopy:
    return heap.narrowed(first, types::TypedArray | types::OtherObject);
  case Intrinsic::SortDefault:
    addElement(first, elementsOf(first));
    return Value::undefined();
  case Intrinsic::SortDirectly:
    addElement(first, elementsOf(first));
    return Value::of(types::Boolean);

  // A cursor is an iterator with keys as well.
  case Intrinsic::CursorOpen: {
    Object &cursor = allocate(ObjectKind::Iterator, "%MapIteratorPrototype%");
    heap.write(cursor.elements, elementsOf(first));
    for (ObjectId id : heap.objectsOf(first))
      heap.write(cursor.keys,
                 heap[id].kind == ObjectKind::Map ? keysOf(heap[id]) : elementOf(heap[id]));
    if (first.isUnknown)
      heap.write(cursor.keys, Value::unknown());
    return Heap::valueOf(cursor);
  }
  case Intrinsic::CursorKey: {
    Value result;
    for (ObjectId id : heap.objectsOf(first))
      heap.join(result, keysOf(heap[id]));
    return result;
  }
  case Intrinsic::CursorValue:
    return elementsOf(first);

  case Intrinsic::GroupsCreate:
    if (first.literal == Literal::True)
      return Heap::valueOf(allocate(ObjectKind::Map, types::Map));
    return Heap::valueOf(allocate(ObjectKind::Plain, "Object.prototype"));
  case Intrinsic::GroupsAdd:
    addElement(first, newArray(argument(2)));
    for (ObjectId id : heap.objectsOf(first))
      heap.write(heap[id].keys, argument(1));
    return Value::undefined();

  case Intrinsic::GetIterator:
    return getIterator(first);
  default:
    break;
  }

  BuiltinResult declared = kDeclaredResults[instruction.intrinsic];
  if (declared == BuiltinResult::Unknown ||
      instruction.intrinsic == static_cast<uint16_t>(Intrinsic::SetHostVariable))
    for (const Value &value : arguments.values)
      heap.expose(value.objects == variant.closure.self ? Value() : value);
  return declared == BuiltinResult::Integer ? Value::size() : primitiveResult(declared);
}

} // namespace kiln::inference
