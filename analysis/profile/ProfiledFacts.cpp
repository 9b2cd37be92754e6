//===- ProfiledFacts.cpp - The Facts of a build, from saved profiles ------===//
//
// Reads the `facts` member that jit/profiler/FactsWriter.cpp writes. What names an edited
// function, or a file that the build does not compile, is left unpredicted.
//
//===----------------------------------------------------------------------===//

#include "analysis/profile/ProfiledFacts.h"

#include "analysis/facts/ProfileFormat.h"
#include "analysis/profile/Merging.h"
#include "analysis/profile/ProfileJson.h"
#include "frontend/bytecode/Walk.h"
#include "runtime/core/value/Cell.h"

#include <unordered_map>

namespace kiln {

using nlohmann::json;

/// What the profiles of one build share.
struct ProfiledFacts::Tables {
  /// A variant's function, the class of its receiver, the receiver's keys, and if it constructs.
  using VariantKey = std::tuple<FunctionRef, ClassRef, uint32_t, bool>;

  ClassRef classNamed(const std::string &name) {
    return classes.try_emplace(name, classes.size()).first->second;
  }

  VariantId variantOf(const VariantKey &key) {
    auto [entry, isNew] = variants.try_emplace(key, facts.variants.size());
    if (isNew)
      facts.variants.push_back({.function = std::get<FunctionRef>(key)});
    if (isNew && std::get<1>(key) == kNone)
      facts.generalVariants.emplace(std::get<FunctionRef>(key), entry->second);
    return entry->second;
  }

  const ProgramImages &images;
  std::vector<std::string> paths;
  Facts facts;
  std::unordered_map<std::string, KeyRef> keys;
  std::unordered_map<std::string, BuiltinId> builtins;
  std::map<std::string, ClassRef> classes;
  std::map<VariantKey, VariantId> variants;
  /// With the constructor that sets its capacity, if there is one.
  std::map<std::pair<PredictedLayout, FunctionRef>, LayoutRef> layouts;
};

class ProfiledFacts::Reader {
public:
  Reader(Tables &tables, const SavedProfile &profile)
      : tables(tables), facts(tables.facts), profile(profile), root(*profile.facts) {}

  Outcome read() {
    matchFunctions();
    for (const json &name : partOf(root, "classes"))
      classes.push_back(tables.classNamed(name));
    for (const json &entry : partOf(root, "constructors"))
      if (FunctionRef function = functionAt(entry, "function"); function != FunctionRef{})
        facts.instanceCapacities[function] =
            std::max(facts.instanceCapacities[function], entry.at("capacity").get<uint32_t>());
    for (const json &layout : partOf(root, "layouts"))
      layouts.push_back(readLayout(layout));
    for (const json &variant : partOf(root, "variants"))
      variants.push_back(declareVariant(variant));
    for (size_t i = 0; i < variants.size(); ++i)
      if (variants[i] != kNone && root["variants"][i].contains("sites"))
        readVariant(root["variants"][i], facts.variants[variants[i]]);
    for (const json &entry : partOf(root, "regExps"))
      facts.hotRegExps.emplace(entry.at("literal"), entry.value("wide", false));
    return outcome;
  }

private:
  void matchFunctions() {
    std::map<const FileProfile *, std::pair<SavedProfile::Likeness, uint32_t>> claims;
    for (uint32_t unit = 0; unit < tables.images.size(); ++unit)
      if (auto [file, likeness] = profile.findFile(tables.paths[unit], tables.images[unit]); file)
        claims[file] = std::max(claims[file], {likeness, unit});
    for (const auto &[file, claim] : claims) {
      uint32_t unit = claim.second;
      Image image = tables.images[unit];
      std::vector<const FunctionProfile *> stale;
      for (uint32_t index = 0; const FunctionProfile *function : matchFile(*file, image, stale)) {
        if (function && function->code == profile_format::codeHashOf(image, image.function(index)))
          functions[function->id] = {unit, index};
        else if (function)
          stale.push_back(function);
        outcome.freshFunctions +=
            function && unit != kBuiltinsUnit ? functions.count(function->id) : 0;
        ++index;
      }
      for (const FunctionProfile &function : *file)
        units[function.id] = unit;
      outcome.staleFunctions += unit != kBuiltinsUnit ? stale.size() : 0;
    }
  }

  FunctionRef functionAt(const json &owner, const char *name) const {
    auto found = functions.find(owner.value(name, kNone));
    return found != functions.end() ? found->second : FunctionRef{};
  }

  /// kNone if the member is absent.
  static uint32_t entryAt(const std::vector<uint32_t> &table, const json &owner, const char *name) {
    return owner.contains(name) ? table.at(owner[name]) : kNone;
  }

  TypeSet typesOf(const json &text) {
    auto [entry, isNew] = parsedTypes.try_emplace(text.get_ref<const std::string &>());
    return isNew ? entry->second = parseTypes(text) : entry->second;
  }

  std::vector<TypeSet> typeListOf(const json &list) {
    std::vector<TypeSet> result;
    for (const json &text : list)
      result.push_back(typesOf(text));
    return result;
  }

  std::optional<KeyRef> readPrivateName(const json &key) const {
    auto unit = units.find(key.at("function"));
    if (unit == units.end())
      return std::nullopt;
    for (const auto &[name, index] : profile_format::privateNamesOf(tables.images[unit->second]))
      if (name == key.at("private").get<std::string>())
        return KeyRef{unit->second, index};
    return std::nullopt;
  }

  std::optional<KeyRef> readKey(const json &key) {
    if (!key.is_string())
      return readPrivateName(key);
    const auto &text = key.get_ref<const std::string &>();
    if (auto found = tables.keys.find(text); found != tables.keys.end())
      return found->second;
    if (!std::ranges::all_of(text, [](uint8_t c) { return c != 0 && c < 0x80; }))
      return std::nullopt;
    facts.otherKeys.push_back(text);
    return tables.keys[text] = {kOtherKeysUnit, static_cast<uint32_t>(facts.otherKeys.size() - 1)};
  }

  LayoutRef readLayout(const json &entry) {
    PredictedLayout layout{.inlineCapacity = entry.at("capacity"),
                           .liveKind = entry.value("kind", uint8_t{0}),
                           .attributes = partOf(entry, "attributes"),
                           .isExtensible = entry.value("extensible", true)};
    for (const json &text : partOf(entry, "keys")) {
      std::optional<KeyRef> key = readKey(text);
      if (!key)
        return kNone;
      layout.keys.push_back(*key);
    }
    auto kind = static_cast<CellKind>(layout.liveKind);
    if (layout.liveKind != 0 && (!isObjectKind(kind) || isCallableKind(kind) ||
                                 kind >= CellKind::Count || layout.inlineCapacity != 0))
      throw std::out_of_range("kind");
    FunctionRef maker = functionAt(entry, "constructor");
    if (maker != FunctionRef{})
      layout.inlineCapacity = 0;
    auto [found, isNew] = tables.layouts.try_emplace({layout, maker}, facts.layouts.size());
    if (isNew)
      facts.layouts.push_back(std::move(layout));
    return found->second;
  }

  VariantId declareVariant(const json &entry) {
    FunctionRef function = functionAt(entry, "function");
    if (function == FunctionRef{})
      return kNone;
    if (!entry.contains("sites") || !entry.contains("class"))
      return tables.variantOf({function, kNone, 0, false});
    return tables.variantOf({function, entryAt(classes, entry, "class"), entry.at("keys"),
                             entry.value("constructs", false)});
  }

  CallTarget readTarget(const json &entry) const {
    CallTarget target{entryAt(variants, entry, "variant")};
    if (auto found = tables.builtins.find(entry.value("builtin", ""));
        found != tables.builtins.end())
      target.builtin = found->second;
    return target;
  }

  /// Gives whether the build has them all.
  bool readTargets(const json &list, std::vector<CallTarget> &targets) const {
    for (const json &entry : list)
      targets.push_back(readTarget(entry));
    return std::erase(targets, CallTarget{}) == 0;
  }

  std::vector<AccessCase> readCases(const json &list) {
    std::vector<AccessCase> cases;
    for (const json &entry : list) {
      const auto *kind = std::ranges::find(profile_format::kCaseNames,
                                           entry.at("kind").get_ref<const std::string &>());
      AccessCase access{
          .kind = static_cast<AccessCase::Kind>(kind - std::begin(profile_format::kCaseNames)),
          .receiver = typesOf(entry.at("receiver")),
          .layout = entryAt(layouts, entry, "layout"),
          .objectClass = entryAt(classes, entry, "class"),
          .target = readTarget(entry)};
      if (kind == std::end(profile_format::kCaseNames) ||
          (entry.contains("layout") && access.layout == kNone))
        return {};
      cases.push_back(access);
    }
    return cases;
  }

  SiteFacts readSite(const json &entry, Instruction instruction) {
    SiteFacts site{.inputs = typeListOf(partOf(entry, "inputs")),
                   .result = entry.contains("result") ? typesOf(entry["result"]) : types::None,
                   .cases = readCases(partOf(entry, "cases")),
                   .mayRunCode = entry.value("runsCode", false),
                   .builtinPath = entry.value("path", ""),
                   .hasOtherTargets = entry.value("otherTargets", false),
                   .hasOtherForwardedTargets = entry.value("otherForwarded", false),
                   .layout = entryAt(layouts, entry, "layout")};
    size_t inputCount = 0;
    instruction.forEachUse([&](Reg) { ++inputCount; });
    if (!site.inputs.empty() && site.inputs.size() != inputCount)
      throw std::out_of_range("inputs");
    site.hasOtherTargets |= !readTargets(partOf(entry, "targets"), site.targets);
    site.hasOtherForwardedTargets |=
        !readTargets(partOf(entry, "forwarded"), site.forwardedTargets);
    for (const json &made : partOf(entry, "allocations"))
      if (FunctionRef newTarget = functionAt(made, "function"); newTarget != FunctionRef{})
        site.allocations.push_back({newTarget, entryAt(classes, made, "class"),
                                    facts.instanceCapacities.contains(newTarget)
                                        ? kNone
                                        : made.at("capacity").get<uint32_t>()});
    if (auto watched = entry.find("watched"); watched != entry.end()) {
      auto [holder, isNew] = holders.try_emplace(watched->at("property"));
      if (isNew)
        holder->second = tables.classNamed("holder " + std::to_string(tables.classes.size()));
      site.watchedHolder = holder->second;
      site.watchedFunction = readTarget(*watched);
    }
    if (entry.contains("holds"))
      site.watchedFunction = readTarget(entry["holds"]);
    simplifySite(site);
    return site;
  }

  void readVariant(const json &entry, Variant &into) {
    Image image = tables.images[into.function.unit];
    const FunctionRecord &record = image.function(into.function.index);
    Variant variant{.function = into.function,
                    .receiver = typesOf(entry.at("receiver")),
                    .parameters = typeListOf(partOf(entry, "parameters")),
                    .result = typesOf(entry.at("result")),
                    .calls = std::max(entry.at("calls").get<uint64_t>(), uint64_t{1})};
    variant.parameters.resize(record.parameterCount, types::Any);
    const json &sites = entry["sites"];
    size_t next = 0;
    forEachInstruction(image, record, [&](uint32_t offset, Instruction instruction) {
      if (next == sites.size() || sites.at(next).at("offset") != offset)
        return;
      const json &text = sites[next++];
      SiteFacts &site = variant.sites[offset] = readSite(text, instruction);
      site.frequency = text.at("count").get<float>() / static_cast<float>(variant.calls);
      if (text.contains("registers"))
        (variant.loopEntryTypes[offset] = typeListOf(text["registers"]))
            .resize(record.registerCount);
    });
    mergeVariants(into, std::move(variant));
  }

  Tables &tables;
  Facts &facts;
  const SavedProfile &profile;
  const json &root;
  Outcome outcome;
  /// These are by the profile's own numbers. A file is known by any of its functions.
  std::unordered_map<uint32_t, FunctionRef> functions;
  std::unordered_map<uint32_t, uint32_t> units;
  std::unordered_map<uint32_t, ClassRef> holders;
  std::vector<ClassRef> classes;
  std::vector<LayoutRef> layouts;
  std::vector<VariantId> variants;
  std::unordered_map<std::string, TypeSet> parsedTypes;
};

ProfiledFacts::ProfiledFacts(const ProgramImages &images, std::vector<std::string> paths)
    : tables(new Tables{images, std::move(paths)}) {
  for (uint32_t unit = 0; unit < images.size(); ++unit)
    for (uint32_t index = 0; index < images[unit].header().strings.count; ++index)
      if (!images[unit].string(index).isPrivateName)
        tables->keys.try_emplace(images[unit].utf8(index), KeyRef{unit, index});
  for (size_t id = 0; id < builtinInfos().size(); ++id)
    tables->builtins.emplace(profile_format::nameOf(builtinInfos()[id]),
                             static_cast<BuiltinId>(id));
}

ProfiledFacts::~ProfiledFacts() = default;

ProfiledFacts::Outcome ProfiledFacts::add(const SavedProfile &profile) {
  if (profile.facts == nullptr)
    return {"it was saved by an older kiln, and serves only `kiln check`"};
  try {
    return Reader(*tables, profile).read();
  } catch (const json::exception &) {
    return {kDamagedProfile};
  } catch (const std::out_of_range &) {
    return {kDamagedProfile};
  }
}

Facts ProfiledFacts::finish() {
  Facts &facts = tables->facts;
  for (const auto &[key, layout] : tables->layouts)
    if (key.second != FunctionRef{})
      facts.layouts[layout].inlineCapacity = facts.instanceCapacities[key.second];
  facts.areObserved = true;
  return std::move(facts);
}

} // namespace kiln
