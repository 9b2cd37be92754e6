//===- NumberModels.cpp - Builtins whose results have known ranges --------===//

#include "analysis/inference/Arithmetic.h"
#include "analysis/inference/BuiltinModels.h"

#include <cmath>

namespace kiln::inference {
namespace {

Value numberAt(const NativeCall &native, size_t index) {
  return native.run.numberOf(native.argument(index));
}

Value extremum(const NativeCall &native) {
  auto combine = native.info.name == "min" ? minimum : maximum;
  const Arguments &arguments = native.call.arguments;
  Value result;
  for (size_t i = 0; i < arguments.values.size(); ++i) {
    Value number = native.run.numberOf(arguments.values[i]);
    result = i == 0 ? number : combine(result, number);
  }
  native.heap.join(result, native.run.numberOf(arguments.spread));
  result.literal = Literal::None;
  return result.isBottom() && arguments.values.empty() ? Value::of(types::Number) : result;
}

Value squareRoot(const NativeCall &native) {
  return Value::fraction({0, std::sqrt(std::max(0.0, numberAt(native, 0).range.high))});
}

Value logarithm(const NativeCall &native) {
  // Those of the least and greatest doubles, in base 2.
  return Value::fraction({numberAt(native, 0).range.low >= 1 ? 0.0 : -1074.0, 1024});
}

Value convertToNumber(const NativeCall &native) {
  if (native.call.constructs())
    return Heap::valueOf(native.instance(ObjectKind::Other, types::OtherObject));
  Value primitive = native.run.toPrimitive(native.argument(0));
  Value number = native.run.parsedNumber(primitive);
  if (primitive.maybe(types::BigInt))
    native.heap.join(number, Value::of(types::Number));

  return number;
}

Value parseInteger(const NativeCall &native) {
  Value text = native.argument(0);
  Value number =
      text.key == keys::CommandLine ? Value::size() : Value::integer({-kNominalSum, kNominalSum});
  number.mayBeNaN = text.maybe(types::Undefined);
  return number;
}

/// Scanners read until a character fails their test, so they read one past the end.
Value characterCode(const NativeCall &native) {
  Value code = Value::integer({0, UINT16_MAX});
  Use use = native.run.site().step.use;
  code.mayBeNaN = !native.call.arguments.values.empty() && !native.argument(0).isSafeIndex() &&
                  (use == Use::Other || use == Use::Result);
  return code;
}

Value replaceText(const NativeCall &native) {
  // A replacer gets the match, the groups, the position and the subject.
  Value text = Value::of(types::String);
  Value rest = native.heap.joined(Value::of(types::String | types::Undefined), Value::size());
  native.run.call(native.heap.narrowed(native.argument(1), types::Function),
                  {Value::undefined(), {{text}, rest}, Value::undefined(), Route::Implicit});
  return text;
}

/// The result of a successful match.
Value matchArray(const NativeCall &native) {
  Value text = Value::of(types::String);
  Value match = native.run.newArray(Value::of(types::String | types::Undefined));
  Heap &heap = native.heap;
  native.run.defineProperty(match, heap.keys.named("index"), Value::size());
  native.run.defineProperty(match, heap.keys.named("input"), text);
  for (const char *name : {"groups", "indices"})
    native.run.defineProperty(match, heap.keys.named(name), Value::unknown());
  return match;
}

template <int64_t Low, int64_t High> Value integerIn(const NativeCall &) {
  return Value::integer({static_cast<double>(Low), static_cast<double>(High)});
}

constexpr BuiltinModel kNumberModels[] = {
    {"Math", "floor", [](auto &native) { return rounded(numberAt(native, 0), Rounding::Down); }},
    {"Math", "ceil round trunc",
     [](auto &native) { return rounded(numberAt(native, 0), Rounding::Other); }},
    {"Math", "abs", [](auto &native) { return absolute(numberAt(native, 0)); }},
    {"Math", "min max", extremum},
    {"Math", "pow",
     [](auto &native) {
       return binaryArithmetic(Opcode::Pow, numberAt(native, 0), numberAt(native, 1));
     }},
    {"Math", "sign",
     [](auto &native) {
       return Value{.types = types::Int32 | numberAt(native, 0).types, .range = {-1, 1}};
     }},
    {"Math", "imul", integerIn<INT32_MIN, INT32_MAX>},
    {"Math", "clz32", integerIn<0, 32>},
    {"Math", "random", [](auto &) { return Value::fraction({0, 1}); }},
    {"Math", "sin cos", [](auto &) { return Value::fraction({-1, 1}); }},
    {"Math", "sqrt", squareRoot},
    {"Math", "log log2 log10", logarithm},
    {"Math", "exp hypot", [](auto &) { return Value::fraction({0, kInfinity}); }},
    {"globalThis", "Number", convertToNumber},
    {"globalThis", "parseInt", parseInteger},
    {"Date", "now", integerIn<0, int64_t{1} << 43>},

    {"String.prototype", "charCodeAt", characterCode},
    {"String.prototype", "codePointAt",
     [](auto &native) {
       return native.run.orMissing(Value::integer({0, 0x10FFFF}), Absence::Rare);
     }},
    {"String.prototype", "localeCompare", integerIn<-1, 1>},
    {"String.prototype", "replace replaceAll", replaceText},
    {"String.prototype", "match",
     [](auto &native) { return native.heap.joined(matchArray(native), Value::of(types::Null)); }},
    {"RegExp.prototype", "exec",
     [](auto &native) { return native.heap.joined(matchArray(native), Value::of(types::Null)); }},
    {"String.prototype", "matchAll",
     [](auto &native) {
       return native.run.newIterator(matchArray(native), "%RegExpStringIteratorPrototype%");
     }},

    {"DataView.prototype", "getInt8", integerIn<INT8_MIN, INT8_MAX>},
    {"DataView.prototype", "getUint8", integerIn<0, UINT8_MAX>},
    {"DataView.prototype", "getInt16", integerIn<INT16_MIN, INT16_MAX>},
    {"DataView.prototype", "getUint16", integerIn<0, UINT16_MAX>},
    {"DataView.prototype", "getInt32", integerIn<INT32_MIN, INT32_MAX>},
    {"DataView.prototype", "getUint32", integerIn<0, UINT32_MAX>},
    {"Map.prototype", "size", [](auto &) { return Value::size(); }},
    {"Set.prototype", "size", [](auto &) { return Value::size(); }},
    {"%TypedArray%.prototype", "length byteLength byteOffset",
     [](auto &) { return Value::size(); }},
    {"DataView.prototype", "byteLength byteOffset", [](auto &) { return Value::size(); }},
    {"ArrayBuffer.prototype", "byteLength", [](auto &) { return Value::size(); }},
};

} // namespace

std::span<const BuiltinModel> numberModels() { return kNumberModels; }

} // namespace kiln::inference
