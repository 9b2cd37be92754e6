//===- Image.cpp - A compiled source file, used in place ------------------===//

#include "frontend/bytecode/Image.h"

#include "frontend/bytecode/PositionTable.h"
#include "frontend/source/Diagnostic.h"
#include "frontend/source/Landmarks.h"
#include "frontend/source/Unicode.h"

namespace kiln {

std::string Image::utf8(uint32_t stringIndex) const {
  const StringRecord &record = string(stringIndex);
  if (record.isTwoByte)
    return unicode::toUtf8(utf16(record));
  std::string out;
  for (char c : latin1(record))
    unicode::appendUtf8(out, static_cast<uint8_t>(c));
  return out;
}

uint32_t Image::sourceOffset(const FunctionRecord &function, uint32_t offset) const {
  return PositionReader(view(function.positions), function.sourceStart).advanceTo(offset);
}

LineColumn Image::lineColumn(uint32_t sourceOffset) const {
  if (needsLandmarks(source()))
    return lineColumnAt(source(), sourceOffset, list(0));
  return lineColumnAt(source(), sourceOffset);
}

} // namespace kiln
