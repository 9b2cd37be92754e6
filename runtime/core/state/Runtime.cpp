//===- Runtime.cpp - The state of the virtual machine ---------------------===//

#include "runtime/core/state/Runtime.h"

#include "runtime/core/gc/Tracer.h"
#include "runtime/core/state/Code.h"
#include "runtime/core/string/AtomTable.h"
#include "runtime/core/vm/Errors.h"
#include "runtime/core/vm/EvalUnits.h"
#include "runtime/core/vm/Tiering.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's name for the top of the main stack.
extern "C" void *__libc_stack_end;

namespace kiln {

extern "C" {
constinit Runtime kilnRuntime{};
}

namespace {

/// Room for about as many interpreted calls as Node allows.
constexpr size_t kMaxStackBytes = 3 << 20;
/// For natives that run past the limit, and for the arguments and environment above the stack.
constexpr size_t kStackReserveBytes = 256 << 10;

std::span<char> currentStack() {
  // For the main thread, pthread_getattr_np would read /proc.
  if (gettid() == getpid()) {
    rlimit limit{};
    getrlimit(RLIMIT_STACK, &limit);
    size_t size = std::min<rlim_t>(limit.rlim_cur, 2 * kMaxStackBytes);
    return {static_cast<char *>(__libc_stack_end) - size, size};
  }
  pthread_attr_t attributes;
  void *lowest = nullptr;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {static_cast<char *>(lowest), size};
}

} // namespace

void Runtime::initialize(const RuntimeOptions &runtimeOptions) {
  options = runtimeOptions;
  std::span<char> stack = currentStack();
  stackBase = reinterpret_cast<uintptr_t>(stack.data() + stack.size());
  stackLimit = stackBase - std::min(kMaxStackBytes,
                                    stack.size() - std::min(kStackReserveBytes, stack.size() / 2));
  protectors = {true, true, true, true, true, true, true, true, true, true, true, true, true, true};
  instanceOfEpoch = 1;
  for (size_t i = 0; i < kCharacterStrings.size(); ++i)
    characterStrings[i] = characterString(i);

  heap.initialize(*this, options);
  atoms = new AtomTable;
  shapes.initialize();
  initializeCaches(*this);
  realm = &mainRealm;
  mainRealm.initialize(*this);
}

Thrown Runtime::throwStackOverflow() {
  return throwRangeError(*this, "Maximum call stack size exceeded");
}

Unit &Runtime::ensureBuiltinsUnit(const uint8_t *image) {
  Unit *&unit = realm == &mainRealm ? builtinsUnit : realm->builtinsUnit;
  if (!unit)
    unit = &Unit::create(*this, Image(image));
  return *unit;
}

void Runtime::traceRoots(Tracer &tracer) {
  tracer.visit(pendingException);
  shapes.traceRoots(tracer);
  if (evalUnits)
    evalUnits->traceRoots(*this, tracer);
  if (tiering)
    tiering->traceRoots(tracer);
}

void Runtime::followShapeChanges() {
  shapes.startFollowing();
  dropCachedAdditions(*this);
}

void Runtime::sweepWeakReferences(Tracer &tracer) {
  atoms->sweep(tracer);
  if (tiering)
    tiering->sweep(tracer);
  if (!tracer.isFullCollection())
    return;
  if (evalUnits)
    evalUnits->sweep(*this, tracer);
  sweepWatches(*this, tracer);
  if (shapes.sweep())
    sweepCaches(*this);
}

} // namespace kiln
