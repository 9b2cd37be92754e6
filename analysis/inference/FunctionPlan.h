//===- FunctionPlan.h - A function's bytecode, prepared for analysis ------===//
#pragma once

#include "analysis/facts/Facts.h"

namespace kiln::inference {

/// Where the result of an instruction goes, through additions and products.
enum class Use : uint8_t { Other, Arithmetic, Result, Index };

/// One instruction.
struct Step {
  Instruction instruction;
  uint32_t offset;
  /// Where its types are in Variant::observed: the result, then the inputs.
  uint32_t firstType;
  /// For a method call or an equality test: the step of the GetNamed that gave its first operand.
  uint32_t source = kNone;
  Use use = Use::Other;
  /// The result also goes where a fraction would do.
  bool mayBeRounded = false;
  bool isInLoop = false;
};

struct BlockPlan {
  uint32_t firstStep;
  uint32_t endStep;
  uint32_t handler;
  /// The registers that are live on entry, in order.
  std::vector<Reg> live;
};

/// What a function makes. One that makes things is cloned for each of its call sites if it is
/// small.
enum class Product : uint8_t {
  Nothing,
  /// Only what its callees may make.
  Indirect,
  Records,
  /// Arrays, collections or closures.
  Containers,
};

struct FunctionPlan {
  FunctionPlan(FunctionRef function, Image image);

  bool isBuiltin() const { return function.unit == kBuiltinsUnit; }
  /// The block that starts at `offset`.
  uint32_t blockAt(uint32_t offset) const;
  Instruction firstInstruction(uint32_t block) const {
    return steps[blocks[block].firstStep].instruction;
  }

  FunctionRef function;
  Image image;
  const FunctionRecord &record;
  std::vector<Step> steps;
  std::vector<BlockPlan> blocks;
  uint32_t typeCount = 0;
  Product product = Product::Nothing;
  bool usesThis = false;

  uint32_t variantCount = 0;
  uint32_t closureCount = 0;
  /// The closure object that stands for all those past the limit.
  uint32_t sharedClosure = kNone;
};

} // namespace kiln::inference
