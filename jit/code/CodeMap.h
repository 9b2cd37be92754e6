//===- CodeMap.h - From machine addresses to compiled functions -----------===//
#pragma once

#include "jit/code/CodeModule.h"

#include <map>
#include <optional>

namespace kiln {

struct CompiledFunction {
  CodeModule *module = nullptr;
  uint32_t id = 0;

  const CompiledFunctionRecord &record() const { return module->function(id); }
  Code &code() const { return module->codeOf(record().unit, record().function); }
  FunctionCounters &counters() const { return module->counters[id]; }
  template <typename Pointer> Pointer address() const {
    return reinterpret_cast<Pointer>(const_cast<void *>(module->code.functions[id]));
  }
};

/// A call in compiled code that is under way.
struct ReturnSite {
  CompiledFunction function;
  const ReturnPoint *point;
};

class CodeMap {
public:
  /// The module's code ends at `end`.
  void add(CodeModule &module, const void *end) {
    allModules.push_back(&module);
    unindexed.emplace_back(&module, end);
    recent.clear();
  }
  void remove(const CodeModule &module, const void *end);
  const std::vector<CodeModule *> &modules() const { return allModules; }

  std::optional<CompiledFunction> findFunction(const void *returnAddress);
  /// Nothing if the address is not in compiled code, or is that of a call with no record.
  std::optional<ReturnSite> findReturnSite(const void *returnAddress);

private:
  void index();
  std::optional<ReturnSite> searchReturnSite(const void *returnAddress);

  std::vector<CodeModule *> allModules;
  std::vector<std::pair<CodeModule *, const void *>> unindexed;
  /// Filled only when an address is looked up. An entry with no module ends the one before.
  std::map<const void *, CompiledFunction> starts;
  /// Errors tend to be made under the same calls. By a hash of the address; empty after a change.
  std::vector<std::pair<const void *, std::optional<ReturnSite>>> recent;
};

} // namespace kiln
