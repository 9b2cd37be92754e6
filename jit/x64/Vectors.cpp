//===- Vectors.cpp - Operations on sixteen bytes at once ------------------===//

#include "codegen/ir/ByteScan.h"
#include "jit/x64/FunctionEmitter.h"

namespace kiln::x64 {
namespace {

struct alignas(16) ScanConstants {
  uint64_t rowBits[2] = {0x8040201008040201, 0};
  uint64_t sevens[2] = {0x0707070707070707, 0x0707070707070707};
  uint64_t topBits[2] = {0x8080808080808080, 0x8080808080808080};
  uint64_t lowBytes[2] = {0x00FF00FF00FF00FF, 0x00FF00FF00FF00FF};
};
constexpr ScanConstants kScanConstants;

} // namespace

/// See regexp::ByteSet for the method.
void FunctionEmitter::emitScanBytes() {
  using enum ir::ByteScan::Form;
  constexpr int32_t kVectorSize = 16;
  auto how = ir::ByteScan::decode(current->imm);
  x86::Xmm bytes = vector(kVectorScratch);
  x86::Xmm found = vector(kOtherVectorScratch);
  x86::Xmm spare = vector(kFirstVector);
  x86::Xmm otherSpare = vector(kFirstVector + 1);
  evict(RegisterMask{3} << kFirstVector);

  x86::Gp text = general(use(current->inputs[0], kScratch));
  x86::Gp tables = general(use(current->inputs[1], kOtherScratch));
  code.movdqu(bytes, x86::ptr(text, how.offset));
  if (how.isWide())
    code.movdqu(spare, x86::ptr(text, how.offset + kVectorSize));
  if (how.isWide() || how.form != Sparse)
    code.mov(general(kScratch), asmjit::imm(&kScanConstants));
  auto constant = [](int32_t offset) { return x86::ptr(general(kScratch), offset); };
  if (how.isWide()) {
    for (x86::Xmm half : {bytes, spare})
      code.emit(how.units == ir::ByteScan::Units::Saturated ? x86::Inst::kIdPminuw
                                                            : x86::Inst::kIdPand,
                half, constant(offsetof(ScanConstants, lowBytes)));
    code.packuswb(bytes, spare);
  }

  code.movdqu(found, x86::ptr(tables, how.table));
  code.pshufb(found, bytes);
  if (how.form == Any) {
    code.movdqa(otherSpare, constant(offsetof(ScanConstants, topBits)));
    code.pxor(otherSpare, bytes);
    code.movdqu(spare, x86::ptr(tables, how.table + kVectorSize));
    code.pshufb(spare, otherSpare);
    code.por(found, spare);
  }
  if (how.form == Sparse) {
    code.pcmpeqb(found, bytes);
  } else {
    code.psrlw(bytes, 4);
    code.pand(bytes, constant(offsetof(ScanConstants, sevens)));
    code.movdqa(spare, constant(offsetof(ScanConstants, rowBits)));
    code.pshufb(spare, bytes);
    code.pand(found, spare);
    code.pcmpeqb(found, spare);
  }
  code.pmovmskb(general(define()).r32(), found);
}

} // namespace kiln::x64
