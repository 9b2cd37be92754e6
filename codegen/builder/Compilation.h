//===- Compilation.h - What the graphs of one compilation share -----------===//
#pragma once

#include "codegen/ir/ProgramTables.h"
#include "frontend/bytecode/ControlFlow.h"

#include <memory>

namespace kiln {

/// One function of machine code.
struct CompileJob {
  /// In the tables.
  uint32_t id;
  FunctionRef function;
  /// With kNone, nothing is predicted.
  VariantId variant;
  EntryKind kind;
  uint32_t loopOffset = kNone;
};

/// What a typed entry takes, in this order. It has no place for what the function never reads.
struct Signature {
  bool takesCallee = false;
  bool takesReceiver = false;
  bool takesNewTarget = false;
  /// The caller checks that the receiver is among these.
  TypeSet receiverTypes = types::Any;
  /// Void for one that is left out.
  std::vector<ir::Rep> parameters;
};

struct BuildOptions {
  /// The sizes, in instructions, of the largest function that is inlined inside and outside loops.
  uint32_t inlineSizeInLoops = 160;
  uint32_t inlineSize = 60;
  /// Past this many nodes, a function inlines only tiny callees.
  uint32_t inlineBudget = 4000;
  /// Lets --stress-deopt leave every loop, at some cost in speed.
  bool pollsEveryLoop = false;
  /// For Facts that a profile might improve on.
  bool countsGenericPaths = false;
};

class Compilation {
public:
  Compilation(const ProgramImages &images, const Facts &facts, const BuildOptions &options)
      : images(images), facts(facts), options(options), tables(images, facts) {}
  Compilation(const Compilation &) = delete;
  Compilation &operator=(const Compilation &) = delete;
  virtual ~Compilation() = default;

  /// The typed entry of a variant, which is then compiled too; or kNone.
  virtual uint32_t typedEntry(VariantId variant) = 0;
  /// Compiled code calls this function through its Code.
  virtual void noteGenericCall(FunctionRef function) = 0;

  const FunctionRecord &record(FunctionRef function) const {
    return images[function.unit].function(function.index);
  }
  const ControlFlow &controlFlow(FunctionRef function);
  VariantId generalVariant(FunctionRef function) const;
  bool canHaveTypedEntry(FunctionRef function) const;
  Signature signature(VariantId variant);
  bool callsItself(VariantId variant) const;
  /// The integer literal of the only store to a variable, if it has one.
  std::optional<int32_t> literalOf(uint32_t unit, uint32_t variable);
  /// Whether code may count on meeting only one closure of a method. Another would make it exit.
  virtual bool hasOneClosure(FunctionRef function);

  const ProgramImages &images;
  const Facts &facts;
  BuildOptions options;
  ProgramTables tables;
  /// By all the runs whose profiles gave the Facts. 0 for other Facts.
  double instructionsRun = 0;
  /// The cells among Facts::liveValues that the code names.
  std::set<uint64_t> heldValues;

private:
  std::map<FunctionRef, std::unique_ptr<ControlFlow>> flows;
  /// By unit: the functions whose only NewClosure is at the top level, outside loops.
  std::map<uint32_t, std::vector<bool>> singletons;
  /// By unit and variable.
  std::map<uint32_t, std::map<uint32_t, int32_t>> literals;
};

/// Whether the instruction would go through a cache or a call of the runtime. Nothing if no
/// prediction matters to it.
std::optional<bool> isUnpredicted(Instruction instruction, const SiteFacts &site);

/// Translates bytecode to the IR, guarding each prediction that it uses.
std::unique_ptr<ir::Graph> buildGraph(Compilation &compilation, const CompileJob &job);

} // namespace kiln
