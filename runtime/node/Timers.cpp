//===- Timers.cpp - setTimeout, setInterval and setImmediate --------------===//
//
// Timers wait in a binary heap. Clearing or refreshing one leaves its old entry there,
// to be dropped when it reaches the top.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/async/AsyncContext.h"
#include "runtime/builtins/collections/OrderedTable.h"
#include "runtime/node/EventLoop.h"
#include "runtime/node/Process.h"
#include "runtime/system/Output.h"

#include <cmath>
#include <ctime>
#include <utility>

namespace kiln {
namespace {

struct Appointment;

struct Timer : SlottedObject {
  KILN_CELL_KIND(Timer)
  Value callback;
  /// Null if there are none.
  ValueArray *arguments;
  /// The one that counts; null if the timer is not waiting.
  Appointment *appointment;
  /// 0 until the timer is converted to a number.
  uint64_t number;
  /// In milliseconds; 0 for an immediate.
  uint32_t delay;
  bool repeats;
  bool isReferenced;
};

struct Appointment : Record {
  bool isCurrent() const { return timer->appointment == this; }

  Timer *timer;
  uint64_t due;
  uint64_t sequence;
};

Appointment *asAppointment(Value value) { return static_cast<Appointment *>(value.asCell()); }

bool isLater(Value a, Value b) {
  return std::pair(asAppointment(a)->due, asAppointment(a)->sequence) >
         std::pair(asAppointment(b)->due, asAppointment(b)->sequence);
}

// The standard library's heap functions would bypass the write barrier.
void pushHeap(Runtime &rt, Array *&heap, Value item) {
  appendTo(rt, heap, {item});
  uint32_t at = heap->length - 1;
  for (; at > 0 && isLater(heap->elements[(at - 1) / 2], item); at = (at - 1) / 2)
    heap->setElement(rt, at, heap->elements[(at - 1) / 2]);
  heap->setElement(rt, at, item);
}

void popHeap(Runtime &rt, Array *heap) {
  Value item = heap->elements[--heap->length];
  uint32_t at = 0;
  for (uint32_t child; (child = 2 * at + 1) < heap->length; at = child) {
    child += child + 1 < heap->length && isLater(heap->elements[child], heap->elements[child + 1]);
    if (!isLater(item, heap->elements[child]))
      break;
    heap->setElement(rt, at, heap->elements[child]);
  }
  if (at < heap->length)
    heap->setElement(rt, at, item);
}

void update(Runtime &rt, Timer *timer, Appointment *appointment, bool isReferenced) {
  agentOf(rt).referencedTimers +=
      (appointment && isReferenced) - (timer->appointment && timer->isReferenced);
  rt.heap.store(timer, timer->appointment, appointment);
  timer->isReferenced = isReferenced;
}

/// Timers that one task sets count from the same moment, so their delays alone order them.
uint64_t timeOfThisTurn(AgentState &agent) {
  double now = millisecondsSinceStart();
  constexpr double kLongTask = 10;
  if (agent.timedTurn != agent.turn || now - agent.turnTime > kLongTask) {
    agent.timedTurn = agent.turn;
    agent.turnTime = static_cast<uint64_t>(now);
  }
  return agent.turnTime;
}

void schedule(Runtime &rt, Timer *timer) {
  AgentState &agent = agentOf(rt);
  uint64_t due = timer->delay == 0 ? 0 : timeOfThisTurn(agent) + timer->delay;
  auto *appointment = createRecord<Appointment>(rt, timer, due, ++agent.timerSequence);
  update(rt, timer, appointment, timer->isReferenced);
  if (timer->delay == 0)
    appendTo(rt, agent.roots.immediates, {appointment});
  else
    pushHeap(rt, agent.roots.timers, appointment);
}

Map *timersByNumber(Runtime &rt) {
  Object *&map = agentOf(rt).roots.timersByNumber;
  if (!map)
    map = createObject<Map>(rt, nullptr);
  return map->as<Map>();
}

void cancel(Runtime &rt, Timer *timer) {
  update(rt, timer, nullptr, timer->isReferenced);
  if (timer->number != 0)
    kilnMapDelete(rt, timersByNumber(rt), Value::integer(timer->number));
}

Result<void> fire(Runtime &rt, Timer *timer) {
  if (timer->repeats)
    schedule(rt, timer);
  else
    cancel(rt, timer);
  return runTask(rt, timer->callback, timer,
                 timer->arguments ? timer->arguments->values() : std::span<Value>());
}

/// Null if no timer is waiting.
Appointment *earliest(Runtime &rt) {
  Array *heap = agentOf(rt).roots.timers;
  for (; heap && heap->length != 0; popHeap(rt, heap))
    if (asAppointment(heap->elements[0])->isCurrent())
      return asAppointment(heap->elements[0]);
  return nullptr;
}

Result<Object *> startTimer(Runtime &rt, Value callback, uint32_t delay, bool repeats,
                            CallArgs args) {
  TRY(requireCallback(rt, callback));
  callback = callbackInContext(rt, callback);
  ValueArray *arguments = args.empty() ? nullptr : ValueArray::create(rt, args);
  auto *timer = createSlotted<Timer>(rt, rt.intrinsic(IntrinsicId::TimeoutPrototype));
  timer->callback = callback;
  timer->arguments = arguments;
  timer->delay = delay;
  timer->repeats = repeats;
  timer->isReferenced = true;
  schedule(rt, timer);
  return timer;
}

Result<uint32_t> toDelay(Runtime &rt, Value value) {
  double delay = TRY(toNumber(rt, value));
  return delay >= 1 && delay <= INT32_MAX ? static_cast<uint32_t>(delay) : 1;
}

Result<Value> setReferenced(Runtime &rt, Value self, bool isReferenced) {
  Timer *timer = TRY(thisAs<Timer>(rt, self, "Timeout.prototype.ref"));
  update(rt, timer, timer->appointment, isReferenced);
  return self;
}

} // namespace

void sleepUntil(double time) {
  constexpr double kLongestNap = 999;
  for (double left; (left = time - millisecondsSinceStart()) > 0;) {
    flushOutput();
    timespec span = {.tv_nsec = static_cast<long>(std::min(left, kLongestNap) * 1e6)};
    nanosleep(&span, nullptr);
  }
}

bool hasPendingTimers(Runtime &rt) { return agentOf(rt).referencedTimers != 0; }

void listPendingTimers(Runtime &rt, Array *names) {
  for (Array *waiting : {agentOf(rt).roots.timers, agentOf(rt).roots.immediates})
    for (Value item : waiting ? waiting->values() : std::span<Value>())
      if (Appointment *next = asAppointment(item); next->isCurrent() && next->timer->isReferenced)
        names->push(rt, atomize(rt, next->timer->delay == 0 ? "Immediate" : "Timeout"));
}

double nextTimerDeadline(Runtime &rt) {
  if (Array *immediates = agentOf(rt).roots.immediates)
    for (Value value : immediates->values())
      if (asAppointment(value)->isCurrent() && asAppointment(value)->timer->isReferenced)
        return 0;
  Appointment *next = earliest(rt);
  return next ? next->due : INFINITY;
}

Result<void> runDueTimers(Runtime &rt) {
  // Node takes long enough to start that the main file's shortest timers are due at once.
  if (Appointment *next = earliest(rt);
      !std::exchange(agentOf(rt).hasRunTimers, true) && next && next->timer->delay == 1)
    sleepUntil(next->due);
  double now = millisecondsSinceStart();
  for (Appointment *next; (next = earliest(rt)) && next->due <= now;)
    TRY(fire(rt, next->timer));
  return {};
}

Result<void> runImmediates(Runtime &rt) {
  if (Array *immediates = std::exchange(agentOf(rt).roots.immediates, nullptr))
    for (Value appointment : immediates->values())
      if (asAppointment(appointment)->isCurrent())
        TRY(fire(rt, asAppointment(appointment)->timer));
  return {};
}

KILN_METHOD("globalThis", "setTimeout", 2)
Result<Object *> globalSetTimeout(Runtime &rt, CallArgs args) {
  return startTimer(rt, args[0], TRY(toDelay(rt, args[1])), /*repeats=*/false, args.from(2));
}

KILN_METHOD("globalThis", "setInterval", 2)
Result<Object *> globalSetInterval(Runtime &rt, CallArgs args) {
  return startTimer(rt, args[0], TRY(toDelay(rt, args[1])), /*repeats=*/true, args.from(2));
}

KILN_METHOD("globalThis", "setImmediate", 1)
Result<Object *> globalSetImmediate(Runtime &rt, CallArgs args) {
  return startTimer(rt, args[0], 0, /*repeats=*/false, args.from(1));
}

KILN_METHOD("globalThis", "clearTimeout", 1)
KILN_METHOD("globalThis", "clearInterval", 1)
KILN_METHOD("globalThis", "clearImmediate", 1)
void globalClearTimer(Runtime &rt, Value timer) {
  if (timer.isNumber() || timer.isString())
    timer = kilnMapGet(rt, timersByNumber(rt), Value::number(must(toNumber(rt, timer))));
  if (!timer.is<Timer>())
    return;
  cancel(rt, timer.as<Timer>());
  timer.as<Timer>()->callback = Value::undefined();
}

KILN_METHOD("%Timeout%.prototype", "ref", 0, Receiver)
Result<Value> timerRef(Runtime &rt, This self) { return setReferenced(rt, self, true); }

KILN_METHOD("%Timeout%.prototype", "unref", 0, Receiver)
Result<Value> timerUnref(Runtime &rt, This self) { return setReferenced(rt, self, false); }

KILN_METHOD("%Timeout%.prototype", "hasRef", 0)
Result<bool> timerHasRef(Runtime &rt, This self) {
  return TRY(thisAs<Timer>(rt, self, "Timeout.prototype.hasRef"))->isReferenced;
}

KILN_METHOD("%Timeout%.prototype", "refresh", 0, Receiver)
Result<Value> timerRefresh(Runtime &rt, This self) {
  if (Timer *timer = TRY(thisAs<Timer>(rt, self, "Timeout.prototype.refresh"));
      timer->callback.isCallable())
    schedule(rt, timer);
  return self;
}

KILN_METHOD("%Timeout%.prototype", "close", 0, Receiver)
KILN_ALIAS("%Timeout%.prototype", "@@dispose")
Value timerClose(Runtime &rt, This self) {
  globalClearTimer(rt, self);
  return self;
}

KILN_METHOD("%Timeout%.prototype", "@@toPrimitive", 0, Integer)
Result<Value> timerToPrimitive(Runtime &rt, This self) {
  Timer *timer = TRY(thisAs<Timer>(rt, self, "Timeout.prototype[Symbol.toPrimitive]"));
  if (timer->number == 0)
    timer->number = ++agentOf(rt).timerSequence;
  if (timer->appointment)
    kilnMapSet(rt, timersByNumber(rt), Value::integer(timer->number), timer);
  return Value::integer(timer->number);
}

KILN_TO_STRING_TAG(TimeoutPrototype, "Timeout")

} // namespace kiln
