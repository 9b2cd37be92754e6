//===- Facts.h - Predictions that guide the optimizer ---------------------===//
//
// Nothing here is trusted: the optimizer guards whatever it uses, so a wrong fact
// costs time and never changes a result. Shapes are named by structure and functions
// by position, so the same form serves inference, saved profiles and live feedback.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/facts/TypeSet.h"
#include "frontend/bytecode/Image.h"
#include "runtime/builtins/BuiltinInfo.h"

#include <compare>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace kiln {

/// The images of a program. Unit 0 is builtinsImage(), and unit 1 is the entry file.
using ProgramImages = std::vector<Image>;
inline constexpr uint32_t kBuiltinsUnit = 0;
inline constexpr uint32_t kEntryUnit = 1;

/// The unit of a KeyRef whose string is an index into Facts::otherKeys.
inline constexpr uint32_t kOtherKeysUnit = kNone - 1;

struct FunctionRef {
  uint32_t unit = kNone;
  uint32_t index = kNone;
  auto operator<=>(const FunctionRef &) const = default;
};

/// A property key, as a string of some unit. One text has one KeyRef throughout the Facts.
struct KeyRef {
  uint32_t unit = kNone;
  uint32_t string = kNone;
  auto operator<=>(const KeyRef &) const = default;
};

/// An index into Facts::variants.
using VariantId = uint32_t;
/// An index into Facts::layouts.
using LayoutRef = uint32_t;
/// An index into Facts::liveValues.
using LiveRef = uint32_t;
/// Objects that are predicted to share one prototype. The number has no other meaning.
using ClassRef = uint32_t;

/// An ordinary object whose own properties are these plain data properties, added in this order.
/// Key i is in inline slot i. Only Facts that are observed have more than `inlineCapacity` keys.
struct PredictedLayout {
  uint32_t inlineCapacity = 0;
  std::vector<KeyRef> keys;
  /// From live feedback: the index of the layout, which exists. Its keys may then pass the inline
  /// capacity, and only one that the site uses is named. `skippedKeys` come before that.
  uint32_t liveIndex = 0;
  uint32_t skippedKeys = 0;
  /// From a run: the CellKind of its objects, if they are not ordinary.
  uint8_t liveKind = 0;
  /// From a saved profile: the Attributes of its first keys. The others are plain.
  std::vector<uint8_t> attributes;
  bool isExtensible = true;
  auto operator<=>(const PredictedLayout &) const = default;
};

/// A function that a site calls: JavaScript (builtins written in it too) or a native builtin.
struct CallTarget {
  /// Set for JavaScript: the callee, as analysed for this call.
  VariantId variant = kNone;
  /// Set for any builtin.
  std::optional<BuiltinId> builtin;
  auto operator<=>(const CallTarget &) const = default;
};

/// A value of the running program. All that is said of it here is true, and cannot change.
struct LiveValue {
  uint64_t bits = 0;
  TypeSet type;
  /// For a function.
  CallTarget function;
  std::vector<uint64_t> captures;
  /// For a typed array, while no buffer has been detached or resized. Else both are 0.
  uint64_t elements = 0;
  uint64_t length = 0;
};

/// What a named access does for one kind of receiver.
struct AccessCase {
  enum class Kind : uint8_t {
    /// Reads or overwrites an own data property, which `layout` has.
    Field,
    /// Adds the property, which gives `newLayout`.
    AddField,
    /// Reads a data property from the prototype chain. If it is always one function, then
    /// `function` or `target.builtin` names it.
    Inherited,
    /// Calls the getter or setter `target`, found on the prototype chain.
    Accessor,
    /// Reads a property that is nowhere.
    Missing,
  };
  Kind kind = Kind::Field;
  /// One bit. Object means an ordinary object with `layout` and the prototype of `objectClass`.
  /// Any other is a primitive or a builtin object with no named properties of its own.
  TypeSet receiver;
  LayoutRef layout = kNone;
  LayoutRef newLayout = kNone;
  ClassRef objectClass = kNone;
  std::optional<FunctionRef> function;
  CallTarget target;
  auto operator<=>(const AccessCase &) const = default;
};

/// What Construct allocates when its new.target is a closure of `newTarget`.
struct Allocation {
  FunctionRef newTarget;
  ClassRef objectClass = kNone;
  /// From live feedback; else Facts::instanceCapacities has it.
  uint32_t inlineCapacity = kNone;
  auto operator<=>(const Allocation &) const = default;
};

/// The predictions for one instruction.
struct SiteFacts {
  /// The types of its Use, UseDef and Range registers, in the order of Instruction::forEachUse.
  std::vector<TypeSet> inputs;
  /// Of its first Def. Empty if the instruction is predicted never to complete. For a SetKeyed:
  /// Undefined if it may store past the end of an array.
  TypeSet result;

  /// GetNamed, SetNamed and DefineNamed: every case, but for null and undefined receivers, and for
  /// the `length` of arrays, typed arrays and strings. Empty if they are too many or uncertain.
  /// CopyProperties: the layouts of the source.
  std::vector<AccessCase> cases;
  /// Any property access: it may reach a getter, a setter or a proxy.
  bool mayRunCode = false;
  /// The receiver is the `exports` of a CommonJS file. It has no cases, but a cache serves it well.
  bool isOnExports = false;

  /// GetGlobal and GetNamed: the value is always this builtin function or namespace, read from the
  /// global object or from another such value. Its path: "Math", "Math.floor", "Math.PI".
  std::string builtinPath;

  /// Calls, Construct and its kin. For `f.call(...)` and `f.apply(...)` the only target is that
  /// builtin, and `forwardedTargets` are those of `f`. For GetSuper, the method is left to the
  /// call. For a generator's `next`, `forwardedTargets` are the generator functions, and
  /// for a proxy its `apply` trap.
  /// IterOpen and IterStep have the method that they call, and an access to a proxy has its trap.
  std::vector<CallTarget> targets;
  std::vector<CallTarget> forwardedTargets;
  /// The site may call something that the lists lack.
  bool hasOtherTargets = false;
  /// The same, for `forwardedTargets` alone.
  bool hasOtherForwardedTargets = false;

  /// Construct and its kin, when a target is a base constructor. Empty if unknown.
  std::vector<Allocation> allocations;
  /// NewObject: its layout, with the keys of the instruction. CopyProperties: that of the target.
  LayoutRef layout = kNone;

  /// From live feedback. A variable or a capture is predicted to be `value`. GetNamed is predicted
  /// to find it, in `holder` if that can be watched, and InstanceOf to look for it if the
  /// constructor is `holder`.
  LiveRef holder = kNone;
  LiveRef value = kNone;
  /// The variable is sure to be `value`; for GetScoped, provided that its scope is `holder`.
  bool isSettled = false;
  /// From a saved profile: GetNamed or InstanceOf reads a property that keeps its value, from one
  /// function or dictionary. Sites that read the same property have the same number.
  ClassRef watchedHolder = kNone;
  /// What that property is, or what a variable is that has only held one closure.
  CallTarget watchedFunction;
  /// While a profile is recorded: the address of the count of the block that starts here.
  uint64_t counter = 0;

  /// How often it runs in one call of its function. Negative if that is not known.
  float frequency = -1;
};

/// Code that runs less often than this, for each call or round of its function or loop, is cold.
inline constexpr float kColdFrequency = 0.08F;

/// A function as analysed for some of its calls.
struct Variant {
  FunctionRef function;
  TypeSet receiver;
  /// One for each FunctionRecord::parameterCount.
  std::vector<TypeSet> parameters;
  TypeSet result;
  /// By bytecode offset, for each instruction that is predicted to run.
  std::map<uint32_t, SiteFacts> sites;
  /// By the offset of a LoopHeader, for loops that may be entered: the type of each register.
  std::map<uint32_t, std::vector<TypeSet>> loopEntryTypes;
  /// Native code, such as a builtin or the event loop, or code that was not analysed may call it.
  bool hasUnknownCallers = false;
  /// From saved profiles.
  uint64_t calls = 0;

  const SiteFacts *siteAt(uint32_t offset) const {
    auto found = sites.find(offset);
    return found == sites.end() ? nullptr : &found->second;
  }
};

struct Facts {
  std::vector<Variant> variants;
  /// For each function that is predicted to run, the variant that covers all its calls. It is the
  /// union of the function's other variants, or its only one.
  std::map<FunctionRef, VariantId> generalVariants;
  std::vector<PredictedLayout> layouts;
  std::vector<LiveValue> liveValues;
  /// They come from a run. So a result's type tells even what inference cannot, such as whether a
  /// load has missed.
  bool areObserved = false;
  /// How many inline slots to give an object whose new.target is a closure of this function.
  std::map<FunctionRef, uint32_t> instanceCapacities;
  /// The same for the NewObject at an offset of a function.
  std::map<std::pair<FunctionRef, uint32_t>, uint32_t> literalCapacities;
  /// By unit and slot, the integer that a unit variable holds. A constant that comes from another
  /// module is no literal to the frontend. None is 0, so that -0 cannot pass for it.
  std::map<std::pair<uint32_t, uint32_t>, int32_t> constantVariables;
  /// From saved profiles: keys in ASCII that no unit has, such as those of parsed JSON.
  std::vector<std::string> otherKeys;
  /// And the regexes that got machine code, as literals, with whether that was for UTF-16.
  std::set<std::pair<std::string, bool>> hotRegExps;
};

} // namespace kiln
