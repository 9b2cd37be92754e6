//===- Keys.cpp - Property keys, shared by all units of a program ---------===//

#include "analysis/inference/Keys.h"

namespace kiln::inference {

KeyTable::KeyTable(const ProgramImages &images) : images(images) {
  // In the order of the `keys` enum.
  for (const char *text :
       {"length", "prototype", "constructor", "__proto__", "name", "next", "return", "value",
        "done", "get", "set", "valueOf", "toString", "@@iterator", "@@toPrimitive"})
    named(text);
  unique("<command line>");
  for (Image image : images)
    byString.emplace_back(image.header().strings.count, kNone);
}

Key KeyTable::unique(std::string_view description) {
  entries.push_back({std::string(description), {}});
  return entries.size() - 1;
}

Key KeyTable::named(std::string_view text) {
  if (auto found = byText.find(text); found != byText.end())
    return found->second;
  Key key = unique(text);
  byText.emplace(entries[key].text, key);
  return key;
}

Key KeyTable::of(uint32_t unit, uint32_t string) {
  Key &key = byString[unit][string];
  if (key != kNone)
    return key;
  std::string text = images[unit].utf8(string);
  key = images[unit].string(string).isPrivateName ? unique(text) : named(text);
  if (entries[key].reference.unit == kNone)
    entries[key].reference = {unit, string};
  return key;
}

} // namespace kiln::inference
