//===- CodeModule.cpp - Fills the tables that compiled code reads ---------===//

#include "jit/code/CodeModule.h"

#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/object/TypedArray.h"
#include "runtime/core/state/Code.h"

namespace kiln {

CodeModule::CodeModule(Runtime &rt, const CompiledCode &code, const std::vector<Unit *> &units,
                       const Unit &owner)
    : rt(rt), code(code), units(units), counters(code.tables->functions.count), owner(owner),
      bindings(code.tables->bindings.count) {
  // As roots, the values would keep their own unit alive.
  if (owner.keeper == nullptr)
    rt.heap.addRootRange({code.values, code.tables->valueCount});
}

CodeModule::~CodeModule() { rt.heap.removeRootRange(code.values); }

void CodeModule::setValue(uint32_t slot, Value value) {
  if (owner.keeper != nullptr && value.isCell() && code.values[slot] != value)
    owner.keep(value.asCell());
  code.values[slot] = value;
}

Code &CodeModule::codeOf(uint32_t unit, uint32_t function) const {
  return units[unit]->code(function);
}

CodePosition CodeModule::positionOf(uint32_t site) const {
  const SiteRecord &record = tables().view(tables().sites)[site];
  return {&codeOf(record.unit, record.function), record.offset};
}

void CodeModule::prepare(uint32_t id, std::vector<std::pair<Unit *, uint32_t>> &codes) {
  auto intrinsic = [&](IntrinsicId which) { return rt.mainRealm.intrinsic(which); };
  for (const NeedRecord &need : tables().view(tables().needs, function(id).needs)) {
    switch (need.kind) {
    case NeedRecord::Kind::String:
      setValue(need.slot, units[need.a]->string(need.b));
      break;
    case NeedRecord::Kind::BigInt:
      setValue(need.slot, BigInt::parse(rt, units[need.a]->string(need.b).asString()));
      break;
    case NeedRecord::Kind::Text:
      setValue(need.slot, atomize(rt, {tables().view(tables().text).data() + need.a, need.b}));
      break;
    case NeedRecord::Kind::Intrinsic:
      setValue(need.slot, intrinsic(static_cast<IntrinsicId>(need.a)));
      break;
    case NeedRecord::Kind::Symbol:
      code.values[need.slot] = StaticSymbol{static_cast<WellKnownSymbol>(need.a)}.symbol();
      break;
    case NeedRecord::Kind::Live:
      setValue(need.slot, Value::fromBits(need.a | uint64_t{need.b} << 32));
      break;
    case NeedRecord::Kind::Code:
      codes.emplace_back(units[need.a], need.b);
      break;
    case NeedRecord::Kind::LiteralHeader:
      code.cells[need.slot] =
          owner.keptHeader(CellKind::Object, need.a, intrinsic(IntrinsicId::ObjectPrototype));
      break;
    case NeedRecord::Kind::TypedArrayHeader: {
      auto kind = static_cast<CellKind>(need.a);
      Object *prototype =
          intrinsic(need.b != 0 ? IntrinsicId::BufferPrototype : typedArrayPrototypeOf(kind));
      prototype->becomePrototype(rt);
      code.cells[need.slot] = pinnedHeader(rt, kind, emptyLayoutOf(kind), prototype);
      break;
    }
    case NeedRecord::Kind::Binding:
      unbind(need.a);
      break;
    }
  }
}

bool shouldStressDeopt(Runtime &rt) {
  // An irregular period, so that a loop does not always leave by the same check.
  constexpr uint64_t kMeanPeriod = 97;
  static uint64_t random = 1;
  if (!rt.options.stressDeopt)
    return false;
  random = random * 6364136223846793005U + 1442695040888963407U;
  return (random >> 33) % kMeanPeriod == 0;
}

} // namespace kiln
