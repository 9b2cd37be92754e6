//===- MatcherBuilder.h - Builds the graph of a regular expression --------===//
//
// Instructions are emitted in order, along paths. A path knows what it would go back to
// if it failed: a list of pending entries, whose data are values of the graph. So most
// failures are plain jumps. Only where paths with different lists meet, and around loops,
// is a list spilled to the backtrack stack, as one frame. A failure with nothing pending
// pops a frame, and jumps to the first entry of its list.
//
// Positions are addresses. Code reads a little past either end of the subject, and
// ignores what it finds there; see kMatcherMargin.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/regexp/CharacterTests.h"
#include "codegen/regexp/MatcherGraph.h"
#include "codegen/regexp/ProgramFlow.h"

#include <optional>

namespace kiln::regexp {

class MatcherBuilder : ir::Emitter {
public:
  MatcherBuilder(ir::Graph &graph, const Program &program, MatcherKind kind);

  /// Gives the tables.
  std::vector<uint8_t> build();

private:
  using Node = ir::Node;
  using Block = ir::Block;
  using Width = ir::Width;
  using Values = std::span<Node *const>;

  static constexpr ir::HeapId kSubjectHeap = ir::heapId(ir::heaps::TypedElements);
  static constexpr ir::HeapId kRegisterHeap = ir::heapId(ir::heaps::Bookkeeping);
  static constexpr ir::HeapId kStackHeap = ir::heapId(ir::heaps::Elements);

  /// A way to go on after a failure, or something to undo first.
  struct Pending {
    /// Its phis are the top of the stack and the values of the list.
    Block *resume;
    /// Its place in Scope::frames.
    uint32_t frame = kNone;
  };

  /// The position is `offset` code units past `base`.
  struct Position {
    Node *base = nullptr;
    int32_t offset = 0;
    /// So many code units are known to follow.
    int32_t available = 0;
    /// What may come next.
    Filter next;
    /// That code unit, once it is loaded.
    Node *unit = nullptr;
  };

  struct Path {
    Position at;
    Node *top = nullptr;
    /// The latest entry, and the values of all of them.
    Pending *pending = nullptr;
    std::vector<Node *> values;
    bool mayHaveFrames = false;
    /// False if any failure is that of the whole scope.
    bool hasChoices = false;
  };

  struct Arrival {
    Block *block;
    Path path;
  };

  /// An attempt at a match, or the body of a lookaround.
  struct Scope {
    Node *bottom;
    Block *failure;
    /// Pops a frame. Its phi is the top of the stack.
    Block *dispatch;
    std::vector<Pending *> frames;
  };

  // Paths.cpp
  /// What follows a test that always fails is dropped.
  Node *append(Node *node) override { return block != nullptr ? Emitter::append(node) : node; }
  /// A block with `count` phis, which may be jumped to at any time.
  Block *newLabel(size_t count);
  void jumpWith(Block *label, Values values);
  void jumpWith(Block *label, std::initializer_list<Node *> values) {
    jumpWith(label, Values(values.begin(), values.size()));
  }
  /// Goes on at a new label, to which it passes `values`.
  Block *enterLabel(std::initializer_list<Node *> values);
  /// Emits `divert` where the condition is false, and goes on where it is true, if anywhere.
  template <typename Divert> void unless(Node *condition, Divert &&divert) {
    if (block == nullptr || condition->isConstant(1))
      return;
    if (condition->isConstant(0))
      return divert();
    auto [ifTrue, ifFalse] = branch(condition);
    Path kept = path;
    block = ifFalse;
    divert();
    path = std::move(kept);
    block = ifTrue;
  }
  void require(Node *condition) {
    unless(condition, [&] { fail(); });
  }
  void finishWith(Outcome outcome);
  /// Ends the current block on its way to the instruction `pc`.
  void goTo(int32_t pc);
  /// Goes on with the paths that have arrived at `pc`.
  void gather(int32_t pc);
  void enterLoop(int32_t pc);

  // Backtracking.cpp
  void fail();
  /// Jumps to a label that takes the stack, the values of the list and `extra`.
  void jumpWithList(Block *label, Values extra = {});
  /// Goes on at such a label, and gives its extra values.
  Values resumeAt(Block *label);
  /// Adds an entry. `resume` emits what a failure then does, given the values anew.
  template <typename Resume> void defer(std::initializer_list<Node *> values, Resume &&resume) {
    makeRoomFor(values.size());
    Pending &entry = entries.emplace_back(newLabel(1 + path.values.size() + values.size()));
    Arrival here{block, path};
    resume(resumeAt(entry.resume));
    block = here.block;
    path = std::move(here.path);
    path.pending = &entry;
    path.values.insert(path.values.end(), values);
  }
  void makeRoomFor(size_t count);
  void spill();
  void forgetChoices();
  /// `old` is the register's value, or null for -1.
  void deferRestore(int32_t index, Node *old);
  void setRegister(int32_t pc, int32_t index, Node *value);
  /// Emits the instructions from `first` to `last`, which is their end. The current block is then
  /// where they have matched, or null.
  void emitScope(int32_t first, int32_t last, Block *failure);
  void emitDispatch();

  // Reading.cpp
  Node *past(Node *address, int64_t units);
  Node *past(Node *address, Node *units);
  Node *cursor() { return past(path.at.base, path.at.offset); }
  Node *cursorIndex() { return indexOf(cursor()); }
  Node *indexOf(Node *address);
  void moveTo(Node *address, int32_t available = 0);
  void advance(int32_t units);
  Node *loadUnit(Node *address, int32_t offset = 0);
  Node *nextUnit();
  Node *loadRegister(int32_t index);
  void storeRegister(int32_t index, Node *value);
  /// Fails unless what the instruction and its successors need is there.
  void requireLength(int32_t pc);
  Node *isAtStart();
  Node *isNextIn(const CharacterClass &members);
  Node *isPreviousIn(const CharacterClass &members);
  template <typename Divert> void unlessNextIn(const CharacterClass &members, Divert &&divert) {
    if (block == nullptr)
      return;
    unless(isNextIn(members), [&] {
      path.at.next = path.at.next & (~members).filter;
      divert();
    });
    path.at.next = path.at.next & members.filter;
  }
  void requireNextIn(const CharacterClass &members) {
    unlessNextIn(members, [&] { fail(); });
  }
  Node *splitsPair(Node *address);
  /// Gives the code point next to `address`, and the address on its other side.
  std::pair<Node *, Node *> readCodePoint(Node *address, bool isBackward);
  bool readsPairs(const Instruction &instruction) const {
    return kind.isWide && instruction.readsCodePoints;
  }
  /// Moves over one character of the instruction's set, or fails.
  void consume(const Instruction &instruction);

  // Instructions.cpp
  void emitInstruction(int32_t pc);
  void emitText(std::span<const char16_t> text);
  void emitWordBoundary(int32_t pc);
  void emitBackreference(int32_t pc);
  void compareWithGroup(const Instruction &instruction, Node *from, Node *to);
  void skipHopelessAlternatives(int32_t pc);
  void emitSplit(int32_t pc);
  void emitCount(int32_t pc);
  void emitLook(int32_t pc);

  // Runs.cpp
  Node *skipBlocks(const CharacterClass &members, Node *from, Node *limit);
  Node *skipUnits(const CharacterClass &members, Node *from, Node *limit);
  /// Gives where it stops, and how many of `count` characters are left. That may be null.
  std::pair<Node *, Node *> skipCodePoints(const CharacterClass &members, Node *from, Node *count);
  /// Gives the address after as many members as follow, up to `count`.
  Node *skipRun(const Instruction &run, const CharacterClass &members, int32_t count);
  void consumeMinimum(const Instruction &run);
  bool isFirstRun(int32_t pc) const;
  void emitRun(int32_t pc);
  Node *scanBackwards(const Filter &wanted, Node *from, Node *limit);
  void emitGreedyRest(int32_t pc, Node *stop);
  void emitLazyRest(int32_t pc);

  // Search.cpp
  void clearGroups();
  void emitAttempt(Node *start, int32_t available, Block *failure);
  /// For a failure that rules out every start up to `address`.
  void searchAfter(Node *address);
  Node *probe(std::span<const Probe> probes, Node *address);
  void emitProbingSearch(Node *from, std::span<const Probe> probes);
  void emitSteppingSearch(Node *from);

  const Program &program;
  const MatcherKind kind;
  const std::span<const Instruction> code;
  const std::span<const Filter> filters;
  /// What can come next in a subject of this kind.
  const Filter anything;
  const std::vector<InstructionFlow> flow;
  CharacterTests tests;

  Node *begin = nullptr;
  Node *end = nullptr;
  Node *registers = nullptr;
  Node *stack = nullptr;
  /// Its phi is the first address at which a match may still start. Null if there is one attempt.
  Block *search = nullptr;
  Block *stackFull = nullptr;

  Path path;
  Scope *scope = nullptr;
  std::deque<Pending> entries;
  /// These are by instruction. A loop's phis are the top of the stack and the position.
  std::vector<std::vector<Arrival>> arrivals;
  std::vector<Block *> loopLabels;
  std::vector<bool> isPreselected;
};

} // namespace kiln::regexp
