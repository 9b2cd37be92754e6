//===- FactsCollector.h - Turns profiles into Facts -----------------------===//
//
// A function's profile mixes all its callers. Where a caller knows the shape of the receiver,
// the callee gets a variant of its own for that shape, which follows `this` through its code.
// The methods are spread over files as the headings below say.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "jit/feedback/LiveFacts.h"

#include <unordered_map>

namespace kiln {

class FactsCollector {
public:
  FactsCollector(Runtime &rt, const LiveProgram &program, Caution caution)
      : rt(rt), program(program), caution(caution) {}

  Facts run(Code &code);
  ProgramFacts run(std::span<const std::pair<Code *, Caution>> roots);

private:
  using Kind = Observation::Kind;

  /// What a caller knows.
  struct Context {
    /// Of `this`, or of the object that a construction starts with. 0 if it is not known.
    uint64_t header = 0;
    /// Null unless it constructs.
    const Code *newTarget = nullptr;
    auto operator<=>(const Context &) const = default;
  };

  /// What was last put in a register, in the order of the code. Only predictions rest on it.
  struct RegisterNote {
    bool isThis = false;
    bool isNewTarget = false;
    LiveRef constant = kNone;
    /// For a method that was looked up: what was found for each receiver's header.
    std::vector<std::pair<Code *, uint64_t>> methods;
  };

  /// The state of one pass over a function's code.
  struct Walk {
    Code &code;
    /// Its header follows the fields that the function adds.
    Context context;
    /// The context is only what the function's entry has seen, and not a caller's.
    bool isGeneral;
    /// How often the function is expected to run for each call of the root.
    float weight;
    uint32_t depth;
    std::vector<RegisterNote> notes;
    /// For the register that the current instruction writes.
    RegisterNote result;
  };

  struct VariantState {
    Code *code;
    Context context;
    bool isDescribed = false;
    /// Of `this` when it returns, or 0.
    uint64_t finalHeader = 0;
  };

  // LiveFacts.cpp
  FunctionRef functionOf(const Code &code) const {
    return {program.unitIndex(*code.unit), code.index};
  }
  void describeRoot(Code &code);
  /// It has no sites until it is described.
  VariantId variantOf(Code &code, Context context);
  std::optional<CallTarget> targetOf(Code &code, Context context);
  /// Describes the variant if inlining it at the site might pay.
  void offerForInlining(VariantId id, const Walk &caller, const SiteFacts &site);
  void describe(VariantId id, const Profile &profile, float weight, uint32_t depth);
  void describeSite(Walk &walk, Instruction instruction, const SiteFeedback &feedback,
                    SiteFacts &site);

  // LiveAccesses.cpp
  struct Access;
  ClassRef classOf(uint64_t header);
  LayoutRef layoutOf(const Layout &layout, KeyRef key = {}, uint32_t position = Layout::kNotFound);
  bool describeInherited(Access &access, Object *prototype, AccessCase &result);
  std::optional<AccessCase> describeCase(Access &access, Cell header);
  void describeAccess(Walk &walk, Instruction instruction, const SiteFeedback &feedback,
                      SiteFacts &site);

  // LiveCalls.cpp
  void addTargets(Walk &walk, const SiteFeedback &feedback, Kind kind, const RegisterNote &callee,
                  const RegisterNote *receiver, SiteFacts &site);
  void describeCall(Walk &walk, Instruction instruction, const SiteFeedback &feedback,
                    SiteFacts &site);
  void describeImplicitCall(Walk &walk, Instruction instruction, const SiteFeedback &feedback,
                            SiteFacts &site);
  Context constructionOf(const SiteFeedback &feedback);
  void describeConstruction(Walk &walk, Instruction instruction, const SiteFeedback &feedback,
                            SiteFacts &site);

  // LiveConstants.cpp
  LiveRef liveValue(Value value);
  void describeConstant(Walk &walk, Instruction instruction, const SiteFeedback &feedback,
                        SiteFacts &site);
  static std::string builtinPathOf(const Code &code, Instruction instruction,
                                   const SiteFeedback &feedback);

  bool keepsChanging(const PropertyLookup &found, PropertyKey key) const {
    return found.holder != nullptr && timesFired(rt, found.holder, key) > (isForBuild ? 8 : 2);
  }
  /// Whether the callee may be described for what this call knows.
  static bool trustsContext(const SiteFeedback &call) { return call.inlinedFailures < 3; }
  /// Whether the instruction runs once in every call.
  static bool alwaysRuns(const SiteFacts &site) {
    return site.frequency > 0.95F && site.frequency < 1.05F;
  }

  Runtime &rt;
  const LiveProgram &program;
  Caution caution;
  const Code *root = nullptr;
  bool isForBuild = false;
  Facts facts;
  /// By VariantId.
  std::vector<VariantState> states;
  std::map<std::pair<const Code *, Context>, VariantId> variants;
  size_t describedSites = 0;
  // gc-safe: the keys are only compared, to number the classes of a prediction.
  std::unordered_map<const Object *, ClassRef> classes;
  std::unordered_map<uint64_t, LiveRef> liveValues;
};

} // namespace kiln
