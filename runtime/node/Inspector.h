//===- Inspector.h - The state of one call of util.inspect ----------------===//
#pragma once

#include "runtime/builtins/Builtin.h"
#include "runtime/builtins/collections/Collections.h"
#include "runtime/core/object/Proxy.h"
#include "runtime/core/object/TypedArray.h"
#include "runtime/node/InspectLayout.h"

namespace kiln::inspection {

using Text = Result<std::string>;

inline std::string counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

/// How an object is named: `Constructor(size) [tag] `.
struct Label {
  std::string prefix(std::string_view fallback, const std::string &size = "") const {
    std::string text = constructor ? *constructor + size
                                   : '[' + std::string(fallback) + size + ": null prototype]";
    bool addsTag = !tag.empty() && tag != (constructor ? *constructor : fallback);
    return text + (addsTag ? " [" + tag + "] " : " ");
  }
  std::string bare(std::string_view fallback) const {
    std::string text = prefix(fallback);
    text.pop_back();
    return text;
  }

  /// Nothing if the object has no prototype.
  std::optional<std::string> constructor;
  std::string tag;
};

class Inspector {
public:
  Inspector(Runtime &rt, const InspectOptions &options) : rt(rt), options(options) {}

  Text format(Value value, int level);

private:
  std::string utf8(Value string) { return string.asString()->toUtf8(rt); }
  std::string styled(std::string_view style, std::string text) const {
    return options.colors ? colorize(style, text) : std::move(text);
  }
  std::string special(std::string text) const { return styled("special", std::move(text)); }

  // Inspect.cpp
  size_t referenceNumber(Object *object) const;
  /// The receiver itself if the object has no method of its own for this.
  Result<Value> callCustomInspector(Object *object, Object *receiver, int level);
  Text formatCustom(Value custom, int level);
  Text formatProxy(Proxy *proxy, int level);
  /// A long string is broken after each of its newlines.
  std::string formatString(String *string);
  Text spellPrimitive(Value value);
  Text formatPrimitive(Value value);
  std::string styleOf(Value primitive);
  /// The properties to list after whatever is special about the object.
  Result<void> listKeys(Object *object, KeyList &keys);
  static std::string_view styleOfBase(Object *object);
  Result<void> sortEntries(std::span<std::string> entries);
  Text formatObject(Object *object, int level);
  Text formatIndented(Value value, int level);
  Text formatDescribed(Object *object, const PropertyDescriptor &descriptor, int level);
  Text formatProperty(Object *object, PropertyKey key, int level);

  // InspectOutline.cpp
  Text nameOf(Object *function);
  Result<Label> labelOf(Object *object);
  Text describeFunction(Function *function, const Label &label);
  /// Drops the keys that the stack shows already, and adds the hidden ones that matter.
  Text describeError(Object *error, const Label &label, KeyList &keys);
  Text describeWrapper(Value primitive, const Label &label);
  /// Sets what goes around the entries. Gives the name that stands for the object when it is
  /// nested too deeply.
  Result<const char *> outline(Object *object, const Label &label, KeyList &keys, Composite &out);
  bool inheritsFromError(Object *object) const;

  // InspectContents.cpp
  /// Whether addContents would add nothing.
  static bool lacksContents(Object *object);
  Result<void> addElements(Object *list, uint64_t length, int level, Composite &out);
  /// `kind` is nothing for the collection itself, rather than an iterator over it.
  Result<void> addTableEntries(TableCursor cursor, std::optional<IterationKind> kind, int level,
                               Composite &out);
  std::string formatBytes(const ArrayBuffer *buffer) const;
  /// Adds what the object holds other than in named properties.
  Result<void> addContents(Object *object, int level, Composite &out);

  Runtime &rt;
  InspectOptions options;
  size_t indentation = 0;
  /// Of the object that was opened last.
  int latestLevel = 0;
  RootedVector<Object *> ancestors{rt};
  /// The ancestors that have been met again, in the order of their reference numbers.
  RootedVector<Object *> circular{rt};
};

} // namespace kiln::inspection
