//===- Tiers.h - Decides which code runs each function --------------------===//
#pragma once

#include "jit/tiering/CodeModule.h"
#include "runtime/vm/Runtime.h"

#include <map>
#include <optional>

namespace kiln {

struct CompiledFunction {
  CodeModule *module;
  uint32_t id;

  const CompiledFunctionRecord &record() const { return module->function(id); }
  const void *address() const { return module->code.functions[id]; }
};

/// A call in compiled code that is under way.
struct ReturnSite {
  CompiledFunction function;
  const ReturnPoint *point;
};

class Tiers final : public Tiering {
public:
  /// Makes the runtime's Tiering.
  static Tiers &install(Runtime &rt);
  static Tiers &of(Runtime &rt) { return *static_cast<Tiers *>(rt.tiering); }

  /// Gives the entry file. `codeStart` and `codeEnd` enclose the program's machine code.
  Unit &load(const BuiltProgram &program, const char *codeStart, const char *codeEnd);

  /// Nothing if the address is not in compiled code, or is that of a call with no record.
  std::optional<ReturnSite> findReturnSite(const void *returnAddress);
  /// Counts and reports an exit that was not planned.
  void noteDeopt(CompiledFunction function, ExitCause cause);

  void codeCreated(Code &code) override;
  void assumptionsBroken() override;
  Result<void> enterLoop(Frame &frame, uint32_t loop) override;
  bool describeFrame(const void *returnAddress, const void *framePointer, std::vector<CodePosition> &positions) override;
  void printStats() override;

private:
  explicit Tiers(Runtime &rt) : rt(rt) {}
  void applyCapacities(Code &code, uint32_t unit);

  Runtime &rt;
  std::vector<Unit *> units;
  CodeModule *built = nullptr;
  std::pair<const char *, const char *> builtRange;
  /// The built functions, by unit and function; and, once an address is looked up, by address.
  std::multimap<std::pair<uint32_t, uint32_t>, uint32_t> builtBySource;
  std::map<const void *, uint32_t> builtByAddress;
  std::map<const uint8_t *, CompiledFunction> loopEntries;
  /// Codes that compiled code makes closures of, and that must be initialized before it runs.
  std::vector<std::pair<Unit *, uint32_t>> neededCodes;
  bool isInitializingCodes = false;
};

} // namespace kiln

/// See CodeSymbol.
extern "C" {
extern uintptr_t kilnEntryLimit;
extern uint64_t kilnSecondResult;
}
