//===- Graph.h - The SSA IR -----------------------------------------------===//
//
// A graph is a list of blocks of nodes. It starts with ops that know JavaScript
// (marked High in Ops.def); lowering leaves only machine operations.
//
// Nodes have no use lists. A pass replaces a node by pointing it at another, and
// Graph::resolve then updates all inputs at once. No edge leads from a block with
// several successors to one with several predecessors.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/facts/Facts.h"
#include "codegen/tables/ExitFormat.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace kiln::ir {

/// Int and Tagged are both 64 bits wide, and machine operations take either.
enum class Rep : uint8_t { Void, Bool, Word32, Int, Float, Tagged, Same, Given };

enum class Op : uint8_t {
#define KILN_OP(Name, ...) Name,
#include "codegen/ir/Ops.def"
};

namespace traits {
enum : uint8_t {
  /// May be shared, dropped and moved.
  Pure = 0,
  /// May be shared and dropped, but relies on the checks before it.
  Pinned = 1,
  /// May be dropped, but each one is a value of its own.
  Fixed = 2,
  Fresh = Fixed,
  /// May exit. It may be shared, but not dropped.
  Check = 4,
  /// Neither shared nor dropped.
  Effect = 8,
  Terminator = 16,
  Floating = 32,
  High = 64,
  /// It reads the header of a value that may be no cell, and then gets zero. See lower/Probes.cpp.
  Probe = 128,
};
} // namespace traits

/// Parts of memory that never overlap. Each property key and each variable is a further one.
namespace heaps {
enum : uint16_t {
  None = 0,
  Header = 1 << 0,
  Bindings = 1 << 1,
  /// Of dense arrays.
  Length = 1 << 2,
  /// The pointers from arrays to their elements.
  Storage = 1 << 3,
  Elements = 1 << 4,
  TypedElements = 1 << 5,
  /// The contents of Maps and Sets.
  Collections = 1 << 6,
  /// Changed only by calls that may do anything.
  Rare = 1 << 7,
  /// The allocator's state, and counters.
  Bookkeeping = 1 << 8,
  /// The variables that other units store to, such as the copies of another module's exports.
  Imports = 1 << 9,
  /// The Elements that are objects. No node names it: see MemoryState.
  ObjectElements = 1 << 10,
  ArrayParts = Length | Storage | Elements,
  /// The node's `heap`.
  Own = 1 << 14,
  All = 1 << 15,
};
inline constexpr uint32_t kFixedCount = 11;
} // namespace heaps

/// One heap: the position of a bit of `heaps`, or a number from kFixedCount on.
using HeapId = uint32_t;
constexpr HeapId heapId(uint16_t bit) { return std::countr_zero(bit); }
/// For memory that may belong to any heap, such as a cell being initialized.
inline constexpr HeapId kAnyHeap = UINT32_MAX;

struct OpInfo {
  const char *name;
  Rep rep;
  uint8_t traits;
  uint16_t reads;
  uint16_t writes;
};
const OpInfo &opInfo(Op op);

/// What a Load or Store moves. Integers are extended to an Int, and floats to a Float.
enum class Width : uint8_t {
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  F32,
  F64,
  /// 32 bits that are below 2^31 - 1.
  Length32,
  /// 64 bits that are below 2^40.
  Length64,
  Word,
  Value,
};
uint32_t byteSize(Width width);
Rep repOf(Width width);

enum class FloatOperation : uint8_t {
  Negate,
  Abs,
  Sqrt,
  Floor,
  Ceil,
  Trunc,
  RoundToEven,
  ToSingle
};
enum class BranchHint : uint8_t {
  None,
  Likely,
  Unlikely,
  /// These two come from a profile. Their rare side may be the way out of a loop, and so not cold.
  Usual,
  Unusual,
};

enum class CallStyle : uint8_t {
  /// The C convention.
  Plain,
  /// From a slow path: the callee saves all registers.
  Cold,
};

namespace call_flags {
enum : uint8_t {
  /// The result depends on the arguments alone.
  Pure = 1,
  /// A stack trace may be taken during the call.
  ShowsInTraces = 2,
};
} // namespace call_flags

/// The integers that a check accepts, besides those of 32 bits.
namespace integer_kinds {
enum : uint8_t { Wide = 1, NegativeZero = 2 };
} // namespace integer_kinds

namespace proven_bounds {
enum : uint8_t { Lower = 1, Upper = 2 };
} // namespace proven_bounds

/// One of the shapes of a binding.
struct BoundShape {
  /// Holds the shape's index while it is bound. The next cell holds its header.
  uint32_t cell;
  uint32_t layoutWord;

  int64_t encode() const { return std::bit_cast<int64_t>(*this); }
  static BoundShape decode(int64_t bits) { return std::bit_cast<BoundShape>(bits); }
};

enum class VirtualKind : uint8_t { Cell, Array, Arguments, ArgumentsInMemory };
enum class ElementPosition : uint8_t { Anywhere, InBounds, AtEnd };
/// The `aux` of a SetElement that exits rather than overwrite an object.
inline constexpr uint32_t kOverwritesNoObject = 1;

/// Up to here a double holds every integer.
inline constexpr int64_t kMaxExactInteger = int64_t{1} << 53;

struct Range {
  int64_t min = INT64_MIN;
  int64_t max = INT64_MAX;

  bool empty() const { return min > max; }
  bool contains(int64_t value) const { return min <= value && value <= max; }
  bool within(Range outer) const { return outer.min <= min && max <= outer.max; }
  Range meet(Range other) const { return {std::max(min, other.min), std::min(max, other.max)}; }
  Range join(Range other) const { return {std::min(min, other.min), std::max(max, other.max)}; }
  bool operator==(const Range &) const = default;
};
inline constexpr Range kEmptyRange{INT64_MAX, INT64_MIN};
inline constexpr Range kInt32Range{INT32_MIN, INT32_MAX};
inline constexpr Range kUint32Range{0, UINT32_MAX};
inline constexpr Range kSafeRange{-kMaxExactInteger, kMaxExactInteger};
Range rangeOf(Width width);
inline Range rangeOfKinds(int64_t kinds) {
  return (kinds & integer_kinds::Wide) != 0 ? kSafeRange : kInt32Range;
}

struct Block;

struct Node {
  Op op = Op::Constant;
  Rep rep = Rep::Void;
  uint8_t traits = 0;
  ExitReason reason = ExitReason::WrongType;
  uint16_t reads = 0;
  uint16_t writes = 0;
  uint32_t id = 0;
  uint32_t aux = 0;
  HeapId heap = kAnyHeap;
  /// Its place in the source, inlined callers included; see ProgramTables::site.
  uint32_t site = kNone;
  /// Of a Tagged value: what it is proven to be among, and what it is predicted to be.
  TypeSet types = types::All;
  TypeSet predicted = types::All;
  int64_t imm = 0;
  /// Of an Int.
  Range range;
  std::vector<Node *> inputs;
  /// Where the interpreter goes on if this node exits. On a Jump: where the target begins.
  Node *state = nullptr;
  Block *block = nullptr;
  Node *replacement = nullptr;

  bool is(Op other) const { return op == other; }
  bool has(uint8_t trait) const { return (traits & trait) != 0; }
  bool isConstant() const { return op == Op::Constant; }
  bool isConstant(int64_t bits) const { return isConstant() && imm == bits; }
  /// At a fixed offset.
  bool isStoreInCell() const { return (is(Op::Store) || is(Op::StoreField)) && inputs.size() == 2; }
  double floatValue() const { return std::bit_cast<double>(imm); }
  Width width() const { return static_cast<Width>(aux); }
  TypeSet testedTypes() const { return TypeSet::fromBits(static_cast<uint32_t>(imm)); }
  Node *input(size_t i) const { return inputs[i]->resolved(); }

  Node *resolved() {
    Node *node = this;
    while (node->replacement != nullptr)
      node = node->replacement;
    return node;
  }
};

struct Loop;

struct Block {
  uint32_t id = 0;
  /// Input i of a phi comes from predecessor i.
  std::vector<Node *> phis;
  /// The last one is the terminator.
  std::vector<Node *> nodes;
  std::vector<Block *> predecessors;
  std::vector<Block *> successors;

  /// Set by analyzeControlFlow, which also makes `id` the position in the graph.
  Block *dominator = nullptr;
  uint32_t dominatorEnter = 0;
  uint32_t dominatorLeave = 0;
  /// The innermost loop around it.
  Loop *loop = nullptr;

  Node *terminator() const { return nodes.back(); }
  bool dominates(const Block *other) const {
    return dominatorEnter <= other->dominatorEnter && other->dominatorLeave <= dominatorLeave;
  }
  bool isLoopHeader() const;
  void removePredecessor(const Block *predecessor);
};

struct Loop {
  /// Its first predecessor enters the loop, and the others close it.
  Block *header = nullptr;
  Loop *parent = nullptr;
  /// Those of inner loops too.
  std::vector<Block *> blocks;

  bool contains(const Block *block) const {
    for (const Loop *loop = block->loop; loop != nullptr; loop = loop->parent)
      if (loop == this)
        return true;
    return false;
  }
};

inline bool Block::isLoopHeader() const { return loop != nullptr && loop->header == this; }

/// Says what the inputs of a FrameState are.
struct FrameShape {
  FunctionRef function;
  uint32_t offset = 0;
  std::vector<FrameSlot> slots;
};

class Graph {
public:
  Graph() = default;
  Graph(const Graph &) = delete;
  Graph &operator=(const Graph &) = delete;

  std::string name;
  std::vector<Rep> parameters;
  /// For code that counts its generic paths: its function in the tables, and its counter's cell.
  uint32_t function = kNone;
  uint32_t genericPathCell = kNone;
  /// The entry first; in reverse postorder after analyzeControlFlow.
  std::vector<Block *> blocks;
  std::deque<Loop> loops;
  std::vector<FrameShape> frameShapes;
  /// False for a regular expression, which jumps into its loops and so has no dominators or
  /// `loops`. Each block of it but the entry comes after one of its predecessors.
  bool isReducible = true;
  /// See passes/Beliefs.h.
  bool checksBeliefs = false;
  /// For a back end that does not vectorize loops.
  bool wantsUnrolling = false;

  Block *newBlock();
  /// The node is in no block yet.
  Node *newNode(Op op, std::span<Node *const> inputs = {}, int64_t imm = 0, uint32_t aux = 0);
  Node *clone(const Node *node);
  Node *newPhi(Block *block, Rep rep);
  /// Above every node's id.
  uint32_t nodeCount() const { return nodePool.size(); }
  /// The nodes in blocks.
  size_t size() const;

  Node *constant(Rep rep, int64_t bits);
  /// The one node with this op and these numbers.
  Node *floating(Op op, Rep rep, int64_t imm, uint32_t aux = 0);

  /// Applies all replacements, and takes the replaced nodes out of their blocks.
  void resolve();

  template <typename Visit> void forEachNode(Visit &&visit) const {
    for (Block *block : blocks) {
      for (Node *phi : block->phis)
        visit(phi);
      for (Node *node : block->nodes)
        visit(node);
    }
  }

private:
  std::deque<Node> nodePool;
  std::deque<Block> blockPool;
  /// By `imm`, and by the op, the rep and `aux` in one word.
  using FloatingKey = std::pair<int64_t, uint64_t>;
  struct FloatingHash {
    size_t operator()(FloatingKey key) const noexcept {
      return static_cast<uint64_t>(key.first) * 1000003 + key.second;
    }
  };
  std::unordered_map<FloatingKey, Node *, FloatingHash> floatingNodes;
};

/// For a Branch or a Switch on a constant, among its `count` successors.
size_t takenSuccessor(const Node *node, size_t count);

/// Drops unreachable blocks, orders the rest, and finds dominators and loops.
void analyzeControlFlow(Graph &graph);

/// The first broken invariant, or an empty string. Needs analyzeControlFlow.
std::string verify(const Graph &graph, bool isLowered);

} // namespace kiln::ir
