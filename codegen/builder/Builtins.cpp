//===- Builtins.cpp - Calls of native builtins ----------------------------===//
//
// The hottest are built in place. The others are called directly, and those that are
// declared harmless leave what is known about memory as it is.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/builtins/collections/OrderedTable.h"

namespace kiln::ir {

TypeSet GraphBuilder::predictedOperand(const Node *value) const {
  // The operands of a forwarded call are not in their usual places.
  size_t position = 0;
  std::optional<size_t> found;
  current().forEachUse([&](Reg index) {
    if (reg(index) == value)
      found = position;
    ++position;
  });
  return found ? predictedInput(*found, value) : value->predicted & value->types;
}

Node *GraphBuilder::callBuiltin(const CallOperands &call, BuiltinId builtin) {
  const BuiltinInfo &info = builtinInfo(builtin);
  Node *entry = addressOf(*this, {CodeSymbol::Kind::BuiltinEntry, static_cast<uint32_t>(builtin)});
  if (info.role == BuiltinRole::Constructor && info.name == "Array")
    if (Node *array = inlineArrayConstruction(call))
      return array;
  if (info.role == BuiltinRole::Constructor && info.name == "Proxy")
    if (Node *proxy = allocateProxy(call))
      return proxy;
  if (call.newTarget != nullptr)
    return info.role == BuiltinRole::Constructor ? callEntry(entry, call) : callUnknown(call);

  if (info.role == BuiltinRole::Constructor && info.name == "Object" && !call.arguments.empty() &&
      !call.arguments[0]->is(Op::VirtualObject) &&
      predictedOperand(call.arguments[0]).is(types::AnyObject)) {
    guardType(call.arguments[0], types::AnyObject);
    return call.arguments[0];
  }

  if (info.role == BuiltinRole::Constructor && info.name == "String" && !call.arguments.empty())
    if (TypeSet predicted = predictedOperand(call.arguments[0]);
        predicted.is(types::Number) || predicted.is(types::String))
      return stringOf(call.arguments[0], predicted);

  if (info.role == BuiltinRole::Constructor && info.name == "Number" && !call.arguments.empty()) {
    Node *value = call.arguments[0];
    if (TypeSet predicted = predictedOperand(value);
        facts != nullptr && !value->is(Op::VirtualObject) && !predicted.empty() &&
        (predicted.is(types::Number) || predicted == types::Boolean)) {
      replaceBooleanByNumber(value, predicted);
      guardType(value, types::Number);
      return value;
    }
  }

  if (Node *iterator = inlineIteratorCreation(call, info))
    return iterator;
  Node *result = nullptr;
  if (info.owner == "Math")
    result = inlineMath(call, builtin);
  else if (info.owner == "Number" || info.owner == "globalThis")
    result = inlineNumberTest(call, info);
  else if (info.owner == "Object" || info.owner == "Object.prototype")
    result = inlineObjectMethod(call, info);
  else if (info.owner == "BigInt")
    result = inlineBigIntTruncation(call, info.name == "asIntN");
  else if (info.owner == "%Buffer%.prototype")
    result = inlineBufferMethod(call, info);
  else if (info.owner == "DataView.prototype")
    result = inlineDataViewMethod(call, info);
  else if (info.owner == "Function.prototype")
    result = inlineForwardedCall(call, info);
  else if (info.owner == "%GeneratorPrototype%" && info.name == "next")
    result = inlineGeneratorNext(call, entry);
  else if (info.name == "next")
    result = inlineNativeNext(call, info);
  else if (info.owner == "RegExp.prototype" ||
           (info.owner == "String.prototype" && info.name == "match"))
    result = inlineMatch(call, info, entry);
  else if (info.owner == "Reflect")
    result = inlineReflection(call, info);
  else if (info.owner == "Map.prototype" || info.owner == "Set.prototype")
    result = inlineCollectionMethod(call, info);
  else if (info.owner == "Array" && info.name == "isArray" && !call.arguments.empty())
    result = inlineIsArray(call, entry);
  else
    result = inlineMethod(call, info);
  if (result != nullptr || block == nullptr)
    return result;
  return callEntry(entry, call,
                   guardHarmlessOperands(call, info) ? heaps::Collections : heaps::All);
}

/// Whether the call is sure to change nothing that compiled code reads, but for collections.
bool GraphBuilder::guardHarmlessOperands(const CallOperands &call, const BuiltinInfo &info) {
  if (info.effects == BuiltinEffects::Any)
    return false;
  TypeSet receiver = info.owner == "String.prototype"                        ? types::String
                     : info.owner == "Number.prototype"                      ? types::Number
                     : info.owner == "Map.prototype"                         ? types::Map
                     : info.owner == "Set.prototype"                         ? types::Set
                     : info.owner.find("rototype") == std::string_view::npos ? types::Any
                                                                             : types::None;
  bool needsPrimitives = info.effects != BuiltinEffects::None;
  auto isPrimitive = [&](const Node *value) {
    return predictedOperand(value).is(types::Primitive);
  };
  if (!predictedOperand(call.receiver).is(receiver) ||
      (needsPrimitives && !std::ranges::all_of(call.arguments, isPrimitive)))
    return false;
  if (receiver != types::Any)
    guardType(call.receiver, receiver);
  for (Node *argument : needsPrimitives ? call.arguments : std::vector<Node *>{}) {
    TypeSet predicted = predictedOperand(argument);
    guardType(argument, predicted.is(types::String)   ? types::String
                        : predicted.maybe(kCellTypes) ? types::Primitive
                                                      : types::Any - kCellTypes);
  }
  return true;
}

Node *GraphBuilder::inlineArrayConstruction(const CallOperands &call) {
  if (call.newTarget != nullptr && call.newTarget != call.callee)
    return nullptr;
  if (call.arguments.size() != 1)
    return newArray(call.arguments);
  TypeSet predicted = predictedOperand(call.arguments[0]);
  if (predicted != types::Int32 || facts == nullptr || facts->mayRunCode)
    return nullptr;
  guard(lessEqual(integer(0), toIndex(call.arguments[0], predicted)), ExitReason::OutOfBounds);
  return newArrayOfLength(call.arguments[0], predicted);
}

Node *GraphBuilder::inlineIsArray(const CallOperands &call, Node *entry) {
  Node *value = materialized(call.arguments[0]);
  Alternatives result(*this);
  // A proxy may stand for an array. Asking it runs no program code, but may throw.
  result.addIf(
      hasType(value, types::OtherObject | types::Function),
      [&] { return callEntry(entry, call, heaps::Collections); }, BranchHint::Unlikely);
  return result.finish([&] { return boxBool(hasType(value, types::Array)); });
}

Node *GraphBuilder::inlineMethod(const CallOperands &call, const BuiltinInfo &info) {
  Node *self = call.receiver;
  Node *first = call.arguments.empty() ? nullptr : call.arguments[0];
  bool takesIndex = call.arguments.size() == 1 && predictedOperand(first).is(kIntegerLike);

  if (info.name == "at" && takesIndex && !predictedResult().maybe(types::Undefined) &&
      (info.owner == "Array.prototype" || info.owner == "String.prototype"))
    return inlineAt(call, info.owner == "Array.prototype" ? types::Array : types::String);

  if (info.owner == "Array.prototype" && predictedOperand(self).is(types::Array | types::Nullish)) {
    bool pushes = info.name == "push" && call.arguments.size() == 1;
    if (!pushes && info.name != "pop" && info.name != "shift")
      return nullptr;
    guardElements(self, types::Array);
    guardProtector(offsetof(Protectors, arraysInheritNoElements));
    if (info.name == "shift")
      return callHelper(Helper::ShiftElement, {self});
    if (!pushes)
      return emit(Op::PopElement, {self});
    Node *length = loadLength(*this, self, types::Array);
    setElement(self, length, first, ElementPosition::AtEnd);
    return boxInt(add(length, integer(1)));
  }

  if (Node *result =
          info.owner == "String.prototype" ? inlineStringRange(call, info.name) : nullptr)
    return result;
  if (info.owner == "String.prototype" && (info.name == "startsWith" || info.name == "endsWith"))
    return inlineAffixTest(call, info.name == "endsWith");

  if (info.owner == "String.prototype" && info.name == "codePointAt" && takesIndex &&
      predictedResult() == types::Int32 &&
      predictedOperand(self).is(types::String | types::Nullish)) {
    guardType(self, types::String);
    Node *index = toIndex(first, predictedOperand(first));
    guard(below(index, loadLength(*this, self, types::String)), ExitReason::OutOfBounds);
    return boxInt(codePointAt(self, index));
  }

  bool readsCode = info.name == "charCodeAt";
  if (info.owner == "String.prototype" && (readsCode || info.name == "charAt") && takesIndex &&
      predictedOperand(self).is(types::String | types::Nullish)) {
    guardType(self, types::String);
    Node *index = toIndex(first, predictedOperand(first));
    Node *isInside = below(index, loadLength(*this, self, types::String));
    if (readsCode && predictedResult().is(kIntegerLike)) {
      guard(isInside, ExitReason::OutOfBounds);
      return boxInt(charCodeAt(self, index, false));
    }
    Alternatives result(*this);
    result.addIf(
        invert(isInside),
        [&] {
          return readsCode ? tagged(Value::nan())
                           : staticValue(tables.textValue(""), types::String);
        },
        BranchHint::Unlikely);
    return result.finish([&] {
      Node *code = charCodeAt(self, index, false);
      return readsCode ? boxInt(code) : emit(Op::CharString, {code});
    });
  }

  if (info.owner == "String" && info.name == "fromCharCode" && takesIndex)
    return emit(Op::CharString,
                {both(toIndex(first, predictedOperand(first)), integer(UINT16_MAX))});
  return nullptr;
}

Node *GraphBuilder::inlineAt(const CallOperands &call, TypeSet type) {
  if (!predictedOperand(call.receiver).is(type | types::Nullish))
    return nullptr;
  guardElements(call.receiver, type);
  Node *length = loadLength(*this, call.receiver, type);
  Node *index = toIndex(call.arguments[0], predictedOperand(call.arguments[0]));
  index = select(less(index, integer(0)), add(index, length), index);
  guard(below(index, length), ExitReason::OutOfBounds);
  return getElement(call.receiver, type, index);
}

/// For a short literal.
Node *GraphBuilder::inlineAffixTest(const CallOperands &call, bool isAtEnd) {
  constexpr size_t kMaxLength = 8;
  if (call.arguments.size() != 1 ||
      !predictedOperand(call.receiver).is(types::String | types::Nullish))
    return nullptr;
  std::vector<Node *> codes;
  if (auto literal = literalStrings.find(call.arguments[0]); literal != literalStrings.end()) {
    Image image = compilation.images[literal->second.unit];
    const StringRecord &text = image.string(literal->second.string);
    if (!text.isTwoByte && !text.isPrivateName && text.length <= kMaxLength)
      for (uint8_t code : image.latin1(text))
        codes.push_back(integer(code));
  } else if (call.arguments[0]->is(Op::CharString) && call.arguments[0]->inputs[0]->isConstant() &&
             static_cast<uint64_t>(call.arguments[0]->inputs[0]->imm) <= UINT8_MAX) {
    codes = {call.arguments[0]->inputs[0]};
  }
  if (codes.empty())
    return nullptr;
  guardType(call.receiver, types::String);
  Node *rest = sub(loadLength(*this, call.receiver, types::String), integer(std::ssize(codes)));
  Join matches(*this);
  matches.addIf(less(rest, integer(0)), boolean(false));
  for (int64_t i = 0; Node *code : codes) {
    Node *index = add(isAtEnd ? rest : integer(0), integer(i++));
    if (block != nullptr)
      matches.addIf(invert(equal(charCodeAt(call.receiver, index, false), code)), boolean(false));
  }
  Node *result = matches.finish(boolean(true));
  return result != nullptr ? boxBool(result) : nullptr;
}

Node *GraphBuilder::inlineNumberTest(const CallOperands &call, const BuiltinInfo &info) {
  bool isTest = info.name == "isNaN" || info.name == "isFinite" || info.name == "isInteger";
  if (!isTest || call.arguments.empty() || !predictedOperand(call.arguments[0]).is(types::Number))
    return nullptr;
  Node *number = toFloat(call.arguments[0], predictedOperand(call.arguments[0]));
  if (info.name == "isNaN")
    return boxBool(invert(equal(number, number)));
  // The difference is NaN for an infinity.
  Node *whole = info.name == "isInteger" ? floatUnary(FloatOperation::Trunc, number) : number;
  return boxBool(equal(sub(number, whole), real(0)));
}

Node *GraphBuilder::inlineCollectionMethod(const CallOperands &call, const BuiltinInfo &info) {
  TypeSet type = info.owner == "Map.prototype" ? types::Map : types::Set;
  bool isMap = type == types::Map;
  bool stores = info.name == (isMap ? "set" : "add");
  bool looksUp = info.name == "has" || info.name == "get";
  if (!predictedOperand(call.receiver).is(type | types::Nullish) ||
      !(stores || looksUp || info.name == "size"))
    return nullptr;
  guardType(call.receiver, type);
  if (info.name == "size")
    return boxInt(load(Width::Length32, heapId(heaps::Collections), call.receiver,
                       offsetof(OrderedTable, size)));

  std::vector<Node *> inputs{call.receiver};
  inputs.insert(inputs.end(), call.arguments.begin(), call.arguments.end());
  inputs.resize(stores && isMap ? 3 : 2, undefined());
  if (looksUp)
    return block != nullptr ? lookUpInTable(call.receiver, isMap, inputs[1], info.name == "get")
                            : nullptr;
  callHelper(isMap ? Helper::MapSet : Helper::SetAdd, inputs);
  return call.receiver;
}

/// Whether it is an array that still has just the elements that it was made with, and no holes.
bool GraphBuilder::isUntouchedLiteral(const Node *value) const {
  auto isHole = [](const Node *element) { return element->isConstant(Value::kEmpty); };
  return value->is(Op::AllocateArray) && isUntouched(value) &&
         std::ranges::none_of(value->inputs, isHole);
}

Node *GraphBuilder::inlineForwardedCall(const CallOperands &call, const BuiltinInfo &info) {
  if (facts == nullptr || call.arguments.empty())
    return nullptr;
  bool passesArguments = info.name == "apply" && call.arguments.size() == 2 &&
                         call.arguments[1]->is(Op::VirtualObject);
  bool passesLiteral =
      info.name == "apply" && call.arguments.size() == 2 && isUntouchedLiteral(call.arguments[1]);
  if ((!passesArguments && !passesLiteral && info.name != "call") ||
      predictedOperand(call.receiver) != types::Function)
    return nullptr;
  guardType(call.receiver, types::Function);
  if (passesArguments)
    return applyToArguments(call.receiver, call.arguments[0], call.arguments[1]);
  // Either list starts with something else: the receiver, or the array's header.
  const std::vector<Node *> &list = passesLiteral ? call.arguments[1]->inputs : call.arguments;
  return buildCall({call.receiver, call.arguments[0], {list.begin() + 1, list.end()}},
                   facts->forwardedTargets,
                   facts->hasOtherTargets || facts->hasOtherForwardedTargets);
}

} // namespace kiln::ir
