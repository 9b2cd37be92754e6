//===- LazyBytecode.cpp - Gives evaluated functions their bytecode --------===//

#include "runtime/core/vm/LazyBytecode.h"

#include "runtime/core/object/Function.h"
#include "runtime/core/vm/Errors.h"
#include "runtime/core/vm/EvalUnits.h"

namespace kiln {
namespace {

/// A growing image has a shallow tree, which the reserve of natives holds.
uintptr_t generatorStackLimit(const Unit &unit) { return unit.runtime->stackLimit - (120 << 10); }

GrowingImage &growingImageOf(const Unit &unit) { return *evalUnitOf(unit).compiled.growing; }

} // namespace

const std::string *ensureBytecode(Code &code) {
  if (!lacksBytecode(code) && code.entry != generateAndEnter)
    return nullptr;
  Unit &unit = *code.unit;
  GrowingImage &growing = growingImageOf(unit);
  const std::string *failure = growing.generate(code.index, generatorStackLimit(unit));
  unit.image = growing.image();
  code.adoptRecord();
  return failure;
}

Result<Value> generateAndEnter(Runtime &rt, Function *callee, Value thisValue, const Value *args,
                               uint32_t count, Value newTarget) {
  TRY(rt.checkStack());
  if (const std::string *failure = ensureBytecode(*callee->code))
    return throwRangeError(rt, "{}", *failure);
  return callee->code->entry(rt, callee, thisValue, args, count, newTarget);
}

bool isGrowing(const Unit &unit) {
  return unit.keeper && evalUnitOf(unit).compiled.growing && !growingImageOf(unit).isComplete();
}

void generateAll(Unit &unit) {
  if (!unit.keeper || !evalUnitOf(unit).compiled.growing)
    return;
  growingImageOf(unit).complete(generatorStackLimit(unit));
  unit.image = growingImageOf(unit).image();
  for (Code &code : std::span(unit.codes, unit.image.functions().size()))
    if (code.entry == generateAndEnter)
      code.adoptRecord();
}

} // namespace kiln
