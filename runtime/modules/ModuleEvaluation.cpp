//===- ModuleEvaluation.cpp - Running modules in order --------------------===//
//
// ECMA-262 #sec-moduleevaluation: a depth-first walk in which each cycle finishes as a whole,
// and a module waits for the top-level awaits of its dependencies.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/async/Jobs.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/core/vm/Upcalls.h"
#include "runtime/modules/Module.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/Modules.h"

#include <set>

namespace kiln {
namespace {

using Status = Module::Status;

bool hasTopLevelAwait(const Module &module) {
  return module.unit && module.unit->image.function(0).isAsync;
}
bool hasFailed(const Module &module) { return !module.roots.error.isEmpty(); }

/// How a native closure holds a module.
Value idOf(const Module &module) { return Value::integer(module.id); }
Module &moduleWithId(Runtime &rt, Value id) { return *rt.modules->all[id.asInt32()]; }

Result<Value> execute(Runtime &rt, Module &module) {
  if (!module.unit) {
    TRY(evaluateWrapped(rt, module));
    return Value::undefined();
  }
  return call(rt, Function::create(rt, module.unit->code(0)), Value::undefined());
}

void finish(Runtime &rt, Module &module) {
  module.status = Status::Evaluated;
  module.asyncOrder = 0;
  if (Promise *promise = module.roots.evaluation)
    promise->settle(rt, hasFailed(module) ? Promise::State::Rejected : Promise::State::Fulfilled,
                    hasFailed(module) ? module.roots.error : Value::undefined());
}

void failWithAncestors(Runtime &rt, Module &first, Value error) {
  for (std::vector<Module *> pending{&first}; !pending.empty();) {
    Module &module = *pending.back();
    pending.pop_back();
    if (module.status == Status::Evaluated)
      continue;
    module.roots.error = error;
    finish(rt, module);
    pending.insert(pending.end(), module.asyncParents.rbegin(), module.asyncParents.rend());
  }
}

/// The modules that can run now that `finished` has, in the order in which they began to wait.
std::vector<Module *> unblockedAncestors(Module &finished) {
  std::vector<Module *> ready;
  for (std::vector<Module *> pending{&finished}; !pending.empty();) {
    Module &module = *pending.back();
    pending.pop_back();
    for (Module *parent : module.asyncParents) {
      if (hasFailed(*parent) || hasFailed(*parent->cycleRoot) || --parent->pendingDependencies != 0)
        continue;
      ready.push_back(parent);
      if (!hasTopLevelAwait(*parent))
        pending.push_back(parent);
    }
  }
  std::ranges::sort(ready, {}, &Module::asyncOrder);
  return ready;
}

Result<void> executeAsync(Runtime &rt, Module &module);

Result<Value> onModuleFulfilled(Runtime &rt, Function *callee, CallArgs) {
  Module &module = moduleWithId(rt, callee->captures()[0]);
  if (module.status == Status::Evaluated)
    return Value::undefined();
  finish(rt, module);
  for (Module *next : unblockedAncestors(module)) {
    if (next->status == Status::Evaluated)
      continue;
    bool isAsync = hasTopLevelAwait(*next);
    if (isAsync ? executeAsync(rt, *next).isException() : execute(rt, *next).isException())
      failWithAncestors(rt, *next, rt.takeException());
    else if (!isAsync)
      finish(rt, *next);
  }
  return Value::undefined();
}

Result<Value> onModuleRejected(Runtime &rt, Function *callee, CallArgs args) {
  failWithAncestors(rt, moduleWithId(rt, callee->captures()[0]), args[0]);
  return Value::undefined();
}

Result<void> executeAsync(Runtime &rt, Module &module) {
  auto *promise = TRY(execute(rt, module)).as<Promise>();
  performThen(rt, promise, createClosure<onModuleFulfilled>(rt, 0, {idOf(module)}),
              createClosure<onModuleRejected>(rt, 1, {idOf(module)}));
  return {};
}

/// ECMA-262 #sec-innermoduleevaluation. A module's position in `stack` serves as its index.
Result<void> evaluateInner(Runtime &rt, Module &module, std::vector<Module *> &stack) {
  TRY(rt.checkStack());
  if (hasFailed(module))
    return rt.throwValue(module.roots.error);
  if (module.status != Status::Linked)
    return {};
  module.status = Status::Evaluating;
  uint32_t index = module.ancestorIndex = stack.size();
  stack.push_back(&module);
  for (Module *dependency : module.requested) {
    TRY(evaluateInner(rt, *dependency, stack));
    if (dependency->status == Status::Evaluating)
      module.ancestorIndex = std::min(module.ancestorIndex, dependency->ancestorIndex);
    else
      dependency = dependency->cycleRoot;
    if (hasFailed(*dependency))
      return rt.throwValue(dependency->roots.error);
    if (dependency->asyncOrder != 0) {
      ++module.pendingDependencies;
      dependency->asyncParents.push_back(&module);
    }
  }
  if (module.pendingDependencies != 0 || hasTopLevelAwait(module)) {
    module.asyncOrder = ++rt.modules->asyncCount;
    if (module.pendingDependencies == 0)
      TRY(executeAsync(rt, module));
  } else {
    TRY(execute(rt, module));
  }
  for (; module.ancestorIndex == index && stack.size() > index; stack.pop_back()) {
    stack.back()->status =
        stack.back()->asyncOrder != 0 ? Status::EvaluatingAsync : Status::Evaluated;
    stack.back()->cycleRoot = &module;
  }
  return {};
}

Result<void> evaluateGraph(Runtime &rt, Module &module) {
  std::vector<Module *> stack;
  if (!evaluateInner(rt, module, stack).isException())
    return {};
  module.roots.error = rt.pendingException;
  for (Module *member : stack) {
    member->status = Status::Evaluated;
    member->roots.error = module.roots.error;
  }
  return Thrown{};
}

Promise *evaluate(Runtime &rt, Module &start) {
  Module &module = start.cycleRoot ? *start.cycleRoot : start;
  if (module.roots.evaluation)
    return module.roots.evaluation;
  Promise *promise = module.roots.evaluation = Promise::create(rt);
  if (evaluateGraph(rt, module).isException())
    rt.takeException();
  if (hasFailed(module) || module.asyncOrder == 0)
    finish(rt, module);
  return promise;
}

Result<void> readImportOptions(Runtime &rt, Value options,
                               std::vector<ImportAttribute> &attributes) {
  if (options.isUndefined())
    return {};
  if (!options.isObject())
    return throwTypeError(rt, "The second argument to import() must be an object");
  Value with = TRY(getProperty(rt, options, keyOf(rt, "with")));
  if (with.isUndefined())
    return {};
  if (!with.isObject())
    return throwTypeError(rt, "The 'options.with' must be an object");
  for (Value key : TRY(enumerableOwnKeys(rt, with.asObject()))->values()) {
    Value value = TRY(getKeyed(rt, with, key));
    if (!value.isString())
      return throwTypeError(rt, "Import attribute value must be a string");
    attributes.emplace_back(key.asString()->toUtf8(rt), value.asString()->toUtf8(rt));
  }
  return {};
}

Result<Module *> loadImported(Runtime &rt, Unit &referrer, Value specifier, Value options) {
  std::string text = TRY(toString(rt, specifier))->toUtf8(rt);
  std::vector<ImportAttribute> attributes;
  TRY(readImportOptions(rt, options, attributes));
  return loadModule(rt, referrer, text, attributes);
}

Result<Value> giveNamespace(Runtime &rt, Function *callee, CallArgs) {
  return namespaceOf(rt, moduleWithId(rt, callee->captures()[0]));
}

/// Runs as a job, so never in the middle of another module's evaluation.
Result<Value> continueImport(Runtime &rt, Function *callee, CallArgs) {
  Module &module = moduleWithId(rt, callee->captures()[0]);
  auto *promise = callee->captures()[1].as<Promise>();
  if (linkModule(rt, module).isException())
    promise->reject(rt, rt.takeException());
  else
    performThen(rt, evaluate(rt, module), createClosure<giveNamespace>(rt, 0, {idOf(module)}),
                Value::undefined(), {.promise = promise});
  return Value::undefined();
}

Result<Value> throwCaptured(Runtime &rt, Function *callee, CallArgs) {
  return rt.throwValue(callee->captures()[0]);
}

/// The failure of the entry module is an uncaught exception, not an unhandled rejection.
Result<Value> onProgramRejected(Runtime &rt, Function *, CallArgs args) {
  enqueueJob(rt, JobKind::Call, createClosure<throwCaptured>(rt, 0, {args[0]}), Value::undefined());
  return Value::undefined();
}

/// It runs as a job, so that the entry module's promise reactions come before its `nextTick`
/// callbacks, as in Node.
Result<Value> evaluateProgram(Runtime &rt, Function *, CallArgs) {
  performThen(rt, evaluate(rt, *rt.modules->main), Value::undefined(),
              createClosure<onProgramRejected>(rt, 1, {}));
  return Value::undefined();
}

} // namespace

Result<void> evaluateAtOnce(Runtime &rt, Module &module) {
  TRY(linkModule(rt, module));
  std::set<Module *> reached{&module};
  for (std::vector<Module *> pending{&module}; !pending.empty();) {
    Module &next = *pending.back();
    pending.pop_back();
    if (hasTopLevelAwait(next))
      return throwModuleError(rt, "ERR_REQUIRE_ASYNC_MODULE", IntrinsicId::ErrorPrototype,
                              "require() cannot be used on an ESM graph with top-level await. Use "
                              "import() instead.\n  Requiring {}\n  The await is in {}",
                              module.location.path, next.location.path);
    if (next.status == Status::Evaluating)
      return throwModuleError(rt, "ERR_REQUIRE_CYCLE_MODULE", IntrinsicId::ErrorPrototype,
                              "Cannot require() ES Module {} in a cycle.", module.location.path);
    for (Module *dependency : next.requested)
      if (reached.insert(dependency).second)
        pending.push_back(dependency);
  }
  if (module.status != Status::Evaluated)
    TRY(evaluateGraph(rt, module));
  if (hasFailed(module))
    return rt.throwValue(module.roots.error);
  return {};
}

Result<Value> runModule(Runtime &rt, Unit &unit) {
  Module &module = registerModule(rt, unit, {std::string(unit.image.fileName())});
  rt.modules->main = &module;
  TRY(linkModule(rt, module));
  enqueueJob(rt, JobKind::Call, createClosure<evaluateProgram>(rt, 0, {}), Value::undefined());
  return Value::undefined();
}

bool isStillAwaiting(const Unit &unit) { return unit.module && unit.module->asyncOrder != 0; }

Result<Value> importModule(Runtime &rt, Unit &referrer, Value specifier, Value options) {
  Promise *promise = Promise::create(rt);
  Result<Module *> module = loadImported(rt, referrer, specifier, options);
  if (module.isException())
    promise->reject(rt, rt.takeException());
  else
    enqueueJob(rt, JobKind::Call,
               createClosure<continueImport>(rt, 0, {idOf(*module.value()), promise}),
               Value::undefined());
  return promise;
}

} // namespace kiln
