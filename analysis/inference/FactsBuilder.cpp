//===- FactsBuilder.cpp - From a solved program to its Facts --------------===//
//
// Each variant of the Facts is the union of a group of the solver's variants: all
// those of one function that some site calls, or all of them for a general variant.
//
//===----------------------------------------------------------------------===//

#include "analysis/inference/FactsBuilder.h"

#include "runtime/core/shape/Shape.h"

namespace kiln::inference {
namespace {

constexpr size_t kMaxTargets = 12;
/// Classes that share a layout each have a case.
constexpr size_t kMaxCases = 24;
/// How many more groups than variants a function may have.
constexpr size_t kSpareGroups = 8;

using Group = std::vector<const Variant *>;
using Sites = std::vector<const Site *>;

template <typename T> void sortUnique(std::vector<T> &items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

class FactsBuilder {
public:
  FactsBuilder(Solver &solver, Layouts &layouts)
      : solver(solver), heap(solver.heap), layouts(layouts) {}

  Facts build() {
    solver.findSingleRuns();
    std::vector<Variant *> live = solver.liveVariants();
    for (const Variant *variant : live) {
      functions[variant->plan.function].variants.push_back(variant);
      variant->forEachSite([&](const Site &site) { reserveCapacity(site); });
    }
    for (const auto &[function, state] : functions)
      facts.generalVariants[function] = idOf(state.variants);
    for (size_t next = 0; next < groups.size(); ++next) {
      kiln::Variant variant = describe(Group(groups[next]));
      facts.variants.push_back(std::move(variant));
    }
    mergeEqualVariants(facts);
    facts.constantVariables = solver.constantVariables();
    return std::move(facts);
  }

private:
  struct FunctionState {
    Group variants;
    size_t groupCount = 0;
  };

  VariantId idOf(Group group) {
    std::ranges::sort(group, {}, &Variant::id);
    group.erase(std::unique(group.begin(), group.end()), group.end());
    std::vector<uint32_t> ids;
    for (const Variant *variant : group)
      ids.push_back(variant->id);
    IdSet members = heap.sets.intern(std::move(ids));
    if (auto found = groupIds.find(members); found != groupIds.end())
      return found->second;
    FunctionRef function = group.front()->plan.function;
    FunctionState &state = functions[function];
    if (group.size() > 1 && state.groupCount++ > kSpareGroups)
      return facts.generalVariants[function];
    groups.push_back(std::move(group));
    return groupIds[members] = groups.size() - 1;
  }

  // Layouts

  uint32_t *capacityOf(const Object &object) {
    if (object.function)
      return &facts.instanceCapacities[object.function->function];
    if (!object.birth->step.instruction.is<insn::NewObject>())
      return nullptr;
    return &facts.literalCapacities[{object.birth->owner.plan.function, object.birth->step.offset}];
  }

  void reserveCapacity(const Site &site) {
    auto reserve = [&](const Object &object) {
      if (uint32_t *capacity = capacityOf(object))
        *capacity = std::clamp(layouts.sizeOf(object), std::max(*capacity, 1U), kMaxInlineCapacity);
    };
    if (site.step.instruction.is<insn::NewObject>())
      reserve(*site.products.front().second);
    for (const Target &target : site.targets)
      if (target.instance)
        reserve(*target.instance);
  }

  /// kNone if the keys do not fit inline.
  LayoutRef layoutOf(const Object &object, KeyList list) {
    const uint32_t *capacity = capacityOf(object);
    if (!capacity)
      return kNone;
    auto [entry, isNew] =
        layoutIds.try_emplace(pairKey(*capacity * 2 + (object.isFrozen ? 1 : 0), list), kNone);
    if (!isNew)
      return entry->second;
    PredictedLayout layout{.inlineCapacity = *capacity};
    for (Key key : layouts.keysOf(list))
      layout.keys.push_back(heap.keys.reference(key));
    if (layout.keys.size() > layout.inlineCapacity)
      return kNone;
    if (object.isFrozen) {
      layout.attributes.assign(layout.keys.size(), attribute::kEnumerable);
      layout.isExtensible = false;
    }
    facts.layouts.push_back(std::move(layout));
    return entry->second = facts.layouts.size() - 1;
  }

  /// Null unless the object has one prototype, which is one object.
  Object *solePrototype(const Object &object) {
    Object *prototype = heap.soleObject(object.prototype.value);
    bool isSole = prototype && !object.prototype.value.maybe(types::Null);
    return isSole && solver.isMadeOnce(*prototype) ? prototype : nullptr;
  }

  // Accesses

  CallTarget targetOf(const Sites &sites, const Object &callee) {
    Group group;
    for (const Site *site : sites)
      for (const Target &target : site->targets)
        if (target.variant && &target.variant->plan == callee.function)
          group.push_back(target.variant);
    return {group.empty() ? kNone : idOf(std::move(group)), callee.builtin};
  }

  /// The one function, or one closure of one function, that the value always is.
  const Object *soleFunction(const Value &value) {
    std::span<const ObjectId> ids = heap.sets[value.objects];
    if (!value.is(types::Function) || value.isUnknown || ids.empty())
      return nullptr;
    const Object &first = heap[ids[0]];
    auto isSame = [&](ObjectId id) {
      return first.function && heap[id].function == first.function;
    };
    bool isSole = ids.size() == 1 || std::ranges::all_of(ids, isSame);
    return isSole && (first.function || first.builtin) ? &first : nullptr;
  }

  /// Completes a case whose receiver has no own `key`. Returns whether it is certain.
  bool resolveInherited(AccessCase &access, Object *holder, const Sites &sites) {
    Key key = sites.front()->key;
    Instruction instruction = sites.front()->step.instruction;
    bool isLoad = instruction.is<insn::GetNamed>();
    access.kind = isLoad ? AccessCase::Kind::Missing : AccessCase::Kind::AddField;
    if (!holder || key == keys::Proto)
      return false;
    for (uint32_t depth = 0; !instruction.is<insn::DefineNamed>(); ++depth) {
      if (depth == kMaxChainLength || !holder->computed.value.isBottom())
        return false;
      const Property *property = heap.findProperty(*holder, key);
      if (property && property->isAccessor()) {
        const Object *accessor =
            soleFunction((isLoad ? property->getter : property->setter)->value);
        if (!accessor)
          return false;
        access.kind = AccessCase::Kind::Accessor;
        access.target = targetOf(sites, *accessor);
        return access.target != CallTarget{};
      }
      if (property && isLoad) {
        access.kind = AccessCase::Kind::Inherited;
        if (const Object *function = soleFunction(property->cell.value)) {
          access.target.builtin = function->builtin;
          if (function->function)
            access.function = function->function->function;
        }
      }
      if (property || holder->prototype.value.types == types::Null)
        return true;
      holder = heap.soleObject(holder->prototype.value);
      if (!holder)
        return false;
    }
    return true;
  }

  bool addObjectCases(std::vector<AccessCase> &cases, const Site &site, const Object &object,
                      const Sites &sites) {
    std::optional<KeyLists> lists = layouts.at(site, object);
    if (!lists)
      return false;
    Object *prototype = solePrototype(object);
    for (KeyList list : *lists) {
      AccessCase access{.receiver = types::Object,
                        .layout = layoutOf(object, list),
                        .objectClass = prototype ? prototype->id : kNone};
      if (!layouts.contains(list, site.key) && !resolveInherited(access, prototype, sites))
        return false;
      if (access.kind == AccessCase::Kind::AddField) {
        access.newLayout = layoutOf(object, layouts.extended(list, site.key));
        if (access.newLayout == kNone)
          return false;
      }
      if (access.layout == kNone)
        return false;
      cases.push_back(access);
    }
    return true;
  }

  bool addBuiltinCase(std::vector<AccessCase> &cases, TypeSet type, const Sites &sites) {
    if (!sites.front()->step.instruction.is<insn::GetNamed>())
      return false;
    if (sites.front()->key == keys::Length &&
        type.is(types::Array | types::TypedArray | types::String))
      return true;
    AccessCase access{.receiver = type};
    if (!resolveInherited(access, &solver.builtins.prototypeOf(type.first()), sites))
      return false;
    cases.push_back(access);
    return true;
  }

  bool addCases(std::vector<AccessCase> &cases, const Site &site, const Sites &sites) {
    if (site.receiver.isUnknown)
      return false;
    TypeSet builtinTypes = site.receiver.predictedTypes() & (types::Primitive - types::Nullish);
    for (ObjectId id : heap.sets[site.receiver.objects]) {
      const Object &object = heap[id];
      if (object.kind == ObjectKind::Plain) {
        if (!addObjectCases(cases, site, object, sites))
          return false;
        continue;
      }
      bool isBare = !object.isIrregular && object.kind != ObjectKind::Builtin &&
                    !object.type.maybe(types::OtherObject | types::Arguments) &&
                    std::ranges::none_of(object.properties, &Property::exists);
      bool isOwn =
          object.type == types::Function
              ? site.key == keys::Length || site.key == keys::Name
              : site.key == keys::Length && object.type.is(types::Array | types::TypedArray);
      if (object.type == types::Function ? !isBare || isOwn : !isBare && !isOwn)
        return false;
      builtinTypes |= object.type;
    }
    for (; !builtinTypes.empty(); builtinTypes = builtinTypes - TypeSet(builtinTypes.first()))
      if (!addBuiltinCase(cases, TypeSet(builtinTypes.first()), sites))
        return false;
    return true;
  }

  std::vector<AccessCase> casesOf(const Sites &sites, TypeSet result) {
    std::vector<AccessCase> cases;
    for (const Site *site : sites) {
      if (!addCases(cases, *site, sites))
        return {};
      sortUnique(cases);
    }
    if (!result.maybe(types::Undefined))
      std::erase_if(cases, [](auto &access) { return access.kind == AccessCase::Kind::Missing; });
    std::vector<LayoutRef> distinct;
    distinct.reserve(cases.size());
    for (const AccessCase &access : cases)
      distinct.push_back(access.layout);
    sortUnique(distinct);
    if (cases.size() <= kMaxCases && distinct.size() <= kMaxLayouts)
      return cases;
    const Site &site = *sites.front();
    heap.cursor = {{}, site.owner.plan.function, site.step.offset};
    heap.note(Instability::Kind::MegamorphicAccess, Subject::Field, heap.keys.text(site.key));
    return {};
  }

  /// Leaves the facts as they are unless every source has a sure layout.
  void describeSpread(SiteFacts &spread, const Sites &sites) {
    std::vector<AccessCase> cases;
    std::set<LayoutRef> targets;
    for (const Site *site : sites) {
      std::optional<KeyList> before = layouts.beforeCopyAt(*site);
      if (!before || !layouts.copiedAt(*site))
        return;
      targets.insert(layoutOf(layouts.targetOf(*site), *before));
      for (ObjectId id : heap.sets[site->receiver.objects])
        for (KeyList list : layouts.possibleAt(*site, heap[id]))
          cases.push_back({.receiver = types::Object, .layout = layoutOf(heap[id], list)});
    }
    sortUnique(cases);
    if (targets.size() != 1 || std::ranges::count(cases, kNone, &AccessCase::layout) != 0)
      return;
    spread.layout = *targets.begin();
    spread.cases = std::move(cases);
  }

  /// `list[list.length] = x` appends to any array.
  bool mayAppend(const Site &store) const {
    const Step *steps = store.owner.plan.steps.data();
    Reg key = store.step.instruction.as<insn::SetKeyed>().key;
    for (const Step *step = &store.step;
         step-- != steps + store.owner.plan.blocks[store.block].firstStep;) {
      bool definesKey = false;
      step->instruction.forEachDef([&](Reg defined) { definesKey |= defined == key; });
      if (definesKey && step->instruction.is<insn::GetNamed>())
        return true;
    }
    return store.receiver.isUnknown ||
           std::ranges::any_of(heap.sets[store.receiver.objects], [&](ObjectId id) {
             return heap[id].kind == ObjectKind::Array && !heap[id].isSizedElsewhere;
           });
  }

  // Calls

  std::vector<CallTarget> targetsOf(const Sites &sites, Route route, bool &hasOthers) {
    std::map<FunctionRef, std::pair<Group, std::optional<BuiltinId>>> closures;
    std::vector<CallTarget> targets;
    for (const Site *site : sites) {
      for (const Target &target : site->targets) {
        if (target.route != route)
          continue;
        if (!target.variant) {
          targets.push_back({kNone, target.callee->builtin});
          continue;
        }
        auto &[group, builtin] = closures[target.variant->plan.function];
        group.push_back(target.variant);
        builtin = target.callee->builtin;
      }
    }
    sortUnique(targets);
    if (targets.size() + closures.size() > kMaxTargets) {
      hasOthers = true;
      return {};
    }
    for (auto &[function, callee] : closures)
      targets.push_back({idOf(std::move(callee.first)), callee.second});
    return targets;
  }

  std::vector<Allocation> allocationsOf(const Sites &sites) {
    std::vector<Allocation> allocations;
    auto add = [&](const Object &instance) {
      const Object *prototype = solePrototype(instance);
      if (!prototype || !instance.function)
        return false;
      allocations.push_back({instance.function->function, prototype->id});
      return true;
    };
    for (const Site *site : sites) {
      for (const Target &target : site->targets) {
        if (target.route != Route::Direct || !target.variant ||
            target.variant->plan.record.kind == FunctionKind::DerivedConstructor)
          continue;
        const Value &built =
            target.instance ? Heap::valueOf(*target.instance) : site->owner.receiver.value;
        if (built.isUnknown)
          return {};
        for (ObjectId id : heap.sets[built.objects])
          if (!add(heap[id]))
            return {};
      }
    }
    sortUnique(allocations);
    // The function alone must tell which class it makes.
    bool isAmbiguous =
        std::ranges::adjacent_find(allocations, {}, &Allocation::newTarget) != allocations.end();
    return isAmbiguous || allocations.size() > kMaxTargets ? std::vector<Allocation>()
                                                           : allocations;
  }

  void describeSite(SiteFacts &site, const Sites &sites) {
    const Site &first = *sites.front();
    site.builtinPath = first.builtinPath;
    for (const Site *each : sites) {
      site.mayRunCode |= each->mayRunCode;
      if (each->builtinPath != first.builtinPath)
        site.builtinPath.clear();
    }
    switch (first.step.instruction.opcode()) {
    case Opcode::GetNamed:
    case Opcode::SetNamed:
    case Opcode::DefineNamed:
      site.cases = casesOf(sites, site.result);
      site.isOnExports = std::ranges::any_of(heap.sets[first.receiver.objects],
                                             [&](ObjectId id) { return heap[id].isExports; });
      break;
    case Opcode::CopyProperties:
      describeSpread(site, sites);
      break;
    case Opcode::SetKeyed:
      site.result = std::ranges::any_of(sites, [&](const Site *each) { return mayAppend(*each); })
                        ? types::Undefined
                        : types::None;
      break;
    case Opcode::NewObject: {
      const FunctionPlan &plan = first.owner.plan;
      site.layout = layoutOf(*first.products.front().second,
                             layouts.ofLiteral(plan, first.step.instruction.as<insn::NewObject>()));
      break;
    }
    case Opcode::IterOpen:
    case Opcode::IterStep:
      site.targets = targetsOf(sites, Route::Implicit, site.hasOtherTargets);
      break;
    case Opcode::Construct:
    case Opcode::ConstructSpread:
    case Opcode::ConstructForward:
      site.allocations = allocationsOf(sites);
      [[fallthrough]];
    case Opcode::Call:
    case Opcode::CallMethod:
    case Opcode::CallSpread:
    case Opcode::CallEval:
      site.hasOtherTargets = std::ranges::any_of(sites, &Site::hasOtherTargets);
      site.targets = targetsOf(sites, Route::Direct, site.hasOtherTargets);
      site.forwardedTargets = targetsOf(sites, Route::Forwarded, site.hasOtherTargets);
      break;
    default:
      break;
    }
  }

  // Variants

  void describeBlock(kiln::Variant &result, const Group &group, uint32_t block) {
    const FunctionPlan &plan = group.front()->plan;
    const BlockPlan &extent = plan.blocks[block];
    Sites sites;
    for (uint32_t index = extent.firstStep; index < extent.endStep; ++index) {
      const Step &step = plan.steps[index];
      SiteFacts *site = nullptr;
      sites.clear();
      for (const Variant *variant : group) {
        if (index - extent.firstStep >= variant->blocks[block].stepsRun)
          continue;
        if (!site) {
          site = &result.sites.try_emplace(result.sites.end(), step.offset)->second;
          uint32_t end =
              index + 1 < plan.steps.size() ? plan.steps[index + 1].firstType : plan.typeCount;
          site->inputs.resize(end - step.firstType - 1);
        }
        site->result |= variant->observed[step.firstType];
        for (size_t i = 0; i < site->inputs.size(); ++i)
          site->inputs[i] |= variant->observed[step.firstType + 1 + i];
        if (variant->sites[index])
          sites.push_back(variant->sites[index].get());
      }
      if (!sites.empty())
        describeSite(*site, sites);
    }
  }

  static void describeLoopEntries(kiln::Variant &result, const Variant &variant) {
    const FunctionPlan &plan = variant.plan;
    for (uint32_t block = 0; block < plan.blocks.size(); ++block) {
      if (!variant.blocks[block].isReached || !plan.firstInstruction(block).is<insn::LoopHeader>())
        continue;
      std::vector<TypeSet> &types =
          result.loopEntryTypes[plan.steps[plan.blocks[block].firstStep].offset];
      types.resize(plan.record.registerCount);
      for (size_t i = 0; i < plan.blocks[block].live.size(); ++i)
        types[plan.blocks[block].live[i]] |= variant.blocks[block].entry[i].predictedTypes();
    }
  }

  kiln::Variant describe(const Group &group) {
    const FunctionPlan &plan = group.front()->plan;
    kiln::Variant result{.function = plan.function};
    result.parameters.resize(plan.record.parameterCount);
    for (const Variant *variant : group) {
      result.receiver |= plan.usesThis ? solver.predict(variant->receiver.value) : types::Any;
      result.result |= solver.predict(variant->result.value);
      result.hasUnknownCallers |= variant->hasUnknownCallers;
      for (size_t i = 0; i < result.parameters.size(); ++i) {
        result.parameters[i] |= solver.predict(variant->spread.value);
        if (i < variant->arguments.size())
          result.parameters[i] |= solver.predict(variant->arguments[i]->value);
        if (i >= variant->count.value.range.low)
          result.parameters[i] |= types::Undefined;
      }
      if (plan.record.kind == FunctionKind::TopLevel)
        describeLoopEntries(result, *variant);
    }
    for (uint32_t block = 0; block < plan.blocks.size(); ++block)
      describeBlock(result, group, block);
    return result;
  }

  Solver &solver;
  Heap &heap;
  Layouts &layouts;
  Facts facts;
  std::map<FunctionRef, FunctionState> functions;
  std::vector<Group> groups;
  std::unordered_map<IdSet, VariantId> groupIds;
  std::unordered_map<uint64_t, LayoutRef> layoutIds;
};

} // namespace

Facts buildFacts(Solver &solver, Layouts &layouts) { return FactsBuilder(solver, layouts).build(); }

} // namespace kiln::inference
