//===- RegExp.h - RegExp objects, and matching with them ------------------===//
#pragma once

#include "frontend/regexp/Pattern.h"
#include "runtime/builtins/Builtin.h"
#include "runtime/regexp/NativeMatcher.h"

namespace kiln {

/// A valid pattern with its flags. Objects that have the same ones share it.
struct RegExpData : Record {
  bool has(regexp::Flags any) const { return (flags & any) != 0; }

  String *source;
  size_t flags;
  /// A regexp::Program. Null until the first match.
  ByteArray *program = nullptr;
  /// Counts the whole match. Known once there is a program.
  size_t groupCount = 0;
  /// The name of each group, or undefined. Null if none has one.
  ValueArray *groupNames = nullptr;
  /// An object with the shape of every match's `groups`, once that is known. Programs never see it.
  Object *groupsModel = nullptr;
  /// The flags as they were last spelled, for RegExpState::Roots::recent. May be null.
  String *flagsText = nullptr;

  struct Tier {
    regexp::NativeMatcher native;
    /// How much more interpreting it takes for the JIT to compile it.
    int64_t patience = 0;
  };
  /// For Latin-1 and for UTF-16 subjects.
  Tier tiers[2] = {};
};

/// `lastIndex` is its first property.
struct RegExp : SlottedObject {
  KILN_CELL_KIND(RegExp)
  RegExpData *data;
  /// The realm that may `compile` it: null for an instance of a subclass.
  Realm *legacyRealm;
};

/// What all regular expressions share.
struct RegExpState {
  static constexpr size_t kCacheSize = 2048;
  static constexpr size_t kCacheWays = 4;
  static constexpr size_t kRecentSize = 512;

  struct Roots {
    /// RegExpData, by the hash of source and flags.
    ValueArray *cache;
    /// The same, by the addresses of the two strings. A literal always has the same ones.
    ValueArray *recent;

    /// Of the last successful match. Null before the first.
    RegExpData *lastData;
    String *lastSubject;
    /// RegExp.input
    String *input;
  } roots;
  /// Where the last successful match starts.
  uint32_t lastStart;
  /// Whether `registers` still holds that match.
  bool holdsLastMatch;
  uint32_t evictionCount;
  /// Of the result of `exec` in the main realm. Pinned.
  uint64_t resultHeader;
  std::vector<int32_t> registers;
  regexp::BacktrackStack stack;
};

/// Null until there is a RegExp.
extern RegExpState *regExpState;
RegExpState &ensureRegExpState(Runtime &rt);

inline Value &recentSlotFor(const String *source, const String *flags) {
  uint64_t mixed = (Value(source).bits() * 31 + Value(flags).bits()) * 0x9E3779B97F4A7C15;
  return regExpState->roots.recent->data()[(mixed >> 40) % RegExpState::kRecentSize];
}
/// Null unless these very strings have been used lately.
inline RegExpData *recentDataFor(const String *source, const String *flags) {
  auto *data =
      regExpState ? static_cast<RegExpData *>(recentSlotFor(source, flags).asCell()) : nullptr;
  return data && data->source == source && data->flagsText == flags ? data : nullptr;
}

/// Throws a SyntaxError if the pattern or the flags are invalid.
Result<RegExpData *> regExpDataFor(Runtime &rt, String *source, String *flags);
Result<RegExpData *> regExpDataFor(Runtime &rt, String *source, regexp::Flags flags);
/// With the usual prototype if `prototype` is null.
RegExp *createRegExp(Runtime &rt, RegExpData *data, Object *prototype = nullptr);

/// Storage::create for a few known values, without its search for a size.
[[gnu::always_inline]] inline Storage *createStorageOf(Runtime &rt,
                                                       std::initializer_list<Value> values) {
  auto *storage = new (rt.heap.allocate(sizeof(Storage) + values.size() * sizeof(Value))) Storage{
      {Cell::makeHeader(Storage::kKind)}, static_cast<uint32_t>(values.size()), 0, 0, nullptr};
  std::ranges::copy(values, storage->slots());
  return storage;
}

/// Whether `lastIndex` is writable, and in the first slot.
inline bool hasUsualShape(Runtime &rt, const RegExp *object) {
  return object->shapeIndex() == Cell{rt.mainRealm.regExpHeader}.shapeIndex();
}
/// The value as a RegExp, if using it can run no program code; else null. Its `lastIndex` is then
/// an int32 that is not negative, and stays writable as long as no such code runs.
inline RegExp *asPristineRegExp(Runtime &rt, Value value) {
  if (!value.is<RegExp>() || !hasUsualShape(rt, value.as<RegExp>()) || !rt.protectors.regExpMethods)
    return nullptr;
  Value lastIndex = value.as<RegExp>()->storage->slots()[0];
  return lastIndex.isInt32() && lastIndex.asInt32() >= 0 ? value.as<RegExp>() : nullptr;
}

inline Result<uint64_t> getLastIndex(Runtime &rt, Object *object) {
  Value index = object->is<RegExp>() && hasUsualShape(rt, object->as<RegExp>())
                    ? object->storage->slots()[0]
                    : TRY(object->get(rt, names::lastIndex));
  if (index.isInt32()) [[likely]]
    return static_cast<uint64_t>(std::max(index.asInt32(), 0));
  return toLength(rt, index);
}

inline Result<void> setLastIndex(Runtime &rt, Object *object, uint64_t index) {
  if (!object->is<RegExp>() || !hasUsualShape(rt, object->as<RegExp>())) [[unlikely]]
    return object->setOrThrow(rt, names::lastIndex, Value::integer(index));
  object->storage->slots()[0] = Value::integer(index);
  return {};
}

/// The bounds of the groups of a match. The next match overwrites them.
struct Groups {
  explicit operator bool() const { return bounds != nullptr; }
  bool hasMatched(uint32_t group) const { return bounds[group * 2 + 1] >= 0; }
  uint32_t start(uint32_t group = 0) const { return bounds[group * 2]; }
  uint32_t end(uint32_t group = 0) const { return bounds[group * 2 + 1]; }
  /// A string, or undefined.
  Value text(Runtime &rt, String *subject, uint32_t group = 0) const {
    return hasMatched(group) ? substring(rt, subject, start(group), end(group))
                             : Value::undefined();
  }
  void copyTexts(Runtime &rt, String *subject, std::span<Value> texts) const {
    for (uint32_t group = 0; group < texts.size(); ++group)
      texts[group] = text(rt, subject, group);
  }

  const int32_t *bounds = nullptr;
};

/// The texts of so many groups are gathered on the stack.
inline constexpr uint32_t kMaxUsualGroupCount = 64;

/// The array that `exec` gives.
Array *createMatchResult(Runtime &rt, RegExpData *data, String *subject, Groups groups);
/// The `groups` of a match, from a value for each group; undefined if none has a name.
Value createGroupsObject(Runtime &rt, RegExpData *data, std::span<const Value> values);
/// ECMA-262 #sec-regexpexec. `subject` is flat.
Result<Value> regExpExec(Runtime &rt, Object *object, String *subject);

/// ECMA-262 #sec-advancestringindex
inline uint64_t advanceIndex(String *subject, uint64_t index, bool isUnicode) {
  bool isPair = isUnicode && index < subject->length && subject->codePointAt(index) > 0xFFFF;
  return index + (isPair ? 2 : 1);
}

// The methods that those of strings delegate to.
Result<Value> regExpMatch(Runtime &rt, This self, Value value);
Result<Value> regExpMatchAll(Runtime &rt, This self, Value value);
Result<String *> regExpReplace(Runtime &rt, This self, Value value, Value replacement);
Result<Value> regExpSearch(Runtime &rt, This self, Value value);
Result<Value> regExpSplit(Runtime &rt, This self, Value value, Value limit);

Thrown throwNotRegExpLike(Runtime &rt, Value self, std::string_view method);
/// The receiver of RegExp.prototype[method], which must be an object.
inline Result<Object *> thisRegExpLike(Runtime &rt, Value self, std::string_view method) {
  if (!self.isObject()) [[unlikely]]
    return throwNotRegExpLike(rt, self, method);
  return self.asObject();
}

/// What the generic methods read from the `flags` property.
struct FlagsProperty {
  String *text;
  bool has(char letter) const;
  bool isUnicode() const { return has('u') || has('v'); }
};
Result<String *> getFlags(Runtime &rt, Object *object);
/// After a match of the empty string, moves `lastIndex` on by one character.
Result<void> skipEmptyMatch(Runtime &rt, Object *object, String *subject, bool isUnicode);

} // namespace kiln
