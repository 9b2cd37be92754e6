//===- ProgramBuilder.cpp - Analyses a program's instructions, and lays it out -===//

#include "runtime/regexp/ProgramBuilder.h"

#include <cstring>

namespace kiln::regexp {
namespace {

/// Probes look this far into a match, unless it can take too many paths to get there.
constexpr int32_t kMaxProbedLength = 8;
constexpr size_t kMaxThreadCount = 512;
/// After the leading probes, one that lets more characters through seldom pays for itself.
constexpr uint32_t kMaxLaterProbeSize = 32;

Filter filterOf(std::initializer_list<uint32_t> units) {
  Filter filter;
  for (uint32_t unit : units)
    filter.add(std::min(unit, Filter::kWide));
  return filter;
}

Filter lineEnds() { return filterOf({'\n', '\r', Filter::kWide}); }

/// Of the members below `end`.
ByteSet byteSetOf(const Filter &filter, uint32_t end) {
  ByteSet set;
  filter.forEach([&](uint32_t c) {
    if (c < end)
      set.add(std::min(c, ByteSet::kLast));
  });
  return set;
}

bool isRun(Op op) { return op == Op::GreedyRun || op == Op::PossessiveRun || op == Op::LazyRun; }

} // namespace

int32_t ProgramBuilder::addSet(const std::u32string &ranges) {
  auto [entry, isNew] = setsByRanges.emplace(ranges, sets.size());
  if (!isNew)
    return entry->second;
  CharacterSet &set = sets.emplace_back();
  Filter &filter = set.filter;
  Filter &lowBytes = lowBytesOfSets.emplace_back();
  set.firstBound = bounds.size();
  for (size_t i = 0; i < ranges.size(); i += 2) {
    for (char32_t c = ranges[i]; c < std::min<char32_t>(ranges[i + 1], Filter::kWide); ++c) {
      set.latin1[c] = true;
      filter.add(c);
    }
    uint32_t first = ranges[i] % 256;
    uint32_t end = first + (ranges[i + 1] - ranges[i]);
    lowBytes = lowBytes | Filter::between(first, std::min(end, 256U)) |
               Filter::between(0, std::clamp(end, 256U, 512U) - 256);
    if (ranges[i + 1] > Filter::kWide) {
      bounds.insert(bounds.end(), {ranges[i], ranges[i + 1]});
      filter.add(Filter::kWide);
    }
  }
  set.boundCount = bounds.size() - set.firstBound;
  set.certain = byteSetOf(filter, ByteSet::kLast);
  return entry->second;
}

/// From the filters that the instructions after `pc` have so far.
Filter ProgramBuilder::filterAt(int32_t pc) const {
  const Instruction &instruction = code[pc];
  Filter atEnd = Filter::of({Filter::kAtEnd});
  switch (instruction.op) {
  case Op::Unit:
    return filterOf({static_cast<uint32_t>(instruction.a)});
  case Op::Text:
    return filterOf({text[instruction.a]});
  case Op::Set:
    return instruction.isBackward ? Filter::everything() : sets[instruction.a].filter;
  case Op::GreedyRun:
  case Op::PossessiveRun:
  case Op::LazyRun:
    return instruction.b > 0 ? sets[instruction.a].filter
                             : sets[instruction.a].filter | filters[pc + 1];
  case Op::LineEnd:
    return (atEnd | lineEnds()) & filters[pc + 1];
  case Op::End:
    return atEnd & filters[pc + 1];
  case Op::Jump:
    return filters[instruction.a];
  case Op::Split:
    return filters[instruction.a] | filters[instruction.b];
  case Op::Look:
    return instruction.isNegated ? filters[instruction.a]
                                 : filters[instruction.a] & filters[pc + 1];
  case Op::Backreference:
  case Op::EndLook:
  case Op::Match:
    return Filter::everything();
  default:
    return filters[pc + 1];
  }
}

void ProgramBuilder::computeFilters() {
  filters.resize(code.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (auto pc = static_cast<int32_t>(code.size()) - 1; pc >= 0; --pc) {
      Filter filter = filterAt(pc);
      changed |= filter != filters[pc];
      filters[pc] = filter;
    }
  }
}

/// Takes every path one code unit further, from a start after that of the subject. It ignores other
/// assertions, and counters. `next` gets what that
/// unit may be. Returns false if some path needs no more, or if there is no telling.
bool ProgramBuilder::advanceThreads(std::vector<Thread> &threads, Probe &next) const {
  std::vector<Thread> advanced;
  auto reach = [&](int32_t pc) {
    if (std::ranges::find(threads, Thread(pc, 0)) == threads.end())
      threads.emplace_back(pc, 0);
  };
  auto allowUnit = [&](uint32_t unit) {
    next.filter.add(std::min(unit, Filter::kWide));
    next.lowBytes.add(unit % 256);
  };
  auto allowSet = [&](int32_t set) {
    next.filter = next.filter | sets[set].filter;
    next.lowBytes = next.lowBytes | lowBytesOfSets[set];
  };
  next = {.lowBytes = Filter()};
  for (size_t i = 0; i < threads.size(); ++i) {
    auto [pc, done] = threads[i];
    const Instruction &instruction = code[pc];
    Op op = instruction.op;
    if (op == Op::Match || op == Op::Backreference || threads.size() > kMaxThreadCount ||
        (instruction.readsCodePoints && op != Op::WordBoundary))
      return false;
    if (op == Op::Unit || op == Op::Set) {
      op == Op::Unit ? allowUnit(instruction.a) : allowSet(instruction.a);
      advanced.emplace_back(pc + 1, 0);
    } else if (op == Op::Text) {
      allowUnit(text[instruction.a + done]);
      advanced.push_back(done + 1 < instruction.b ? Thread(pc, done + 1) : Thread(pc + 1, 0));
    } else if (isRun(op)) {
      if (done >= instruction.b)
        reach(pc + 1);
      if (done < instruction.c) {
        allowSet(instruction.a);
        advanced.emplace_back(pc, done + 1);
      }
    } else if (op != Op::Start) {
      reach(op == Op::Jump || op == Op::Split || op == Op::Look ? instruction.a : pc + 1);
      if (op == Op::Split)
        reach(instruction.b);
    }
  }
  threads = std::move(advanced);
  return true;
}

const Instruction &ProgramBuilder::firstTest() const {
  auto isSave = [](const Instruction &each) {
    return each.op == Op::Save || each.op == Op::SaveForGood;
  };
  return *std::ranges::find_if_not(code, isSave);
}

Filter ProgramBuilder::findLaterStarts() const {
  Filter starts;
  std::vector<bool> isReached(code.size());
  for (std::vector<int32_t> waiting{0}; !waiting.empty();) {
    int32_t pc = waiting.back();
    waiting.pop_back();
    if (isReached[pc])
      continue;
    isReached[pc] = true;
    const Instruction &instruction = code[pc];
    if (instruction.op == Op::Split)
      waiting.insert(waiting.end(), {instruction.a, instruction.b});
    else if (instruction.op == Op::Save || instruction.op == Op::SaveForGood)
      waiting.push_back(pc + 1);
    else if (instruction.op != Op::Start)
      starts = starts | filters[pc];
  }
  return starts;
}

/// For what an assertion at the start of a match demands of the character before.
std::optional<Probe> ProgramBuilder::probeBefore(const Filter &starts) const {
  const Instruction &first = firstTest();
  if (first.op == Op::LineStart)
    return Probe{lineEnds(), Filter::of({'\n', '\r', 0x2028 % 256, 0x2029 % 256}), {}, -1};
  if (first.op != Op::WordBoundary || first.isNegated)
    return std::nullopt;
  Filter others = ~sets[first.a].filter | Filter::of({Filter::kWide});
  return starts.overlaps(others) ? std::nullopt
                                 : std::optional(Probe{.filter = others, .offset = -1});
}

/// The most selective come first. Sets Program::minLength, which starts as 0.
std::vector<Probe> ProgramBuilder::chooseProbes(const Filter &starts, int32_t &minLength) const {
  std::vector<Probe> probes;
  std::vector<Thread> threads{{0, 0}};
  for (Probe next; minLength < kMaxProbedLength && advanceThreads(threads, next); ++minLength) {
    next.offset = minLength;
    next.filter = minLength == 0 ? next.filter & starts : next.filter;
    probes.push_back(next);
  }
  if (minLength == 0 && !starts.has(Filter::kAtEnd))
    probes.push_back({.filter = starts, .offset = minLength++});
  std::erase_if(probes, [](const Probe &each) { return each.filter.size() > Probe::kMaxSize; });
  if (std::optional<Probe> before = probeBefore(starts))
    probes.push_back(*before);

  // Few characters of a text are outside words, however many there are in all.
  auto share = [](const Probe &each) {
    return std::pair(
        std::min(each.filter.size(), each.offset < 0 ? kMaxLaterProbeSize : UINT32_MAX),
        each.offset);
  };
  std::ranges::sort(probes, {}, share);
  while (probes.size() > Probe::kLeadingCount && share(probes.back()).first > kMaxLaterProbeSize)
    probes.pop_back();
  for (Probe &probe : probes)
    probe.characters = byteSetOf(probe.filter, Filter::kAtEnd);
  return probes;
}

/// Whether another character of the Set at `start` can only lead straight back to it, as in
/// `(?:[^"\\]|\\.)*`.
bool ProgramBuilder::repeatsWithoutChoice(int32_t start) const {
  constexpr int kMaxSteps = 16;
  const Filter &set = sets[code[start].a].filter;
  int32_t pc = start + 1;
  for (int step = 0; step < kMaxSteps && pc != start; ++step) {
    const Instruction &branch = code[pc];
    if (branch.op == Op::Jump || (branch.op == Op::Split && !set.overlaps(filters[branch.b])))
      pc = branch.a;
    else if (branch.op == Op::Split && !set.overlaps(filters[branch.a]))
      pc = branch.b;
    else
      break;
  }
  return pc == start;
}

int32_t ProgramBuilder::findFirstRun() const {
  int32_t pc = 0;
  while (code[pc].op == Op::SaveForGood || code[pc].op == Op::WordBoundary)
    ++pc;
  return isRun(code[pc].op) && code[pc].c == INT32_MAX ? pc : -1;
}

std::vector<uint64_t> ProgramBuilder::finish(Program program) {
  computeFilters();
  for (int32_t pc = 0; Instruction &instruction : code) {
    if (instruction.op == Op::Set && !instruction.isBackward && repeatsWithoutChoice(pc))
      instruction = {.op = Op::PossessiveRun,
                     .readsCodePoints = instruction.readsCodePoints,
                     .a = instruction.a,
                     .b = 1,
                     .c = INT32_MAX};
    if (isRun(instruction.op) && !sets[instruction.a].filter.overlaps(filters[pc + 1]))
      instruction.op = Op::PossessiveRun;
    ++pc;
  }
  program.laterStarts = findLaterStarts();
  program.isAnchored = program.laterStarts.empty();
  program.firstRun = findFirstRun();

  constexpr size_t kWord = sizeof(uint64_t);
  std::vector<uint64_t> words((sizeof(Program) + kWord - 1) / kWord);
  auto append = [&]<typename T>(const std::vector<T> &items) {
    size_t start = words.size();
    words.resize(start + (items.size() * sizeof(T) + kWord - 1) / kWord);
    std::ranges::copy(items, reinterpret_cast<T *>(words.data() + start));
    return Program::Table<T>{static_cast<uint32_t>(start * kWord),
                             static_cast<uint32_t>(items.size())};
  };
  program.instructions = append(code);
  program.filters = append(filters);
  program.sets = append(sets);
  program.bounds = append(bounds);
  program.text = append(text);
  program.probes =
      append(program.isAnchored ? std::vector<Probe>()
                                : chooseProbes(program.laterStarts, program.minLength));
  std::memcpy(words.data(), &program, sizeof(program));
  return words;
}

} // namespace kiln::regexp
