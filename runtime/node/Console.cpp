//===- Console.cpp - The console object -----------------------------------===//

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/collections/OrderedTable.h"
#include "runtime/core/string/Utf8.h"
#include "runtime/node/Inspect.h"
#include "runtime/node/InspectLayout.h"
#include "runtime/node/LazyProperties.h"
#include "runtime/node/Process.h"
#include "runtime/system/Output.h"

#include <cmath>
#include <cstdio>
#include <unistd.h>

namespace kiln {
namespace {

constexpr uint32_t kGroupIndentation = 2;

/// Null unless the program has the stream, and has replaced its `write`.
Object *interceptedStream(Runtime &rt, Stream stream) {
  Object *object = rt.agent ? rt.agent->roots.outputStreams[stream == Stream::Error] : nullptr;
  bool isIntercepted =
      object && lookupProperty(rt, object, keyOf(rt, "write")).value != rt.agent->roots.outputWrite;
  return isIntercepted ? object : nullptr;
}

Result<void> writeLine(Runtime &rt, Stream stream, std::string text) {
  if (uint32_t indentation = rt.agent ? rt.agent->consoleIndentation : 0)
    text = std::string(indentation, ' ') + indentLines(text, indentation);
  text += '\n';
  if (Object *object = interceptedStream(rt, stream)) {
    Value line = String::fromUtf8(rt, text);
    TRY(invoke(rt, object, keyOf(rt, "write"), {&line, 1}));
  } else {
    writeOutput(stream, text);
  }
  return {};
}

/// Spares a long text its copy.
bool tryWriteInPlace(Runtime &rt, Stream stream, Value line) {
  constexpr uint32_t kLongLine = 16 * 1024;
  if (!line.isString() || line.asString()->length < kLongLine ||
      (rt.agent && rt.agent->consoleIndentation != 0) || interceptedStream(rt, stream) ||
      !isNarrowAscii(line.asString()->flatten(rt)))
    return false;
  writeOutput(stream, line.asString()->latin1());
  writeOutput(stream, "\n");
  return true;
}

Result<InspectOptions> optionsFor(Runtime &rt, Stream stream) {
  InspectOptions options = TRY(defaultInspectOptions(rt));
  options.colors |= wantsColors(stream);
  return options;
}

Result<void> print(Runtime &rt, Stream stream, CallArgs args, std::string text = {}) {
  if (args.size() == 1 && text.empty() && tryWriteInPlace(rt, stream, args[0]))
    return {};
  if (args.size() == 1 && args[0].isString())
    args[0].asString()->appendUtf8To(rt, text);
  else
    TRY(appendFormatted(rt, text, args, TRY(optionsFor(rt, stream))));
  return writeLine(rt, stream, std::move(text));
}

Result<String *> toLabel(Runtime &rt, Value label) {
  return label.isUndefined() ? names::default_.string() : toString(rt, label);
}

Map *ensureMap(Runtime &rt, Object *&map) {
  if (!map)
    map = createObject<Map>(rt, nullptr);
  return map->as<Map>();
}

Map *counts(Runtime &rt) { return ensureMap(rt, agentOf(rt).roots.consoleCounts); }
Map *startTimes(Runtime &rt) { return ensureMap(rt, agentOf(rt).roots.consoleTimes); }

Result<void> printElapsed(Runtime &rt, String *label, CallArgs extra) {
  Value start = kilnMapGet(rt, startTimes(rt), label);
  if (start.isUndefined())
    return writeLine(rt, Stream::Error,
                     "Warning: No such label '" + label->toUtf8(rt) + "' for console.timeEnd()");
  double elapsed = millisecondsSinceStart() - start.asNumber();
  char text[32];
  std::snprintf(text, sizeof text, elapsed < 1000 ? ": %.3fms" : ": %.3fs",
                elapsed < 1000 ? elapsed : elapsed / 1000);
  return print(rt, Stream::Out, extra, label->toUtf8(rt) + text + (extra.empty() ? "" : " "));
}

/// The cells of console.table, by column.
class Table {
public:
  explicit Table(Runtime &rt) : rt(rt) {}

  /// Only these columns are then shown.
  Result<void> fixColumns(Value names) {
    RootedVector<Value> list(rt);
    TRY(createListFromArrayLike(rt, names, list));
    for (Value name : list)
      columns.push_back({TRY(toString(rt, name))->toUtf8(rt)});
    isFixed = true;
    return {};
  }

  Result<void> addRow(String *name, Value row) {
    columns[0].push_back(name->toUtf8(rt));
    if (!row.isObject())
      return setCell(values, row);
    for (Value key : TRY(enumerableOwnKeys(rt, row.asObject()))->values()) {
      std::string heading = key.asString()->toUtf8(rt);
      auto column = std::ranges::find_if(columns, [&](const Column &c) { return c[0] == heading; });
      if (column == columns.end() && !isFixed)
        column = columns.insert(column, {heading});
      if (column != columns.end())
        TRY(setCell(*column, TRY(getKeyed(rt, row, key))));
    }
    return {};
  }

  /// For a Map or a Set, whose entries are all that the table shows.
  Result<void> addEntries(OrderedTable *collection) {
    bool isMap = collection->is<Map>();
    columns = {{"(iteration index)"}};
    if (isMap)
      columns.push_back({"Key"});
    TableCursor cursor{collection};
    while (const Value *entry = cursor.advance(rt)) {
      Value value = entry[isMap];
      columns[0].push_back(std::to_string(columns[0].size() - 1));
      if (isMap)
        TRY(setCell(columns[1], entry[0]));
      TRY(setCell(values, value));
    }
    return {};
  }

  std::string render() {
    if (values.size() > 1)
      columns.push_back(values);
    std::vector<size_t> widths;
    for (Column &column : columns) {
      column.resize(columns[0].size());
      widths.push_back(displayWidth(std::ranges::max(column, {}, displayWidth)));
    }
    auto rule = [&](const char *left, const char *middle, const char *right) {
      std::string line;
      for (size_t width : widths) {
        line += line.empty() ? left : middle;
        for (size_t i = 0; i < width + 2; ++i)
          line += "─";
      }
      return line + right;
    };
    std::string text = rule("┌", "┬", "┐\n");
    for (size_t row = 0; row < columns[0].size(); ++row) {
      for (size_t i = 0; i < columns.size(); ++i)
        text.append("│ ")
            .append(columns[i][row])
            .append(widths[i] - displayWidth(columns[i][row]) + 1, ' ');
      text += row == 0 ? "│\n" + rule("├", "┼", "┤\n") : "│\n";
    }
    return text + rule("└", "┴", "┘");
  }

private:
  /// The heading comes first.
  using Column = std::vector<std::string>;

  Result<void> setCell(Column &column, Value value) {
    column.resize(columns[0].size());
    bool isBig = value.isObject() && !value.is<Array>() &&
                 TRY(enumerableOwnKeys(rt, value.asObject()))->length > 2;
    return appendInspection(
        rt, column.back(), value,
        {.depth = isBig ? -1.0 : 0.0, .maxArrayLength = 3, .breakLength = INFINITY});
  }

  Runtime &rt;
  std::vector<Column> columns = {{"(index)"}};
  Column values = {"Values"};
  bool isFixed = false;
};

} // namespace

Result<String *> renderTable(Runtime &rt, Value data, Value columns) {
  Table table(rt);
  if (data.is<Map>() || data.is<Set>()) {
    TRY(table.addEntries(static_cast<OrderedTable *>(data.asObject())));
    return String::fromUtf8(rt, table.render());
  }
  if (columns.is<Array>())
    TRY(table.fixColumns(columns));
  for (Value key : TRY(enumerableOwnKeys(rt, data.asObject()))->values())
    TRY(table.addRow(key.asString(), TRY(getKeyed(rt, data, key))));
  return String::fromUtf8(rt, table.render());
}

KILN_METHOD("console", "log", 0)
KILN_METHOD("console", "info", 0)
KILN_METHOD("console", "debug", 0)
KILN_METHOD("console", "dirxml", 0)
Result<void> consoleLog(Runtime &rt, CallArgs args) { return print(rt, Stream::Out, args); }

KILN_METHOD("console", "warn", 0)
KILN_METHOD("console", "error", 0)
Result<void> consoleError(Runtime &rt, CallArgs args) { return print(rt, Stream::Error, args); }

KILN_METHOD("console", "dir", 0)
Result<void> consoleDir(Runtime &rt, Value value, Value options) {
  std::string text;
  InspectOptions base = TRY(optionsFor(rt, Stream::Out));
  base.customInspect = false;
  TRY(appendInspection(rt, text, value, TRY(readInspectOptions(rt, options, base))));
  return writeLine(rt, Stream::Out, std::move(text));
}

KILN_METHOD("console", "assert", 0)
Result<void> consoleAssert(Runtime &rt, CallArgs args) {
  if (toBoolean(args[0]))
    return {};
  return print(rt, Stream::Error, args.from(1),
               args.size() < 2 ? "Assertion failed" : "Assertion failed: ");
}

KILN_METHOD("console", "trace", 0)
Result<void> consoleTrace(Runtime &rt, CallArgs args) {
  std::string message;
  TRY(appendFormatted(rt, message, args));
  Object *error =
      createError(rt, rt.intrinsic(IntrinsicId::ErrorPrototype), String::fromUtf8(rt, message));
  std::string stack = TRY(toString(rt, TRY(error->get(rt, names::stack))))->toUtf8(rt);
  return writeLine(rt, Stream::Error, stack.replace(0, stack.find_first_of(":\n"), "Trace"));
}

KILN_METHOD("console", "group", 0)
KILN_METHOD("console", "groupCollapsed", 0)
Result<void> consoleGroup(Runtime &rt, CallArgs args) {
  if (!args.empty())
    TRY(print(rt, Stream::Out, args));
  agentOf(rt).consoleIndentation += kGroupIndentation;
  return {};
}

KILN_METHOD("console", "groupEnd", 0)
void consoleGroupEnd(Runtime &rt) {
  uint32_t &indentation = agentOf(rt).consoleIndentation;
  indentation -= std::min(indentation, kGroupIndentation);
}

KILN_METHOD("console", "count", 0)
Result<void> consoleCount(Runtime &rt, Value labelValue) {
  String *label = TRY(toLabel(rt, labelValue));
  Value previous = kilnMapGet(rt, counts(rt), label);
  Value count = Value::number(previous.isUndefined() ? 1 : previous.asNumber() + 1);
  kilnMapSet(rt, counts(rt), label, count);
  return print(rt, Stream::Out, {&count, 1}, label->toUtf8(rt) + ": ");
}

KILN_METHOD("console", "countReset", 0)
Result<void> consoleCountReset(Runtime &rt, Value label) {
  kilnMapDelete(rt, counts(rt), TRY(toLabel(rt, label)));
  return {};
}

KILN_METHOD("console", "time", 0)
Result<void> consoleTime(Runtime &rt, Value label) {
  kilnMapSet(rt, startTimes(rt), TRY(toLabel(rt, label)), Value::number(millisecondsSinceStart()));
  return {};
}

KILN_METHOD("console", "timeLog", 0)
Result<void> consoleTimeLog(Runtime &rt, CallArgs args) {
  return printElapsed(rt, TRY(toLabel(rt, args[0])), args.from(1));
}

KILN_METHOD("console", "timeEnd", 0)
Result<void> consoleTimeEnd(Runtime &rt, Value labelValue) {
  String *label = TRY(toLabel(rt, labelValue));
  TRY(printElapsed(rt, label, {}));
  kilnMapDelete(rt, startTimes(rt), label);
  return {};
}

KILN_METHOD("console", "table", 0)
Result<void> consoleTable(Runtime &rt, Value data, Value columns) {
  if (!data.isObject())
    return print(rt, Stream::Out, {&data, 1});
  return writeLine(rt, Stream::Out, TRY(renderTable(rt, data, columns))->toUtf8(rt));
}

KILN_METHOD("console", "clear", 0)
void consoleClear() {
  if (isatty(STDOUT_FILENO))
    writeOutput(Stream::Out, "\x1b[1;1H\x1b[0J");
}

/// In Node, these only talk to an attached inspector.
KILN_METHOD("console", "profile", 0)
KILN_METHOD("console", "profileEnd", 0)
KILN_METHOD("console", "timeStamp", 0)
void consoleInspectorHint() {}

KILN_SET_UP("console")
void setUpConsole(Runtime &rt, Object *console) {
  defineLazyProperties(rt, console, kLazyConsoleMembers);
  defineToStringTag(rt, console, "console");
}

} // namespace kiln
