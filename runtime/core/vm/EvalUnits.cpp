//===- EvalUnits.cpp - The units of evaluated text, and their end ---------===//

#include "runtime/core/vm/EvalUnits.h"

#include "runtime/core/gc/Tracer.h"
#include "runtime/core/interpreter/Frame.h"

#include "runtime/core/vm/Tiering.h"

#include <cstdlib>
#include <utility>

namespace kiln {
namespace {

std::span<Code> codesOf(const Unit &unit) { return {unit.codes, unit.image.functions().size()}; }

/// A syntax tree takes over ten times what its source does.
constexpr size_t kMaxSourceBytesWithTrees = 256 << 10;

} // namespace

void Unit::keep(Cell *cell) const {
  if (!keeper)
    return runtime->heap.makePermanent(cell);
  evalUnitOf(*this).cells.insert(cell);
  runtime->heap.writeBarrier(keeper, nullptr, cell);
}

void Unit::keepShape(ShapeIndex shape) const {
  if (!keeper)
    return runtime->shapes.pin(shape);
  evalUnitOf(*this).shapes.insert(shape);
  runtime->heap.writeBarrierAll(keeper);
}

Unit *EvalUnits::find(const EvalKey &key) {
  auto found = byText.find(key);
  if (found == byText.end())
    return nullptr;
  if (found->second->keeper)
    evalUnitOf(*found->second).isRecent = true;
  return found->second;
}

Unit &EvalUnits::create(Runtime &rt, CompileResult compiled) {
  Image image = compiled.image();
  auto *kept = new EvalUnit{.compiled = std::move(compiled)};
  if (keepsAllUnits(rt.options))
    return Unit::create(rt, image);
  freeDead(rt);
  // Its variables would be roots.
  assert(image.header().unitScope.slotCount == 0);
  auto *keeper = rt.heap.allocateCell<UnitKeeper>(Cell::makeHeader(UnitKeeper::kKind));
  keeper->kept = kept;
  UnitArrays arrays;
  if (const GrowingImage *growing = kept->compiled.growing.get()) {
    arrays = UnitArrays::withRoomFor(growing->maxFunctionCount, growing->maxStringCount);
    sourceBytesWithTrees += image.source().size();
    while (!withTrees.empty() && sourceBytesWithTrees > kMaxSourceBytesWithTrees)
      dropOldestTree();
    withTrees.push_back(kept);
  }
  kept->unit = &Unit::create(rt, image, arrays);
  kept->unit->keeper = keeper;
  live.push_back(kept);
  // The source is in the cache's key as well, and most of the rest grows with it.
  kept->bytes = sizeof(EvalUnit) + sizeof(Unit) + 2 * image.bytes().size() +
                codesOf(*kept->unit).size_bytes();
  rt.heap.noteExternalAllocation(kept->bytes);
  return *kept->unit;
}

void EvalUnits::dropOldestTree() {
  GrowingImage &growing = *withTrees.front()->compiled.growing;
  withTrees.pop_front();
  sourceBytesWithTrees -= growing.image().source().size();
  growing.dropTree();
}

void EvalUnits::traceRoots(Runtime &rt, Tracer &tracer) {
  if (!tracer.isFullCollection()) {
    for (const EvalUnit *kept : std::span(live).subspan(oldCount))
      tracer.visit(kept->unit->keeper);
    oldCount = live.size();
    return;
  }
  for (const EvalUnit *kept : live)
    if (kept->isRecent)
      tracer.visit(kept->unit->keeper);
  for (const Frame *frame = rt.topFrame; frame; frame = frame->parent)
    frame->code->trace(tracer);
}

void EvalUnits::sweep(Runtime &rt, const Tracer &tracer) {
  auto isDead = [&](const Unit *unit) { return unit->keeper && !tracer.isLive(unit->keeper); };
  auto died = std::ranges::partition(live, [&](EvalUnit *kept) { return !isDead(kept->unit); });
  bytesInUse = 0;
  for (EvalUnit *kept : std::span(live.begin(), died.begin()))
    bytesInUse += std::exchange(kept->isRecent, false) ? 0 : kept->bytes;
  if (died.empty())
    return;
  dead.insert(dead.end(), died.begin(), died.end());
  live.erase(died.begin(), died.end());
  oldCount = live.size();
  std::erase_if(byText, [&](const auto &entry) { return isDead(entry.second); });
  for (Unit **link = &rt.units; *link;) {
    if (isDead(*link))
      *link = (*link)->next;
    else
      link = &(*link)->next;
  }
}

void EvalUnits::freeDead(Runtime &rt) {
  if (dead.empty())
    return;
  std::vector<Unit *> units;
  std::vector<std::span<PropertyCache>> caches;
  for (const EvalUnit *kept : dead) {
    units.push_back(kept->unit);
    for (const Code &code : codesOf(*kept->unit))
      if (code.caches)
        caches.emplace_back(code.caches, code.record->cacheCount);
  }
  if (rt.tiering)
    rt.tiering->forgetUnits(units);
  forgetCaches(rt, caches);
  for (std::span<PropertyCache> each : caches)
    std::free(each.data());
  for (const EvalUnit *kept : dead) {
    if (kept->compiled.growing && std::erase(withTrees, kept) != 0)
      sourceBytesWithTrees -= kept->unit->image.source().size();
    std::free(kept->unit->codes);
    std::free(kept->unit->strings);
    std::free(kept->unit->variables);
    delete kept->unit;
    delete kept;
  }
  dead.clear();
}

void Code::trace(Tracer &tracer) const {
  if (unit)
    tracer.visit(unit->keeper);
}

void traceUnitKeeper(Tracer &tracer, Cell *cell) {
  const EvalUnit &kept = *cell->as<UnitKeeper>()->kept;
  tracer.visit(std::span(kept.unit->strings, kept.unit->image.header().strings.count));
  for (Cell *each : kept.cells)
    tracer.visit(each);
  for (ShapeIndex shape : kept.shapes)
    tracer.visitShape(shape);
}

} // namespace kiln
