//===- Tiers.h - Decides which code runs each function --------------------===//
//
// A function starts in the code that the build gave it, or in the interpreter. Once it is
// warm there it is profiled, and then compiled by the JIT. Compiled code of either kind
// that keeps deoptimizing is retired, and its function is profiled again.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "jit/compiler/JitCompiler.h"
#include "jit/feedback/Profile.h"
#include "jit/tiering/CodeMap.h"

namespace kiln {

struct LoopState {
  /// It has no module if the loop is not compiled.
  CompiledFunction entry;
  uint32_t profiledRounds = 0;
};

/// Code::tierData, once a function has looped or been profiled.
struct FunctionState {
  Profile profile;
  std::vector<LoopState> loops;
  /// Rounds of loops in the interpreter.
  uint64_t rounds = 0;
  /// Since the function was last compiled.
  uint32_t profiledCalls = 0;
  uint32_t profiledSteps = 0;
  uint32_t retirements = 0;
  bool distrustsBuiltins = false;
  bool isCompiling = false;
  bool staysInterpreted = false;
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
  void codeCreated(Code &code) override;
  void assumptionsBroken() override;
  bool describeFrame(const void *returnAddress, const void *framePointer,
                     std::vector<CodePosition> &positions) override;

  // Warming.cpp
  Result<void> enterLoop(Frame &frame, uint32_t loop) override;
  /// The Entry of a function that is not compiled yet.
  static Result<Value> enterCounting(Runtime &rt, Function *callee, Value thisValue,
                                     const Value *args, uint32_t count, Value newTarget);
  /// Finishes the innermost frame after a deoptimization, and pops it.
  Result<Value> resume(Frame &frame);

  // Compiling.cpp
  /// For an exit that was not planned. `returnAddress` is that of the exiting function.
  void noteDeopt(CompiledFunction function, ExitCause cause, const void *returnAddress);

  // Report.cpp
  void printStats() override;

  CodeMap codeMap;

private:
  explicit Tiers(Runtime &rt) : rt(rt) {}

  // BuiltCode.cpp
  void attachBuiltCode(Code &code);

  // Tiers.cpp
  static FunctionState &stateOf(Code &code);
  uint32_t unitIndex(const Unit &unit);
  /// Makes what the function needs, and sends its callers or its loop to it.
  void attach(CompiledFunction function, Code &code);

  // Warming.cpp
  bool isWarm(const Code &code) const;
  bool mayProfile(Code &code) const;
  Result<Value> enterProfiled(Function *callee, Value thisValue, const Value *args, uint32_t count,
                              Value newTarget);
  std::optional<Result<Value>> profile(Frame &frame, uint32_t start, uint32_t end);

  // Compiling.cpp
  /// `loop` is null for the whole function.
  void compile(Code &code, const Frame *loop);
  void installFinished();
  void retire(CompiledFunction function);

  // Report.cpp
  static void trace(const char *event, CodePosition position, const std::string &detail);

  Runtime &rt;
  std::vector<Unit *> units;
  CodeModule *built = nullptr;
  /// The built functions, by unit and function.
  std::multimap<std::pair<uint32_t, uint32_t>, uint32_t> builtBySource;
  /// Codes that compiled code refers to, and that must be initialized before it runs.
  std::vector<std::pair<Unit *, uint32_t>> neededCodes;
  bool isInitializingCodes = false;

  JitCompiler compiler;
  std::vector<std::unique_ptr<JitTask>> installed;
  /// The innermost frame that is being profiled.
  const Frame *profiledFrame = nullptr;
};

} // namespace kiln

/// See CodeSymbol.
extern "C" {
extern uintptr_t kilnEntryLimit;
extern uint64_t kilnSecondResult;
}
