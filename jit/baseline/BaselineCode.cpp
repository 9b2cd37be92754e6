//===- BaselineCode.cpp - From a frame's state to a place in the code -----===//

#include "jit/baseline/BaselineCode.h"

#include "frontend/bytecode/Walk.h"
#include "jit/code/CodeMemory.h"
#include "jit/code/SharedWords.h"

namespace kiln {

namespace {

AccessHint hintFor(const PropertyCache &cache) {
  if (cache.isMegamorphic)
    return AccessHint::None;
  if (cache.layoutWord != 0)
    return AccessHint::InlineSlot;
  switch (cache.first.action) {
  case CacheAction::OutOfLineSlot:
    return AccessHint::OutOfLineSlot;
  case CacheAction::ArrayLength:
    return AccessHint::ArrayLength;
  case CacheAction::StringLength:
    return AccessHint::StringLength;
  case CacheAction::InheritedSlot:
    return cache.first.shape == kStringShape ? AccessHint::StringMethod : AccessHint::InheritedSlot;
  default:
    return AccessHint::None;
  }
}

} // namespace

std::vector<AccessHint> BaselineCode::hintsFor(const Code &code) {
  std::vector<AccessHint> hints(code.record->cacheCount);
  forEachInstruction(code.unit->image, *code.record, [&](uint32_t, Instruction instruction) {
    if (std::optional<uint32_t> cache = namedAccessCacheOf(instruction))
      hints[*cache] = hintFor(code.caches[*cache]);
  });
  return hints;
}

BaselineCode::~BaselineCode() {
  if (start != nullptr)
    freeCode(start);
}

const void *BaselineCode::addressOfReturn(Result<Value> result) const {
  kilnSecondResult = result.value().bits();
  return start + returnOffset;
}

const void *BaselineCode::addressOfHandler(Frame &frame) const {
  return frame.moveToHandler() ? addressOfBlock(profile.blockAt(frame.offset()))
                               : addressOfReturn(Thrown{});
}

const void *BaselineCode::sample(Runtime &rt, Frame &frame) {
  uint32_t index = profile.blockAt(frame.offset());
  BlockFeedback &block = profile.blocks[index];
  uint32_t end = index + 1 < profile.blocks.size() ? profile.blocks[index + 1].start : kNone;
  uint32_t cursor = block.firstSite;
  for (uint32_t offset = frame.offset(); offset == frame.offset() && offset < end;) {
    Instruction instruction(frame.pc);
    SiteFeedback *site = profile.nextSite(cursor, offset);
    offset += instruction.size();
    block.reached = std::max(block.reached, offset);
    if (instruction.is<insn::LoopHeader>())
      frame.setOffset(offset);
    else if (std::optional<Result<Value>> result = stepAndNote(rt, site, frame))
      return addressOfReturn(*result);
  }
  return addressOfBlock(profile.blockAt(frame.offset()));
}

} // namespace kiln
