//===- RegExpPlan.cpp - Picks the regex literals to compile ahead of time -===//

#include "codegen/aot/RegExpPlan.h"

#include "codegen/ir/ProgramTables.h"
#include "codegen/regexp/MatcherGraph.h"
#include "frontend/bytecode/Walk.h"
#include "frontend/source/Unicode.h"
#include "runtime/regexp/Compiler.h"

namespace kiln {
namespace {

/// LLVM's time grows faster than a matcher does, so the JIT gets the larger ones.
constexpr size_t kMaxMatcherNodes = 2000;
/// A pattern that is nested more deeply is left to the runtime.
constexpr uintptr_t kPatternStackRoom = 256 << 10;

std::u16string textOf(Image image, uint32_t index) {
  const StringRecord &string = image.string(index);
  if (string.isTwoByte)
    return std::u16string(image.utf16(string));
  const auto *bytes = reinterpret_cast<const uint8_t *>(image.latin1(string).data());
  return {bytes, bytes + string.length};
}

using Literal = std::pair<std::u16string, regexp::Flags>;

Interned<Literal> collectLiterals(const ProgramImages &images) {
  Interned<Literal> literals;
  for (Image image : std::span(images).subspan(kEntryUnit))
    for (const FunctionRecord &function : image.functions())
      forEachInstruction(image, function, [&](uint32_t /*offset*/, Instruction instruction) {
        if (!instruction.is<insn::NewRegExp>())
          return;
        const auto &literal = instruction.as<insn::NewRegExp>();
        literals.add(
            {textOf(image, literal.pattern), *regexp::parseFlags(textOf(image, literal.flags))});
      });
  return literals;
}

Interned<Literal> hotLiterals(const Facts &facts) {
  Interned<Literal> literals;
  for (const auto &[text, isWide] : facts.hotRegExps) {
    std::u16string literal = unicode::toUtf16(text);
    if (size_t end = literal.rfind(u'/'); end != std::u16string::npos)
      if (std::optional<regexp::Flags> flags = regexp::parseFlags(literal.substr(end + 1)))
        literals.add({literal.substr(1, end - 1), *flags});
  }
  return literals;
}

regexp::MatcherGraph graphOf(const Literal &literal, bool isWide) {
  auto limit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kPatternStackRoom;
  regexp::Pattern pattern = regexp::parsePattern(literal.first, literal.second, limit);
  std::vector<uint64_t> words =
      pattern.error != nullptr ? std::vector<uint64_t>() : regexp::compilePattern(pattern, limit);
  if (words.empty())
    return {};
  return regexp::buildMatcherGraph(*reinterpret_cast<const regexp::Program *>(words.data()),
                                   {isWide, (literal.second & regexp::kSticky) != 0});
}

} // namespace

std::vector<PlannedRegExp> planRegExps(const ProgramImages &images, const Facts &facts,
                                       uint64_t nodeBudget,
                                       std::vector<std::unique_ptr<ir::Graph>> &graphs) {
  bool isProfiled = facts.areObserved || !facts.hotRegExps.empty();
  Interned<Literal> literals = isProfiled ? hotLiterals(facts) : collectLiterals(images);
  std::vector<PlannedRegExp> planned;
  uint64_t spent = 0;
  for (bool isWide : {false, true}) {
    for (size_t i = 0; i < literals.all().size() && spent < nodeBudget; ++i) {
      const Literal &literal = literals.all()[i];
      if (isProfiled &&
          !facts.hotRegExps.contains({regexp::spell(literal.first, literal.second), isWide}))
        continue;
      auto [graph, tables] = graphOf(literal, isWide);
      if (graph == nullptr || graph->size() > kMaxMatcherNodes * (isProfiled ? 2 : 1))
        continue;
      spent += graph->size();
      graph->name = "regexp." + std::to_string(i) + (isWide ? ".utf16" : ".latin1");
      planned.push_back({literal.first, literal.second, isWide, graph->name, std::move(tables)});
      graphs.push_back(std::move(graph));
    }
  }
  std::ranges::sort(planned, {}, [](const PlannedRegExp &each) {
    return std::tie(each.source, each.flags, each.isWide);
  });
  return planned;
}

} // namespace kiln
