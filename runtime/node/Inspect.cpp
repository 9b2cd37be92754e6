//===- Inspect.cpp - Values as Node's console shows them ------------------===//

#include "runtime/node/Inspect.h"

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/builtins/binary/Binary.h"
#include "runtime/builtins/collections/Collections.h"
#include "runtime/builtins/core/Core.h"
#include "runtime/builtins/core/Error.h"
#include "runtime/builtins/date/Date.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/core/object/PrimitiveWrapper.h"
#include "runtime/core/object/Proxy.h"
#include "runtime/node/InspectLayout.h"

#include <cmath>

namespace kiln {

namespace {

using Text = Result<std::string>;

std::string counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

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

/// How an object is named: `Constructor(size) [tag] `.
struct Label {
  std::string prefix(std::string_view fallback, const std::string &size = "") const {
    std::string text = constructor ? *constructor + size
                                   : '[' + std::string(fallback) + size + ": null prototype]";
    bool addsTag = !tag.empty() && tag != (constructor ? *constructor : fallback);
    return text + (addsTag ? " [" + tag + "] " : " ");
  }
  std::string bare(std::string_view fallback) const {
    std::string text = prefix(fallback);
    text.pop_back();
    return text;
  }

  /// Nothing if the object has no prototype.
  std::optional<std::string> constructor;
  std::string tag;
};

class Inspector {
public:
  Inspector(Runtime &rt, const InspectOptions &options) : rt(rt), options(options) {}

  Text format(Value value, int level) {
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

private:
  std::string utf8(Value string) { return string.asString()->toUtf8(rt); }

  size_t referenceNumber(Object *object) const {
    auto found = std::ranges::find(circular, object);
    return found == circular.end() ? 0 : found - circular.begin() + 1;
  }

  std::string styled(std::string_view style, std::string text) const {
    return options.colors ? colorize(style, text) : std::move(text);
  }
  std::string special(std::string text) const { return styled("special", std::move(text)); }

  /// The receiver itself if the object has no method of its own for this.
  Result<Value> callCustomInspector(Object *object, Object *receiver, int level) {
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

  Text formatCustom(Value custom, int level) {
    return custom.isObject() ? format(custom, level)
                             : indentLines(utf8(TRY(toString(rt, custom))), indentation);
  }

  Text formatProxy(Proxy *proxy, int level) {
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

  /// A long string is broken after each of its newlines.
  std::string formatString(String *string) {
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

  Text spellPrimitive(Value value) {
    if (value.isSymbol())
      return utf8(symbolDescriptiveString(rt, value.asSymbol()));
    if (value == Value::fromDouble(-0.0))
      return std::string("-0");
    std::string text = utf8(TRY(toString(rt, value)));
    if (options.numericSeparator && (value.isNumber() || value.isBigInt()))
      text = withDigitGroups(text);
    return text + (value.isBigInt() ? "n" : "");
  }

  Text formatPrimitive(Value value) {
    if (value.isString())
      return formatString(value.asString());
    std::string text = TRY(spellPrimitive(value));
    return options.colors ? colorize(styleOf(value), text) : text;
  }

  std::string styleOf(Value primitive) {
    return primitive.isNull() ? "null" : utf8(typeNameString(typeOf(primitive)));
  }

  Text nameOf(Object *function) {
    Value name = TRY(function->get(rt, names::name));
    return name.isString() ? utf8(name) : "";
  }

  Result<Label> labelOf(Object *object) {
    Label label;
    for (Object *holder = object; holder && !label.constructor; holder = holder->prototype(rt)) {
      Value constructor = lookupOwnProperty(rt, holder, names::constructor).value;
      if (!constructor.isCallable() ||
          !TRY(constructor.asObject()->get(rt, names::prototype)).isObject())
        continue;
      std::string name = TRY(nameOf(constructor.asObject()));
      if (!name.empty() && TRY(ordinaryHasInstance(rt, constructor, object)))
        label.constructor = name;
    }
    if (Object *prototype = object->prototype(rt); prototype && !label.constructor)
      label.constructor = "Object <" + TRY(Inspector(rt, {.depth = -1}).format(prototype, 0)) + '>';
    Value tag = TRY(object->get(rt, symbols::toStringTag));
    if (tag.isString() &&
        !(lookupOwnProperty(rt, object, symbols::toStringTag).attributes & attribute::kEnumerable))
      label.tag = utf8(tag);
    return label;
  }

  /// The properties to list after whatever is special about the object.
  Result<void> listKeys(Object *object, KeyList &keys) {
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

  Text describeFunction(Function *function, const Label &label) {
    const FunctionRecord *record = function->code->record;
    std::string name = TRY(nameOf(function));
    if (record && record->isClassConstructor()) {
      Object *parent = function->prototype(rt);
      std::string parentName = parent ? TRY(nameOf(parent)) : "[null prototype]";
      return "[class " + (name.empty() ? "(anonymous)" : name) +
             (parentName.empty() ? "" : " extends " + parentName) + ']';
    }
    std::string type = std::string(record && record->isAsync ? "Async" : "") +
                       (record && record->isGenerator ? "Generator" : "") + "Function";
    return '[' + type + (label.constructor ? "" : " (null prototype)") +
           (name.empty() ? " (anonymous)" : ": " + name) + ']' +
           (label.constructor.value_or(type) != type ? ' ' + *label.constructor : "");
  }

  /// Drops the keys that the stack shows already, and adds the hidden ones that matter.
  Text describeError(Object *error, const Label &label, KeyList &keys) {
    Value stackValue = TRY(error->get(rt, names::stack));
    bool hasStack = stackValue.isString() && stackValue.asString()->length != 0;
    std::string stack = utf8(hasStack ? stackValue : TRY(errorToString(rt, This{error})));
    for (PropertyKey key : {names::name, names::message, names::stack})
      if (Value part = TRY(error->get(rt, key)); part.isString() && contains(stack, utf8(part)))
        std::erase(keys, key);
    for (PropertyKey key : {names::cause, names::errors})
      if (std::ranges::count(keys, key) == 0 && TRY(error->hasOwnProperty(rt, key)))
        keys.push_back(key);

    std::string name = TRY(nameOf(error));
    std::string prefix = label.bare("Error");
    if (name.ends_with("Error") && stack.substr(0, stack.find_first_of(":\n")) == name)
      stack.replace(0, name.size(), contains(prefix, name) ? prefix : prefix + " [" + name + ']');
    return indentLines(contains(stack, "\n    at") ? stack : '[' + stack + ']', indentation);
  }

  Text describeWrapper(Value primitive, const Label &label) {
    std::string type = utf8(typeNameString(typeOf(primitive)));
    type = primitive.isBigInt() ? "BigInt" : static_cast<char>(type[0] ^ 0x20) + type.substr(1);
    std::string constructor = label.constructor.value_or("null prototype");
    return styled(styleOf(primitive), '[' + type +
                                          (constructor == type ? "" : " (" + constructor + ')') +
                                          ": " + TRY(Inspector(rt, {}).format(primitive, 0)) + ']');
  }

  /// Sets what goes around the entries. Gives the name that stands for the object when it is
  /// nested too deeply.
  Result<const char *> outline(Object *object, const Label &label, KeyList &keys, Composite &out) {
    auto sized = [&](std::string_view kind, uint64_t size) {
      return label.prefix(kind, '(' + std::to_string(size) + ')');
    };
    if (object->is<Array>() || object->is<TypedArray>()) {
      out.isList = true;
      out.close = "]";
      if (object->is<TypedArray>())
        out.open = sized(typedArrayName(object->kind()), object->as<TypedArray>()->length);
      else
        out.open = label.bare("") == "Array" ? "" : sized("Array", object->as<Array>()->length);
      out.open += '[';
      return "Array";
    }
    switch (object->kind()) {
    case CellKind::Map:
    case CellKind::Set:
      out.open =
          sized(object->is<Map>() ? "Map" : "Set", static_cast<OrderedTable *>(object)->size) + '{';
      break;
    case CellKind::MapIterator:
    case CellKind::SetIterator:
      out.open =
          std::string(object->kind() == CellKind::MapIterator ? "[Map " : "[Set ") +
          (object->as<TableIterator>()->iterationKind == IterationKind::Entries ? "Entries"
                                                                                : "Iterator") +
          "] {";
      break;
    case CellKind::Function:
      out.base = TRY(describeFunction(object->as<Function>(), label));
      return "Function";
    case CellKind::Error:
      out.base = TRY(describeError(object, label, keys));
      return "Error";
    case CellKind::PrimitiveWrapper:
      out.base = TRY(describeWrapper(object->as<PrimitiveWrapper>()->primitive, label));
      break;
    case CellKind::Date: {
      double time = object->as<Date>()->time;
      out.base = (label.bare("Date") == "Date" ? "" : label.prefix("Date")) +
                 (std::isnan(time) ? "Invalid Date" : formatIsoTime(time));
      break;
    }
    case CellKind::RegExp:
      out.base = (label.bare("RegExp") == "RegExp" ? "" : label.prefix("RegExp")) +
                 (label.constructor ? utf8(TRY(toString(rt, object))) : "");
      break;
    case CellKind::Arguments:
    case CellKind::MappedArguments:
      out.open = "[Arguments] {";
      break;
    case CellKind::ModuleNamespace:
      out.open = "[Module: null prototype] {";
      break;
    default:
      if (inheritsFromError(object))
        out.base = TRY(describeError(object, label, keys));
      else if (label.bare("") != "Object")
        out.open = label.prefix("Object") + '{';
    }
    return "Object";
  }

  bool inheritsFromError(Object *object) const {
    while ((object = object->prototype(rt)))
      if (rt.realm->isIntrinsic(object, IntrinsicId::ErrorPrototype))
        return true;
    return false;
  }

  /// Whether addContents would add nothing.
  static bool lacksContents(Object *object) {
    if (object->is<Array>())
      return object->as<Array>()->length == 0;
    if (object->is<TypedArray>())
      return object->as<TypedArray>()->length == 0;
    if (object->is<Map>() || object->is<Set>())
      return static_cast<OrderedTable *>(object)->size == 0;
    CellKind kind = object->kind();
    return kind != CellKind::WeakMap && kind != CellKind::WeakSet && !object->is<TableIterator>() &&
           !object->is<Promise>() && !object->is<ArrayBuffer>() && !object->is<DataView>();
  }

  static std::string_view styleOfBase(Object *object) {
    return object->is<Function>()               ? "special"
           : object->is<Date>()                 ? "date"
           : object->kind() == CellKind::RegExp ? "regexp"
                                                : "";
  }

  Result<void> sortEntries(std::span<std::string> entries) {
    Array *list = Array::create(rt);
    for (const std::string &entry : entries)
      list->push(rt, String::fromUtf8(rt, entry));
    Value comparator = options.sorted.isCallable() ? options.sorted : Value::undefined();
    TRY(invoke(rt, list, keyOf(rt, "sort"), {&comparator, 1}));
    for (size_t i = 0; i < entries.size(); ++i)
      entries[i] = utf8(TRY(toString(rt, TRY(list->getIndex(rt, i)))));
    return {};
  }

  Text formatObject(Object *object, int level) {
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

  Text formatIndented(Value value, int level) {
    indentation += 2;
    Text text = format(value, level);
    indentation -= 2;
    return text;
  }

  Text formatDescribed(Object *object, const PropertyDescriptor &descriptor, int level) {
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
      return special(label + ':') + " <Inspection threw (" + utf8(TRY(toString(rt, message))) +
             ")>" + special("]");
    }
    std::string text = TRY(formatIndented(value.value(), level));
    return value.value().isObject() ? special(label + ']') + ' ' + text
                                    : special(label + ':') + ' ' + text + special("]");
  }

  Text formatProperty(Object *object, PropertyKey key, int level) {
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

  Result<void> addElements(Object *list, uint64_t length, int level, Composite &out) {
    // Only the keys tell where the long runs of holes in a sparse array end.
    KeyList present(rt);
    bool isSparse = list->kind() == CellKind::ArraySlow;
    if (isSparse)
      TRY(list->ownKeys(rt, present));
    auto nextPresent = [&](uint64_t index) -> uint64_t {
      for (PropertyKey key : present)
        if (key.isIndex() && key.asIndex() >= index)
          return key.asIndex();
      while (!isSparse && index < length && list->as<Array>()->elementOrEmpty(index).isEmpty())
        ++index;
      return isSparse ? length : index;
    };

    out.alignsRight = true;
    uint64_t index = 0;
    while (index < length && out.entries.size() < options.maxArrayLength) {
      PropertyDescriptor element;
      if (TRY(list->getOwnProperty(rt, keyFromInteger(rt, index), element))) {
        out.entries.push_back(TRY(formatDescribed(list, element, level)));
        ++index;
      } else {
        uint64_t end = list->is<Array>() ? std::max(nextPresent(index), index + 1) : length;
        out.entries.push_back(styled("undefined", '<' + counted(end - index, "empty item") + '>'));
        index = end;
      }
      out.alignsRight &= element.value.isNumber() || element.value.isBigInt();
    }
    out.isCutShort = index < length;
    if (out.isCutShort)
      out.entries.push_back("... " + counted(length - index, "more item"));
    return {};
  }

  /// `kind` is nothing for the collection itself, rather than an iterator over it.
  Result<void> addTableEntries(TableCursor cursor, std::optional<IterationKind> kind, int level,
                               Composite &out) {
    size_t omitted = 0;
    while (const Value *entry = cursor.advance(rt)) {
      bool isMap = cursor.table->is<Map>();
      Value key = entry[0];
      Value value = entry[isMap];
      if (out.entries.size() >= options.maxArrayLength)
        ++omitted;
      else if (kind == IterationKind::Entries)
        out.entries.push_back(TRY(formatIndented(createArrayOf(rt, {key, value}), level - 1)));
      else if (kind || !isMap)
        out.entries.push_back(
            TRY(formatIndented(kind == IterationKind::Keys ? key : value, level)));
      else
        out.entries.push_back(TRY(formatIndented(key, level))
                                  .append(" => ")
                                  .append(TRY(formatIndented(value, level))));
    }
    if (omitted != 0)
      out.entries.push_back("... " + counted(omitted, "more item"));
    return {};
  }

  std::string formatBytes(const ArrayBuffer *buffer) const {
    if (buffer->isDetached)
      return "(detached)";
    std::string text;
    size_t shown = std::min<double>(buffer->byteLength, options.maxArrayLength);
    for (uint8_t byte : std::span(buffer->data, shown))
      text.append(text.empty() ? "" : " ")
          .append({"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 0xF]});
    if (buffer->byteLength > shown)
      text += " ... " + counted(buffer->byteLength - shown, "more byte");
    return special("[Uint8Contents]") + ": <" + text + '>';
  }

  /// Adds what the object holds other than in named properties.
  Result<void> addContents(Object *object, int level, Composite &out) {
    if (object->is<TypedArray>())
      return addElements(object, object->as<TypedArray>()->length, level, out);
    if (object->is<Array>())
      return addElements(object, object->as<Array>()->length, level, out);
    if (object->is<Map>() || object->is<Set>())
      return addTableEntries({static_cast<OrderedTable *>(object)}, std::nullopt, level, out);
    if (auto *iterator = Value(object).tryAs<TableIterator>())
      return addTableEntries(iterator->cursor, iterator->iterationKind, level, out);
    if (object->kind() == CellKind::WeakMap || object->kind() == CellKind::WeakSet) {
      out.entries = {special("<items unknown>")};
    } else if (auto *promise = Value(object).tryAs<Promise>()) {
      out.entries = {
          promise->state == Promise::State::Pending
              ? special("<pending>")
              : (promise->state == Promise::State::Rejected ? special("<rejected>") + ' ' : "") +
                    TRY(formatIndented(promise->result, level))};
    } else if (auto *buffer = Value(object).tryAs<ArrayBuffer>()) {
      out.entries = {formatBytes(buffer), "[byteLength]: " + std::to_string(buffer->byteLength)};
    } else if (auto *view = Value(object).tryAs<DataView>()) {
      out.entries = {"[byteLength]: " + std::to_string(view->byteLength().value_or(0)),
                     "[byteOffset]: " + std::to_string(view->byteOffset),
                     "[buffer]: " + TRY(formatIndented(view->buffer, level))};
    }
    return {};
  }

  Runtime &rt;
  InspectOptions options;
  size_t indentation = 0;
  /// Of the object that was opened last.
  int latestLevel = 0;
  RootedVector<Object *> ancestors{rt};
  /// The ancestors that have been met again, in the order of their reference numbers.
  RootedVector<Object *> circular{rt};
};

} // namespace

Result<void> appendInspection(Runtime &rt, std::string &out, Value value,
                              const InspectOptions &options) {
  out += TRY(Inspector(rt, options).format(value, 0));
  return {};
}

} // namespace kiln
