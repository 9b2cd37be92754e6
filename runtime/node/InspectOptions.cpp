//===- InspectOptions.cpp - The options of util.inspect -------------------===//

#include "runtime/node/InspectOptions.h"

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/core/Core.h"
#include "runtime/node/Inspect.h"

#include <cmath>

namespace kiln {
namespace {

constexpr std::pair<std::string_view, bool InspectOptions::*> kInspectFlags[] = {
    {"showHidden", &InspectOptions::showHidden},
    {"colors", &InspectOptions::colors},
    {"customInspect", &InspectOptions::customInspect},
    {"showProxy", &InspectOptions::showProxy},
    {"numericSeparator", &InspectOptions::numericSeparator}};

/// For each, null means no limit.
constexpr std::pair<std::string_view, double InspectOptions::*> kInspectLimits[] = {
    {"depth", &InspectOptions::depth},
    {"maxArrayLength", &InspectOptions::maxArrayLength},
    {"maxStringLength", &InspectOptions::maxStringLength},
    {"breakLength", &InspectOptions::breakLength}};

/// Captures whether it uses colours.
Result<Value> stylize(Runtime &rt, Function *callee, CallArgs args) {
  if (!callee->captures()[0].isTrue())
    return args[0];
  std::string text = TRY(toString(rt, args[0]))->toUtf8(rt);
  return String::fromUtf8(rt, colorize(TRY(toString(rt, args[1]))->toUtf8(rt), text));
}

Result<Value> inspectValue(Runtime &rt, Function *, CallArgs args) {
  InspectOptions options = TRY(defaultInspectOptions(rt));
  // The older form is inspect(value, showHidden, depth, colors).
  if (args[1].isBoolean())
    options.showHidden = args[1].isTrue();
  if (args[2].isNumber() || args[2].isNull())
    options.depth = args[2].isNull() ? INFINITY : args[2].asNumber();
  if (!args[3].isUndefined())
    options.colors = toBoolean(args[3]);
  std::string text;
  TRY(appendInspection(rt, text, args[0], TRY(readInspectOptions(rt, args[1], options))));
  return String::fromUtf8(rt, text);
}

} // namespace

Result<InspectOptions> defaultInspectOptions(Runtime &rt) {
  Object *inspect = rt.agent ? rt.agent->roots.inspect : nullptr;
  if (!inspect)
    return InspectOptions();
  // It is an accessor until the program reads or writes it.
  PropertyLookup found = lookupOwnProperty(rt, inspect, keyOf(rt, "defaultOptions"));
  return readInspectOptions(rt, found.value, {});
}

Result<InspectOptions> readInspectOptions(Runtime &rt, Value object, InspectOptions options) {
  if (!object.isObject())
    return options;
  auto read = [&](std::string_view name) { return object.asObject()->get(rt, keyOf(rt, name)); };
  for (auto [name, flag] : kInspectFlags)
    if (Value value = TRY(read(name)); !value.isUndefined())
      options.*flag = toBoolean(value);
  for (auto [name, limit] : kInspectLimits)
    if (Value value = TRY(read(name)); !value.isUndefined())
      options.*limit = value.isNull() ? INFINITY : TRY(toNumber(rt, value));
  options.maxArrayLength = std::max(0.0, options.maxArrayLength);
  options.maxStringLength = std::max(0.0, options.maxStringLength);
  if (Value compact = TRY(read("compact")); !compact.isUndefined()) {
    options.isTight = compact.isTrue();
    options.compact = compact.isNumber() ? compact.asNumber() : 0;
  }
  if (Value sorted = TRY(read("sorted")); !sorted.isUndefined())
    options.sorted = sorted;
  if (Value getters = TRY(read("getters")); !getters.isUndefined()) {
    options.callsLoneGetters = getters.isTrue() || strictEquals(rt, getters, atomize(rt, "get"));
    options.callsGettersWithSetters =
        getters.isTrue() || strictEquals(rt, getters, atomize(rt, "set"));
  }
  options.source = object;
  return options;
}

Result<Object *> describeInspectOptions(Runtime &rt, const InspectOptions &options) {
  Object *object = Object::create(rt);
  auto add = [&](std::string_view name, Value value) {
    object->defineDirect(rt, keyOf(rt, name), value);
  };
  if (options.source.isObject())
    for (Value key : TRY(enumerableOwnKeys(rt, options.source.asObject()))->values())
      TRY(object->createDataProperty(rt, keyFromString(rt, key.asString()),
                                     TRY(getKeyed(rt, options.source, key))));
  add("stylize", createClosure<stylize>(rt, 2, {Value::boolean(options.colors)}));
  for (auto [name, flag] : kInspectFlags)
    add(name, Value::boolean(options.*flag));
  for (auto [name, limit] : kInspectLimits)
    add(name, Value::number(options.*limit));
  add("compact", options.isTight || options.compact == 0 ? Value::boolean(options.isTight)
                                                         : Value::number(options.compact));
  add("sorted", options.sorted);
  add("getters", options.callsLoneGetters == options.callsGettersWithSetters
                     ? Value::boolean(options.callsLoneGetters)
                     : atomize(rt, options.callsLoneGetters ? "get" : "set"));
  return object;
}

Result<Symbol *> customInspectSymbol(Runtime &rt) {
  return symbolFor(rt, atomizeStatic(rt, "nodejs.util.inspect.custom"));
}

Result<Object *> inspectFunction(Runtime &rt) {
  Object *&inspect = agentOf(rt).roots.inspect;
  if (!inspect) {
    Function *function = createClosure<inspectValue>(rt, 2, {});
    function->setName(rt, keyOf(rt, "inspect"));
    function->defineDirect(rt, keyOf(rt, "custom"), TRY(customInspectSymbol(rt)));
    inspect = function;
  }
  return inspect;
}

std::string colorize(std::string_view style, const std::string &text) {
  struct Color {
    std::string_view style;
    const char *on;
    const char *off = "39";
  };
  constexpr Color kColors[] = {{"special", "36"}, {"number", "33"},     {"bigint", "33"},
                               {"boolean", "33"}, {"undefined", "90"},  {"null", "1", "22"},
                               {"string", "32"},  {"symbol", "32"},     {"date", "35"},
                               {"regexp", "31"},  {"module", "4", "24"}};
  for (const Color &color : kColors)
    if (color.style == style)
      return std::string("\x1b[") + color.on + 'm' + text + "\x1b[" + color.off + 'm';
  return text;
}

} // namespace kiln
