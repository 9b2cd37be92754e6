//===- RegExpJit.cpp - Machine code for regular expressions ---------------===//

#include "jit/regexp/RegExpJit.h"

#include "codegen/regexp/MatcherGraph.h"
#include "jit/code/Addresses.h"
#include "jit/code/CodeMemory.h"
#include "jit/code/PerfMap.h"
#include "jit/x64/Backend.h"
#include "runtime/core/state/Runtime.h"
#include "runtime/regexp/Subject.h"
#include "runtime/system/Output.h"

#include <asmjit/x86.h>

#include <chrono>
#include <cstdio>

namespace kiln {
namespace {

using regexp::NativeMatcher;

/// The tables follow the code.
NativeMatcher emitMatcher(const regexp::MatcherGraph &matcher) {
  asmjit::CodeHolder holder;
  holder.init(asmjit::Environment::host());
  const uint32_t start = asmjit::x86::Assembler(&holder).newLabel().id();
  ProgramImages noImages;
  Facts noFacts;
  ProgramTables unused(noImages, noFacts);
  auto resolve = [](CodeSymbol symbol) {
    return symbol.kind == CodeSymbol::Kind::Helper ? helperAddress(symbol.index) : nullptr;
  };
  if (!x64::emitFunction(*matcher.graph, 0, unused, resolve, holder, {&start, 1}))
    return {};
  asmjit::x86::Assembler data(&holder);
  data.align(asmjit::AlignMode::kData, regexp::kTableAlignment);
  size_t codeSize = data.offset();
  data.embed(matcher.tables.data(), matcher.tables.size());
  const uint8_t *code = placeCode(holder).data();
  if (code == nullptr)
    return {};
  return {reinterpret_cast<NativeMatcher::Function *>(const_cast<uint8_t *>(code)),
          code + codeSize};
}

template <typename Char> regexp::Subject<Char> subjectBetween(const void *begin, const void *end) {
  const auto *chars = static_cast<const Char *>(begin);
  return {chars, static_cast<int32_t>(static_cast<const Char *>(end) - chars)};
}

} // namespace

NativeMatcher RegExpJit::findBuilt(std::u16string_view source, uint8_t flags, bool isWide) {
  auto keyOf = [](const BuiltRegExp &each) {
    return std::tuple(std::u16string_view(each.source, each.sourceLength), each.flags, each.isWide);
  };
  auto found = std::ranges::equal_range(
      built, std::tuple(source, uint64_t{flags}, uint64_t{isWide}), {}, keyOf);
  if (found.empty() || !kilnRuntime.options.profileOut.empty())
    return {};
  return {reinterpret_cast<NativeMatcher::Function *>(found[0].function), found[0].tables};
}

NativeMatcher RegExpJit::compile(const regexp::Program &program, regexp::MatcherKind kind,
                                 std::string_view name) {
  auto start = std::chrono::steady_clock::now();
  regexp::MatcherGraph matcher = regexp::buildMatcherGraph(program, kind);
  NativeMatcher result = matcher.graph != nullptr ? emitMatcher(matcher) : NativeMatcher();
  if (const auto *code = reinterpret_cast<const uint8_t *>(result.function)) {
    addToPerfMap(code, result.tables, name);
    if (!kilnRuntime.options.profileOut.empty())
      compiled.emplace(name, kind.isWide);
    if (kilnRuntime.options.cpuProfile)
      profiled.emplace_back(std::span(code, result.tables), name);
  }
  if (kilnRuntime.options.traceOpt) {
    std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::string detail =
        result.function != nullptr ? std::to_string(time.count()) + " ms" : "could not be compiled";
    flushOutput();
    std::fprintf(stderr, "[opt] %s for %s: %s\n", std::string(name).c_str(),
                 kind.isWide ? "UTF-16" : "Latin-1", detail.c_str());
  }
  return result;
}

void RegExpJit::release(NativeMatcher matcher) {
  if (!kilnRuntime.options.cpuProfile)
    freeCode(reinterpret_cast<void *>(matcher.function));
}

extern "C" int64_t kilnHelperMatchBackreference(const void *begin, const void *end,
                                                int32_t position, int32_t from, int32_t to,
                                                regexp::BackreferenceKind kind) {
  return kind.isWide
             ? subjectBetween<char16_t>(begin, end).matchBackreference(position, from, to, kind)
             : subjectBetween<uint8_t>(begin, end).matchBackreference(position, from, to, kind);
}

} // namespace kiln
