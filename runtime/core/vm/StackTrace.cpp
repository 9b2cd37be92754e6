//===- StackTrace.cpp - Capturing and formatting the call stack -----------===//

#include "runtime/core/vm/StackTrace.h"

#include "frontend/source/Diagnostic.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/interpreter/Frame.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln {
namespace {

constexpr size_t kDefaultFrameLimit = 10;
constexpr size_t kMaxFrameLimit = 10000;
/// How far down the stack the call to skip through is looked for.
constexpr size_t kMaxSkippedFrames = 32;

/// What is kept of the stack until `stack` is read.
struct StackTrace : Cell {
  KILN_CELL_KIND(StackTrace)
  std::span<CodePosition> positions() {
    return {reinterpret_cast<CodePosition *>(this + 1), count};
  }

  /// Null until it is formatted.
  String *text;
  /// Null unless setOrigin has been called.
  String *origin;
  size_t count;
};

/// What a function's prologue pushes.
struct NativeFrame {
  const NativeFrame *caller;
  const void *returnAddress;
};

Value dataProperty(Runtime &rt, Object *object, PropertyKey key) {
  PropertyLookup found = lookupProperty(rt, object, key);
  return found.kind == PropertyLookup::Kind::Data ? found.value : Value::undefined();
}

size_t frameLimit(Runtime &rt) {
  Object *constructor = rt.realm->intrinsics[static_cast<size_t>(IntrinsicId::Error)];
  if (!constructor)
    return kDefaultFrameLimit;
  Value limit = dataProperty(rt, constructor, names::stackTraceLimit);
  if (!limit.isNumber() || !(limit.asNumber() > 0))
    return 0;
  return static_cast<size_t>(std::min<double>(limit.asNumber(), kMaxFrameLimit));
}

uint32_t sourceOffsetOf(CodePosition position) {
  return position.code->unit->image.sourceOffset(*position.code->record, position.offset);
}

/// What V8 puts before the name of a method: the class that declares it, or "Object". V8 asks the
/// receiver, which compiled code does not keep. Empty for any other function.
std::string typeNameOf(const Code &code) {
  Image image = code.unit->image;
  const FunctionRecord &method = *code.record;
  std::string name = image.utf8(method.name);
  if (method.kind != FunctionKind::Method || name.empty() ||
      name.find_first_of(" #<[") != std::string::npos)
    return "";
  // A constructor's source is that of its whole class.
  for (const FunctionRecord &other : image.functions())
    if (other.isClassConstructor() && other.parent == method.parent &&
        other.sourceStart <= method.sourceStart && method.sourceEnd <= other.sourceEnd)
      return image.utf8(other.name);
  return "Object";
}

Result<String *> format(Runtime &rt, Object *error, StackTrace *trace) {
  std::string calls;
  for (CodePosition position : trace->positions())
    calls += "\n    at " + formatCall(position);
  Value parts[] = {TRY(headingOfStack(rt, error)), String::fromUtf8(rt, calls)};
  return concatStrings(rt, parts);
}

/// The receiver or the nearest of its prototypes that has a stack; else null.
Object *stackHolder(Runtime &rt, Value receiver) {
  Object *object = receiver.isObject() ? receiver.asObject() : nullptr;
  while (object && !object->findSlot(rt, symbols::stackTrace))
    object = object->prototype(rt);
  return object;
}

/// Null if it has none, or its `stack` has been replaced.
StackTrace *traceOf(Runtime &rt, Value error) {
  Object *holder = stackHolder(rt, error);
  return holder ? holder->findSlot(rt, symbols::stackTrace).value->tryAs<StackTrace>() : nullptr;
}

Result<Value> getStack(Runtime &rt, Function *, Value receiver, const Value *, uint32_t, Value) {
  Object *holder = stackHolder(rt, receiver);
  Value stack = holder ? *holder->findSlot(rt, symbols::stackTrace).value : Value::undefined();
  auto *trace = stack.tryAs<StackTrace>();
  if (!trace)
    return stack;
  if (trace->text)
    return trace->text;
  if (Value prepared = TRY(prepareStackTrace(rt, holder, trace->positions()));
      !prepared.isEmpty()) {
    holder->defineDirect(rt, symbols::stackTrace, prepared, attribute::kWritable);
    return prepared;
  }
  rt.heap.store(trace, trace->text, TRY(format(rt, holder, trace)));
  return trace->text;
}

Result<Value> setStack(Runtime &rt, Function *, Value receiver, const Value *args, uint32_t count,
                       Value) {
  if (Object *holder = count != 0 ? stackHolder(rt, receiver) : nullptr)
    holder->defineDirect(rt, symbols::stackTrace, args[0], attribute::kWritable);
  return Value::undefined();
}

Value stackAccessor(Runtime &rt) {
  Value &pair = rt.realm->value(RealmValue::StackAccessor);
  if (pair.isEmpty())
    pair = AccessorPair::create(rt, Function::createNative(rt, {.entry = getStack}),
                                Function::createNative(rt, {.entry = setStack, .length = 1}));
  return pair;
}

} // namespace

[[gnu::noinline]] void collectStack(Runtime &rt, size_t limit, std::vector<CodePosition> &positions,
                                    bool withBuiltins) {
  limit += positions.size();
  auto add = [&](CodePosition position) __attribute__((always_inline)) {
    if (positions.size() < limit && (withBuiltins || !position.code->unit->isBuiltins()))
      positions.push_back(position);
  };
  // Interpreter frames lie on the native stack, so their addresses say where they belong.
  Frame *frame = rt.topFrame;
  auto addInterpretedBelow = [&](uintptr_t address) {
    for (; frame && reinterpret_cast<uintptr_t>(frame) < address && positions.size() < limit;
         frame = frame->parent)
      add({frame->code, frame->offset()});
  };
  // No program code runs meanwhile, so one serves all calls.
  static auto &compiled = *new std::vector<CodePosition>;
  for (const auto *native = static_cast<const NativeFrame *>(__builtin_frame_address(0));
       rt.tiering && positions.size() < limit && native->caller > native &&
       reinterpret_cast<uintptr_t>(native->caller + 1) <= rt.stackBase;
       native = native->caller) {
    addInterpretedBelow(reinterpret_cast<uintptr_t>(native));
    compiled.clear();
    if (rt.tiering->describeFrame(native->returnAddress, native->caller, compiled) && frame)
      frame = frame->parent;
    for (CodePosition position : compiled)
      add(position);
  }
  addInterpretedBelow(UINTPTR_MAX);
}

void captureStackTrace(Runtime &rt, Object *object, const Code *skipThrough) {
  size_t limit = frameLimit(rt);
  static auto &positions = *new std::vector<CodePosition>;
  positions.clear();
  collectStack(rt, limit + (skipThrough ? kMaxSkippedFrames : 0), positions);
  std::span<CodePosition> kept = positions;
  if (auto skipped = std::ranges::find(kept, skipThrough, &CodePosition::code);
      skipped != kept.end())
    kept = {skipped + 1, kept.end()};
  kept = kept.first(std::min(limit, kept.size()));

  auto *trace =
      rt.heap.allocateCell<StackTrace>(Cell::makeHeader(StackTrace::kKind), kept.size_bytes());
  trace->text = trace->origin = nullptr;
  trace->count = kept.size();
  std::ranges::copy(kept, trace->positions().begin());
  Value accessor = stackAccessor(rt);
  constexpr Attributes kAccessorAttributes = attribute::kAccessor | attribute::kConfigurable;
  if (object->layoutIndex() != emptyLayoutOf(CellKind::Error)) {
    object->defineDirect(rt, symbols::stackTrace, trace, attribute::kWritable);
    object->defineDirect(rt, names::stack, accessor, kAccessorAttributes);
    return;
  }
  // A new error gets both in one step, and room for its message.
  object->reserveOutOfLine(rt, 3);
  Layout &first =
      rt.shapes.withProperty(object->layout(rt), symbols::stackTrace, attribute::kWritable);
  object->setLayout(rt, rt.shapes.withProperty(first, names::stack, kAccessorAttributes).index);
  rt.heap.store(object->storage, object->storage->slots()[0], trace);
  rt.heap.store(object->storage, object->storage->slots()[1], accessor);
}

std::string formatCall(CodePosition position) {
  Image image = position.code->unit->image;
  const FunctionRecord &record = *position.code->record;
  LineColumn at = image.lineColumn(sourceOffsetOf(position));
  std::string place = std::string(image.fileName()) + ":" + std::to_string(at.line) + ":" +
                      std::to_string(at.column);
  std::string name = image.utf8(record.displayName);
  if (record.isClassConstructor())
    name.insert(0, "new ");
  if (std::string type = typeNameOf(*position.code); !type.empty())
    name = type + '.' + image.utf8(record.name);
  if (record.kind == FunctionKind::TopLevel)
    name = image.header().sourceKind == SourceKind::CommonJs ? "Object.<anonymous>" : "";
  return name.empty() ? place : name + " (" + place + ")";
}

void setOrigin(Runtime &rt, Value error, std::string_view origin) {
  StackTrace *trace = traceOf(rt, error);
  rt.heap.store(trace, trace->origin, String::fromUtf8(rt, origin));
}

std::string describeOrigin(Runtime &rt, Value error) {
  StackTrace *trace = traceOf(rt, error);
  if (trace && trace->origin)
    return trace->origin->toUtf8(rt);
  if (!trace)
    return "";
  // The program's own line says more than one of a builtin module.
  auto place = std::ranges::find_if(trace->positions(), [](CodePosition position) {
    return !position.code->unit->image.fileName().starts_with("node:");
  });
  if (place == trace->positions().end())
    return "";
  Image image = place->code->unit->image;
  uint32_t offset = sourceOffsetOf(*place);
  return std::string(image.fileName()) + ":" + std::to_string(image.lineColumn(offset).line) +
         "\n" + sourceExcerpt(image.source(), offset);
}

void traceStackTrace(Tracer &tracer, Cell *cell) {
  auto *trace = cell->as<StackTrace>();
  tracer.visit(trace->text);
  tracer.visit(trace->origin);
  for (const CodePosition &position : trace->positions())
    position.code->trace(tracer);
}

} // namespace kiln
