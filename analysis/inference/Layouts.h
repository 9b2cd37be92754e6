//===- Layouts.h - The layouts that each access can meet ------------------===//
//
// Each literal and instance is followed from its allocation, through its
// constructors and the methods that they call on it, for as long as registers
// surely hold it. Accesses on the way see its exact layouts. All others see the
// layouts that it had when it was let go, and those that later stores lead to.
// A spread adds the keys of its source, so such literals are followed until nothing changes.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/inference/Solver.h"

namespace kiln::inference {

/// A list of keys, as a node of a tree. 0 is the empty list.
using KeyList = uint32_t;
/// Sorted, with no repeats.
using KeyLists = std::vector<KeyList>;

inline constexpr size_t kMaxLayouts = 12;

class Layouts {
public:
  explicit Layouts(Solver &solver);

  /// Tells the solver of loads whose key may be absent. Returns whether any is new.
  bool reportAbsentKeys();

  /// What `object` may have when it is the receiver of a named access. Nothing if unsure; no
  /// layouts if it cannot get there.
  std::optional<KeyLists> at(const Site &site, const Object &object) const;
  /// What the source of a spread may have. Nothing if unsure.
  std::optional<KeyLists> copiedAt(const Site &spread) const;
  /// What its target has before it. Nothing unless that is one sure list.
  std::optional<KeyList> beforeCopyAt(const Site &spread) const;
  const Object &targetOf(const Site &spread) const { return heap[copies.at(&spread).first]; }
  /// How many inline slots it needs.
  uint32_t sizeOf(const Object &object) const;

  /// The same as `at`, but a best guess where that is unsure.
  KeyLists possibleAt(const Site &site, const Object &object) const;
  /// What any holder of the object may see.
  const KeyLists &settledOf(const Object &object) const { return histories[object.id].settled; }
  /// What its constructor leaves it with. Null unless it is an instance that could be followed.
  const KeyLists *constructedOf(const Object &object) const;
  /// Whether the site meets the object while it is being built, before other code has seen it.
  bool isBuilding(const Site &site, const Object &object) const;

  KeyList ofLiteral(const FunctionPlan &plan, const insn::NewObject &literal);
  bool contains(KeyList list, Key key) const;
  KeyList extended(KeyList list, Key key);
  std::vector<Key> keysOf(KeyList list) const;

private:
  struct Node {
    KeyList parent;
    Key key;
    uint32_t length;
  };
  struct History {
    void lose(bool condition) {
      isLost |= condition;
      isUnsure |= condition;
    }

    /// What any holder of the object may see.
    KeyLists settled;
    uint32_t longest = 0;
    uint32_t fuel = 0;
    bool isUnsure = false;
    /// Not even the walk's own findings hold.
    bool isLost = false;
    bool growsLate = false;
    /// It was still being built after other code could have changed it.
    bool grewInPublic = false;
  };
  struct Sighting {
    KeyLists lists;
    /// The object was the function's receiver, so the function's other callers matter.
    bool isReceiver = false;
    bool isPublic = false;
  };
  struct State;
  class Walk;

  void followFrom(const Site &site, Object &object);
  void followCopies();
  void findSharedVariants();
  void applyLateStores(bool toCopies);
  void applyLateStore(const Site &site, const Object &object, bool &changed);
  bool isSeenOnlyInWalk(const Site &site, const Object &object) const;
  bool isSetter(const Site &site, const Object &object) const;
  /// Past kMaxLayouts, keeps only the keys that all have, and gives up on the object.
  void merge(KeyLists &into, const KeyLists &lists, History &history);
  void note(const Site &site, Instability::Kind kind);

  Solver &solver;
  Heap &heap;
  std::vector<Variant *> variants;
  std::vector<Node> nodes = {{0, kNone, 0}};
  std::unordered_map<uint64_t, KeyList> children;
  std::vector<History> histories;
  std::map<std::pair<const Site *, ObjectId>, Sighting> sightings;
  /// By spread: its target, and what that has before it.
  std::map<const Site *, std::pair<ObjectId, KeyLists>> copies;
  /// By variant and object: unfinished layouts that the variant may see.
  std::unordered_map<uint64_t, KeyLists> glimpses;
  /// The calls that a walk followed.
  std::set<std::pair<const Site *, const Variant *>> followed;
  /// The outcome of each instance's constructor.
  std::unordered_map<ObjectId, std::pair<KeyLists, bool>> constructed;
  /// Variants that are also called in ways that no walk followed.
  std::set<const Variant *> shared;
};

/// Runs the solver until types and layouts agree.
Layouts solveWithLayouts(Solver &solver);

inline bool isStore(const Site &site) {
  return site.step.instruction.is<insn::SetNamed>() ||
         site.step.instruction.is<insn::DefineNamed>();
}

/// Of a named load or store; or the source of a spread.
inline Reg receiverOf(Instruction access) {
  if (access.is<insn::CopyProperties>())
    return access.as<insn::CopyProperties>().source;
  return access.is<insn::GetNamed>() ? access.as<insn::GetNamed>().object
                                     : access.as<insn::SetNamed>().object;
}

} // namespace kiln::inference
