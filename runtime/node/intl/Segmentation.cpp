//===- Segmentation.cpp - The part behind Intl.Segmenter ------------------===//

#include "runtime/node/Parts.h"
#include "runtime/node/intl/Icu.h"

#include <unicode/ubrk.h>

namespace kiln {
namespace {

Result<int32_t> openSegmenter(Runtime &rt, const std::string &tag, const std::string &granularity) {
  UBreakIteratorType type = granularity == "word"       ? UBRK_WORD
                            : granularity == "sentence" ? UBRK_SENTENCE
                                                        : UBRK_CHARACTER;
  return openService(rt, [&](UErrorCode *status) {
    return ubrk_open(type, localeIdOf(tag).c_str(), nullptr, 0, status);
  });
}

/// Where each segment ends. That of a word is negative.
Result<Array *> findSegmentEnds(Runtime &rt, size_t segmenter, String *string) {
  auto *iterator = serviceAt<UBreakIterator>(segmenter);
  std::u16string text = toUtf16(string);
  UErrorCode status = U_ZERO_ERROR;
  ubrk_setText(iterator, text.data(), text.size(), &status);
  TRY(checkIcu(rt, status));
  Array *ends = Array::create(rt);
  for (int32_t end; (end = ubrk_next(iterator)) != UBRK_DONE;)
    ends->push(rt, Value::int32(ubrk_getRuleStatus(iterator) >= UBRK_WORD_NONE_LIMIT ? -end : end));
  return ends;
}

void defineSegmentationBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<openSegmenter>("open");
  exports.function<findSegmentEnds>("findEnds");
}

constexpr Binding kSegmentationBindings[] = {{"locale", defineLocaleBinding},
                                             {"segmentation", defineSegmentationBinding}};

} // namespace

extern "C" constexpr Part kilnPart_segmentation = {kSegmentationBindings};

} // namespace kiln
