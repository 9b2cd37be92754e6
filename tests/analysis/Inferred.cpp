//===- Inferred.cpp - Runs inference on a snippet, and answers questions --===//

#include "tests/analysis/Inferred.h"

#include "analysis/facts/FactsDump.h"

#include <algorithm>

namespace kiln::testing {
namespace {

std::string joined(const std::vector<std::string> &parts, const char *separator) {
  std::string text;
  for (const std::string &part : parts)
    text += (text.empty() ? "" : separator) + part;
  return text;
}

std::string signatureOf(const Variant &variant) {
  std::vector<std::string> parameters;
  parameters.reserve(variant.parameters.size());
  for (TypeSet type : variant.parameters)
    parameters.push_back(type.toString());
  return "(" + joined(parameters, ", ") + ") -> " + variant.result.toString();
}

} // namespace

Inferred::Inferred(std::string_view source, const InferenceOptions &options)
    : compiled(compile(source, "test.js", SourceKind::CommonJs)) {
  if (!compiled.ok()) {
    ADD_FAILURE() << "syntax error in " << source;
    return;
  }
  images = {Image(builtinsImage()), compiled.image()};
  result = infer(images, options);
}

std::string Inferred::dump() const { return dumpFacts(images, facts()); }

bool Inferred::runs(std::string_view function) const { return !signatures(function).empty(); }

const Variant &Inferred::general(std::string_view function) const {
  for (auto [reference, variant] : facts().generalVariants)
    if (functionName(images, reference) == function)
      return facts().variants[variant];
  ADD_FAILURE() << function << " is not predicted to run";
  static const Variant none;
  return none;
}

std::string Inferred::signature(std::string_view function) const {
  return signatureOf(general(function));
}

std::vector<std::string> Inferred::signatures(std::string_view function) const {
  std::vector<std::string> list;
  for (const Variant &variant : facts().variants)
    if (functionName(images, variant.function) == function)
      list.push_back(signatureOf(variant));
  std::ranges::sort(list);
  return list;
}

const SiteFacts &Inferred::site(std::string_view function, Opcode opcode) const {
  const Variant &variant = general(function);
  for (const auto &[offset, site] : variant.sites) {
    Image image = images[variant.function.unit];
    if (image.instruction(image.function(variant.function.index), offset).opcode() == opcode)
      return site;
  }
  ADD_FAILURE() << function << " runs no " << opcodeInfo(opcode).name;
  static const SiteFacts none;
  return none;
}

std::string Inferred::cases(std::string_view function, Opcode opcode) const {
  static constexpr const char *kKinds[] = {"field", "add", "inherited", "accessor", "missing"};
  std::vector<std::string> list;
  for (const AccessCase &access : site(function, opcode).cases) {
    std::string receiver = access.receiver.toString();
    if (access.layout != kNone) {
      std::vector<std::string> keys;
      for (KeyRef key : facts().layouts[access.layout].keys)
        keys.push_back(images[key.unit].utf8(key.string));
      receiver = "{" + joined(keys, ", ") + "}";
    }
    list.push_back(kKinds[static_cast<size_t>(access.kind)] + (" " + receiver));
  }
  std::ranges::sort(list);
  return joined(list, "; ");
}

std::string Inferred::targets(std::string_view function, Opcode opcode) const {
  const SiteFacts &call = site(function, opcode);
  std::vector<std::string> names;
  for (const auto *list : {&call.targets, &call.forwardedTargets})
    for (const CallTarget &target : *list)
      names.push_back(target.builtin
                          ? builtinPathOf(*target.builtin)
                          : functionName(images, facts().variants[target.variant].function));
  if (call.hasOtherTargets)
    names.emplace_back("?");
  std::ranges::sort(names);
  return joined(names, ", ");
}

std::vector<uint32_t> Inferred::lines(Instability::Kind kind) const {
  std::vector<uint32_t> list;
  for (const Instability &instability : result.instabilities) {
    if (instability.kind != kind)
      continue;
    Image image = images[instability.function.unit];
    const FunctionRecord &function = image.function(instability.function.index);
    list.push_back(image.lineColumn(image.sourceOffset(function, instability.offset)).line);
  }
  return list;
}

std::string typeOf(const std::string &expression, const std::string &setUp) {
  Inferred program("const n = Number(process.argv[2] ?? 10), coin = () => Math.random() < 0.5;\n" +
                   setUp + "\nfunction probe() { return " + expression + "; }\nprobe();");
  return program.general("probe").result.toString();
}

} // namespace kiln::testing
