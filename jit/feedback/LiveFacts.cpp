//===- LiveFacts.cpp - Turns profiles into Facts --------------------------===//

#include "jit/feedback/LiveFacts.h"

#include "codegen/ir/RuntimeAccess.h"
#include "frontend/bytecode/Walk.h"

namespace kiln {
namespace {

/// Only functions this small, and this many of them, are described for inlining.
constexpr size_t kMaxCalleeBytes = 1400;
constexpr size_t kMaxDescribedSites = 2000;
/// A site whose guards have failed in this many compilations gets no more predictions.
constexpr uint8_t kMaxFailures = 3;

using Kind = Observation::Kind;

size_t reachedBytes(const Profile &profile) {
  size_t bytes = 0;
  for (const BlockFeedback &block : profile.blocks)
    bytes += block.reached - block.start;
  return bytes;
}

class FactsCollector {
public:
  FactsCollector(Runtime &rt, const LiveProgram &program, Caution caution)
      : rt(rt), program(program), caution(caution) {}

  Facts run(Code &root) {
    variantOf(root);
    size_t described = 0;
    for (VariantId id = 0; id < codes.size() && (id == 0 || described < kMaxDescribedSites); ++id) {
      const Profile *profile = program.profileOf(*codes[id]);
      if (profile == nullptr ||
          (id != 0 && (profile->count(0) == 0 || reachedBytes(*profile) > kMaxCalleeBytes)))
        continue;
      Variant variant = describe(*codes[id], *profile);
      described += variant.sites.size();
      facts.variants[id] = std::move(variant);
    }
    return std::move(facts);
  }

private:
  FunctionRef functionOf(const Code &code) const {
    return {program.unitIndex(*code.unit), code.index};
  }

  /// It has no sites until it is described.
  VariantId variantOf(Code &code) {
    auto [entry, isNew] = facts.generalVariants.try_emplace(functionOf(code), codes.size());
    if (isNew) {
      codes.push_back(&code);
      facts.variants.push_back({.function = entry->first});
    }
    return entry->second;
  }

  std::optional<CallTarget> targetOf(Code &code) {
    if (code.realm != &rt.mainRealm || (code.isNative() && code.builtin == kNoBuiltin))
      return std::nullopt;
    return CallTarget{code.isNative() ? kNone : variantOf(code),
                      code.builtin != kNoBuiltin ? std::optional(code.builtin) : std::nullopt};
  }

  /// Gives whether they are all that was seen.
  bool addTargets(const SiteFeedback &feedback, Kind kind, std::vector<CallTarget> &targets) {
    if (feedback.isOverflowed(kind))
      return false;
    std::vector<uint64_t> seen = feedback.observed(kind);
    for (uint64_t code : seen)
      if (std::optional<CallTarget> target = targetOf(*reinterpret_cast<Code *>(code)))
        targets.push_back(*target);
    return targets.size() == seen.size();
  }

  ClassRef classOf(const Object *prototype) {
    return classes.try_emplace(prototype, classes.size()).first->second;
  }

  /// The other keys of the layout do not matter to an access of `key`.
  LayoutRef layoutOf(const Layout &layout, KeyRef key = {}, uint32_t position = Layout::kNotFound) {
    PredictedLayout predicted{layout.inlineCapacity, std::vector<KeyRef>(layout.count),
                              layout.index};
    if (position != Layout::kNotFound)
      predicted.keys[position] = key;
    facts.layouts.push_back(std::move(predicted));
    return facts.layouts.size() - 1;
  }

  struct Access {
    Opcode opcode;
    PropertyKey key;
    KeyRef name;
    SiteFacts &site;
  };

  /// Fills in what the prototype chain makes of the access. False if no case covers that.
  bool describeInherited(const Access &access, Object *prototype, AccessCase &result) {
    using enum PropertyLookup::Kind;
    bool reads = access.opcode == Opcode::GetNamed;
    bool looksUp = access.opcode != Opcode::DefineNamed && !access.key.isPrivate();
    PropertyLookup found = looksUp ? lookupProperty(rt, prototype, access.key) : PropertyLookup{};
    access.site.mayRunCode |= found.kind == Accessor || found.kind == Uncacheable;
    result.objectClass = classOf(prototype);
    if (found.kind == Missing || (found.kind == Data && !reads)) {
      result.kind = reads ? AccessCase::Kind::Missing : AccessCase::Kind::AddField;
      return found.kind == Missing || (found.attributes & attribute::kWritable) != 0;
    }
    result.kind = found.kind == Accessor ? AccessCase::Kind::Accessor : AccessCase::Kind::Inherited;
    Value function = found.kind != Accessor ? found.value
                     : reads                ? found.value.as<AccessorPair>()->getter
                                            : found.value.as<AccessorPair>()->setter;
    std::optional<CallTarget> target = function.hasKind(CellKind::Function)
                                           ? targetOf(*function.as<Function>()->code)
                                           : std::nullopt;
    result.target = target.value_or(CallTarget{});
    return target.has_value();
  }

  std::optional<AccessCase> describeCase(const Access &access, Cell header) {
    AccessCase result{.receiver = ir::typeOfKind(header.kind())};
    if (kObjectHooks[static_cast<size_t>(header.kind())]->intercepts != nullptr &&
        !isTypedArrayKind(header.kind())) {
      access.site.mayRunCode = true;
      return std::nullopt;
    }
    Layout &layout = rt.shapes.layout(header.layoutIndex());
    Object *prototype = rt.shapes.shapes[header.shapeIndex()].prototype;
    if (uint32_t position = layout.find(access.key); position != Layout::kNotFound) {
      Attributes attributes = layout.properties()[position].attributes;
      bool isAccessor = (attributes & attribute::kAccessor) != 0;
      access.site.mayRunCode |= isAccessor;
      if (isAccessor || header.kind() != CellKind::Object ||
          (access.opcode != Opcode::GetNamed && attributes != attribute::kPlain))
        return std::nullopt;
      result.layout = layoutOf(layout, access.name, position);
      return result;
    }
    if (!describeInherited(access, prototype, result))
      return std::nullopt;
    if (header.kind() != CellKind::Object)
      return layout.count == 0 &&
                     (!isArrayKind(header.kind()) || header.shapeIndex() == kArrayShape)
                 ? std::optional(result)
                 : std::nullopt;
    result.layout = layoutOf(layout);
    if (result.kind != AccessCase::Kind::AddField)
      return result;
    Layout *next = layout.isExtensible
                       ? rt.shapes.findTransition(layout, access.key, attribute::kPlain)
                       : nullptr;
    if (next == nullptr)
      return std::nullopt;
    pinnedHeader(rt, CellKind::Object, next->index, prototype);
    result.newLayout = layoutOf(*next);
    return result;
  }

  void describeAccess(const Access &access, const SiteFeedback &feedback) {
    bool isComplete = !feedback.isOverflowed(Kind::Header);
    for (uint64_t header : feedback.observed(Kind::Header)) {
      std::optional<AccessCase> found = describeCase(access, Cell{header});
      isComplete &= found.has_value();
      if (found)
        access.site.cases.push_back(*found);
    }
    TypeSet primitives = feedback.inputs()[0] - types::AnyObject - types::Nullish;
    if (!primitives.empty()) {
      AccessCase found{.receiver = primitives};
      IntrinsicId prototype =
          primitives == types::String ? IntrinsicId::StringPrototype : IntrinsicId::NumberPrototype;
      isComplete &= (primitives == types::String || primitives.is(types::Number)) &&
                    describeInherited(access, rt.intrinsic(prototype), found);
      access.site.cases.push_back(found);
    }
    if (!isComplete)
      access.site.cases.clear();
  }

  static bool isBuiltinGlobal(std::string_view name) {
    return std::ranges::any_of(builtinInfos(), [&](const BuiltinInfo &info) {
      return info.owner == name ||
             (info.name == name && info.owner == "globalThis" && info.role != BuiltinRole::Getter);
    });
  }

  /// Such as "Math.floor", if the instruction always gives that builtin.
  static std::string builtinPathOf(const SiteFeedback &feedback, std::string_view name) {
    if (feedback.isOverflowed(Kind::Builtin))
      return {};
    std::vector<uint64_t> seen = feedback.observed(Kind::Builtin);
    if (seen.empty())
      return {};
    const BuiltinInfo &info = builtinInfo(static_cast<BuiltinId>(seen[0]));
    bool isStatic = info.name == name && info.owner != "globalThis" &&
                    info.owner.find_first_of(".%") == std::string_view::npos;
    return isStatic && info.role == BuiltinRole::Method && feedback.failures == 0
               ? std::string(info.owner) + "." + std::string(name)
               : "";
  }

  void describeConstruction(const SiteFeedback &feedback, SiteFacts &site) {
    std::vector<uint64_t> headers = feedback.observed(Kind::Header);
    std::vector<uint64_t> newTargets = feedback.observed(Kind::SecondCallee);
    if (feedback.isOverflowed(Kind::Header) || headers.empty() ||
        feedback.isOverflowed(Kind::SecondCallee) || newTargets.size() != 1)
      return;
    auto prototypeOf = [&](uint64_t header) {
      return rt.shapes.shapes[Cell{header}.shapeIndex()].prototype;
    };
    // Capacities only grow, and a closure made anew starts small again.
    uint32_t capacity = 0;
    for (uint64_t header : headers) {
      if (prototypeOf(header) != prototypeOf(headers[0]))
        return;
      capacity = std::max(capacity, rt.shapes.layout(Cell{header}.layoutIndex()).inlineCapacity);
    }
    if (const auto &newTarget = *reinterpret_cast<Code *>(newTargets[0]); !newTarget.isNative())
      site.allocations.push_back(
          {functionOf(newTarget), classOf(prototypeOf(headers[0])), capacity});
  }

  SiteFacts describeSite(Code &code, Instruction instruction, const SiteFeedback &feedback) {
    SiteFacts site{.result = feedback.result};
    size_t inputCount = 0;
    instruction.forEachUse([&](Reg) { ++inputCount; });
    site.inputs.assign(feedback.inputs(), feedback.inputs() + inputCount);
    auto describeNamed = [&](uint32_t name) {
      describeAccess(
          {instruction.opcode(), code.unit->key(name), {program.unitIndex(*code.unit), name}, site},
          feedback);
    };
    switch (instruction.opcode()) {
    case Opcode::GetGlobal:
      if (std::string name = code.unit->image.utf8(instruction.as<insn::GetGlobal>().name);
          isBuiltinGlobal(name))
        site.builtinPath = name;
      break;
    case Opcode::GetNamed:
      site.builtinPath =
          builtinPathOf(feedback, code.unit->image.utf8(instruction.as<insn::GetNamed>().name));
      describeNamed(instruction.as<insn::GetNamed>().name);
      break;
    case Opcode::SetNamed:
    case Opcode::DefineNamed:
      describeNamed(instruction.as<insn::SetNamed>().name);
      break;
    case Opcode::NewObject:
      if (std::vector<uint64_t> headers = feedback.observed(Kind::Header); headers.size() == 1)
        site.layout = layoutOf(rt.shapes.layout(Cell{headers[0]}.layoutIndex()));
      break;
    case Opcode::NewClosure:
      variantOf(code.unit->code(instruction.as<insn::NewClosure>().function));
      break;
    case Opcode::Construct:
    case Opcode::ConstructForward:
      describeConstruction(feedback, site);
      site.hasOtherTargets = !addTargets(feedback, Kind::Callee, site.targets);
      break;
    case Opcode::Call:
    case Opcode::CallMethod:
      site.hasOtherTargets = !addTargets(feedback, Kind::Callee, site.targets);
      site.hasOtherTargets |= !addTargets(feedback, Kind::SecondCallee, site.forwardedTargets);
      break;
    default:
      break;
    }
    if (caution.distrustsBuiltins) {
      site.builtinPath.clear();
      if (std::ranges::any_of(site.cases, [](const AccessCase &access) {
            return access.receiver != types::Object;
          }))
        site.cases.clear();
    }
    site.mayRunCode |= feedback.failures != 0;
    site.hasOtherTargets |= feedback.failures != 0;
    return site;
  }

  Variant describe(Code &code, const Profile &profile) {
    Variant variant{.function = functionOf(code),
                    .receiver = profile.receiver,
                    .parameters = profile.parameters};
    for (TypeSet &parameter : variant.parameters)
      parameter = parameter.empty() ? types::Any : parameter;
    bool coversAll = caution.coversAll && &code == codes[0];
    auto entries = static_cast<float>(std::max<uint64_t>(profile.count(0), 1));
    uint32_t cursor = profile.blocks[0].firstSite;
    for (uint32_t index = 0; index < profile.blocks.size(); ++index) {
      const BlockFeedback &block = profile.blocks[index];
      uint32_t end = !coversAll                          ? block.reached
                     : index + 1 < profile.blocks.size() ? profile.blocks[index + 1].start
                                                         : code.record->code.count;
      for (uint32_t offset = block.start; offset < end;) {
        Instruction instruction(code.bytecode + offset);
        const SiteFeedback *feedback = profile.nextSite(cursor, offset);
        bool predicts = feedback != nullptr && offset < block.reached &&
                        feedback->failures < kMaxFailures && !caution.predictsNothing;
        SiteFacts site =
            predicts ? describeSite(code, instruction, *feedback)
                     : SiteFacts{.result = types::All, .mayRunCode = true, .hasOtherTargets = true};
        site.frequency = static_cast<float>(profile.count(index)) / entries;
        if (instruction.is<insn::Return>())
          variant.result |= predicts ? site.inputs[0] : types::Any;
        variant.sites.emplace_hint(variant.sites.end(), offset, std::move(site));
        offset += instruction.size();
      }
    }
    return variant;
  }

  Runtime &rt;
  const LiveProgram &program;
  Caution caution;
  Facts facts;
  /// By VariantId.
  std::vector<Code *> codes;
  std::map<const Object *, ClassRef> classes;
};

} // namespace

Facts collectFacts(Runtime &rt, const LiveProgram &program, Code &root, Caution caution) {
  return FactsCollector(rt, program, caution).run(root);
}

} // namespace kiln
