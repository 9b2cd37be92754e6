//===- Library.cpp - Uses a library's exports as a caller might -----------===//
//
// Exported functions are called and exported classes constructed, with unknown
// arguments. Methods that nothing else calls get the objects that have them.
//
//===----------------------------------------------------------------------===//

#include "analysis/inference/Solver.h"

namespace kiln::inference {

bool Solver::looksLikeClass(Object &closure) {
  const FunctionPlan &plan = *closure.function;
  if (!plan.record.isConstructor() || plan.record.isClassConstructor())
    return plan.record.isClassConstructor();
  std::string name = plan.image.utf8(plan.record.name);
  return plan.usesThis && (heap.findProperty(closure, keys::Prototype) != nullptr ||
                           (!name.empty() && name[0] >= 'A' && name[0] <= 'Z'));
}

void Solver::enterExport(Object &closure, const Value &receiver, bool isExported) {
  auto found = exportVariants.find(closure.id);
  if (found == exportVariants.end()) {
    if (!isExported && closure.variantCount != 0)
      return;
    found = exportVariants.emplace(closure.id, &createVariant(closure, nullptr)).first;
    roots.push_back(found->second);
  }
  Variant &variant = *found->second;
  Call call{receiver, {{}, Value::unknown()}, Value::undefined(), Route::Implicit};
  if (looksLikeClass(closure)) {
    if (variant.instance)
      return;
    Object &instance = *(variant.instance = &heap.create(ObjectKind::Plain, types::Object));
    instance.birth = closure.birth;
    instance.function = closure.function;
    instance.isBuiltInView = instance.isShared = true;
    const Property *prototype = heap.findProperty(closure, keys::Prototype);
    heap.setPrototype(instance, prototype ? prototype->cell.value
                                          : Heap::valueOf(builtins.prototypeOf(ValueType::Object)));
    call.receiver = Heap::valueOf(instance);
    call.newTarget = Heap::valueOf(closure);
  }
  heap.cursor = {};
  enter(variant, call);
  collectWoken();
  solve();
}

void Solver::findExports(uint32_t unit, std::set<uint32_t> &seen, std::vector<Value> &values) {
  if (!seen.insert(unit).second)
    return;
  if (modules[unit].exports)
    values.push_back(modules[unit].exports->value);
  for (const ExportRecord &record : images[unit].view(images[unit].header().module.exports)) {
    if (record.request == kNone)
      values.push_back(unitVariable(unit, record.slot).value);
    else if (uint32_t source = requestedUnit(images, links, unit, record.request); source != kNone)
      findExports(source, seen, values);
  }
}

void Solver::enterExports() {
  struct Reached {
    ObjectId id;
    /// The object that it is a property of.
    Value holder;
    bool isExported;
  };
  std::deque<Reached> pending;
  auto reach = [&](const Value &value, const Value &holder, bool isExported) {
    for (ObjectId id : heap.sets[value.objects])
      pending.push_back({id, holder, isExported});
  };
  std::vector<Value> exports;
  std::set<uint32_t> units;
  findExports(kEntryUnit, units, exports);
  for (const Value &value : exports)
    reach(value, Value::undefined(), true);

  std::set<ObjectId> seen;
  for (; !pending.empty(); pending.pop_front()) {
    auto [id, holder, isExported] = pending.front();
    Object &object = heap[id];
    bool isClosure = object.kind == ObjectKind::Closure && !object.function->isBuiltin();
    if (isClosure)
      enterExport(object, holder, isExported);
    if ((!isClosure && object.kind != ObjectKind::Plain) || !seen.insert(id).second)
      continue;
    if (auto found = exportVariants.find(id); found != exportVariants.end()) {
      const Variant &variant = *found->second;
      reach(variant.instance ? Heap::valueOf(*variant.instance) : variant.result.value,
            Value::undefined(), false);
    }
    // The members of `module.exports` are exports too.
    bool holdsExports = isExported && holder.is(types::Undefined);
    const Object *owner = &object;
    for (uint32_t depth = 0; owner && owner->kind != ObjectKind::Builtin && depth < kMaxChainLength;
         ++depth, owner = heap.soleObject(owner->prototype.value)) {
      for (const Property *property : owner->properties) {
        if (property->key == keys::Constructor || property->key == keys::Prototype)
          continue;
        for (const Cell *cell : {&property->cell, static_cast<const Cell *>(property->getter),
                                 static_cast<const Cell *>(property->setter)})
          if (cell)
            reach(cell->value, Heap::valueOf(object), holdsExports && depth == 0);
      }
    }
  }
}

} // namespace kiln::inference
