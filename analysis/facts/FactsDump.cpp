//===- FactsDump.cpp - A readable listing of Facts ------------------------===//

#include "analysis/facts/FactsDump.h"

namespace kiln {
namespace {

template <typename Range, typename Describe>
std::string commaList(const Range &items, Describe describe) {
  std::string text;
  for (const auto &item : items)
    text += (text.empty() ? "" : ", ") + describe(item);
  return text;
}

std::string typeList(const std::vector<TypeSet> &list) {
  return commaList(list, [](TypeSet type) { return type.toString(); });
}

std::string numbered(const char *prefix, uint32_t number) {
  return prefix + std::to_string(number);
}

class Dumper {
public:
  Dumper(const ProgramImages &images, const Facts &facts) : images(images), facts(facts) {}

  std::string dump() const {
    std::string text;
    for (LayoutRef id = 0; id < facts.layouts.size(); ++id)
      text += numbered("layout L", id) + describe(facts.layouts[id]) + "\n";
    for (const auto &[function, capacity] : facts.instanceCapacities)
      text += "instances of " + functionName(images, function) + numbered(": capacity ", capacity) +
              "\n";
    for (VariantId id = 0; id < facts.variants.size(); ++id)
      text += "\n" + describeVariant(id);
    return text;
  }

private:
  std::string describe(const PredictedLayout &layout) const {
    auto name = [&](KeyRef key) {
      return key.unit == kOtherKeysUnit ? facts.otherKeys[key.string]
                                        : images[key.unit].utf8(key.string);
    };
    return " {" + commaList(layout.keys, name) + numbered("} capacity ", layout.inlineCapacity);
  }

  std::string describe(const CallTarget &target) const {
    if (target.variant == kNone)
      return target.builtin ? builtinPathOf(*target.builtin) : "?";
    return functionName(images, facts.variants[target.variant].function) +
           numbered(" v", target.variant);
  }

  std::string describe(const AccessCase &access) const {
    static constexpr const char *kKinds[] = {"field", "add", "inherited", "accessor", "missing"};
    std::string text = kKinds[static_cast<size_t>(access.kind)];
    if (access.layout == kNone)
      text += " " + access.receiver.toString();
    else
      text += numbered(" L", access.layout) + numbered("/C", access.objectClass);
    if (access.newLayout != kNone)
      text += numbered(" to L", access.newLayout);
    if (access.target != CallTarget{})
      text += " " + describe(access.target);
    else if (access.function)
      text += " " + functionName(images, *access.function);
    return text;
  }

  std::string describe(const Allocation &allocation) const {
    return functionName(images, allocation.newTarget) + numbered("/C", allocation.objectClass);
  }

  template <typename T> std::string section(const char *title, const std::vector<T> &items) const {
    if (items.empty())
      return "";
    return title + commaList(items, [this](const T &item) { return this->describe(item); }) + "]";
  }

  std::string describeSite(FunctionRef function, uint32_t offset, const SiteFacts &site) const {
    Image image = images[function.unit];
    const FunctionRecord &record = image.function(function.index);
    Instruction instruction = image.instruction(record, offset);
    std::string text = numbered("  @", offset) + " " + instruction.info().name;
    for (const OperandInfo &operand : instruction.info().operands) {
      if (operand.kind == OperandKind::String && !instruction.is<insn::LoadString>())
        text += " " + image.utf8(instruction.read<uint32_t>(operand.byteOffset));
    }
    if (!site.inputs.empty())
      text += " (" + typeList(site.inputs) + ")";
    if (instruction.info().operands[0].kind == OperandKind::Def)
      text += " -> " + site.result.toString();
    if (!site.builtinPath.empty())
      text += " is " + site.builtinPath;
    if (site.layout != kNone)
      text += numbered(" L", site.layout);
    text += section(" cases [", site.cases) + section(" calls [", site.targets) +
            section(" forwards [", site.forwardedTargets) +
            section(" allocates [", site.allocations);
    text += site.watchedHolder != kNone ? " watched" : "";
    text += site.hasOtherTargets ? " other-targets" : "";
    text += site.mayRunCode ? " may-run-code" : "";
    return text + "\n";
  }

  std::string describeVariant(VariantId id) const {
    const Variant &variant = facts.variants[id];
    auto general = facts.generalVariants.find(variant.function);
    std::string text = numbered("v", id) + " " + functionName(images, variant.function) +
                       "(this: " + variant.receiver.toString() +
                       (variant.parameters.empty() ? "" : "; ") + typeList(variant.parameters) +
                       ") -> " + variant.result.toString();
    text += general != facts.generalVariants.end() && general->second == id ? " general" : "";
    text += variant.hasUnknownCallers ? " unknown-callers\n" : "\n";
    for (const auto &[offset, site] : variant.sites)
      text += describeSite(variant.function, offset, site);
    return text;
  }

  const ProgramImages &images;
  const Facts &facts;
};

} // namespace

std::string functionName(const ProgramImages &images, FunctionRef function) {
  Image image = images[function.unit];
  const FunctionRecord &record = image.function(function.index);
  if (record.kind == FunctionKind::TopLevel)
    return "<top level>";
  std::string name = record.displayName == kNone ? "" : image.utf8(record.displayName);
  return name.empty() ? numbered("<anonymous ", function.index) + ">" : name;
}

std::string builtinPathOf(BuiltinId builtin) {
  const BuiltinInfo &info = builtinInfo(builtin);
  std::string path = info.owner == "globalThis" ? "" : std::string(info.owner) + ".";
  return path.append(info.name);
}

std::string dumpFacts(const ProgramImages &images, const Facts &facts) {
  return Dumper(images, facts).dump();
}

} // namespace kiln
