//===- Progressions.cpp - Integers that move evenly from round to round ---===//

#include "codegen/passes/Progressions.h"

namespace kiln::ir {
namespace {

constexpr int kMaxDepth = 6;

std::optional<Range> ifSmall(Range stride) {
  return stride.within(kInt32Range) ? std::optional(stride) : std::nullopt;
}

Range negated(Range range) { return {-range.max, -range.min}; }

} // namespace

Node *Progressions::stepOf(const Node *phi) const {
  if (phi->block != loop.header)
    return nullptr;
  Node *step = phi->inputs[1]->is(Op::CheckRange) ? phi->inputs[1]->inputs[0] : phi->inputs[1];
  bool isStep = (step->is(Op::Add) || step->is(Op::Sub)) && step->inputs[0] == phi &&
                isInvariant(step->inputs[1]) && ifSmall(step->inputs[1]->range);
  return isStep ? step : nullptr;
}

std::optional<Range> Progressions::strideOf(const Node *value, int depth) const {
  if (value->rep != Rep::Int || depth == kMaxDepth)
    return std::nullopt;
  if (isInvariant(value))
    return Range{0, 0};
  if (value->is(Op::CheckRange))
    return strideOf(value->inputs[0], depth);
  if (value->is(Op::Phi)) {
    const Node *step = stepOf(value);
    if (step == nullptr)
      return std::nullopt;
    return ifSmall(step->is(Op::Add) ? step->inputs[1]->range : negated(step->inputs[1]->range));
  }
  bool isSum = value->is(Op::Add) || value->is(Op::Sub);
  if (!isSum && !value->is(Op::Mul) && !value->is(Op::CheckedMul))
    return std::nullopt;
  std::optional<Range> a = strideOf(value->inputs[0], depth + 1);
  std::optional<Range> b = strideOf(value->inputs[1], depth + 1);
  if (!a || !b)
    return std::nullopt;
  if (isSum) {
    Range added = value->is(Op::Add) ? *b : negated(*b);
    return ifSmall({a->min + added.min, a->max + added.max});
  }
  bool isFirstFixed = isInvariant(value->inputs[0]);
  const Node *factor = value->inputs[isFirstFixed ? 0 : 1];
  if (!isInvariant(factor) || !ifSmall(factor->range))
    return std::nullopt;
  auto [low, high] = isFirstFixed ? *b : *a;
  auto [min, max] = std::minmax({low * factor->range.min, low * factor->range.max,
                                 high * factor->range.min, high * factor->range.max});
  return ifSmall({min, max});
}

std::optional<int64_t> Progressions::distanceFrom(const Node *phi, const Node *value,
                                                  int depth) const {
  if (value->rep != Rep::Int || isInvariant(value) || depth == kMaxDepth)
    return std::nullopt;
  if (value->block == loop.header && value->is(Op::Phi))
    return value == phi ? std::optional(0) : std::nullopt;
  if (value->is(Op::CheckRange))
    return distanceFrom(phi, value->inputs[0], depth);
  if (value->is(Op::Add) || value->is(Op::Sub)) {
    Range added = value->inputs[1]->range;
    std::optional<int64_t> before = distanceFrom(phi, value->inputs[0], depth + 1);
    if (!before || !added.within({INT32_MIN, UINT32_MAX}))
      return std::nullopt;
    return *before + std::max(-added.min, added.max);
  }
  if (!value->is(Op::Phi) && !value->is(Op::Select))
    return std::nullopt;
  int64_t most = 0;
  for (const Node *choice : std::span(value->inputs).subspan(value->is(Op::Select) ? 1 : 0)) {
    std::optional<int64_t> distance = distanceFrom(phi, choice, depth + 1);
    if (!distance)
      return std::nullopt;
    most = std::max(most, *distance);
  }
  return most;
}

Node *Progressions::valueInRound(Node *value, Node *round) {
  if (isInvariant(value))
    return value;
  if (value->is(Op::CheckRange))
    return valueInRound(value->inputs[0], round);
  if (value->is(Op::Phi)) {
    const Node *step = stepOf(value);
    return emitter.emit(step->op,
                        {value->inputs[0], emitter.emit(Op::Mul, {round, step->inputs[1]})});
  }
  Node *first = valueInRound(value->inputs[0], round);
  return emitter.emit(value->is(Op::CheckedMul) ? Op::Mul : value->op,
                      {first, valueInRound(value->inputs[1], round)});
}

} // namespace kiln::ir
