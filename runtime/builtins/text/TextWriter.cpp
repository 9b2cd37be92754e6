//===- TextWriter.cpp - Builds a long string from many short pieces -------===//

#include "runtime/builtins/text/TextWriter.h"

namespace kiln {

void TextWriter::put(String *string, uint32_t start, uint32_t end) {
  if (end - start <= kBlockSize / 4 && !string->flatten(rt)->isTwoByte())
    return put(string->latin1().substr(start, end - start));
  flush();
  addLeaf(substring(rt, string, start, end));
}

Result<String *> TextWriter::finish() {
  flush();
  if (overflowed)
    return throwInvalidStringLength(rt);
  return written;
}

void TextWriter::flush() {
  addLeaf(String::fromLatin1(rt, {block, cursor}));
  cursor = block;
}

void TextWriter::addLeaf(String *leaf) {
  overflowed |= written->length + leaf->length > String::kMaxLength;
  if (!overflowed)
    written = written->length == 0 ? leaf : must(concatStrings(rt, written, leaf));
}

} // namespace kiln
