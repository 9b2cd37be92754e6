//===- LayoutWalk.cpp - Following each object while it is being built -----===//

#include "analysis/inference/Layouts.h"

namespace kiln::inference {
namespace {

/// In steps, for one object, and for the function that allocates it.
constexpr uint32_t kFuel = 30'000;
constexpr uint32_t kAllocatorFuel = 400;
constexpr uint32_t kMaxCallDepth = 12;
constexpr size_t kMaxGlimpsingVariants = 200;

/// Holders are registers, and after them the captured variables.
constexpr uint32_t variableHolder(uint32_t variable) { return UINT16_MAX + 1 + variable; }

} // namespace

/// Of the followed object, at one point.
struct Layouts::State {
  KeyLists lists;
  /// What surely holds it.
  std::set<uint32_t> holders = {};
  /// Something that the walk cannot see holds it too.
  bool isLoose = false;
  /// Other code may have changed it.
  bool isPublic = false;
  uint32_t arrivals = 0;
};

/// Follows one object through one variant, in a single pass over its blocks.
class Layouts::Walk {
public:
  Walk(Layouts &layouts, Object &object, const Variant &variant, const Walk *caller)
      : layouts(layouts), object(object), history(layouts.histories[object.id]), variant(variant),
        plan(variant.plan), caller(caller), depth(caller ? caller->depth + 1 : 0) {}

  /// The object is the receiver. Gives its state on return, with no lists if it never does.
  State throughFunction(State state) {
    state.holders.clear();
    hasReceiver = true;
    run(0, 0, std::move(state));
    return outcome;
  }

  /// The object is the result of the instruction at `site`.
  void fromAllocation(const Site &site, State state) {
    state.holders = {site.step.instruction.as<insn::NewObject>().dst};
    run(site.block, &site.step - plan.steps.data() + 1, std::move(state));
  }

private:
  void publish(State &state) {
    layouts.merge(history.settled, state.lists, history);
    state.isPublic = true;
  }

  void mergeInto(State &into, const State &state) {
    if (into.arrivals++ == 0) {
      into.holders = state.holders;
    } else {
      size_t count = std::max(into.holders.size(), state.holders.size());
      std::erase_if(into.holders, [&](uint32_t holder) { return !state.holders.contains(holder); });
      into.isLoose |= into.holders.size() != count;
    }
    layouts.merge(into.lists, state.lists, history);
    into.isLoose |= state.isLoose;
    into.isPublic |= state.isPublic;
  }

  void run(uint32_t block, uint32_t firstStep, State state) {
    runBlock(block, firstStep, std::move(state));
    while (!pending.empty()) {
      auto next = pending.extract(pending.begin());
      enterBlock(next.key(), next.mapped());
      runBlock(next.key(), plan.blocks[next.key()].firstStep, std::move(next.mapped()));
    }
  }

  void enterBlock(uint32_t block, State &state) {
    size_t count = state.holders.size();
    // On some other way here the registers hold something else.
    if (state.arrivals < variant.blocks[block].forwardEntries)
      state.holders.clear();
    if (plan.firstInstruction(block).is<insn::LoopHeader>()) {
      uint32_t end = plan.firstInstruction(block).as<insn::LoopHeader>().end;
      for (const Step &step : std::span(plan.steps).subspan(plan.blocks[block].firstStep)) {
        if (step.offset >= end || state.holders.empty())
          break;
        step.instruction.forEachDef([&](Reg reg) { state.holders.erase(reg); });
      }
      loopEntries[block] = state.lists;
    }
    if (state.holders.size() != count) {
      state.isLoose = true;
      publish(state);
    }
  }

  void leaveFor(uint32_t block, uint32_t target, State state) {
    if (target <= block) {
      auto entry = loopEntries.find(target);
      if (entry == loopEntries.end() && (state.isLoose || !state.holders.empty()))
        publish(state);
      else if (entry != loopEntries.end() && !std::ranges::includes(entry->second, state.lists))
        history.lose(true);
      return;
    }
    mergeInto(pending[target], state);
  }

  void runBlock(uint32_t block, uint32_t firstStep, State state) {
    const BlockPlan &extent = plan.blocks[block];
    const BlockState &result = variant.blocks[block];
    if (extent.handler != kNone)
      publish(state);
    for (uint32_t i = firstStep; i < extent.firstStep + result.stepsRun; ++i) {
      bool isSpent = history.fuel++ > kFuel || (!hasReceiver && steps++ > kAllocatorFuel);
      if (isSpent || (!hasReceiver && state.holders.empty())) {
        history.lose(isSpent && hasReceiver);
        if (isSpent || state.isLoose)
          publish(state);
        if (hasReceiver)
          mergeInto(outcome, state);
        return;
      }
      apply(plan.steps[i], variant.sites[i].get(), state);
      if (state.lists.empty())
        return;
    }
    for (uint32_t target : result.exits) {
      if (target == extent.handler && !hasReceiver)
        continue;
      State onward = state;
      const std::vector<Reg> &live = plan.blocks[target].live;
      std::erase_if(onward.holders, [&](uint32_t holder) {
        return holder <= UINT16_MAX && !std::ranges::binary_search(live, holder);
      });
      leaveFor(block, target, std::move(onward));
    }
  }

  void access(const Site &site, State &state) {
    Sighting &sighting = layouts.sightings[{&site, object.id}];
    sighting.isReceiver = hasReceiver;
    sighting.isPublic |= state.isPublic;
    layouts.merge(sighting.lists, state.lists, history);
    if (!isStore(site) || layouts.isSetter(site, object))
      return;
    KeyLists grown;
    for (KeyList list : state.lists) {
      bool isNew = !layouts.contains(list, site.key);
      history.grewInPublic |= isNew && state.isPublic;
      layouts.merge(grown, {isNew ? layouts.extended(list, site.key) : list}, history);
    }
    state.lists = std::move(grown);
  }

  void copyInto(const Site &spread, State &state) {
    auto &[target, before] = layouts.copies[&spread];
    target = object.id;
    layouts.merge(before, state.lists, history);
    std::optional<KeyLists> sources = layouts.copiedAt(spread);
    if (!sources)
      return history.lose(true);
    for (KeyList own : std::exchange(state.lists, {}))
      for (KeyList source : *sources) {
        KeyList list = own;
        for (Key key : layouts.keysOf(source))
          list = layouts.contains(list, key) ? list : layouts.extended(list, key);
        layouts.merge(state.lists, {list}, history);
      }
  }

  bool isActive(const Variant *callee) const {
    return callee == &variant || (caller && caller->isActive(callee));
  }

  /// Follows the object into the callees that get it as their receiver, if that is all of them.
  bool followCall(const Site &site, State &state) {
    if (!hasReceiver || site.hasOtherTargets || depth == kMaxCallDepth)
      return false;
    std::vector<const Variant *> callees;
    for (const Target &target : site.targets) {
      if (!target.variant && target.callee->path.starts_with("Function.prototype."))
        continue;
      if (!target.variant || target.route == Route::Implicit || isActive(target.variant) ||
          target.variant->plan.record.isCoroutine())
        return false;
      const Value &receiver = target.variant->receiver.value;
      if (receiver.isBottom() ||
          std::ranges::binary_search(layouts.heap.sets[receiver.objects], object.id))
        callees.push_back(target.variant);
    }
    State after;
    for (const Variant *callee : callees) {
      layouts.followed.emplace(&site, callee);
      mergeInto(after, Walk(layouts, object, *callee, this).throughFunction(state));
    }
    if (callees.empty())
      return false;
    state.lists = std::move(after.lists);
    state.isLoose |= after.isLoose;
    state.isPublic |= after.isPublic;
    return true;
  }

  /// Lets the code that `site` runs see the object as it is now.
  void showToCallees(const Site &site, State &state) {
    std::vector<const Variant *> reached;
    bool isOpen = false;
    auto reach = [&](const Site &call) {
      isOpen |= call.hasOtherTargets;
      for (const Target &target : call.targets)
        if (target.variant && std::ranges::find(reached, target.variant) == reached.end())
          reached.push_back(target.variant);
    };
    reach(site);
    for (size_t next = 0; next < reached.size() && !isOpen;) {
      reached[next++]->forEachSite(reach);
      isOpen |= reached.size() > kMaxGlimpsingVariants;
    }
    history.fuel += reached.size();
    state.isPublic |= !reached.empty();
    if (isOpen)
      return publish(state);
    for (const Variant *callee : reached)
      layouts.merge(layouts.glimpses[pairKey(callee->id, object.id)], state.lists, history);
  }

  /// The register that becomes the callee's receiver.
  static std::optional<Reg> passedReceiver(Instruction instruction, const Site &site) {
    if (instruction.is<insn::GetNamed>() || instruction.is<insn::SetNamed>())
      return receiverOf(instruction);
    if (!instruction.is<insn::CallMethod>() && !instruction.is<insn::CallSpread>())
      return std::nullopt;
    bool forwards = std::ranges::any_of(
        site.targets, [](const Target &target) { return target.route == Route::Forwarded; });
    if (!forwards)
      return Reg{instruction.as<insn::CallMethod>().receiver};
    if (instruction.is<insn::CallSpread>() ||
        instruction.as<insn::CallMethod>().arguments.count == 0)
      return std::nullopt;
    return Reg{instruction.as<insn::CallMethod>().arguments.first};
  }

  bool isSuperCall(Instruction instruction, const Site &site) const {
    bool constructs = instruction.is<insn::Construct>() ||
                      instruction.is<insn::ConstructSpread>() ||
                      instruction.is<insn::ConstructForward>();
    return hasReceiver && constructs && !site.targets.empty() &&
           std::ranges::all_of(site.targets, [](const Target &target) {
             return target.variant && !target.instance;
           });
  }

  /// Returns whether the instruction's result is the object.
  bool applyCall(Instruction instruction, const Site &site, State &state) {
    uint32_t uses = 0;
    instruction.forEachUse([&](Reg reg) { uses += state.holders.contains(reg) ? 1 : 0; });
    std::optional<Reg> receiver = passedReceiver(instruction, site);
    bool isPassed = receiver && state.holders.contains(*receiver);
    bool isSuper = isSuperCall(instruction, site);
    state.isLoose |= uses > (isPassed ? 1 : 0);
    if ((isPassed || isSuper) && followCall(site, state))
      return isSuper;
    history.lose(isSuper);
    state.isLoose |= isPassed;
    // A function that is handed the new object often completes it.
    if (uses > 0 && !hasReceiver)
      publish(state);
    else if (state.isLoose)
      showToCallees(site, state);
    return false;
  }

  /// Returns whether the instruction's result is the object.
  bool applyEffect(Instruction instruction, const Site *site, State &state) {
    auto holds = [&](Reg reg) { return state.holders.contains(reg); };
    bool calls = site && (!site->targets.empty() || site->hasOtherTargets);
    switch (instruction.opcode()) {
    case Opcode::LoadThis:
      return hasReceiver;
    case Opcode::Move:
    case Opcode::CoerceThis:
      return holds(instruction.as<insn::Move>().src);
    case Opcode::GetScoped:
      return state.holders.contains(variableHolder(instruction.as<insn::GetScoped>().variable));
    case Opcode::GetUnitVar:
      return state.holders.contains(variableHolder(instruction.as<insn::GetUnitVar>().variable));
    case Opcode::SetScoped:
      return storeVariable(instruction.as<insn::SetScoped>(), state);
    case Opcode::SetUnitVar:
      return storeVariable(instruction.as<insn::SetUnitVar>(), state);
    case Opcode::GetNamed:
    case Opcode::SetNamed:
    case Opcode::DefineNamed:
      if (holds(receiverOf(instruction)))
        access(*site, state);
      else
        noteStranger(*site, state);
      state.isLoose |= isStore(*site) && holds(instruction.as<insn::SetNamed>().value);
      return calls && applyCall(instruction, *site, state);
    case Opcode::CopyProperties:
      if (holds(instruction.as<insn::CopyProperties>().target))
        copyInto(*site, state);
      else if (holds(receiverOf(instruction)))
        access(*site, state);
      else
        noteStranger(*site, state);
      return calls && applyCall(instruction, *site, state);
    case Opcode::CallIntrinsic: {
      const auto &call = instruction.as<insn::CallIntrinsic>();
      if (call.intrinsic == static_cast<uint16_t>(Intrinsic::DerivedResult))
        return holds(call.arguments.first + 1);
      break;
    }
    case Opcode::Return:
      if (hasReceiver) {
        // What a constructor returns is followed by its caller; what a method does is not.
        state.isLoose |= holds(instruction.as<insn::Return>().value) &&
                         !variant.newTarget.value.maybe(types::Function);
        mergeInto(outcome, state);
      } else if (state.isLoose || holds(instruction.as<insn::Return>().value)) {
        publish(state);
      }
      return false;
    case Opcode::Throw:
    case Opcode::Suspend:
      if (!hasReceiver)
        publish(state);
      break;
    case Opcode::CheckInitialized:
    case Opcode::CheckCoercible:
    case Opcode::InstanceOf:
    case Opcode::StrictEqual:
    case Opcode::GetSuper:
      return false;
    default:
      break;
    }
    if (calls)
      return applyCall(instruction, *site, state);
    instruction.forEachUse([&](Reg reg) { state.isLoose |= holds(reg); });
    return false;
  }

  /// The access may reach the object by a way that the walk does not follow.
  void noteStranger(const Site &site, State &state) {
    if (state.isLoose && !hasReceiver &&
        std::ranges::binary_search(layouts.heap.sets[site.receiver.objects], object.id))
      publish(state);
  }

  template <typename Store> bool storeVariable(const Store &store, State &state) {
    if (state.holders.contains(store.value)) {
      state.holders.insert(variableHolder(store.variable));
      state.isLoose = true;
    } else {
      state.holders.erase(variableHolder(store.variable));
    }
    return false;
  }

  void apply(const Step &step, const Site *site, State &state) {
    bool givesObject = applyEffect(step.instruction, site, state);
    step.instruction.forEachDef([&](Reg reg) {
      if (givesObject)
        state.holders.insert(reg);
      else
        state.holders.erase(reg);
    });
  }

  Layouts &layouts;
  Object &object;
  History &history;
  const Variant &variant;
  const FunctionPlan &plan;
  const Walk *caller;
  uint32_t depth;
  bool hasReceiver = false;
  uint32_t steps = 0;
  std::map<uint32_t, State> pending;
  std::map<uint32_t, KeyLists> loopEntries;
  State outcome;
};

Layouts::Layouts(Solver &solver)
    : solver(solver), heap(solver.heap), variants(solver.liveVariants()),
      histories(heap.objectCount()) {
  for (const Variant *variant : variants) {
    // The caller of a library builds it.
    if (Object *instance = variant->origin ? nullptr : variant->instance) {
      State built = Walk(*this, *instance, *variant, nullptr).throughFunction({{0}});
      constructed[instance->id] = {built.lists, built.isLoose};
      merge(histories[instance->id].settled, built.lists, histories[instance->id]);
    }
    variant->forEachSite([&](const Site &site) {
      if (site.step.instruction.is<insn::NewObject>() && !site.products.front().second->takesCopies)
        followFrom(site, *site.products.front().second);
      for (const Target &target : site.targets) {
        if (!target.instance)
          continue;
        followed.emplace(&site, target.variant);
        auto [entry, isNew] = constructed.try_emplace(target.instance->id);
        if (isNew) {
          State built =
              Walk(*this, *target.instance, *target.variant, nullptr).throughFunction({{0}});
          entry->second = {built.lists, built.isLoose};
          if (built.lists.size() > 1)
            note(site, Instability::Kind::ShapeDivergence);
        }
        followFrom(site, *target.instance);
      }
    });
  }
  findSharedVariants();
  applyLateStores(/*toCopies=*/false);
  followCopies();
}

void Layouts::followFrom(const Site &site, Object &object) {
  State state;
  if (site.step.instruction.is<insn::NewObject>()) {
    KeyList list = ofLiteral(site.owner.plan, site.step.instruction.as<insn::NewObject>());
    merge(state.lists, {list}, histories[object.id]);
  } else {
    std::tie(state.lists, state.isLoose) = constructed[object.id];
  }
  History &history = histories[object.id];
  // Where the result may be another object, the sites that follow are no better informed than any.
  if (site.targets.size() > 1 || site.hasOtherTargets || object.isIrregular || history.fuel > kFuel)
    return merge(history.settled, state.lists, history);
  if (!state.lists.empty())
    Walk(*this, object, site.owner, nullptr).fromAllocation(site, std::move(state));
}

} // namespace kiln::inference
