//===- ProfileWriter.cpp - What --profile-out writes ----------------------===//
//
// Counts stop growing once a function is optimized, so its heat comes from sampling.
// Types do not suffer: a new one makes optimized code return to baseline code.
//
//===----------------------------------------------------------------------===//

#include "jit/profiler/ProfileWriter.h"

#include "analysis/facts/ProfileFormat.h"
#include "frontend/bytecode/PositionTable.h"
#include "frontend/bytecode/Walk.h"
#include "jit/profiler/CallTree.h"
#include "jit/profiler/FactsWriter.h"
#include "jit/tiering/Tiers.h"
#include "runtime/core/gc/Collector.h"
#include "runtime/core/vm/BuiltEval.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace kiln {
namespace {

/// Baseline code counts and notes more than optimized code, so functions stay longer in it.
constexpr uint32_t kThresholdFactor = 10;
/// A constructor that makes more prototypes than this has shown all that there is to learn.
constexpr size_t kMaxNotedPrototypes = 64;

SavedRun *savedRun = nullptr;

/// The time of builtins and of the runtime counts for the function that called them.
void addTime(const CallTree &tree, const Recording &recording) {
  std::vector<const Code *> owners(tree.calls.size());
  for (size_t i = 0; i < tree.calls.size(); ++i) {
    if (const Code *code = tree.calls[i].callee.code; code != nullptr && !code->unit->isBuiltins())
      owners[i] = code;
    for (const auto &[callee, child] : tree.calls[i].children)
      owners[child] = owners[i];
  }
  for (size_t i = 0; i < tree.samples.size(); ++i)
    savedRun->microseconds[owners[tree.samples[i]]] += recording.samples[i].microseconds;
}

class ProfileText {
public:
  explicit ProfileText(Runtime &rt) : rt(rt) {}

  std::string write() {
    std::string files;
    std::map<const Unit *, EvalText> evaluated = evaluatedTexts(rt);
    for (Unit *unit = rt.units; unit != nullptr; unit = unit->next) {
      if (auto text = evaluated.find(unit); text != evaluated.end() && isHot(*unit))
        appendItem(files, fileText(*unit, text->second));
      else if (unit->realm == &rt.mainRealm && unit->image.header().sourceKind != SourceKind::Eval)
        appendItem(files, fileText(*unit, {}));
    }
    std::string text = "{\"format\":" + jsonQuoted(profile_format::kName) +
                       ",\"version\":" + std::to_string(profile_format::kVersion) +
                       ",\n\"files\":[" + files + "],\n\"layouts\":[" + layouts +
                       "],\n\"facts\":" + factsText(rt, *savedRun, listed) + ",\n";
    std::string checksum = profile_format::hashOf(text);
    return text.append(profile_format::kChecksumPrefix).append(checksum).append("\"}\n");
  }

private:
  static bool isHot(const Unit &unit) {
    constexpr uint64_t kMinRuns = 100;
    for (const Code &code : std::span(unit.codes, unit.image.functions().size()))
      if (const Profile *profile = Tiers::profileOf(code))
        for (uint32_t block = 0; block < profile->blocks.size(); ++block)
          if (profile->count(block) >= kMinRuns)
            return true;
    return false;
  }

  std::string fileText(Unit &unit, const EvalText &evaluated) {
    std::string functions;
    for (uint32_t index = 0; const auto &[hash, twin] : profile_format::identitiesOf(unit.image)) {
      Code &code = unit.codes[index++];
      if (code.tierData == nullptr || Tiers::stateOf(code).baseline == nullptr)
        continue;
      Profile &profile = Tiers::stateOf(code).baseline->profile;
      appendItem(functions,
                 "\n{\"name\":" + jsonQuoted(unit.image.utf8(code.record->displayName)) +
                     ",\"hash\":\"" + hash + "\",\"twin\":" + std::to_string(twin) +
                     ",\"id\":" + std::to_string(listed.size()) + ",\"code\":\"" +
                     profile_format::codeHashOf(unit.image, *code.record) +
                     "\",\"calls\":" + std::to_string(profile.count(0)) + ",\"microseconds\":" +
                     std::to_string(savedRun->microseconds[&code]) + ",\"sites\":[" +
                     sitesText(code, profile) + "],\"deopts\":[" + deoptsText(code) + "]}");
      listed.push_back(&code);
    }
    std::string parts;
    for (const std::string &part : evaluated)
      appendItem(parts, jsonQuoted(part));
    std::string path(unit.isBuiltins() ? profile_format::kBuiltinsPath : unit.image.fileName());
    if (!evaluated.empty())
      path = "kiln:eval:" + profile_format::hashOf(parts);
    return "\n{\"path\":" + jsonQuoted(path) + (parts.empty() ? "" : ",\"text\":[" + parts + "]") +
           ",\"functions\":[" + functions + "]}";
  }

  static std::string placeText(const Code &code, uint32_t position) {
    return "{\"at\":" + std::to_string(int64_t{position} - code.record->sourceStart);
  }

  static std::string deoptsText(const Code &code) {
    std::string list;
    for (const auto &[place, count] : savedRun->deopts[&code])
      appendItem(list, placeText(code, code.unit->image.sourceOffset(*code.record, place.first)) +
                           ",\"reason\":" + jsonQuoted(describe(place.second)) +
                           ",\"count\":" + std::to_string(count) + "}");
    return list;
  }

  std::string sitesText(const Code &code, Profile &profile) {
    Image image = code.unit->image;
    PositionReader positions(image.view(code.record->positions), code.record->sourceStart);
    std::string list;
    uint32_t cursor = profile.blocks[0].firstSite;
    std::pair<uint32_t, uint32_t> last(kNone, kNone);
    forEachInstruction(image, *code.record, [&](uint32_t offset, Instruction instruction) {
      uint32_t block = profile.blockAt(offset);
      if (offset >= profile.blocks[block].reached)
        return;
      uint32_t position = positions.advanceTo(offset);
      const SiteFeedback *site = profile.nextSite(cursor, offset);
      if (std::exchange(last, {block, position}) == std::pair(block, position) && site == nullptr)
        return;
      appendItem(list,
                 placeText(code, position) + ",\"op\":\"" + instruction.info().name +
                     "\",\"count\":" + std::to_string(std::max<uint64_t>(profile.count(block), 1)) +
                     (site != nullptr ? feedbackText(instruction, *site) : "") + "}");
    });
    return list;
  }

  std::string feedbackText(Instruction instruction, const SiteFeedback &site) {
    std::string inputs;
    const TypeSet *input = site.inputs();
    instruction.forEachUse([&](Reg) { appendItem(inputs, typesText(*input++)); });
    std::string shapes;
    for (uint64_t header : site.observed(Observation::Kind::Header))
      appendItem(shapes, std::to_string(indexOfLayout(Cell{header}.layoutIndex())));
    return (inputs.empty() ? "" : ",\"inputs\":[" + inputs + "]") +
           (site.result.empty() ? "" : ",\"result\":" + typesText(site.result)) +
           (shapes.empty() ? "" : ",\"shapes\":[" + shapes + "]") +
           (site.isOverflowed(Observation::Kind::Header) ? ",\"otherShapes\":true" : "");
  }

  size_t indexOfLayout(LayoutIndex index) {
    auto [entry, isNew] = layoutIndices.try_emplace(index, layoutIndices.size());
    if (isNew) {
      std::string keys;
      for (const LayoutProperty &property : rt.shapes.ensureLayout(index).properties())
        appendItem(keys, property.key.isString() ? jsonQuoted(property.key.asString()->toUtf8(rt))
                                                 : "null");
      appendItem(layouts, "\n[" + keys + "]");
    }
    return entry->second;
  }

  Runtime &rt;
  /// By `id`.
  std::vector<Code *> listed;
  std::map<LayoutIndex, size_t> layoutIndices;
  std::string layouts;
};

void reportUnwritable(const std::string &path) {
  std::fprintf(stderr, "kiln: cannot write the profile '%s': %s\n", path.c_str(),
               std::strerror(errno));
}

/// A child process would overwrite the profile with its own.
void keepOptionFromChildren(const std::string &option) {
  const char *text = std::getenv("KILN_OPTIONS");
  std::string options = text != nullptr ? text : "";
  if (size_t at = options.rfind(option); at != std::string::npos)
    setenv("KILN_OPTIONS", options.erase(at, option.size()).c_str(), 1);
}

void countProperties(Cell *cell) {
  Runtime &rt = kilnRuntime;
  if (savedRun == nullptr || cell->kind() != CellKind::Object)
    return;
  if (auto *object = cell->as<Object>(); !object->isDictionary())
    ++savedRun->propertyCounts[object->prototype(rt)][object->layout(rt).count];
}

} // namespace

void startSavedProfile(Runtime &rt) {
  std::string path(rt.options.profileOut);
  // Opened now, since the program may change its folder, and a long run should not be lost.
  FILE *file = std::fopen(path.c_str(), "we");
  if (file == nullptr) {
    reportUnwritable(path);
    std::exit(2);
  }
  savedRun = new SavedRun{.file = file, .path = path};
  savedRun->isSampling = !rt.options.cpuProfile && startSampling(rt);
  rt.heap.collector->freshCellObserver = countProperties;
  rt.options.baselineThreshold = 1;
  rt.options.jitThreshold *= kThresholdFactor;
  rt.options.noJit = false;
  keepOptionFromChildren("--profile-out=" + path);
}

void noteDeoptInProfile(CodePosition position, ExitReason reason) {
  if (savedRun != nullptr)
    ++savedRun->deopts[position.code][{position.offset, reason}];
}

void noteCapacityInProfile(const Code &newTarget, const Object *prototype, uint32_t capacity) {
  if (savedRun == nullptr)
    return;
  auto &prototypes = savedRun->capacities[&newTarget];
  if (prototypes.size() < kMaxNotedPrototypes || prototypes.contains(prototype))
    prototypes[prototype].insert(capacity);
}

void noteLoopInProfile(Frame &frame, uint64_t round) {
  // The first rounds show what a loop is entered with, and the later samples what it grows to.
  constexpr uint64_t kFirstRounds = 16;
  if (savedRun == nullptr || (round > kFirstRounds && !std::has_single_bit(round)))
    return;
  std::vector<TypeSet> &types = savedRun->loopEntryTypes[{frame.code, frame.offset()}];
  types.resize(frame.code->record->registerCount);
  for (size_t i = 0; i < types.size(); ++i)
    types[i] |= typeOfValue(frame.registers()[i]);
}

void finishSavedProfile(Runtime &rt) {
  if (savedRun == nullptr)
    return;
  if (savedRun->isSampling) {
    Recording recording = stopSampling();
    addTime(CallTree(rt, recording), recording);
  }
  std::string text = ProfileText(rt).write();

  if (std::fwrite(text.data(), 1, text.size(), savedRun->file) != text.size() ||
      std::fclose(savedRun->file) != 0)
    reportUnwritable(savedRun->path);
  delete std::exchange(savedRun, nullptr);
}

} // namespace kiln
