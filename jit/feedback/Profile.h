//===- Profile.h - What a function has been seen to do --------------------===//
//
// Baseline code counts how often each block runs, and its slow paths note their operands.
// What the fast paths would hide is sampled: at growing intervals, and after each
// deoptimization, a block is run one instruction at a time with everything noted.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/ir/RuntimeAccess.h"
#include "runtime/core/interpreter/Frame.h"

#include <cmath>
#include <forward_list>

namespace kiln {

struct Observation {
  enum class Kind : uint8_t {
    /// Of a named access's receiver, or of what a construction or a literal made. The unit keeps
    /// its shape.
    Header,
    /// A Code, as the next is. It may be a trap or an iterator's method, called implicitly.
    Callee,
    /// The receiver of `call` or `apply`, the new.target of a construction, the function of a
    /// generator that is resumed, or the trap of a proxy that is called.
    SecondCallee,
    /// The BuiltinId that a GetGlobal or a GetNamed gave, or kNoBuiltin.
    Builtin,
    /// These two are values. The function or prototype that a GetNamed read from.
    Holder,
    /// What it found there, or what a capture or a variable was.
    Result,
  };
  uint64_t item;
  uint32_t hits;
  Kind kind;
};

/// The types of the instruction's inputs follow it, in the order of Instruction::forEachUse.
struct SiteFeedback {
  TypeSet *inputs() { return reinterpret_cast<TypeSet *>(this + 1); }
  const TypeSet *inputs() const { return reinterpret_cast<const TypeSet *>(this + 1); }

  /// Whether more were seen than are of use.
  bool isOverflowed(Observation::Kind kind) const {
    return (overflows >> static_cast<int>(kind) & 1) != 0;
  }
  void overflow(Observation::Kind kind) { overflows |= 1 << static_cast<int>(kind); }
  /// Gives whether the item is new.
  bool observe(Observation::Kind kind, uint64_t item);
  /// The most frequent first.
  std::vector<uint64_t> observed(Observation::Kind kind) const;
  bool hasAny(Observation::Kind kind) const;
  /// 0 unless just one was seen.
  uint64_t only(Observation::Kind kind) const;
  /// After a call of this function, baseline code notes nothing until it calls another.
  void noteCallee(const Function *callee, Value receiver);
  /// The same for a construction and its new.target.
  void noteConstruction(Runtime &rt, Value callee, Value newTarget);
  void noteReceiver(Runtime &rt, Value receiver);

  std::forward_list<Observation> observations;
  uint32_t offset = 0;
  TypeSet result;
  /// The low bits of a Code's address.
  uint32_t lastCallee = 0;
  uint8_t overflows : 7 = 0;
  /// A read has met a getter or a proxy, or has thrown.
  bool runsCode : 1 = false;
  /// How many compilations have had a guard fail here, and one of a shape or a callee in what was
  /// inlined here.
  uint8_t failures : 4 = 0;
  uint8_t inlinedFailures : 4 = 0;
  /// To the next site.
  uint16_t wordCount = 0;
};

struct BlockFeedback {
  uint32_t start;
  /// The word at which its first site, or else a later block's, begins.
  uint32_t firstSite;
  /// Its instructions from this offset on have not been seen to run.
  uint32_t reached;
  /// What its countdown started from, and how often it had run by then.
  int32_t period = 0;
  uint64_t counted = 0;
  uint64_t nextSample = 0;
};

class Profile {
public:
  /// It reads only the bytecode, so any thread may make one. Block 0 counts the function's entries,
  /// and is empty if the function starts with a loop.
  Profile(Image image, const FunctionRecord &record);
  ~Profile();
  Profile(const Profile &) = delete;
  Profile &operator=(const Profile &) = delete;

  /// The optimizer learns nothing from the operands of the other instructions.
  static bool hasSite(Opcode opcode);

  uint32_t blockAt(uint32_t offset) const;
  /// Null if the instruction has none.
  SiteFeedback *findSite(uint32_t offset);
  /// The same, for instructions that are visited in order. `cursor` starts as a `firstSite`.
  SiteFeedback *nextSite(uint32_t &cursor, uint32_t offset) const;
  /// From the start of `words`.
  int32_t byteOffsetOf(const SiteFeedback &site) const {
    return static_cast<int32_t>(reinterpret_cast<const uint64_t *>(&site) - words.data()) * 8;
  }

  /// How often the block has run.
  uint64_t count(uint32_t block) const {
    return blocks[block].counted + (blocks[block].period - countdowns()[block]);
  }
  /// Lets the block run so often before baseline code next asks what to do.
  void restart(uint32_t block, int32_t period);
  /// Has each block sampled the next time that it runs.
  void resampleAll();
  void noteEntry(Runtime &rt, Frame &frame);

  std::vector<BlockFeedback> blocks;
  /// A 32-bit countdown for each block, then the sites.
  mutable std::vector<uint64_t> words;
  /// It has the headers of receivers.
  SiteFeedback entry;
  TypeSet receiver;
  std::vector<TypeSet> parameters;

private:
  int32_t *countdowns() const { return reinterpret_cast<int32_t *>(words.data()); }
  SiteFeedback &siteAt(uint32_t word) const {
    return *reinterpret_cast<SiteFeedback *>(&words[word]);
  }
};

/// For the collector. Observed values survive young collections, and are weak in full ones.
void traceObservedValues(Tracer &tracer);
void sweepObservedValues(Tracer &tracer);

extern const std::array<TypeSet, kCellKindCount> kTypesOfKinds;

inline TypeSet typeOfValue(Value value) {
  if (value.isInt32())
    return types::Int32;
  if (value.isCell())
    return kTypesOfKinds[static_cast<size_t>(value.asCell()->kind())];
  if (value.isDouble() && value.asNumber() != std::trunc(value.asNumber()))
    return types::Double;
  // Code that expects only Int32s takes a slow call for one that is encoded as a double.
  TypeSet type = ir::typeOfConstant(value);
  return type == types::Int32 ? types::Integer : type;
}

/// Runs the instruction at the frame's pc, and notes what it does unless `site` is null. Gives the
/// function's result if that ends it.
std::optional<Result<Value>> stepAndNote(Runtime &rt, SiteFeedback *site, Frame &frame);

} // namespace kiln
