//===- Layouts.cpp - The layouts that each access can meet ----------------===//

#include "analysis/inference/Layouts.h"

#include "runtime/core/shape/Shape.h"

namespace kiln::inference {
namespace {

/// How far back a store looks for earlier stores to the same object.
constexpr uint32_t kStoreWindow = 48;

/// The keys that the same block has just stored to the site's receiver.
std::vector<Key> keysStoredBefore(const Site &site) {
  const FunctionPlan &plan = site.owner.plan;
  Reg receiver = receiverOf(site.step.instruction);
  auto index = static_cast<uint32_t>(&site.step - plan.steps.data());
  uint32_t first =
      std::max(plan.blocks[site.block].firstStep, index - std::min(index, kStoreWindow));
  std::vector<Key> keys;
  for (bool isReplaced = false; !isReplaced && index-- > first;) {
    const Site *earlier = site.owner.sites[index].get();
    if (earlier && isStore(*earlier) && !earlier->mayRunCode &&
        receiverOf(earlier->step.instruction) == receiver)
      keys.push_back(earlier->key);
    plan.steps[index].instruction.forEachDef([&](Reg reg) { isReplaced |= reg == receiver; });
  }
  return keys;
}

} // namespace

void Layouts::findSharedVariants() {
  std::vector<const Variant *> pending;
  auto share = [&](const Variant *variant) {
    if (variant && shared.insert(variant).second)
      pending.push_back(variant);
  };
  for (const Variant *variant : variants) {
    if (!variant->origin)
      share(variant);
    variant->forEachSite([&](const Site &site) {
      for (const Target &target : site.targets)
        if (!followed.contains({&site, target.variant}))
          share(target.variant);
    });
  }
  for (size_t next = 0; next < pending.size();)
    pending[next++]->forEachSite([&](const Site &site) {
      for (const Target &target : site.targets)
        if (!target.instance)
          share(target.variant);
    });
}

bool Layouts::isSeenOnlyInWalk(const Site &site, const Object &object) const {
  auto found = sightings.find({&site, object.id});
  return found != sightings.end() && !(found->second.isReceiver && shared.contains(&site.owner));
}

bool Layouts::isSetter(const Site &site, const Object &object) const {
  return site.step.instruction.is<insn::SetNamed>() && !heap.findProperty(object, site.key);
}

void Layouts::applyLateStore(const Site &site, const Object &object, bool &changed) {
  History &history = histories[object.id];
  auto lacksKey = [&](KeyList list) { return !contains(list, site.key); };
  if (auto glimpse = glimpses.find(pairKey(site.owner.id, object.id));
      glimpse != glimpses.end() && std::ranges::any_of(glimpse->second, lacksKey))
    merge(history.settled, glimpse->second, history);
  if (std::ranges::none_of(history.settled, lacksKey))
    return;
  note(site, Instability::Kind::LateProperty);
  history.growsLate = true;
  history.isUnsure |= history.grewInPublic;
  if (history.isUnsure)
    return;
  std::vector<Key> required = keysStoredBefore(site);
  KeyLists before = history.settled;
  for (KeyList list : before)
    if (lacksKey(list) &&
        std::ranges::all_of(required, [&](Key key) { return contains(list, key); }))
      merge(history.settled, {extended(list, site.key)}, history);
  changed |= history.settled != before;
}

void Layouts::applyLateStores(bool toCopies) {
  std::map<ObjectId, std::vector<const Site *>> stores;
  for (const Variant *variant : variants) {
    variant->forEachSite([&](const Site &site) {
      if (!isStore(site))
        return;
      for (ObjectId id : heap.sets[site.receiver.objects])
        if (heap[id].isBuiltInView && heap[id].takesCopies == toCopies &&
            !isSetter(site, heap[id]) && !isSeenOnlyInWalk(site, heap[id]))
          stores[id].push_back(&site);
    });
  }
  for (const auto &[id, sites] : stores) {
    for (bool changed = true; std::exchange(changed, false);)
      for (const Site *site : sites)
        applyLateStore(*site, heap[id], changed);
  }
}

KeyLists Layouts::possibleAt(const Site &site, const Object &object) const {
  const History &history = histories[object.id];
  KeyLists lists;
  auto include = [&](const KeyLists &more) { lists.insert(lists.end(), more.begin(), more.end()); };
  if (auto found = sightings.find({&site, object.id}); found != sightings.end())
    include(found->second.lists);
  if (!isSeenOnlyInWalk(site, object)) {
    include(history.settled);
    if (auto glimpse = glimpses.find(pairKey(site.owner.id, object.id)); glimpse != glimpses.end())
      include(glimpse->second);
  } else if (sightings.at({&site, object.id}).isPublic && history.growsLate) {
    include(history.settled);
  }
  std::ranges::sort(lists);
  lists.erase(std::unique(lists.begin(), lists.end()), lists.end());
  if (lists.size() > 1 && !history.isUnsure)
    for (Key key : keysStoredBefore(site))
      std::erase_if(lists, [&](KeyList list) { return !contains(list, key); });
  return lists;
}

std::optional<KeyLists> Layouts::at(const Site &site, const Object &object) const {
  if (!object.isBuiltInView || object.id >= histories.size())
    return std::nullopt;
  // A constructor's own stores come before whatever befalls the object later.
  auto sighting = sightings.find({&site, object.id});
  bool isEarly = isSeenOnlyInWalk(site, object) && !sighting->second.isPublic;
  const History &history = histories[object.id];
  if (history.isUnsure && (!isEarly || history.isLost))
    return std::nullopt;
  if (object.isIrregular || (!isEarly && (object.hasEscaped || object.isPrototype)))
    return std::nullopt;
  return possibleAt(site, object);
}

const KeyLists *Layouts::constructedOf(const Object &object) const {
  auto found = constructed.find(object.id);
  return found == constructed.end() || histories[object.id].isLost ? nullptr : &found->second.first;
}

bool Layouts::isBuilding(const Site &site, const Object &object) const {
  auto found = sightings.find({&site, object.id});
  return found != sightings.end() && (found->second.isReceiver || !found->second.isPublic);
}

uint32_t Layouts::sizeOf(const Object &object) const {
  uint32_t size = object.id < histories.size() ? histories[object.id].longest : 0;
  if (object.isPrototype || object.id >= histories.size())
    return size;
  // The keys of an object that has escaped are mostly those of others. Its instances may be many,
  // so it gets no more room than it would without a build.
  if (object.hasEscaped && size != 0)
    return size;
  if (histories[object.id].isUnsure || object.isIrregular || object.hasEscaped) {
    auto known = std::ranges::count_if(object.properties, &Property::exists);
    // So many more keys than were followed are mostly those of other objects, merged with it.
    constexpr uint32_t kMaxUnfollowedKeys = 12;
    size = std::max({size, known <= size + kMaxUnfollowedKeys ? static_cast<uint32_t>(known) : 0,
                     size == 0 ? kDefaultInlineCapacity : 0});
  }
  return size;
}

bool Layouts::reportAbsentKeys() {
  bool foundAny = false;
  auto mayLackKey = [&](const Site &site, const Object &object) {
    const Property *property = object.isBuiltInView ? heap.findProperty(object, site.key) : nullptr;
    if (!property)
      return false;
    KeyLists lists = possibleAt(site, object);
    return property->isDeleted || object.losesAnyProperty ||
           std::ranges::any_of(lists, [&](KeyList list) { return !contains(list, site.key); });
  };
  for (const Variant *variant : variants) {
    variant->forEachSite([&](Site &site) {
      if (site.mayLackKey || !site.step.instruction.is<insn::GetNamed>())
        return;
      site.mayLackKey = std::ranges::any_of(heap.sets[site.receiver.objects], [&](ObjectId id) {
        return mayLackKey(site, heap[id]);
      });
      if (site.mayLackKey)
        solver.revisit(site);
      foundAny |= site.mayLackKey;
    });
  }
  return foundAny;
}

void Layouts::merge(KeyLists &into, const KeyLists &lists, History &history) {
  for (KeyList list : lists) {
    history.longest = std::max(history.longest, nodes[list].length);
    if (auto place = std::ranges::lower_bound(into, list); place == into.end() || *place != list)
      into.insert(place, list);
  }
  if (into.size() <= kMaxLayouts)
    return;
  history.isUnsure = true;
  history.lose(&into != &history.settled);
  KeyList common = 0;
  for (Key key : keysOf(into.front()))
    if (std::ranges::all_of(into, [&](KeyList list) { return contains(list, key); }))
      common = extended(common, key);
  into = {common};
}

void Layouts::note(const Site &site, Instability::Kind kind) {
  heap.cursor = {{}, site.owner.plan.function, site.step.offset};
  heap.note(kind, Subject::Field, site.key == kNone ? "" : heap.keys.text(site.key));
}

KeyList Layouts::ofLiteral(const FunctionPlan &plan, const insn::NewObject &literal) {
  KeyList list = 0;
  for (uint32_t name : plan.image.list(literal.keys))
    list = extended(list, heap.keys.of(plan.function.unit, name));
  return list;
}

bool Layouts::contains(KeyList list, Key key) const {
  while (list != 0 && nodes[list].key != key)
    list = nodes[list].parent;
  return list != 0;
}

KeyList Layouts::extended(KeyList list, Key key) {
  auto [child, isNew] = children.try_emplace(pairKey(list, key), nodes.size());
  if (isNew)
    nodes.push_back({list, key, nodes[list].length + 1});
  return child->second;
}

std::vector<Key> Layouts::keysOf(KeyList list) const {
  std::vector<Key> keys(nodes[list].length);
  for (; list != 0; list = nodes[list].parent)
    keys[nodes[list].length - 1] = nodes[list].key;
  return keys;
}

} // namespace kiln::inference
