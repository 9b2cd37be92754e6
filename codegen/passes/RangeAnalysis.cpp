//===- RangeAnalysis.cpp - Bounds of integers, and the checks they remove -===//
//
// Finds an interval for each Int and Word32, narrowed at each use by the guards and
// branches that dominate it. Loop phis are widened until nothing changes, and two
// more sweeps win back what their loop tests imply. The intervals then remove
// overflow, sign and bounds checks, and pick cheaper boxing and division.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/passes/Beliefs.h"
#include "codegen/passes/Conditions.h"
#include "codegen/passes/Passes.h"

#include <optional>

namespace kiln::ir {
namespace {

using Wide = __int128;

bool isInteger(const Node *node) { return node->rep == Rep::Int || node->rep == Rep::Word32; }
Range fullRange(const Node *node) { return node->rep == Rep::Word32 ? kInt32Range : Range{}; }

/// The whole of `limit` if the bounds leave it, since the result then wraps.
Range fit(Wide min, Wide max, Range limit) {
  if (min < limit.min || max > limit.max)
    return limit;
  return {static_cast<int64_t>(min), static_cast<int64_t>(max)};
}

Range product(Range a, Range b, Range limit) {
  auto [min, max] = std::minmax(
      {Wide{a.min} * b.min, Wide{a.min} * b.max, Wide{a.max} * b.min, Wide{a.max} * b.max});
  return fit(min, max, limit);
}

Range clampedProduct(Range a, Range b) {
  Range range = product(a, b, {}).meet(kSafeRange);
  if (a.min >= 0 && b.min >= 0)
    range.min = std::max<int64_t>(range.min, 0);
  return range;
}

Range remainder(Range a, Range b) {
  if (!b.within(kSafeRange))
    return {};
  int64_t limit = std::max<int64_t>({-b.min, b.max, 1}) - 1;
  return {a.min < 0 ? std::max(a.min, -limit) : 0, a.max > 0 ? std::min(a.max, limit) : 0};
}

Range bitwise(Op op, Range a, Range b, Range full) {
  if (op == Op::And && (a.min >= 0 || b.min >= 0))
    return {0, std::min(a.min >= 0 ? a.max : INT64_MAX, b.min >= 0 ? b.max : INT64_MAX)};
  if (a.min < 0 || b.min < 0)
    return full;
  return {0, static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::max(a.max, b.max)) + 1) -
                                  1)};
}

Range shift(Op op, Range a, Range count, Range full) {
  if (!count.within({0, 63}))
    return full;
  if (op == Op::Shl)
    return a.min >= 0 ? fit(Wide{a.min} << count.min, Wide{a.max} << count.max, full) : full;
  if (op == Op::Sar || a.min >= 0)
    return {a.min >> (a.min < 0 ? count.min : count.max),
            a.max >> (a.max < 0 ? count.max : count.min)};
  return count.min > 0 ? Range{0, full.max >> (count.min - 1)} : full;
}

std::optional<bool> decide(Op op, Range a, Range b) {
  if (op == Op::Equal) {
    if (a.meet(b).empty())
      return false;
    return a.min == a.max && a == b ? std::optional(true) : std::nullopt;
  }
  if (op == Op::Below && (a.min < 0 || b.min < 0))
    return std::nullopt;
  if (op == Op::LessEqual ? a.max <= b.min : a.max < b.min)
    return true;
  if (op == Op::LessEqual ? a.min > b.max : a.min >= b.max)
    return false;
  return std::nullopt;
}

class RangeAnalysis : Emitter {
public:
  explicit RangeAnalysis(Graph &graph)
      : Emitter(graph), ranges(graph.nodeCount(), kEmptyRange), order(graph.nodeCount()),
        constraints(graph.nodeCount()) {}

  bool run() {
    collectConstraints();
    while (sweep(true)) {
    }
    sweep(false);
    sweep(false);

    // All decisions are taken before any node changes.
    std::vector<Range> inputRanges(2 * ranges.size(), kEmptyRange);
    std::vector<bool> isBelow(ranges.size());
    graph.forEachNode([&](Node *node) {
      if (isInteger(node) && !ranges[node->id].empty())
        node->range = ranges[node->id];
      if (node->is(Op::Phi))
        return;
      for (size_t i = 0; i < std::min<size_t>(node->inputs.size(), 2); ++i)
        if (isInteger(node->inputs[i]))
          inputRanges[2 * node->id + i] = rangeAt(node->inputs[i], node);
      isBelow[node->id] = node->is(Op::Below) && isKnownLess(node);
    });
    for (Block *next : graph.blocks)
      rewriteBlock(next, [&](Node *node) {
        Range a = inputRanges[2 * node->id];
        Node *result = isBelow[node->id] && a.min >= 0
                           ? boolean(true)
                           : improve(node, a, inputRanges[2 * node->id + 1]);
        changed |= result != nullptr;
        for (size_t i = 0; result != nullptr && i < node->inputs.size(); ++i)
          checkBelief(*this, node->inputs[i], inputRanges[2 * node->id + i], node->op);
        return result != nullptr ? result : Emitter::append(node);
      });
    return changed;
  }

private:
  enum class Relation : uint8_t { Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, Below };

  struct Constraint {
    const Block *block;
    uint32_t from;
    Relation relation;
    const Node *other;
  };

  void collectConstraints() {
    uint32_t position = 0;
    for (const Block *next : graph.blocks) {
      auto add = [&](Node *condition, bool holds) {
        addConstraints(condition, holds, next, position);
      };
      forEachImpliedOnEntry(next, add);
      for (Node *node : next->nodes) {
        order[node->id] = ++position;
        if (node->is(Op::Guard))
          forEachImplied(node->inputs[0], true, add);
      }
    }
  }

  void addConstraints(const Node *condition, bool holds, const Block *where, uint32_t from) {
    if (condition->inputs.size() != 2 || !isInteger(condition->inputs[0]))
      return;
    const Node *a = condition->inputs[0];
    const Node *b = condition->inputs[1];
    auto relate = [&](Relation forward, Relation backward) {
      constraints[a->id].push_back({where, from, forward, b});
      constraints[b->id].push_back({where, from, backward, a});
    };
    using enum Relation;
    if (condition->is(Op::Less))
      relate(holds ? Less : GreaterEqual, holds ? Greater : LessEqual);
    else if (condition->is(Op::LessEqual))
      relate(holds ? LessEqual : Greater, holds ? GreaterEqual : Less);
    else if (condition->is(Op::Equal))
      relate(holds ? Equal : NotEqual, holds ? Equal : NotEqual);
    else if (condition->is(Op::Below) && holds)
      constraints[a->id].push_back({where, from, Below, b});
  }

  bool applies(const Constraint &constraint, const Node *user) const {
    return constraint.from < order[user->id] && constraint.block->dominates(user->block);
  }

  bool isKnownLess(const Node *test) const {
    return std::ranges::any_of(constraints[test->inputs[0]->id], [&](const Constraint &constraint) {
      return constraint.relation == Relation::Less && constraint.other == test->inputs[1] &&
             applies(constraint, test);
    });
  }

  Range rangeOfValue(const Node *value) const {
    if (value->has(traits::Floating) || !isInteger(value))
      return value->isConstant() ? value->range : Range{};
    return ranges[value->id];
  }

  Range rangeAt(const Node *value, const Node *user) const {
    Range range = rangeOfValue(value);
    if (value->isConstant())
      return range;
    for (const Constraint &constraint : constraints[value->id]) {
      Range other = rangeOfValue(constraint.other);
      if (range.empty() || !applies(constraint, user))
        continue;
      range = other.empty() ? kEmptyRange : constrain(range, constraint.relation, other);
    }
    return range.empty() ? kEmptyRange : range;
  }

  static Range constrain(Range range, Relation relation, Range other) {
    switch (relation) {
    case Relation::Less:
      return range.meet({INT64_MIN, std::max(other.max, INT64_MIN + 1) - 1});
    case Relation::LessEqual:
      return range.meet({INT64_MIN, other.max});
    case Relation::Greater:
      return range.meet({std::min(other.min, INT64_MAX - 1) + 1, INT64_MAX});
    case Relation::GreaterEqual:
      return range.meet({other.min, INT64_MAX});
    case Relation::Equal:
      return range.meet(other);
    case Relation::Below:
      return other.min >= 0 ? range.meet({0, other.max - 1}) : range;
    case Relation::NotEqual:
      if (other.min != other.max || !other.within(kSafeRange))
        return range;
      return {range.min + (range.min == other.min ? 1 : 0),
              range.max - (range.max == other.max ? 1 : 0)};
    }
    return range;
  }

  bool sweep(bool widens) {
    bool grew = false;
    graph.forEachNode([&](Node *node) {
      if (!isInteger(node))
        return;
      Range before = ranges[node->id];
      Range range = node->is(Op::Phi) ? joinInputs(node) : transfer(node);
      if (widens && !before.empty())
        range = node->is(Op::Phi) && node->block->isLoopHeader() ? widen(before, range)
                                                                 : before.join(range);
      // What was known before this pass still holds.
      range = range.meet(node->range).meet(fullRange(node));
      ranges[node->id] = range.empty() ? kEmptyRange : range;
      grew |= ranges[node->id] != before;
    });
    return grew;
  }

  static Range widen(Range before, Range now) {
    static constexpr int64_t kLower[] = {0, -1, INT32_MIN, -kMaxExactInteger, INT64_MIN};
    static constexpr int64_t kUpper[] = {INT32_MAX, UINT32_MAX, kMaxExactInteger, INT64_MAX};
    if (now.min < before.min)
      before.min = *std::ranges::find_if(kLower, [&](int64_t bound) { return bound <= now.min; });
    if (now.max > before.max)
      before.max = *std::ranges::find_if(kUpper, [&](int64_t bound) { return bound >= now.max; });
    return before;
  }

  Range joinInputs(const Node *phi) const {
    Range range = kEmptyRange;
    for (size_t i = 0; i < phi->inputs.size(); ++i)
      range = range.join(rangeAt(phi->inputs[i], phi->block->predecessors[i]->terminator()));
    return range;
  }

  Range transfer(const Node *node) const {
    Range full = fullRange(node);
    std::array<Range, 3> in;
    for (size_t i = 0; i < std::min(node->inputs.size(), in.size()); ++i)
      if (isInteger(node->inputs[i]) && (in[i] = rangeAt(node->inputs[i], node)).empty())
        return kEmptyRange;
    auto [a, b, c] = in;

    switch (node->op) {
    case Op::Add:
      return fit(Wide{a.min} + b.min, Wide{a.max} + b.max, full);
    case Op::Sub:
      return fit(Wide{a.min} - b.max, Wide{a.max} - b.min, full);
    case Op::Mul:
      return product(a, b, full);
    case Op::CheckedMul:
      return clampedProduct(a, b).meet(rangeOfKinds(node->imm));
    case Op::Div:
      return b.min > 0 ? Range{std::min(a.min / b.min, a.min / b.max),
                               std::max(a.max / b.min, a.max / b.max)}
                       : full;
    case Op::Rem:
      return remainder(a, b);
    case Op::And:
    case Op::Or:
    case Op::Xor:
      return bitwise(node->op, a, b, full);
    case Op::Shl:
    case Op::Shr:
    case Op::Sar:
      return shift(node->op, a, b, full);
    case Op::IntAbs:
      return a.within(kSafeRange) ? Range{0, std::max(-a.min, a.max)} : Range{0, kMaxExactInteger};
    case Op::LeadingZeros:
      return {0, 64};
    case Op::ToWord32:
      return a.within(kInt32Range) ? a : kInt32Range;
    case Op::SignExtend:
      return a;
    case Op::ZeroExtend:
      if (node->inputs[0]->rep == Rep::Bool)
        return {0, 1};
      return a.min >= 0 ? a : kUint32Range;
    case Op::Select:
      return b.join(c);
    case Op::Load:
      return rangeOf(node->width());
    case Op::UnboxInt:
    case Op::ExactInt:
      return rangeOfKinds(node->imm);
    case Op::CheckRange:
      return a.meet(rangeOfKinds(node->imm));
    case Op::CharCode:
      return {0, UINT16_MAX};
    case Op::CharCodeIfAny:
      return {-1, UINT16_MAX};
    default:
      return full;
    }
  }

  /// A cheaper equal of the node given the ranges of its first two inputs, or null.
  Node *improve(Node *node, Range a, Range b) {
    if (a.empty())
      return nullptr;
    switch (node->op) {
    case Op::Equal:
    case Op::Less:
    case Op::LessEqual:
    case Op::Below: {
      std::optional<bool> outcome = b.empty() ? std::nullopt : decide(node->op, a, b);
      return outcome ? boolean(*outcome) : nullptr;
    }
    case Op::CheckRange: {
      Range allowed = rangeOfKinds(node->imm);
      node->aux = (a.min >= allowed.min ? proven_bounds::Lower : 0) |
                  (a.max <= allowed.max ? proven_bounds::Upper : 0);
      return a.within(allowed) ? node->inputs[0] : nullptr;
    }
    case Op::CheckedMul:
      return b.empty() ? nullptr : improveProduct(node, product(a, b, {}));
    case Op::Div:
    case Op::Rem:
      return a.min >= 0 && b.min >= 0 && !b.empty() ? divideUnsigned(node, a.join(b)) : nullptr;
    case Op::BoxInt:
      if (a.within(kInt32Range))
        node->imm = 1;
      return nullptr;
    default:
      return nullptr;
    }
  }

  Node *improveProduct(const Node *node, Range range) {
    if (range == Range{})
      return nullptr;
    Node *result = withRange(emit(Op::Mul, {node->inputs[0], node->inputs[1]}, 1), range);
    if (range.within(rangeOfKinds(node->imm)))
      return result;
    return withRange(check(Op::CheckRange, {result}, ExitReason::Overflow, node->imm), node->range);
  }

  Node *divideUnsigned(const Node *node, Range operands) {
    Op op = node->is(Op::Div) ? Op::UnsignedDiv : Op::UnsignedRem;
    if (!operands.within(kUint32Range))
      return withRange(emit(op, {node->inputs[0], node->inputs[1]}), node->range);
    Node *narrow =
        emit(op, {emit(Op::ToWord32, {node->inputs[0]}), emit(Op::ToWord32, {node->inputs[1]})});
    return withRange(emit(Op::ZeroExtend, {narrow}), node->range);
  }

  /// Folding may have given an older node, whose range does not depend on this place.
  Node *withRange(Node *node, Range range) {
    if (!node->isConstant() && node->id >= ranges.size())
      node->range = range;
    return node;
  }

  bool changed = false;
  std::vector<Range> ranges;
  std::vector<uint32_t> order;
  std::vector<std::vector<Constraint>> constraints;
};

} // namespace

bool analyzeRanges(Graph &graph) { return RangeAnalysis(graph).run(); }

} // namespace kiln::ir
