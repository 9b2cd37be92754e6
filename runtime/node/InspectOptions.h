//===- InspectOptions.h - The options of util.inspect ---------------------===//
#pragma once

#include "runtime/core/value/Result.h"

#include <string>

namespace kiln {

/// Those without a comment are as Node's manual describes them.
struct InspectOptions {
  double depth = 2;
  double maxArrayLength = 100;
  double maxStringLength = 10'000;
  double breakLength = 80;
  /// How many inner levels may share a line. 0 stands for `compact: false`.
  double compact = 3;
  /// `compact: true`
  bool isTight = false;
  bool showHidden = false;
  bool showProxy = false;
  bool colors = false;
  bool customInspect = true;
  bool numericSeparator = false;
  /// The two halves of `getters`.
  bool callsLoneGetters = false;
  bool callsGettersWithSetters = false;
  Value sorted = Value::boolean(false);
  /// The object that they were read from, whose other properties custom inspectors get too.
  Value source = Value::undefined();
};

/// What util.inspect.defaultOptions says.
Result<InspectOptions> defaultInspectOptions(Runtime &rt);
/// `base`, overridden by `object` if it is one.
Result<InspectOptions> readInspectOptions(Runtime &rt, Value object, InspectOptions base);
/// The options as a custom inspector gets them.
Result<Object *> describeInspectOptions(Runtime &rt, const InspectOptions &options);

/// util.inspect, and its `custom`.
Result<Object *> inspectFunction(Runtime &rt);
Result<Symbol *> customInspectSymbol(Runtime &rt);

/// `style` is a key of util.inspect.styles. Any other leaves the text as it is.
std::string colorize(std::string_view style, const std::string &text);

} // namespace kiln
