//===- Json.cpp - Fuzzes JSON.parse and JSON.stringify --------------------===//
//
// Text is parsed alike with and without a reviver's notes, and what is written from its
// value is written the same after being read back.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/json/Json.h"

#include "frontend/source/Unicode.h"
#include "tests/fuzz/targets/Target.h"

namespace kiln::fuzz {
namespace {

Runtime &runtime() {
  [[maybe_unused]] static bool isReady = (kilnRuntime.initialize({}), true);
  return kilnRuntime;
}

/// Null after an exception.
String *rewritten(Runtime &rt, String *text, RootedVector<JsonNode> *nodes = nullptr) {
  Result<Value> result = parseJson(rt, text->flatten(rt), nodes);
  if (!result.isException())
    result = jsonStringify(rt, result.value(), Value::undefined(), Value::int32(1));
  if (!result.isException())
    return result.value().asString();
  rt.takeException();
  return nullptr;
}

/// The characters lie outside the collector's heap, where the sanitizer knows their bounds.
template <typename Char> void tryText(const std::vector<Char> &characters) {
  Runtime &rt = runtime();
  static String text;
  text = {{String::headerWith(sizeof(Char) == 2 ? String::kTwoByte : 0) | Cell::kStatic},
          static_cast<uint32_t>(characters.size()),
          0,
          characters.data()};
  RootedVector<JsonNode> nodes(rt);
  String *plain = rewritten(rt, &text);
  String *noted = rewritten(rt, &text, &nodes);
  if (plain == nullptr || noted == nullptr)
    return require(plain == noted, "only one way of parsing takes the text");
  require(equalStrings(rt, plain, noted), "the two ways of parsing differ");
  String *again = rewritten(rt, plain);
  require(again != nullptr && equalStrings(rt, plain, again), "the text changes when read back");
}

} // namespace

void tryInput(std::string_view input) {
  if (input.empty())
    return;
  tryText(std::vector<char>(input.begin(), input.end()));
  std::u16string wide = unicode::toUtf16(input);
  tryText(std::vector<char16_t>(wide.begin(), wide.end()));
}

} // namespace kiln::fuzz
