//===- Program.cpp - What inference found, by syntax and by object --------===//

#include "analysis/lint/program/Program.h"

#include "analysis/facts/FactsDump.h"
#include "frontend/bytecode/PositionTable.h"

#include <numeric>

namespace kiln::lint {
namespace {

using inference::FunctionPlan;
using inference::Site;
using inference::Target;

constexpr uint32_t kMaxDepth = 6;
constexpr uint32_t kMaxRecursionLength = 16;
constexpr size_t kMaxNamedKeys = 4;

constexpr std::pair<TypeSet, const char *> kFamilies[] = {
    {types::Number, "a number"},     {types::String, "a string"}, {types::Boolean, "a boolean"},
    {types::AnyObject, "an object"}, {types::Symbol, "a symbol"}, {types::BigInt, "a BigInt"}};

uint32_t stepAt(const FunctionPlan &plan, uint32_t offset) {
  return std::ranges::lower_bound(plan.steps, offset, {}, &inference::Step::offset) -
         plan.steps.begin();
}

/// What the instruction reads from the register, or null.
const AbstractValue *readOf(Op op, Reg reg) {
  const AbstractValue *value = nullptr;
  size_t position = 0;
  op.instruction().forEachUse([&](Reg used) {
    value = used == reg ? &op.input(position) : value;
    ++position;
  });
  return value;
}

bool gives(Op op, Reg reg) {
  const OperandInfo &first = op.instruction().info().operands[0];
  return first.kind == OperandKind::Def && op.instruction().read<Reg>(first.byteOffset) == reg;
}

/// What the register holds before the instruction, or null.
const AbstractValue *valueBefore(Op op, Reg reg) {
  constexpr uint32_t kLookAhead = 8;
  const std::vector<inference::BlockPlan> &blocks = op.variant->plan.blocks;
  auto block = std::ranges::upper_bound(blocks, op.index, {}, &inference::BlockPlan::firstStep) - 1;
  for (Op later = op; later.index < std::min(block->endStep, op.index + kLookAhead);
       ++later.index) {
    if (const AbstractValue *value = readOf(later, reg))
      return value;
    if (gives(later, reg))
      break;
  }
  for (Op earlier = op; earlier.index-- > block->firstStep;)
    if (const AbstractValue *value = gives(earlier, reg) ? &earlier.result() : readOf(earlier, reg))
      return value;
  auto live = std::ranges::lower_bound(block->live, reg);
  const std::vector<AbstractValue> &entry = op.variant->blocks[block - blocks.begin()].entry;
  return live != block->live.end() && *live == reg && !entry.empty()
             ? &entry[live - block->live.begin()]
             : nullptr;
}

bool endsInJoin(const Tree &expression) {
  return expression.result->start == expression.result->end || expression.is<syntax::Logical>() ||
         expression.is<syntax::OptionalChain>() || expression.is<syntax::Conditional>();
}

bool isAncestor(const Clone &callee, const Clone &caller) {
  const Clone *link = &caller;
  for (uint32_t i = 0; link && i < kMaxRecursionLength; ++i) {
    if (&link->plan == &callee.plan)
      return !callee.plan.isBuiltin();
    link = link->origin ? &link->origin->owner : nullptr;
  }
  return false;
}

} // namespace

uint32_t familiesOf(TypeSet types) {
  uint32_t families = 0;
  for (size_t i = 0; i < std::size(kFamilies); ++i)
    families |= types.maybe(kFamilies[i].first) ? 1U << i : 0;
  return families;
}

std::string describeFamilies(uint32_t families) {
  std::string text;
  for (size_t i = 0; i < std::size(kFamilies); ++i)
    if ((families >> i & 1) != 0)
      text += std::string(text.empty() ? "" : " or ") + kFamilies[i].second;
  return text;
}

Program::Program(inference::Solver &solver, inference::Layouts &layouts)
    : solver(solver), heap(solver.heap), layouts(layouts), accesses(heap.objectCount()) {
  solver.findSingleRuns();
  std::vector<Clone *> live = solver.liveVariants();
  callers.resize(live.back()->id + 1);
  std::vector<bool> isLive(heap.objectCount());
  for (const Clone *variant : live) {
    if (variant->instance)
      isLive[variant->instance->id] = true;
    if (variant->plan.isBuiltin())
      continue;
    variants.push_back(variant);
    byFunction[variant->plan.function].push_back(variant);
    indexAccesses(*variant);
    variant->forEachSite([&](const Site &site) {
      if (site.step.instruction.is<insn::NewObject>())
        isLive[site.products.front().second->id] = true;
    });
  }
  for (ObjectId id = 0; id < isLive.size(); ++id)
    if (isLive[id] && heap[id].birth && originOf(heap[id]).first.unit != kBuiltinsUnit)
      byOrigin[originOf(heap[id])].push_back(id);
  findDepths(live);
}

void Program::indexAccesses(const Clone &variant) {
  for (Op op{&variant, 0}; op.index < variant.plan.steps.size(); ++op.index) {
    switch (op.instruction().opcode()) {
    case Opcode::GetNamed:
    case Opcode::SetNamed:
    case Opcode::DefineNamed:
    case Opcode::GetKeyed:
    case Opcode::SetKeyed:
    case Opcode::DeleteKeyed:
    case Opcode::IterOpen:
    case Opcode::CallMethod:
    case Opcode::CallSpread:
      for (ObjectId id :
           objectsOf(op.input(op.is<insn::CallMethod>() || op.is<insn::CallSpread>() ? 1 : 0)))
        accesses[id].push_back(op);
      break;
    default:
      break;
    }
  }
}

void Program::findDepths(const std::vector<Clone *> &live) {
  depths.resize(callers.size());
  std::vector<bool> isRecursive(callers.size());
  for (const Clone *variant : live) {
    variant->forEachSite([&](const Site &site) {
      for (const Target &target : site.targets) {
        if (!target.variant)
          continue;
        if (std::optional<Op> call = opOf(&site))
          callers[target.variant->id].push_back(*call);
        if (isAncestor(*target.variant, *variant))
          isRecursive[target.variant->id] = true;
      }
    });
  }
  std::deque<const Clone *> pending(live.begin(), live.end());
  for (; !pending.empty(); pending.pop_front()) {
    const Clone &variant = *pending.front();
    variant.forEachSite([&](const Site &site) {
      Op op{&variant, static_cast<uint32_t>(&site.step - variant.plan.steps.data())};
      for (const Target &target : site.targets) {
        if (!target.variant ||
            (isRecursive[target.variant->id] && target.variant->id <= variant.id))
          continue;
        uint32_t depth =
            std::min(depthOf(op) + (isRecursive[target.variant->id] ? 1 : 0), kMaxDepth);
        if (depth > depths[target.variant->id]) {
          depths[target.variant->id] = depth;
          pending.push_back(target.variant);
        }
      }
    });
  }
}

const Program::Code &Program::codeOf(const FunctionPlan &plan) {
  auto [entry, isNew] = codes.try_emplace(&plan);
  Code &code = entry->second;
  if (!isNew)
    return code;
  PositionReader positions(plan.image.view(plan.record.positions), plan.record.sourceStart);
  std::vector<uint32_t> loopEnds;
  for (const inference::Step &step : plan.steps) {
    while (!loopEnds.empty() && loopEnds.back() <= step.offset)
      loopEnds.pop_back();
    if (step.instruction.is<insn::LoopHeader>())
      loopEnds.push_back(uint32_t{step.instruction.as<insn::LoopHeader>().end});
    code.positions.push_back(positions.advanceTo(step.offset));
    code.loopDepths.push_back(std::min<size_t>(loopEnds.size(), kMaxDepth));
  }
  code.byPosition.resize(plan.steps.size());
  std::iota(code.byPosition.begin(), code.byPosition.end(), 0);
  std::ranges::stable_sort(code.byPosition, {},
                           [&](uint32_t step) { return code.positions[step]; });
  return code;
}

const UnitTree &Program::treeOf(uint32_t unit) {
  return trees.try_emplace(unit, unit, solver.images[unit]).first->second;
}

const Tree *Program::treeOf(Op op, syntax::NodeKind kind) {
  return treeOf(op.variant->plan.function.unit).at(placeOf(op).offset, kind);
}

FunctionRef Program::functionOf(const Tree &function) {
  return {function.unit->index, function.as<syntax::Function>()->index};
}

std::span<const Clone *const> Program::variantsOf(FunctionRef function) const {
  auto found = byFunction.find(function);
  return found == byFunction.end() ? std::span<const Clone *const>() : found->second;
}

std::vector<Op> Program::opsAt(const Tree &tree, std::initializer_list<Opcode> opcodes) {
  std::span<const Clone *const> clones = variantsAround(tree);
  std::vector<Op> ops;
  if (clones.empty())
    return ops;
  const FunctionPlan &plan = clones[0]->plan;
  const Code &code = codeOf(plan);
  for (uint32_t index : std::ranges::equal_range(code.byPosition, tree.node->position, {},
                                                 [&](uint32_t at) { return code.positions[at]; }))
    if (std::ranges::count(opcodes, plan.steps[index].instruction.opcode()) != 0)
      for (const Clone *variant : clones)
        if (Op op{variant, index}; op.order() != 0)
          ops.push_back(op);
  return ops;
}

std::optional<Op> Program::opOf(const Tree &expression, const Clone &variant) {
  if (!expression.result)
    return std::nullopt;
  Op op{&variant, stepAt(variant.plan, expression.result->end) - (endsInJoin(expression) ? 0 : 1)};
  return op.index < variant.plan.steps.size() && op.order() != 0 ? std::optional(op) : std::nullopt;
}

void Program::addValue(Summary &summary, const Tree &expression, const Clone &variant) {
  const Tree *arm = &expression;
  for (; arm->is<syntax::Conditional>(); arm = arm->children()[2])
    addValue(summary, *arm->children()[1], variant);
  std::optional<Op> op = opOf(*arm, variant);
  if (!op)
    return;
  Reg reg = arm->result->reg;
  bool isAfter = !endsInJoin(*arm);
  if (isAfter && gives(*op, reg))
    return add(summary, op->result());
  op->index += isAfter ? 1 : 0;
  if (const AbstractValue *value = valueBefore(*op, reg))
    add(summary, *value);
}

Summary Program::valueOf(const Tree &expression) {
  Summary summary;
  for (const Clone *variant : variantsAround(expression))
    addValue(summary, expression, *variant);
  return summary;
}

void Program::add(Summary &summary, const AbstractValue &value) const {
  summary.types |= value.predictedTypes() & types::Any;
  summary.definite |= value.definiteTypes() & types::Any;
  summary.range = summary.range | value.range;
  summary.isUncertain |= value.isUnknown || value.definiteTypes() != value.types;
  std::span<const ObjectId> ids = objectsOf(value);
  if (std::ranges::includes(summary.objects, ids))
    return;
  std::vector<ObjectId> all;
  std::ranges::set_union(summary.objects, ids, std::back_inserter(all));
  summary.objects = std::move(all);
}

void Program::addParameter(Summary &summary, const Clone &variant, uint32_t index) const {
  add(summary, variant.spread.value);
  if (index < variant.arguments.size())
    add(summary, variant.arguments[index]->value);
  if (index >= variant.count.value.range.low)
    add(summary, AbstractValue::undefined());
}

Place Program::placeOf(Op op) {
  uint32_t position = codeOf(op.variant->plan).positions[op.index];
  return {op.variant->plan.function, position, position};
}

Place Program::placeOf(const Tree &tree) {
  Place place{functionOf(*tree.function), tree.node->position, tree.node->position};
  // A store to a register has no instruction of its own.
  const Tree &value =
      tree.is<syntax::Assign>() || tree.is<syntax::Declarator>() ? *tree.children().back() : tree;
  for (const Clone *variant : variantsAround(tree))
    if (std::optional<Op> op = opOf(value, *variant))
      return {place.function, place.offset, placeOf(*op).anchor};
  return place;
}

Place Program::placeOf(const AbstractObject &object) {
  if (object.function)
    return {object.function->function, object.function->record.sourceStart,
            object.function->record.sourceStart};
  std::optional<Op> birth = opOf(object.birth);
  return birth ? placeOf(*birth) : Place{};
}

std::optional<Op> Program::opOf(const Site *site) {
  while (site && site->owner.plan.isBuiltin())
    site = site->owner.origin;
  if (!site)
    return std::nullopt;
  return Op{&site->owner, static_cast<uint32_t>(&site->step - site->owner.plan.steps.data())};
}

std::optional<Op> Program::opOf(const inference::Heap::Cursor &cursor) const {
  if (cursor.reader.variant == kNone)
    return std::nullopt;
  const Clone &variant = solver.variant(cursor.reader.variant);
  if (variant.plan.isBuiltin())
    return opOf(variant.origin);
  return Op{&variant, stepAt(variant.plan, cursor.offset)};
}

Origin Program::originOf(const AbstractObject &object) {
  if (object.function)
    return {object.function->function, kNone};
  return {object.birth->owner.plan.function, object.birth->step.offset};
}

bool Program::hasSiblings(const AbstractObject &object) const {
  auto found = byOrigin.find(originOf(object));
  return !solver.isMadeOnce(object) || (found != byOrigin.end() && found->second.size() > 1);
}

std::string Program::nameOf(inference::KeyList keys) const {
  std::string text;
  for (size_t count = 0; Key key : layouts.keysOf(keys)) {
    text += count == 0 ? "" : ", ";
    if (count++ == kMaxNamedKeys)
      return "{" + text + "...}";
    text += heap.keys.text(key);
  }
  return "{" + text + "}";
}

std::string Program::nameOf(const AbstractObject &object) const {
  if (object.function)
    return functionName(solver.images, object.function->function);
  if (object.birth && object.birth->step.instruction.is<insn::NewObject>())
    return nameOf(layouts.ofLiteral(object.birth->owner.plan,
                                    object.birth->step.instruction.as<insn::NewObject>()));
  return "object";
}

std::string Program::builtinOf(Op call) {
  if (const Site *site = call.site())
    for (const Target &target : site->targets)
      if (target.route == inference::Route::Direct && target.callee->builtin)
        return builtinPathOf(*target.callee->builtin);
  return "";
}

uint32_t Program::depthOf(Op op) {
  uint32_t outer = op.variant->id < depths.size() ? depths[op.variant->id] : 0;
  return outer + (op.step().isInLoop ? codeOf(op.variant->plan).loopDepths[op.index] : 0);
}

std::optional<Op> Program::hottest(std::span<const Op> ops) {
  if (ops.empty())
    return std::nullopt;
  return std::ranges::max(ops, {}, [&](Op op) { return depthOf(op); });
}

} // namespace kiln::lint
