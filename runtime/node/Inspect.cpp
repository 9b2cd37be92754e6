//===- Inspect.cpp - Values as Node's console shows them ------------------===//

#include "runtime/node/Inspect.h"

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/core/Core.h"
#include "runtime/builtins/date/Date.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/core/object/PrimitiveWrapper.h"
#include "runtime/node/Inspector.h"

namespace kiln {
namespace inspection {
namespace {

/// 1234567.1234 as 1_234_567.123_4.
std::string withDigitGroups(std::string text) {
  if (text.find_first_not_of("-.0123456789") != std::string::npos)
    return text;
  size_t point = std::min(text.find('.'), text.size());
  for (size_t at = point + 4; at < text.size(); at += 4)
    text.insert(at, "_");
  for (size_t at = point; at > 3u + text.starts_with('-');)
    text.insert(at -= 3, "_");
  return text;
}

} // namespace

Text Inspector::format(Value value, int level) {
  if (!value.isObject())
    return formatPrimitive(value);
  TRY(rt.checkStack());
  Object *object = value.asObject();
  if (object->is<Proxy>())
    return formatProxy(object->as<Proxy>(), level);
  if (Value custom = TRY(callCustomInspector(object, object, level)); custom != value)
    return formatCustom(custom, level);
  if (std::ranges::count(ancestors, object) == 0)
    return formatObject(object, level);
  if (referenceNumber(object) == 0)
    circular.push_back(object);
  return special("[Circular *" + std::to_string(referenceNumber(object)) + ']');
}

size_t Inspector::referenceNumber(Object *object) const {
  auto found = std::ranges::find(circular, object);
  return found == circular.end() ? 0 : found - circular.begin() + 1;
}

Result<Value> Inspector::callCustomInspector(Object *object, Object *receiver, int level) {
  if (!options.customInspect)
    return receiver;
  Value method = lookupProperty(rt, object, TRY(customInspectSymbol(rt))).value;
  Value constructor = lookupOwnProperty(rt, object, names::constructor).value;
  bool isPrototype =
      constructor.isCallable() &&
      lookupOwnProperty(rt, constructor.asObject(), names::prototype).value == object;
  if (!method.isCallable() || isPrototype || method == rt.agent->roots.inspect)
    return receiver;
  return call(rt, method, receiver,
              {Value::number(options.depth - level), TRY(describeInspectOptions(rt, options)),
               TRY(inspectFunction(rt))});
}

Text Inspector::formatCustom(Value custom, int level) {
  return custom.isObject() ? format(custom, level)
                           : indentLines(utf8(TRY(toString(rt, custom))), indentation);
}

Text Inspector::formatProxy(Proxy *proxy, int level) {
  Object *target = proxy->target();
  if (!target)
    return special("<Revoked Proxy>");
  if (rt.agent && target == rt.agent->roots.environment)
    return format(target, level);
  if (options.showProxy) {
    if (level > options.depth)
      return special("Proxy [Array]");
    Composite out{.open = "Proxy [", .close = "]"};
    for (Object *part : {target, proxy->handler()})
      out.entries.push_back(TRY(formatIndented(part, level + 1)));
    return layOut(std::move(out), indentation, latestLevel - level - 1, options);
  }
  if (Value custom = TRY(callCustomInspector(target, proxy, level)); custom != proxy)
    return formatCustom(custom, level);
  return special("Proxy(") + TRY(format(target, level)) + special(")");
}

std::string Inspector::formatString(String *string) {
  std::u16string whole = toUtf16(string->flatten(rt));
  size_t shown = std::min<double>(whole.size(), options.maxStringLength);
  std::u16string_view text = std::u16string_view(whole).substr(0, shown);
  bool isBroken = !options.isTight && shown > 16 && shown + indentation + 4 > options.breakLength;
  std::string out;
  for (size_t end; isBroken && (end = text.find(u'\n')) < text.size() - 1;
       text.remove_prefix(end + 1))
    out.append(styled("string", quote(text.substr(0, end + 1))))
        .append(" +\n")
        .append(indentation + 2, ' ');
  out += styled("string", quote(text));
  if (whole.size() > shown)
    out += "... " + counted(whole.size() - shown, "more character");
  return out;
}

Text Inspector::spellPrimitive(Value value) {
  if (value.isSymbol())
    return utf8(symbolDescriptiveString(rt, value.asSymbol()));
  if (value == Value::fromDouble(-0.0))
    return std::string("-0");
  std::string text = utf8(TRY(toString(rt, value)));
  if (options.numericSeparator && (value.isNumber() || value.isBigInt()))
    text = withDigitGroups(text);
  return text + (value.isBigInt() ? "n" : "");
}

Text Inspector::formatPrimitive(Value value) {
  if (value.isString())
    return formatString(value.asString());
  std::string text = TRY(spellPrimitive(value));
  return options.colors ? colorize(styleOf(value), text) : text;
}

std::string Inspector::styleOf(Value primitive) {
  return primitive.isNull() ? "null" : utf8(typeNameString(typeOf(primitive)));
}

Result<void> Inspector::listKeys(Object *object, KeyList &keys) {
  bool showsElements =
      object->is<Array>() || object->is<TypedArray>() ||
      (object->is<PrimitiveWrapper>() && object->as<PrimitiveWrapper>()->primitive.isString());
  // Listing every index of a long array only to drop them would be slow.
  if (showsElements && !object->storage && !options.showHidden)
    return {};
  TRY(object->ownKeys(rt, keys));
  size_t count = 0;
  for (PropertyKey key : keys) {
    PropertyDescriptor descriptor;
    if (!(showsElements && key.isIndex()) &&
        (options.showHidden ||
         (TRY(object->getOwnProperty(rt, key, descriptor)) && descriptor.isEnumerable())))
      keys[count++] = key;
  }
  keys.resize(count);
  return {};
}

std::string_view Inspector::styleOfBase(Object *object) {
  return object->is<Function>()               ? "special"
         : object->is<Date>()                 ? "date"
         : object->kind() == CellKind::RegExp ? "regexp"
                                              : "";
}

Result<void> Inspector::sortEntries(std::span<std::string> entries) {
  Array *list = Array::create(rt);
  for (const std::string &entry : entries)
    list->push(rt, String::fromUtf8(rt, entry));
  Value comparator = options.sorted.isCallable() ? options.sorted : Value::undefined();
  TRY(invoke(rt, list, keyOf(rt, "sort"), {&comparator, 1}));
  for (size_t i = 0; i < entries.size(); ++i)
    entries[i] = utf8(TRY(toString(rt, TRY(list->getIndex(rt, i)))));
  return {};
}

Text Inspector::formatObject(Object *object, int level) {
  Label label = TRY(labelOf(object));
  KeyList keys(rt);
  TRY(listKeys(object, keys));
  Composite out;
  const char *kind = TRY(outline(object, label, keys, out));
  if (keys.empty() && lacksContents(object))
    return out.base.empty() ? out.open + out.close : styled(styleOfBase(object), out.base);
  if (level > options.depth)
    return special(label.constructor ? '[' + label.bare(kind) + ']' : label.bare(kind));

  ancestors.push_back(object);
  latestLevel = level;
  TRY(addContents(object, level + 1, out));
  for (PropertyKey key : keys)
    out.entries.push_back(TRY(formatProperty(object, key, level + 1)));
  ancestors.pop_back();
  out.alignsRight &= keys.empty();
  if (toBoolean(options.sorted))
    TRY(sortEntries(std::span(out.entries).last(out.isList ? keys.size() : out.entries.size())));
  if (size_t number = referenceNumber(object)) {
    std::string &front = options.isTight ? out.open : out.base;
    front = special("<ref *" + std::to_string(number) + '>') + (front.empty() ? "" : ' ' + front);
  }
  return layOut(std::move(out), indentation, latestLevel - level, options);
}

Text Inspector::formatIndented(Value value, int level) {
  indentation += 2;
  Text text = format(value, level);
  indentation -= 2;
  return text;
}

Text Inspector::formatDescribed(Object *object, const PropertyDescriptor &descriptor, int level) {
  if (!descriptor.isAccessor())
    return formatIndented(descriptor.value.isEmpty() ? Value::undefined() : descriptor.value,
                          level);
  bool hasGetter = descriptor.getter.isCallable();
  bool hasSetter = descriptor.setter.isCallable();
  if (!hasGetter)
    return hasSetter ? special("[Setter]") : styled("undefined", "undefined");
  std::string label = hasSetter ? "[Getter/Setter" : "[Getter";
  if (!(hasSetter ? options.callsGettersWithSetters : options.callsLoneGetters))
    return special(label + ']');
  Result<Value> value = call(rt, descriptor.getter, object);
  if (value.isException()) {
    Value message = TRY(getProperty(rt, rt.takeException(), names::message));
    return special(label + ':') + " <Inspection threw (" + utf8(TRY(toString(rt, message))) + ")>" +
           special("]");
  }
  std::string text = TRY(formatIndented(value.value(), level));
  return value.value().isObject() ? special(label + ']') + ' ' + text
                                  : special(label + ':') + ' ' + text + special("]");
}

Text Inspector::formatProperty(Object *object, PropertyKey key, int level) {
  PropertyDescriptor descriptor;
  TRY(object->getOwnProperty(rt, key, descriptor));
  std::string name;
  if (key.isSymbol()) {
    name = TRY(formatPrimitive(key.asSymbol()));
  } else {
    std::u16string text = toUtf16(keyToValue(rt, key).asString());
    bool isWord =
        !text.empty() && digitValue(text[0]) >= 10 && std::ranges::all_of(text, [](char16_t c) {
          return c == '_' || digitValue(c) != kNotADigit;
        });
    name = isWord && key != names::proto ? std::string(text.begin(), text.end())
                                         : styled("string", quote(text));
  }
  bool isBracketed = !descriptor.isEnumerable() || key == names::proto;
  indentation += options.isTight;
  std::string text = TRY(formatDescribed(object, descriptor, level));
  bool startsLine = options.isTight && displayWidth(text) > options.breakLength;
  std::string gap = startsLine ? '\n' + std::string(indentation + 2, ' ') : " ";
  indentation -= options.isTight;
  return (isBracketed ? '[' + name + ']' : name) + ':' + gap + text;
}

} // namespace inspection

Result<void> appendInspection(Runtime &rt, std::string &out, Value value,
                              const InspectOptions &options) {
  out += TRY(inspection::Inspector(rt, options).format(value, 0));
  return {};
}

} // namespace kiln
