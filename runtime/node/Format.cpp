//===- Format.cpp - The placeholders of console.log and util.format -------===//

#include "runtime/builtins/core/Core.h"
#include "runtime/builtins/json/Json.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/node/Inspect.h"

namespace kiln {

namespace {

constexpr std::u16string_view kPlaceholders = u"sdifjoOc";

/// Whether the program has said how the object converts to a string.
bool hasOwnConversion(Runtime &rt, Object *object) {
  auto isWrittenInProgram = [&](PropertyKey key) {
    Value method = lookupProperty(rt, object, key).value;
    return method.isCallable() && method.as<Function>()->code->builtin == kNoBuiltin;
  };
  return isWrittenInProgram(names::toString) || isWrittenInProgram(symbols::toPrimitive);
}

Result<void> appendAsString(Runtime &rt, std::string &out, Value value) {
  TRY(toString(rt, value))->appendUtf8To(rt, out);
  return {};
}

Result<void> appendAsJson(Runtime &rt, std::string &out, Value value) {
  Result<Value> json = jsonStringify(rt, value, Value::undefined(), Value::undefined());
  if (!json.isException())
    return appendAsString(rt, out, json.value());
  Value error = rt.takeException();
  if (TRY(toString(rt, error))->toUtf8(rt).find("circular structure") == std::string::npos)
    return rt.throwValue(error);
  out += "[Circular]";
  return {};
}

Result<void> appendPlaceholder(Runtime &rt, std::string &out, char16_t letter, Value value,
                               InspectOptions options) {
  switch (letter) {
  case 's':
    if (value.isString() || value.isCallable() ||
        (value.isObject() && hasOwnConversion(rt, value.asObject())))
      return appendAsString(rt, out, value);
    options.depth = 0;
    options.colors = false;
    return appendInspection(rt, out, value, options);
  case 'j':
    return appendAsJson(rt, out, value);
  case 'o':
    options.depth = 4;
    options.showHidden = options.showProxy = true;
    return appendInspection(rt, out, value, options);
  case 'O':
    return appendInspection(rt, out, value, options);
  case 'c':
    return {};
  default:
    if (value.isSymbol())
      value = Value::nan();
    else if (letter == 'f')
      value = Value::number(TRY(globalParseFloat(rt, value)));
    else if (!value.isBigInt())
      value = letter == 'i' ? TRY(globalParseInt(rt, value, Value::undefined()))
                            : Value::number(TRY(toNumber(rt, value)));
    return appendInspection(rt, out, value, {.numericSeparator = options.numericSeparator});
  }
}

/// Returns how many arguments it has used, the template included.
Result<size_t> appendTemplate(Runtime &rt, std::string &out, CallArgs args,
                              const InspectOptions &options) {
  String *text = args[0].asString()->flatten(rt);
  size_t used = 1;
  uint32_t done = 0;
  for (uint32_t i = 0; i + 1 < text->length; ++i) {
    if (text->at(i) != '%')
      continue;
    char16_t letter = text->at(++i);
    bool isFilled = used < args.size() && kPlaceholders.find(letter) != std::u16string_view::npos;
    if (!isFilled && letter != '%')
      continue;
    substring(rt, text, done, isFilled ? i - 1 : i)->appendUtf8To(rt, out);
    done = i + 1;
    if (isFilled)
      TRY(appendPlaceholder(rt, out, letter, args[used++], options));
  }
  substring(rt, text, done, text->length)->appendUtf8To(rt, out);
  return used;
}

} // namespace

Result<void> appendFormatted(Runtime &rt, std::string &out, CallArgs args,
                             const InspectOptions &options) {
  size_t used =
      args.size() > 1 && args[0].isString() ? TRY(appendTemplate(rt, out, args, options)) : 0;
  for (size_t i = used; i < args.size(); ++i) {
    if (i > 0)
      out += ' ';
    bool isPlain =
        args[i].isString() || (args[i].isInt32() && !options.colors && !options.numericSeparator);
    TRY(isPlain ? appendAsString(rt, out, args[i]) : appendInspection(rt, out, args[i], options));
  }
  return {};
}

} // namespace kiln
