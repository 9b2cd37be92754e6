//===- Tiers.h - Decides which code runs each function --------------------===//
//
// A function starts in the code that the build gave it, or in the interpreter. Once it is
// warm there it gets baseline code, which profiles it, and once it is hot it is optimized.
// Optimized code, the build's too, is retired if it keeps deoptimizing.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "jit/baseline/BaselineCode.h"
#include "jit/code/CodeMap.h"
#include "jit/code/SharedWords.h"
#include "jit/compiler/CompileThread.h"
#include "jit/compiler/JitTask.h"
#include "jit/feedback/LiveFacts.h"
#include "jit/regexp/RegExpJit.h"
#include "jit/tiering/TierObserver.h"

#include <set>

namespace kiln {

struct LoopState {
  /// It has no module if the loop is not compiled.
  CompiledFunction entry;
  /// How often baseline code has gone into `entry`.
  uint32_t entryUses = 0;
  /// A loop inside it is hot, but does not run long by itself.
  bool isWanted = false;
  /// The count of its header at which it is next looked at.
  uint64_t dueAt = 0;
  /// The counts of the function and of the loop around it, when it was last looked at.
  uint64_t callsBefore = 0;
  uint64_t outerRoundsBefore = 0;
};

/// Code::tierData, once a function has looped or become warm.
struct FunctionState {
  std::unique_ptr<BaselineCode> baseline;
  std::vector<LoopState> loops;
  /// Rounds of loops in the interpreter.
  uint64_t rounds = 0;
  /// The count of baseline entries at which it is optimized.
  uint64_t dueAt = 0;
  uint32_t retirements = 0;
  /// Its Code's entry is optimized code.
  bool isOptimized = false;
  uint32_t brokenAssumptions = 0;
  uint32_t postponements = 0;
  bool hasAskedForBaseline = false;
  bool isCompiling = false;
  bool staysInBaseline = false;
};

class Tiers final : public Tiering {
public:
  /// Makes the runtime's Tiering.
  static Tiers &install(Runtime &rt);
  static Tiers &of(Runtime &rt) { return *static_cast<Tiers *>(rt.tiering); }

  // BuiltCode.cpp
  /// Gives the entry file. The program's machine code ends at `codeEnd`.
  Unit &load(const BuiltProgram &program, const void *codeEnd);

  // Tiers.cpp
  static FunctionState &stateOf(Code &code);
  void codeCreated(Code &code) override;
  void finish() override;
  void assumptionsBroken() override;
  void capacityChosen(const Code &newTarget, const Object *prototype, uint32_t capacity) override;
  bool describeFrame(const void *returnAddress, const void *framePointer,
                     std::vector<CodePosition> &positions) override;

  // Warming.cpp
  std::optional<Result<Value>> enterLoop(Frame &frame, uint32_t loop) override;
  /// The Entry of a function that is not compiled yet.
  static Result<Value> enterCounting(Runtime &rt, Function *callee, Value thisValue,
                                     const Value *args, uint32_t count, Value newTarget);
  /// Finishes the innermost frame after a deoptimization, and pops it.
  Result<Value> resume(Frame &frame);

  // Heating.cpp
  /// For baseline code whose countdown has run out. Gives where it goes on, or null for the block.
  const void *visitBlock(Frame &frame, uint32_t block);

  // Compiling.cpp
  /// Null if it has none.
  static Profile *profileOf(const Code &code);
  static Caution cautionFor(Code &code);
  /// For an exit that was not planned. `returnAddress` is that of the exiting function.
  void noteDeopt(CompiledFunction function, ExitCause cause, const void *returnAddress);

  // HeldValues.cpp
  void traceRoots(Tracer &tracer) override;
  void sweep(Tracer &tracer) override;

  // Freeing.cpp
  void forgetUnits(std::span<Unit *const> dead) override;

  // Report.cpp
  void printStats() override;
  const char *tierOf(Code &code) override;
  void traceCache(const std::string &detail) override;

  RegExpJit &matchers() override { return regExpJit; }

  CodeMap codeMap;
  CompileThread compileThread;
  RegExpJit regExpJit;
  /// Null unless the run is profiled.
  TierObserver *observer = nullptr;

private:
  explicit Tiers(Runtime &rt)
      : compileThread(rt.options.stressJit || !rt.options.profileOut.empty()), rt(rt) {}

  // BuiltCode.cpp
  void attachBuiltCode(Code &code);

  // Tiers.cpp
  uint32_t unitIndex(Unit &unit);
  /// Makes what the function needs, and sends its callers or its loop to it.
  void attach(CompiledFunction function, Code &code);

  // Warming.cpp
  void warmUp(Code &code);
  void installBaseline(Code &code, std::unique_ptr<BaselineCode> baseline);

  // Heating.cpp
  void visitLoop(Frame &frame, uint32_t block, LoopState &loop);
  void wantOuterCode(Frame &frame);

  // Compiling.cpp
  /// `loop` is null for the whole function. False if that cannot be done now.
  bool optimize(Code &code, const Frame *loop);
  void installOptimized(const std::shared_ptr<JitTask> &task);
  void attachOptimized(const std::shared_ptr<JitTask> &task);
  void retire(CompiledFunction function);

  // HeldValues.cpp
  /// The JIT's that may have a call under way.
  std::set<const CodeModule *> runningModules();

  // Freeing.cpp
  /// Frees the retired code that is no longer running, if there are `batchSize` modules of it.
  void freeRetired(size_t batchSize);

  // Report.cpp
  static void trace(const char *event, CodePosition position, const std::string &detail);

  Runtime &rt;
  /// By Unit::tierIndex, less 1. The places of freed ones are null.
  std::vector<Unit *> units;
  std::vector<uint32_t> freeUnitIndices;
  CodeModule *built = nullptr;
  /// The built functions, by unit and function.
  std::multimap<std::pair<uint32_t, uint32_t>, uint32_t> builtBySource;
  /// Codes that compiled code refers to, and that must be initialized before it runs.
  std::vector<std::pair<Unit *, uint32_t>> neededCodes;
  bool isInitializingCodes = false;

  /// The JIT's optimized code.
  std::map<const CodeModule *, std::shared_ptr<JitTask>> installed;
  std::vector<CodeModule *> retired;
  std::vector<std::shared_ptr<JitTask>> compiling;
  std::vector<const Code *> warming;
  /// Profiles are being read, so the functions that they name must not die.
  bool isReadingProfiles = false;
  /// By code that was installed since the last collection.
  std::vector<Value> newlyHeldValues;
  uint64_t freedModules = 0;
};

/// Runs a compiled loop on the frame, which is at its header.
inline Result<Value> runLoopEntry(CompiledFunction entry, Frame &frame) {
  return entry.address<Result<Value> (*)(Frame *)>()(&frame);
}

} // namespace kiln
