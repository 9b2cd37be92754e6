//===- Bindings.cpp - Checks compiled code's claims, and watches them -----===//
//
// A binding's cells match nothing until its claims have been checked against a real
// prototype. A change to any watched property unbinds everything, and each binding is
// checked anew when its code next runs.
//
//===----------------------------------------------------------------------===//

#include "jit/code/CodeModule.h"
#include "runtime/core/object/Function.h"

namespace kiln {
namespace {

/// A bound prototype lives as long as the code's unit, so code that meets new ones without end must
/// deoptimize.
constexpr uint32_t kMaxPrototypes = 1000;

} // namespace

void CodeModule::unbind(uint32_t binding) {
  const BindingRecord &record = tables().view(tables().bindings)[binding];
  bindings[binding].isBound = false;
  bindings[binding].constructor = nullptr;
  code.cells[record.cell] = 0;
  for (const BoundShapeRecord &shape : tables().view(tables().shapes, record.shapes))
    code.cells[shape.cell] = kUnboundShape;
}

void CodeModule::unbindAll() {
  for (uint32_t binding : boundBindings)
    unbind(binding);
  boundBindings.clear();
}

void CodeModule::poison(uint32_t id) {
  for (const NeedRecord &need : tables().view(tables().needs, function(id).needs)) {
    if (need.kind == NeedRecord::Kind::Binding) {
      unbind(need.a);
      bindings[need.a].isPoisoned = true;
    }
  }
}

bool CodeModule::isExpected(Value value, const KnownFunction &expected) const {
  if (expected == KnownFunction{})
    return true;
  if (!value.is<Function>())
    return false;
  const Code *actual = value.as<Function>()->code;
  if (expected.builtin != kNone)
    return actual->builtin == static_cast<BuiltinId>(expected.builtin) &&
           actual->realm == &rt.mainRealm;
  return actual == &units[expected.unit]->codes[expected.index];
}

bool CodeModule::checkClaim(const ClaimRecord &claim, Object *base) {
  using enum ClaimRecord::Kind;
  PropertyKey key = PropertyKey::fromName(code.values[claim.key]);
  PropertyLookup found = lookupProperty(rt, base, key);
  if (found.kind == PropertyLookup::Kind::Uncacheable ||
      (base != nullptr && !watchLookup(rt, base, key)))
    return false;
  bool isData = found.kind == PropertyLookup::Kind::Data;
  bool isMissing = found.kind == PropertyLookup::Kind::Missing;
  if (claim.kind == Absent || claim.kind == Assignable)
    return isMissing ||
           (claim.kind == Assignable && isData && (found.attributes & attribute::kWritable) != 0);
  if (claim.kind == InstancePrototype) {
    code.values[claim.result] = found.value;
    return base->is<Function>() && isData && found.value.isObject() &&
           instancePrototypeOf(rt, base->as<Function>()) == found.value.asObject();
  }
  if (isMissing || isData != (claim.kind == Data))
    return false;

  Value value = isData                 ? found.value
                : claim.kind == Getter ? found.value.as<AccessorPair>()->getter
                                       : found.value.as<AccessorPair>()->setter;
  Value result = code.values[claim.result];
  if (!isExpected(value, claim.expected) ||
      (claim.isConstant != 0 && !result.isEmpty() && result != value))
    return false;
  setValue(claim.result, value);
  return true;
}

bool CodeModule::checkClaims(const BindingRecord &record, Object *defaultBase) {
  return std::ranges::all_of(
      tables().view(tables().claims, record.claims), [&](const ClaimRecord &claim) {
        if (claim.base != ClaimRecord::kDefaultBase)
          return code.values[claim.base].isObject() &&
                 checkClaim(claim, code.values[claim.base].asObject());
        // A script's `let` hides the global object's property. Declaring one later fires its watch.
        Value lexicals = rt.mainRealm.value(RealmValue::GlobalLexicals);
        bool isHidden =
            record.shapes.count == 0 && !lexicals.isEmpty() &&
            lexicals.asObject()->findSlot(rt, PropertyKey::fromName(code.values[claim.key]));
        return !isHidden && checkClaim(claim, defaultBase);
      });
}

bool CodeModule::bindPrototype(uint32_t binding, Object *prototype) {
  BindingState &state = bindings[binding];
  if (state.isBound && state.prototype == prototype)
    return true;
  const BindingRecord &record = tables().view(tables().bindings)[binding];
  bool wasBound = state.isBound;
  unbind(binding);
  if (state.isPoisoned ||
      (state.prototype != prototype && ++state.prototypesSeen > kMaxPrototypes) ||
      !checkClaims(record, prototype))
    return false;

  for (const BoundShapeRecord &shape : tables().view(tables().shapes, record.shapes)) {
    uint64_t header = owner.keptHeader(CellKind::Object, shape.layout, prototype);
    code.cells[shape.cell] = rt.options.stressDeopt ? kUnboundShape : header >> Cell::kShapeShift;
    code.cells[shape.cell + 1] = header;
  }
  if (prototype != nullptr && prototype != state.prototype)
    owner.keep(prototype);
  if (!wasBound)
    boundBindings.push_back(binding);
  state.prototype = prototype;
  state.isBound = true;
  return true;
}

bool CodeModule::hasLayout(uint32_t binding, uint32_t cell, uint64_t header) const {
  std::span<const BoundShapeRecord> shapes =
      tables().view(tables().shapes, tables().view(tables().bindings)[binding].shapes);
  Cell actual{header};
  return isObjectKind(actual.kind()) &&
         std::ranges::find(shapes, cell, &BoundShapeRecord::cell)->layout == actual.layoutIndex();
}

bool CodeModule::bindShape(uint32_t binding, uint32_t cell, uint64_t header) {
  return !shouldStressDeopt(rt) && hasLayout(binding, cell, header) &&
         bindPrototype(binding, rt.shapes.shapes[Cell{header}.shapeIndex()].prototype);
}

int64_t CodeModule::bindAnyShape(uint32_t list, uint64_t header) {
  if (shouldStressDeopt(rt) || !isObjectKind(Cell{header}.kind()))
    return -1;
  std::span<const uint32_t> words = tables().view(tables().dispatchLists).subspan(list);
  Object *prototype = rt.shapes.shapes[Cell{header}.shapeIndex()].prototype;
  // Classes with one layout differ only in their claims. Take a binding away from another
  // prototype only as a last resort, or two classes would keep evicting each other.
  enum Preference : uint8_t { HasPrototype, IsUnbound, Any };
  for (Preference preference : {HasPrototype, IsUnbound, Any}) {
    for (uint32_t i = 0; i < words[0]; ++i) {
      uint32_t binding = words[1 + 2 * i];
      const BindingState &state = bindings[binding];
      bool suits = preference == HasPrototype ? state.isBound && state.prototype == prototype
                                              : state.isBound == (preference == Any);
      if (suits && hasLayout(binding, words[2 + 2 * i], header) &&
          bindPrototype(binding, prototype))
        return i;
    }
  }
  return -1;
}

bool CodeModule::bindConstructor(uint32_t binding, Value constructor) {
  if (shouldStressDeopt(rt) || !constructor.hasKind(CellKind::Function))
    return false;
  Object *function = constructor.asObject();
  if (bindings[binding].constructor == function)
    return true;
  PropertyLookup found = lookupOwnProperty(rt, function, names::prototype);
  if (found.kind != PropertyLookup::Kind::Data || !found.value.isObject())
    return false;
  // The running code must not see an object change its layout, so it leaves if this one has to.
  Object *prototype = found.value.asObject();
  bool keepsLayout = prototype->isDictionary();
  prototype->becomePrototype(rt);
  if (!keepsLayout || !bindPrototype(binding, prototype) ||
      !watchProperty(rt, function, names::prototype))
    return false;
  owner.keep(function);
  bindings[binding].constructor = function;
  if (!rt.options.stressDeopt)
    code.cells[tables().view(tables().bindings)[binding].cell] = constructor.bits();
  return true;
}

bool CodeModule::bindHolder(uint32_t binding, Value holder) {
  if (shouldStressDeopt(rt) || !isWatchable(holder) || !bindPrototype(binding, holder.asObject()))
    return false;
  if (!rt.options.stressDeopt)
    code.cells[tables().view(tables().bindings)[binding].cell] = holder.bits();
  return true;
}

bool CodeModule::bindAssumptions(uint32_t binding) {
  if (shouldStressDeopt(rt) || !bindPrototype(binding, rt.mainRealm.globalObject()))
    return false;
  code.cells[tables().view(tables().bindings)[binding].cell] = rt.options.stressDeopt ? 0 : 1;
  return true;
}

} // namespace kiln
