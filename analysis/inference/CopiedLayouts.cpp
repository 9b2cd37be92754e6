//===- CopiedLayouts.cpp - The layouts of literals that have a spread -----===//

#include "analysis/inference/Layouts.h"

namespace kiln::inference {
namespace {

/// Each round follows a chain of copies at least one step further.
constexpr uint32_t kMaxRounds = 10;

} // namespace

std::optional<KeyLists> Layouts::copiedAt(const Site &spread) const {
  const Value &source = spread.receiver;
  if (source.isUnknown || source.maybe(types::String))
    return std::nullopt;
  KeyLists lists;
  if (source.maybe(types::Primitive))
    lists.push_back(0);
  for (ObjectId id : heap.sets[source.objects]) {
    std::optional<KeyLists> own = at(spread, heap[id]);
    auto isPrivate = [&](const Property *property) {
      return property->exists() && heap.keys.text(property->key).starts_with('#');
    };
    if (!own || std::ranges::any_of(heap[id].properties, isPrivate))
      return std::nullopt;
    lists.insert(lists.end(), own->begin(), own->end());
  }
  return lists;
}

std::optional<KeyList> Layouts::beforeCopyAt(const Site &spread) const {
  auto found = copies.find(&spread);
  if (found == copies.end())
    return std::nullopt;
  const auto &[target, lists] = found->second;
  bool isSure = lists.size() == 1 && !histories[target].isLost && !heap[target].isIrregular;
  return isSure ? std::optional(lists[0]) : std::nullopt;
}

void Layouts::followCopies() {
  std::vector<Object *> targets;
  std::vector<const Site *> spreads;
  for (const Variant *variant : variants)
    variant->forEachSite([&](const Site &site) {
      if (site.step.instruction.is<insn::CopyProperties>() &&
          site.step.instruction.as<insn::CopyProperties>().excluded.count == 0)
        spreads.push_back(&site);
      if (site.step.instruction.is<insn::NewObject>() && site.products.front().second->takesCopies)
        targets.push_back(site.products.front().second);
    });
  auto progress = [&] {
    size_t total = 0;
    for (const Object *target : targets)
      total +=
          histories[target->id].isUnsure ? kMaxLayouts + 1 : histories[target->id].settled.size();
    for (const auto &[place, sighting] : sightings)
      total += sighting.lists.size();
    return total;
  };
  auto giveUp = [&](const Object *target) {
    History &history = histories[target->id];
    history.lose(true);
    merge(history.settled, {0}, history);
  };
  // Nothing is known of a literal if the walk has not got as far as its spread.
  auto loseUnfollowed = [&] {
    std::set<const Variant *> owners;
    for (const Site *spread : spreads)
      if (!copies.contains(spread))
        owners.insert(&spread->owner);
    for (const Object *target : targets)
      if (!target->isIrregular && owners.contains(&target->birth->owner))
        giveUp(target);
  };
  for (uint32_t round = 0; round < kMaxRounds && !targets.empty(); ++round) {
    size_t before = progress();
    for (Object *target : targets) {
      histories[target->id].fuel = 0;
      followFrom(*target->birth, *target);
    }
    applyLateStores(/*toCopies=*/true);
    if (progress() == before)
      loseUnfollowed();
    if (progress() == before)
      return;
  }
  std::ranges::for_each(targets, giveUp);
}

} // namespace kiln::inference
