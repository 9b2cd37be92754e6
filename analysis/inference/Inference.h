//===- Inference.h - Whole-program type inference -------------------------===//
#pragma once

#include "analysis/inference/ModuleLinks.h"

namespace kiln {

struct InferenceOptions {
  /// In steps: an instruction interpreted, or an object visited. Past it, the analysis stops
  /// cloning functions and gives up on polymorphic values, so that it ends soon after.
  uint64_t workBudget = 5'000'000;
  /// How often one closure is cloned for distinct arguments before its calls share variants.
  uint32_t maxVariantsPerFunction = 8;
  /// For the linter: keeps whole values and a log of stores. The facts stay the same.
  bool keepsValues = false;
  /// For the linter: follows `module.exports` even in a program of one file.
  bool isLibrary = false;
};

/// A loss of precision, at the instruction that introduces it.
struct Instability {
  enum class Kind : uint8_t {
    /// The subject holds unrelated types. Null, undefined and the kinds of number do not count.
    TypeChange,
    /// An operand has unrelated types.
    PolymorphicOperator,
    /// An integer grows by multiplication, and so may leave the exact range.
    IntegerOverflow,
    /// The subject receives a value that inference knows nothing about.
    UnknownValue,
    /// A constructor adds a property on some of its paths only, or in varying order.
    ShapeDivergence,
    /// A property is added after the object is built.
    LateProperty,
    DeletedProperty,
    /// An ordinary object is written through a computed key.
    ComputedKey,
    /// An access meets too many layouts.
    MegamorphicAccess,
    /// A function has more kinds of arguments than it may have variants.
    VariantLimit,
    /// The subject holds too many objects to follow, or the work budget ran out.
    Budget,
  };
  /// What is widened.
  enum class Subject : uint8_t { Variable, Field, Element, Parameter, Result, Operator };

  FunctionRef function;
  uint32_t offset = 0;
  Kind kind = Kind::TypeChange;
  Subject subject = Subject::Variable;
  /// Of the variable, field or operator. A register is "r3", and a parameter "callee#0".
  std::string name;
  /// The subject's types without and with this instruction, where types are what changes.
  TypeSet before;
  TypeSet after;
};

struct InferenceResult {
  Facts facts;
  /// In order of function and offset.
  std::vector<Instability> instabilities;
  /// The steps taken, in the unit of InferenceOptions::workBudget.
  uint64_t work = 0;
};

/// Analyses the program that starts at the top level of kEntryUnit. The result is deterministic.
InferenceResult infer(const ProgramImages &images, const InferenceOptions &options,
                      const ModuleLinks &links = {});

} // namespace kiln
