//===- LiveAccesses.cpp - The cases of a named access, from its receivers -===//

#include "jit/feedback/FactsCollector.h"

namespace kiln {

struct FactsCollector::Access {
  Walk &walk;
  Opcode opcode;
  PropertyKey key;
  KeyRef name;
  SiteFacts &site;
  /// The receiver's, once the last case that was described has run.
  uint64_t header = 0;
};

ClassRef FactsCollector::classOf(uint64_t header) {
  const Object *prototype = rt.shapes.shapes[Cell{header}.shapeIndex()].prototype;
  return classes.try_emplace(prototype, classes.size()).first->second;
}

/// The other keys of the layout do not matter to an access of `key`.
LayoutRef FactsCollector::layoutOf(const Layout &layout, KeyRef key, uint32_t position) {
  PredictedLayout predicted{layout.inlineCapacity, {}, layout.index, layout.count};
  if (position != Layout::kNotFound) {
    predicted.keys = {key};
    predicted.skippedKeys = position;
  }
  facts.layouts.push_back(std::move(predicted));
  return facts.layouts.size() - 1;
}

/// Fills in what the prototype chain makes of the access. False if no case covers that.
bool FactsCollector::describeInherited(Access &access, Object *prototype, AccessCase &result) {
  using enum PropertyLookup::Kind;
  bool reads = access.opcode == Opcode::GetNamed;
  bool looksUp = access.opcode != Opcode::DefineNamed && !access.key.isPrivate();
  PropertyLookup found = looksUp ? lookupProperty(rt, prototype, access.key) : PropertyLookup{};
  access.site.mayRunCode |= found.kind == Accessor || found.kind == Uncacheable;
  if (found.kind == Missing || (found.kind == Data && !reads)) {
    result.kind = reads ? AccessCase::Kind::Missing : AccessCase::Kind::AddField;
    return found.kind == Missing || (found.attributes & attribute::kWritable) != 0;
  }
  if (found.kind == Uncacheable || keepsChanging(found, access.key))
    return false;
  result.kind = found.kind == Accessor ? AccessCase::Kind::Accessor : AccessCase::Kind::Inherited;
  Value function = found.kind != Accessor ? found.value
                   : reads                ? found.value.as<AccessorPair>()->getter
                                          : found.value.as<AccessorPair>()->setter;
  // A default that instances inherit.
  if (!function.hasKind(CellKind::Function))
    return found.kind == Data && !access.site.mayRunCode;
  // Built code runs from the start, and so also meets the functions that were there before.
  if (isForBuild && timesFired(rt, found.holder, access.key) != 0)
    return found.kind == Data;
  Code &code = *function.as<Function>()->code;
  std::optional<CallTarget> target =
      targetOf(code, found.kind == Accessor ? Context{access.header} : Context{});
  result.target = target.value_or(CallTarget{});
  if (found.kind == Accessor)
    offerForInlining(result.target.variant, access.walk, access.site);
  else
    access.walk.result.methods.emplace_back(&code, access.header);
  return target.has_value();
}

std::optional<AccessCase> FactsCollector::describeCase(Access &access, Cell header) {
  AccessCase result{.receiver = ir::typeOfKind(header.kind())};
  bool isOrdinary = header.kind() == CellKind::Object;
  result.objectClass = classOf(header.header);
  access.header = isOrdinary ? header.header : 0;
  // A closure makes some other properties on demand.
  if (header.kind() == CellKind::Function && header.shapeIndex() == kClosureShape &&
      access.opcode == Opcode::GetNamed &&
      ir::isForwarder(access.walk.code.unit->image.utf8(access.name.string)))
    return describeInherited(access, rt.intrinsic(IntrinsicId::FunctionPrototype), result)
               ? std::optional(result)
               : std::nullopt;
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
    bool isAllowed = access.opcode == Opcode::GetNamed   ? !isAccessor
                     : access.opcode == Opcode::SetNamed ? (attributes & attribute::kWritable) != 0
                                                         : attributes == attribute::kPlain;
    // Watching a function changes its layout, even while code that has checked it runs.
    if (!isAllowed || isCallableKind(header.kind()))
      return std::nullopt;
    result.layout = layoutOf(layout, access.name, position);
    facts.layouts.back().liveKind = isOrdinary ? 0 : static_cast<uint8_t>(header.kind());
    return result;
  }
  if (!describeInherited(access, prototype, result))
    return std::nullopt;
  if (!isOrdinary)
    return layout.count == 0 && (!isArrayKind(header.kind()) || header.shapeIndex() == kArrayShape)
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
  access.header = states[0].code->unit->keptHeader(CellKind::Object, next->index, prototype);
  result.newLayout = layoutOf(*next);
  return result;
}

void FactsCollector::describeAccess(Walk &walk, Instruction instruction,
                                    const SiteFeedback &feedback, SiteFacts &site) {
  bool reads = instruction.is<insn::GetNamed>();
  uint32_t name =
      reads ? instruction.as<insn::GetNamed>().name : instruction.as<insn::SetNamed>().name;
  Reg object =
      reads ? instruction.as<insn::GetNamed>().object : instruction.as<insn::SetNamed>().object;
  Access access{walk,
                instruction.opcode(),
                walk.code.unit->key(name),
                {program.unitIndex(*walk.code.unit), name},
                site};
  std::vector<uint64_t> headers = feedback.observed(Kind::Header);
  bool isComplete = !feedback.isOverflowed(Kind::Header);

  uint64_t &thisHeader = walk.context.header;
  bool followsThis = walk.notes[object].isThis && thisHeader != 0;
  if (followsThis) {
    auto isAlike = [&](uint64_t seen) {
      return Cell{seen}.layoutWord() == Cell{thisHeader}.layoutWord();
    };
    followsThis = walk.isGeneral ? isComplete && headers.size() == 1 && isAlike(headers[0])
                                 : !isComplete || std::ranges::any_of(headers, isAlike);
    thisHeader = followsThis ? thisHeader : 0;
  }
  if (followsThis && !walk.isGeneral) {
    headers = {thisHeader};
    isComplete = true;
  }

  for (uint64_t header : headers) {
    std::optional<AccessCase> found = describeCase(access, Cell{header});
    isComplete &= found.has_value();
    if (found)
      site.cases.push_back(*found);
  }
  if (followsThis && !reads)
    thisHeader =
        isComplete && (access.header == thisHeader || alwaysRuns(site)) ? access.header : 0;

  TypeSet primitives = site.inputs[0] - types::AnyObject - types::Nullish;
  if (!primitives.empty()) {
    AccessCase found{.receiver = primitives};
    IntrinsicId prototype =
        primitives == types::String ? IntrinsicId::StringPrototype : IntrinsicId::NumberPrototype;
    access.header = 0;
    isComplete &= (primitives == types::String || primitives.is(types::Number)) &&
                  describeInherited(access, rt.intrinsic(prototype), found);
    site.cases.push_back(found);
  }
  auto isOfBuiltin = [](const AccessCase &found) {
    return found.receiver != types::Object && found.kind != AccessCase::Kind::Field;
  };
  if (!isComplete || (caution.distrustsBuiltins && std::ranges::any_of(site.cases, isOfBuiltin))) {
    site.cases.clear();
    walk.result.methods.clear();
  }
  // The call must go by what it has seen, unless each case has led to one method.
  if (walk.result.methods.size() != site.cases.size())
    walk.result.methods.clear();
}

} // namespace kiln
