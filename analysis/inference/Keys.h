//===- Keys.h - Property keys, shared by all units of a program -----------===//
#pragma once

#include "analysis/facts/Facts.h"

#include <deque>
#include <unordered_map>

namespace kiln::inference {

/// A string, a symbol or a private name. A well-known symbol is spelled "@@iterator".
using Key = uint32_t;

/// The keys that the analysis itself looks up.
namespace keys {
enum : Key {
  Length,
  Prototype,
  Constructor,
  Proto,
  Name,
  Next,
  Return,
  Value,
  Done,
  Get,
  Set,
  ValueOf,
  ToString,
  Iterator,
  ToPrimitive,
  /// Stands for any text that the user passes to the program, which is mostly a size.
  CommandLine,
};
} // namespace keys

class KeyTable {
public:
  explicit KeyTable(const ProgramImages &images);

  Key named(std::string_view text);
  Key of(uint32_t unit, uint32_t string);
  /// A key that differs from all others.
  Key unique(std::string_view description);

  bool contains(std::string_view text) const { return byText.contains(text); }
  const std::string &text(Key key) const { return entries[key].text; }
  /// Has no unit if the program never spells the key.
  KeyRef reference(Key key) const { return entries[key].reference; }

private:
  struct Entry {
    std::string text;
    KeyRef reference;
  };

  const ProgramImages &images;
  std::deque<Entry> entries;
  std::unordered_map<std::string_view, Key> byText;
  /// By unit and string index; kNone until asked for.
  std::vector<std::vector<Key>> byString;
};

} // namespace kiln::inference
