//===- Profile.cpp - The layout of a profile, and its counters ------------===//

#include "jit/feedback/Profile.h"

#include "frontend/bytecode/Walk.h"

namespace kiln {
namespace {

uint32_t wordsOfSite(Instruction instruction) {
  size_t bytes = sizeof(SiteFeedback);
  instruction.forEachUse([&](Reg) { bytes += sizeof(TypeSet); });
  return (bytes + 7) / 8;
}

std::vector<uint32_t> findBlockStarts(Image image, const FunctionRecord &record) {
  std::vector<uint32_t> starts{0};
  forEachInstruction(image, record, [&](uint32_t offset, Instruction instruction) {
    uint32_t following = offset + instruction.size();
    if (instruction.is<insn::LoopHeader>())
      starts.push_back(offset);
    forEachTarget(image, instruction, [&](uint32_t target) { starts.push_back(target); });
    if ((instruction.branches() || !instruction.fallsThrough()) && following < record.code.count)
      starts.push_back(following);
  });
  std::ranges::sort(starts);
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  if (image.instruction(record, 0).is<insn::LoopHeader>())
    starts.insert(starts.begin(), 0);
  return starts;
}

} // namespace

bool Profile::hasSite(Opcode opcode) {
  switch (opcode) {
  case Opcode::LoadThis:
  case Opcode::LoadCallee:

  case Opcode::NewScope:
  case Opcode::SetScoped:
  case Opcode::SetUnitVar:
  case Opcode::CheckInitialized:
  case Opcode::LoopHeader:
  case Opcode::Jump:
  case Opcode::JumpIfNullish:
  case Opcode::JumpIfNotNullish:
  case Opcode::JumpIfNotUndefined:
    return false;
  default:
    return opcode > Opcode::LoadBigInt;
  }
}

Profile::Profile(Image image, const FunctionRecord &record) : parameters(record.parameterCount) {
  std::vector<uint32_t> starts = findBlockStarts(image, record);
  uint32_t firstSite = (starts.size() + 1) / 2;
  uint32_t end = firstSite;
  blocks.reserve(starts.size());
  forEachInstruction(image, record, [&](uint32_t offset, Instruction instruction) {
    while (blocks.size() < starts.size() && starts[blocks.size()] == offset)
      blocks.push_back({offset, end, offset});
    end += hasSite(instruction.opcode()) ? wordsOfSite(instruction) : 0;
  });
  words.resize(end);
  end = firstSite;
  forEachInstruction(image, record, [&](uint32_t offset, Instruction instruction) {
    if (!hasSite(instruction.opcode()))
      return;
    auto wordCount = static_cast<uint16_t>(wordsOfSite(instruction));
    new (&words[end]) SiteFeedback{.offset = offset, .wordCount = wordCount};
    end += wordCount;
  });
}

Profile::~Profile() {
  for (uint32_t word = (blocks.size() + 1) / 2; word < words.size();) {
    SiteFeedback &site = siteAt(word);
    word += site.wordCount;
    site.~SiteFeedback();
  }
}

uint32_t Profile::blockAt(uint32_t offset) const {
  return std::ranges::upper_bound(blocks, offset, {}, &BlockFeedback::start) - blocks.begin() - 1;
}

SiteFeedback *Profile::findSite(uint32_t offset) {
  uint32_t cursor = blocks[blockAt(offset)].firstSite;
  return nextSite(cursor, offset);
}

SiteFeedback *Profile::nextSite(uint32_t &cursor, uint32_t offset) const {
  while (cursor < words.size() && siteAt(cursor).offset < offset)
    cursor += siteAt(cursor).wordCount;
  return cursor < words.size() && siteAt(cursor).offset == offset ? &siteAt(cursor) : nullptr;
}

void Profile::restart(uint32_t block, int32_t period) {
  blocks[block].counted = count(block);
  blocks[block].period = countdowns()[block] = period;
}

void Profile::resampleAll() {
  for (uint32_t block = 0; block < blocks.size(); ++block) {
    restart(block, 0);
    blocks[block].nextSample = 0;
  }
}

} // namespace kiln
