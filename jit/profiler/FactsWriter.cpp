//===- FactsWriter.cpp - The part of a saved profile that a build reads ---===//
//
// They are the Facts that the JIT would get at the end of the run, with names in place of
// all that belongs to this process: layouts by their keys, and functions by their `id`.
//
//===----------------------------------------------------------------------===//

#include "jit/profiler/FactsWriter.h"

#include "jit/feedback/LiveFacts.h"
#include "jit/tiering/Tiers.h"

#include <cmath>

namespace kiln {
namespace {

/// The inline capacity, from `least` on, with which these objects take the least memory.
uint32_t cheapestCapacity(uint32_t least, const std::map<uint32_t, uint64_t> &propertyCounts) {
  // The header and the spare slots of a Storage, and some words' worth for the way through it.
  constexpr uint32_t kOutOfLineWords = 8;
  auto wordsWith = [&](uint32_t capacity) {
    uint64_t words = 0;
    for (auto [count, objects] : propertyCounts)
      words += objects * (count > capacity ? count + kOutOfLineWords : capacity);
    return words;
  };
  uint32_t best = least;
  for (auto [count, objects] : propertyCounts)
    if (count > least && count <= kMaxInlineCapacity && wordsWith(count) < wordsWith(best))
      best = count;
  return best;
}

/// A JSON object. Members that have their default value are left out.
class Members {
public:
  Members &raw(const char *name, const std::string &value) {
    text.append(text.empty() ? "\"" : ",\"").append(name).append("\":").append(value);
    return *this;
  }
  Members &number(const char *name, uint64_t value) {
    return value != kNone ? raw(name, std::to_string(value)) : *this;
  }
  Members &flag(const char *name, bool value) { return value ? raw(name, "true") : *this; }
  Members &list(const char *name, const std::string &items) {
    return items.empty() ? *this : raw(name, "[" + items + "]");
  }
  std::string finish() const { return "{" + text + "}"; }

private:
  std::string text;
};

template <typename Items, typename Write> std::string listOf(const Items &items, Write write) {
  std::string text;
  for (const auto &item : items)
    appendItem(text, write(item));
  return text;
}

class FactsWriter {
public:
  FactsWriter(Runtime &rt, const SavedRun &run, std::span<Code *const> functions)
      : rt(rt), run(run), functions(functions) {
    for (uint32_t id = 0; id < functions.size(); ++id)
      ids[functions[id]] = id;
  }

  std::string write() {
    collect();
    std::string constructors = constructorsText();
    std::string variants;
    for (VariantId id = 0; id < program.facts.variants.size(); ++id)
      appendItem(variants, "\n" + variantText(id));
    std::string regExps = listOf(Tiers::of(rt).regExpJit.compiled, [](const auto &entry) {
      return Members().raw("literal", jsonQuoted(entry.first)).flag("wide", entry.second).finish();
    });
    return Members()
        .list("classes", classesText())
        .list("constructors", constructors)
        .list("layouts", layouts)
        .list("variants", variants)
        .list("regExps", regExps)
        .finish();
  }

private:
  void collect() {
    std::vector<std::pair<Code *, Caution>> roots;
    for (Code *code : functions) {
      Profile &profile = Tiers::stateOf(*code).baseline->profile;

      if (profile.count(0) > 1 || code->record->loopCount != 0)
        roots.emplace_back(code, Tiers::cautionFor(*code));
      if (units.empty() || units.back() != code->unit)
        addUnit(*code);
    }
    auto unitIndex = [&](const Unit &unit) -> uint32_t {
      auto found = unitIndices.find(&unit);
      return found != unitIndices.end() ? found->second : kNone;
    };
    program = collectProgramFacts(rt, {unitIndex, Tiers::profileOf}, roots);
  }

  void addUnit(const Code &first) {
    unitIndices[first.unit] = units.size();
    units.push_back(first.unit);
    for (const auto &[name, index] : profile_format::privateNamesOf(first.unit->image))
      privateNames[first.unit->strings[index].bits()] =
          Members().raw("private", jsonQuoted(name)).number("function", ids[&first]).finish();
  }

  const Code *codeOf(FunctionRef function) const {
    return function.unit != kNone ? &units[function.unit]->codes[function.index] : nullptr;
  }

  uint32_t idOf(const Code *code) const {
    auto found = ids.find(code);
    return found != ids.end() ? found->second : kNone;
  }

  /// A constructor's capacity grows as it runs. The build gives it the last one from the start,
  /// unless its closures differ in that, and room for what its objects mostly get later.
  std::string constructorsText() {
    std::string list;
    for (const Code *code : functions) {
      auto found = run.capacities.find(code);
      if (found == run.capacities.end())
        continue;
      std::set<uint32_t> largest;
      for (const auto &[prototype, capacities] : found->second)
        largest.insert(*capacities.rbegin());
      if (largest.size() != 1)
        continue;
      std::map<uint32_t, uint64_t> propertyCounts;
      for (const auto &[prototype, capacities] : found->second) {
        for (uint32_t capacity : capacities)
          makers.try_emplace({prototype, capacity}, ids[code]);
        if (auto sample = run.propertyCounts.find(prototype); sample != run.propertyCounts.end())
          for (auto [count, objects] : sample->second)
            propertyCounts[count] += objects;
      }
      uint32_t capacity = cheapestCapacity(*largest.begin(), propertyCounts);
      appendItem(list,
                 Members().number("function", ids[code]).number("capacity", capacity).finish());
    }
    return list;
  }

  /// The names only have to agree between runs, so that their profiles merge well.
  std::string classesText() {
    std::map<std::string, uint32_t> twins;
    return listOf(program.prototypes, [&](const Object *prototype) {
      std::string keys;
      if (prototype != nullptr && prototype->isDictionary())
        for (const DictionaryEntry &entry : prototype->storage->entries())
          if (entry.key().isString())
            keys += entry.key().asString()->toUtf8(rt) + nameOfFunction(entry.value) + ",";
      std::string hash = profile_format::hashOf(keys);
      return '"' + hash + "." + std::to_string(twins[hash]++) + '"';
    });
  }

  std::string nameOfFunction(Value value) const {
    return !value.isEmpty() && value.hasKind(CellKind::Function)
               ? value.as<Function>()->code->functionName(rt)->toUtf8(rt)
               : "";
  }

  /// kNone if it has a key with no name, such as a symbol.
  uint32_t layoutNumber(LayoutRef ref, ClassRef objectClass) {
    const PredictedLayout &live = program.facts.layouts[ref];
    auto maker = objectClass != kNone && live.liveKind == 0
                     ? makers.find({program.prototypes[objectClass], live.inlineCapacity})
                     : makers.end();
    uint32_t makerId = maker != makers.end() ? maker->second : kNone;
    auto [entry, isNew] = layoutNumbers.try_emplace({live.liveIndex, makerId}, kNone);
    if (!isNew)
      return entry->second;

    const Layout &layout = rt.shapes.layout(live.liveIndex);
    std::string keys;
    std::string attributes;
    for (const auto &[key, bits] : layout.properties()) {
      auto name = privateNames.find(key.encoded().bits());
      if (!key.isString() && name == privateNames.end())
        return kNone;
      appendItem(keys, key.isString() ? jsonQuoted(key.asString()->toUtf8(rt)) : name->second);
      appendItem(attributes, std::to_string(bits));
    }
    Members members;
    members.number("capacity", layout.inlineCapacity)
        .number("constructor", makerId)
        .number("kind", live.liveKind != 0 ? live.liveKind : kNone)
        .list("keys", keys)
        .list("attributes", layout.isPlain ? "" : attributes);
    if (!layout.isExtensible)
      members.raw("extensible", "false");
    appendItem(layouts, "\n" + members.finish());
    return entry->second = layoutCount++;
  }

  static Members &addTarget(Members &members, const CallTarget &target) {
    if (target.builtin)
      members.raw("builtin", jsonQuoted(profile_format::nameOf(builtinInfo(*target.builtin))));
    return members.number("variant", target.variant);
  }

  static std::string targetText(const CallTarget &target) {
    Members members;
    return addTarget(members, target).finish();
  }

  std::string casesText(const SiteFacts &site) {
    std::string list;
    for (const AccessCase &access : site.cases) {
      uint32_t layout =
          access.layout != kNone ? layoutNumber(access.layout, access.objectClass) : kNone;
      if (layout == kNone && access.layout != kNone)
        return "";
      Members members;
      members.raw("kind", jsonQuoted(profile_format::kCaseNames[static_cast<size_t>(access.kind)]))
          .raw("receiver", typesText(access.receiver))
          .number("layout", layout)
          .number("class", access.kind != AccessCase::Kind::Field ? access.objectClass : kNone);
      appendItem(list, addTarget(members, access.target).finish());
    }
    return list;
  }

  void addUsualValue(Members &members, const Code &code, Instruction instruction,
                     const SiteFacts &site) {
    const CallTarget &function = program.facts.liveValues[site.value].function;
    bool isNamed = instruction.is<insn::GetNamed>() || instruction.is<insn::GetGlobal>();
    if (!isNamed && !instruction.is<insn::InstanceOf>()) {
      if (function != CallTarget{})
        members.raw("holds", targetText(function));
      return;
    }
    std::pair property(instruction.is<insn::GetGlobal>() ? kNone : site.holder,
                       isNamed ? code.unit->string(nameReadBy(instruction)).bits() : 0);
    Members watched;
    watched.number("property", properties.try_emplace(property, properties.size()).first->second);
    members.raw("watched", addTarget(watched, function).finish());
  }

  std::string siteText(const Code &code, uint32_t offset, const SiteFacts &site, uint64_t calls) {
    auto allocationText = [&](const Allocation &made) {
      return Members()
          .number("function", idOf(codeOf(made.newTarget)))
          .number("class", made.objectClass)
          .number("capacity", made.inlineCapacity)
          .finish();
    };
    Members members;
    members.number("offset", offset)
        .number("count", std::llround(site.frequency * static_cast<float>(calls)))
        .list("inputs", listOf(site.inputs, typesText))
        .list("cases", casesText(site))
        .flag("runsCode", site.mayRunCode)
        .list("targets", listOf(site.targets, targetText))
        .flag("otherTargets", site.hasOtherTargets)
        .list("forwarded", listOf(site.forwardedTargets, targetText))
        .flag("otherForwarded", site.hasOtherForwardedTargets)
        .list("allocations", listOf(site.allocations, allocationText))
        .number("layout", site.layout != kNone ? layoutNumber(site.layout, kNone) : kNone);
    if (!site.result.empty())
      members.raw("result", site.result == types::All ? "\"All\"" : typesText(site.result));
    if (!site.builtinPath.empty())
      members.raw("path", jsonQuoted(site.builtinPath));
    if (site.value != kNone)
      addUsualValue(members, code, Instruction(code.bytecode + offset), site);
    if (auto types = run.loopEntryTypes.find({&code, offset}); types != run.loopEntryTypes.end())
      members.list("registers", listOf(types->second, typesText));
    return members.finish();
  }

  std::string variantText(VariantId id) {
    const Variant &variant = program.facts.variants[id];
    const Code *code = codeOf(variant.function);
    Members members;
    members.number("function", idOf(code));
    if (variant.sites.empty() || idOf(code) == kNone)
      return members.finish();

    if (const VariantContext &context = program.contexts[id]; context.objectClass != kNone)
      members.number("class", context.objectClass)
          .number("keys", context.keyCount)
          .flag("constructs", context.constructs);

    uint64_t calls = std::max<uint64_t>(Tiers::profileOf(*code)->count(0), 1);
    auto write = [&](const auto &entry) {
      return siteText(*code, entry.first, entry.second, calls);
    };
    return members.number("calls", calls)
        .raw("receiver", typesText(variant.receiver))
        .list("parameters", listOf(variant.parameters, typesText))
        .raw("result", typesText(variant.result))
        .list("sites", listOf(variant.sites, write))
        .finish();
  }

  Runtime &rt;
  const SavedRun &run;
  std::span<Code *const> functions;
  std::map<const Code *, uint32_t> ids;
  std::vector<const Unit *> units;
  std::map<const Unit *, uint32_t> unitIndices;
  ProgramFacts program;
  /// By the bits of their symbols.
  std::map<uint64_t, std::string> privateNames;
  /// By prototype and inline capacity, the `id` of the constructor. gc-safe: only compared.
  std::map<std::pair<const Object *, uint32_t>, uint32_t> makers;
  std::map<std::pair<LayoutIndex, uint32_t>, uint32_t> layoutNumbers;
  std::map<std::pair<LiveRef, uint64_t>, uint32_t> properties;
  std::string layouts;
  uint32_t layoutCount = 0;
};

} // namespace

std::string factsText(Runtime &rt, const SavedRun &run, std::span<Code *const> functions) {
  return FactsWriter(rt, run, functions).write();
}

} // namespace kiln
