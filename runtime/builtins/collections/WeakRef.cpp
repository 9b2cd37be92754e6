//===- WeakRef.cpp - WeakRef and FinalizationRegistry ---------------------===//

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/collections/Weak.h"
#include "runtime/core/gc/Tracer.h"

#include <unordered_map>

namespace kiln {
namespace {

struct Registration {
  /// Empty once it has died.
  Value target;
  Value heldValue;
};

/// By token. Those that have none, or whose token has died, are under a key of their own.
using Registrations = std::unordered_multimap<uint64_t, Registration>;

struct Registry : Object {
  KILN_CELL_KIND(FinalizationRegistry)
  void addWithoutToken(Registration registration) {
    registrations->emplace(Value::fromDouble(++anonymousCount).bits(), registration);
  }

  Value callback;
  /// Null while there are none. Otherwise the agent lists the registry, and so keeps it.
  Registrations *registrations;
  double anonymousCount;
  bool hasDeadTargets;
};

void keepForThisTurn(Runtime &rt, WeakRef *reference) {
  AgentState &agent = agentOf(rt);
  if (reference->keptInTurn == agent.turn)
    return;
  reference->keptInTurn = agent.turn;
  appendTo(rt, agent.roots.keptAlive, {reference->target});
}

void sweepRegistry(Tracer &tracer, Cell *cell) {
  auto *registry = cell->as<Registry>();
  std::vector<Registration> orphans;
  for (auto at = registry->registrations->begin(); at != registry->registrations->end();) {
    auto &[token, registration] = *at;
    if (!tracer.isLive(registration.target)) {
      registration.target = Value::empty();
      registry->hasDeadTargets = true;
    }
    if (tracer.isLive(Value::fromBits(token))) {
      ++at;
    } else {
      orphans.push_back(registration);
      at = registry->registrations->erase(at);
    }
  }
  for (Registration orphan : orphans)
    registry->addWithoutToken(orphan);
}

Result<void> cleanUp(Runtime &rt, Registry *registry) {
  registry->hasDeadTargets = false;
  RootedVector<Value> heldValues(rt);
  std::erase_if(*registry->registrations, [&](const auto &item) {
    if (item.second.target.isEmpty())
      heldValues.push_back(item.second.heldValue);
    return item.second.target.isEmpty();
  });
  for (Value held : heldValues)
    TRY(call(rt, registry->callback, Value::undefined(), {held}));
  return {};
}

} // namespace

void traceWeakRef(Tracer &tracer, Cell *cell) {
  static constexpr WeakHooks kHooks = {nullptr, [](Tracer &tracer, Cell *cell) {
                                         if (!tracer.isLive(cell->as<WeakRef>()->target))
                                           cell->as<WeakRef>()->target = Value::undefined();
                                       }};
  tracer.deferWeak(cell, kHooks);
}

void traceRegistry(Tracer &tracer, Cell *cell) {
  static constexpr WeakHooks kHooks = {nullptr, sweepRegistry};
  auto *registry = cell->as<Registry>();
  tracer.visit(registry->callback);
  if (!registry->registrations)
    return;
  for (auto &[token, registration] : *registry->registrations)
    tracer.visit(registration.heldValue);
  tracer.deferWeak(cell, kHooks);
}

Result<void> finishWeakWork(Runtime &rt) {
  AgentState &agent = agentOf(rt);
  agent.roots.keptAlive = nullptr;
  ++agent.turn;
  Array *registries = agent.roots.registries;
  for (uint32_t i = 0; registries && i < registries->length;) {
    auto *registry = registries->elements[i].as<Registry>();
    if (registry->hasDeadTargets)
      TRY(cleanUp(rt, registry));
    if (!registry->registrations->empty()) {
      ++i;
      continue;
    }
    delete registry->registrations;
    registry->registrations = nullptr;
    registries->setElement(rt, i, registries->values().back());
    --registries->length;
  }
  return {};
}

KILN_CONSTRUCTOR("WeakRef", 1, Instance)
Result<Object *> weakRefConstructor(Runtime &rt, NewTarget newTarget, Value target) {
  TRY(requireNew(rt, newTarget, IntrinsicId::WeakRef));
  if (!canBeHeldWeakly(target))
    return throwTypeError(rt, "WeakRef: invalid target");
  auto *reference =
      createObject<WeakRef>(rt, TRY(prototypeFor(rt, newTarget, IntrinsicId::WeakRef)));
  reference->target = target;
  keepForThisTurn(rt, reference);
  return reference;
}

KILN_METHOD("WeakRef.prototype", "deref", 0, None)
Result<Value> weakRefDeref(Runtime &rt, This self) {
  WeakRef *reference = TRY(thisAs<WeakRef>(rt, self, "WeakRef.prototype.deref"));
  Value target = reference->target;
  keepForThisTurn(rt, reference);
  return target;
}

KILN_CONSTRUCTOR("FinalizationRegistry", 1, Instance)
Result<Object *> registryConstructor(Runtime &rt, NewTarget newTarget, Value callback) {
  TRY(requireNew(rt, newTarget, IntrinsicId::FinalizationRegistry));
  if (!callback.isCallable())
    return throwTypeError(rt, "FinalizationRegistry: cleanup must be callable");
  auto *registry = createObject<Registry>(
      rt, TRY(prototypeFor(rt, newTarget, IntrinsicId::FinalizationRegistry)));
  registry->callback = callback;
  return registry;
}

KILN_METHOD("FinalizationRegistry.prototype", "register", 2, None)
Result<void> registryRegister(Runtime &rt, This self, Value target, Value heldValue, Value token) {
  auto *registry = TRY(thisAs<Registry>(rt, self, "FinalizationRegistry.prototype.register"));
  if (!canBeHeldWeakly(target))
    return throwTypeError(rt, "FinalizationRegistry.prototype.register: invalid target");
  if (target == heldValue)
    return throwTypeError(
        rt, "FinalizationRegistry.prototype.register: target and holdings must not be same");
  if (!token.isUndefined() && !canBeHeldWeakly(token))
    return throwTypeError(rt, "Invalid unregisterToken ('{}')", token);
  if (!registry->registrations) {
    appendTo(rt, agentOf(rt).roots.registries, {registry});
    registry->registrations = new Registrations;
  }
  if (token.isUndefined())
    registry->addWithoutToken({target, heldValue});
  else
    registry->registrations->emplace(token.bits(), Registration{target, heldValue});
  rt.heap.writeBarrierAll(registry);
  return {};
}

KILN_METHOD("FinalizationRegistry.prototype", "unregister", 1, None)
Result<bool> registryUnregister(Runtime &rt, This self, Value token) {
  auto *registry = TRY(thisAs<Registry>(rt, self, "FinalizationRegistry.prototype.unregister"));
  if (!canBeHeldWeakly(token))
    return throwTypeError(rt, "Invalid unregisterToken ('{}')", token);
  return registry->registrations && registry->registrations->erase(token.bits()) != 0;
}

KILN_TO_STRING_TAG(WeakRefPrototype, "WeakRef")
KILN_TO_STRING_TAG(FinalizationRegistryPrototype, "FinalizationRegistry")

} // namespace kiln
