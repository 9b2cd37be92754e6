//===- Errors.cpp - Making and throwing errors ----------------------------===//

#include "runtime/core/vm/Errors.h"

#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/SourceSpelling.h"
#include "runtime/core/vm/StackTrace.h"

namespace kiln {
namespace {

/// Longer text is cut short in a message.
constexpr uint32_t kMaxQuotedLength = 1 << 16;

std::string clippedText(Runtime &rt, String *string) {
  return substring(rt, string, 0, std::min(string->length, kMaxQuotedLength))->toUtf8(rt);
}

/// Undefined unless it is a data property.
Value peek(Runtime &rt, Value object, PropertyKey key) {
  PropertyLookup found =
      object.isObject() ? lookupProperty(rt, object.asObject(), key) : PropertyLookup{};
  return found.kind == PropertyLookup::Kind::Data ? found.value : Value::undefined();
}

std::string peekText(Runtime &rt, Value object, PropertyKey key) {
  Value value = peek(rt, object, key);
  return value.isString() ? clippedText(rt, value.asString()) : "";
}

std::string describeObject(Runtime &rt, Object *object) {
  if (object->kind() == CellKind::Function) {
    std::string_view source = object->as<Function>()->sourceText();
    return source.empty() ? "function " + peekText(rt, object, names::name) + "() { [native code] }"
                          : std::string(source.substr(0, kMaxQuotedLength));
  }
  if (object->kind() == CellKind::Error) {
    std::string name = peekText(rt, object, names::name);
    std::string message = peekText(rt, object, names::message);
    return name + (name.empty() || message.empty() ? "" : ": ") + message;
  }
  if (object->is<Array>())
    return "[object Array]";
  if (object->hooks().proxyTarget)
    return "#<Object>";
  std::string name = peekText(rt, peek(rt, object, names::constructor), names::name);
  return name.empty() ? "[object Object]" : "#<" + name + ">";
}

/// As V8 names a value that it has no source text for: `number 5`, `object null`.
std::string describeWithType(Runtime &rt, Value value) {
  std::string type = typeNameString(typeOf(value))->toUtf8(rt);
  bool showsValue = value.isString() || value.isNumber() || value.isBoolean() || value.isNull();
  return showsValue ? type + " " + describeQuoted(rt, value) : type;
}

/// The running instruction, if it is the program's and is one of `opcodes`; else nowhere.
SourcePlace runningPlace(Runtime &rt, std::initializer_list<Opcode> opcodes) {
  std::vector<CodePosition> top;
  collectStack(rt, 1, top, /*withBuiltins=*/true);
  if (top.empty() || top[0].code->unit->isBuiltins())
    return {};
  Image image = top[0].code->unit->image;
  const FunctionRecord &record = *top[0].code->record;
  if (std::ranges::count(opcodes, image.instruction(record, top[0].offset).opcode()) == 0)
    return {};
  return {image.source(), image.sourceOffset(record, top[0].offset)};
}

Thrown throwNew(Runtime &rt, IntrinsicId prototype, String *message) {
  return rt.throwValue(createError(rt, rt.intrinsic(prototype), message));
}

} // namespace

Object *createError(Runtime &rt, Object *prototype, String *message, const Code *skipThrough) {
  auto *error = createObject<Object>(rt, prototype, CellKind::Error);
  captureStackTrace(rt, error, skipThrough);
  if (message)
    error->addSlot(rt, names::message, message, attribute::kHidden);
  return error;
}

std::string describeValue(Runtime &rt, Value value) {
  if (value.isObject())
    return describeObject(rt, value.asObject());
  if (!value.isSymbol())
    return clippedText(rt, must(toString(rt, value)));
  Symbol *symbol = value.asSymbol();
  return clippedText(rt, symbol->isPrivate() ? symbol->description
                                             : symbolDescriptiveString(rt, symbol));
}

std::string describeQuoted(Runtime &rt, Value value) {
  return value.isString() ? '"' + describeValue(rt, value) + '"' : describeValue(rt, value);
}

Thrown throwError(Runtime &rt, IntrinsicId prototype, std::string_view format,
                  std::initializer_list<MessagePart> parts) {
  std::string message;
  for (const MessagePart &part : parts) {
    size_t hole = format.find("{}");
    if (hole == std::string_view::npos)
      break;
    message += format.substr(0, hole);
    message += part.value.isEmpty() ? std::string(part.text) : describeValue(rt, part.value);
    format.remove_prefix(hole + 2);
  }
  message += format;
  return throwNew(rt, prototype, String::fromUtf8(rt, message));
}

Thrown throwError(Runtime &rt, ErrorType type, String *message) {
  constexpr IntrinsicId kPrototypes[] = {
      IntrinsicId::TypeErrorPrototype, IntrinsicId::ReferenceErrorPrototype,
      IntrinsicId::RangeErrorPrototype, IntrinsicId::SyntaxErrorPrototype};
  return throwNew(rt, kPrototypes[static_cast<size_t>(type)], message);
}

Thrown throwNotCallable(Runtime &rt, Value value) {
  return throwTypeError(rt, "{} is not a function", describeWithType(rt, value));
}

Thrown throwNotConstructor(Runtime &rt, Value value) {
  return throwTypeError(rt, "{} is not a constructor", describeQuoted(rt, value));
}

Thrown throwCalleeNotCallable(Runtime &rt, Value callee) {
  std::string spelling = spellCallee(
      runningPlace(rt, {Opcode::Call, Opcode::CallMethod, Opcode::CallSpread, Opcode::CallEval}));
  return spelling.empty() ? throwNotCallable(rt, callee)
                          : throwTypeError(rt, "{} is not a function", spelling);
}

Thrown throwCalleeNotConstructor(Runtime &rt, Value callee) {
  std::string spelling =
      spellOperand(runningPlace(rt, {Opcode::Construct, Opcode::ConstructSpread}));
  if (spelling == "super")
    return throwTypeError(rt, "Super constructor {} of anonymous class is not a constructor",
                          callee.isCallable() ? peek(rt, callee, names::name) : callee);
  return spelling.empty() ? throwNotConstructor(rt, callee)
                          : throwTypeError(rt, "{} is not a constructor", spelling);
}

Thrown throwNotIterable(Runtime &rt, Value value) {
  SourcePlace place = runningPlace(rt, {Opcode::IterOpen, Opcode::ArraySpread});
  if (isCalled(place))
    return throwTypeError(rt, "{} is not a function or its return value is not iterable",
                          spellCallee(place));
  // V8 spells only what a pattern takes from a plain name.
  std::string spelling = spellInitializer(place);
  if (spelling.find('.') != std::string::npos)
    spelling.clear();
  if (spelling.empty())
    spelling = spellOperand(place);
  if (!spelling.empty())
    return throwTypeError(rt, "{} is not iterable", spelling);
  return throwTypeError(rt, "{} is not iterable (cannot read property Symbol(Symbol.iterator))",
                        describeWithType(rt, value));
}

Thrown throwUninitialized(Runtime &rt, String *name) {
  if (name->toUtf8(rt) == "this")
    return throwReferenceError(rt, "Must call super constructor in derived class before accessing "
                                   "'this' or returning from derived constructor");
  return throwReferenceError(rt, "Cannot access '{}' before initialization", name);
}

Thrown throwNotCoercible(Runtime &rt, Value value) {
  SourcePlace place = runningPlace(rt, {Opcode::CheckCoercible});
  std::string key = spellFirstKey(place);
  if (!key.empty() && isNestedPattern(place))
    return throwTypeError(rt, "Cannot read properties of {} (reading '{}')", value, key);
  std::string spelling = spellInitializer(place);
  if (spelling.empty())
    spelling = describeValue(rt, value);
  if (key.empty())
    return throwTypeError(rt, "Cannot destructure '{}' as it is {}.", spelling, value);
  return throwTypeError(rt, "Cannot destructure property '{}' of '{}' as it is {}.", key, spelling,
                        value);
}

Thrown throwClassCall(Runtime &rt, const Code &code) {
  String *name = code.functionName(rt);
  if (name->length == 0)
    return throwTypeError(rt, "Class constructors cannot be invoked without 'new'");
  return throwTypeError(rt, "Class constructor {} cannot be invoked without 'new'", name);
}

Thrown throwIncompatibleReceiver(Runtime &rt, std::string_view method, Value receiver) {
  return throwTypeError(rt, "Method {} called on incompatible receiver {}", method, receiver);
}

} // namespace kiln
