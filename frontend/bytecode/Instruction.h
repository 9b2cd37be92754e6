//===- Instruction.h - Opcodes and the encoding of instructions -----------===//
//
// An instruction is a packed struct: a 16-bit opcode, then its operands.
// `insn::Add` and its kin, the opcode enum and the table that generic walkers use
// are all derived from Opcodes.def.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/source/ErrorType.h"

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace kiln {

using Reg = uint16_t;

/// Consecutive registers, all read.
struct [[gnu::packed]] RegRange {
  Reg first;
  uint16_t count;
};

/// Stands for an absent index into any table.
inline constexpr uint32_t kNone = UINT32_MAX;

/// The index of an array or string iteration that has ended; past any length.
inline constexpr int32_t kIterationDone = INT32_MAX;

// clang-format off
#define KILN_OPERAND_KINDS(X)                                                                      \
  X(Def, Reg)             /* a register written */                                                 \
  X(Use, Reg)             /* a register read */                                                    \
  X(UseDef, Reg)                                                                                   \
  X(Range, RegRange)                                                                               \
  X(Small, uint16_t)      /* a flag, an enum or a small count */                                   \
  X(Int, int32_t)                                                                                  \
  X(Index, uint32_t)                                                                               \
  X(Number, double)                                                                                \
  X(String, uint32_t)     /* Image::string */                                                      \
  X(Function, uint32_t)   /* Image::function */                                                    \
  X(Scope, uint32_t)      /* Image::scope */                                                       \
  X(Variable, uint32_t)   /* Image::variable */                                                    \
  X(List, uint32_t)       /* Image::list */                                                        \
  X(Cache, uint32_t)      /* one of the function's inline caches */                                \
  X(Offset, uint32_t)     /* an offset in the function's code that is not jumped to from here */   \
  X(Target, uint32_t)     /* the offset in the function's code to jump to */                       \
  X(TargetList, uint32_t) /* an Image::list of such offsets */
// clang-format on

enum class OperandKind : uint8_t {
#define KILN_KIND(Name, Type) Name,
  KILN_OPERAND_KINDS(KILN_KIND)
#undef KILN_KIND
};

namespace operand {
#define KILN_KIND(Name, Type) using Name = Type;
KILN_OPERAND_KINDS(KILN_KIND)
#undef KILN_KIND
} // namespace operand

enum class Opcode : uint16_t {
#define KILN_OPCODE(Name, ...) Name,
#include "frontend/bytecode/Opcodes.def"
};

namespace opcode_traits {
enum : uint8_t {
  /// May be dropped when its result is unused.
  Pure = 0,
  /// Has an effect, but neither throws nor runs program code.
  Writes = 1,
  /// May throw, and may run program code.
  Throws = 2,
  /// Has a Target or TargetList.
  Branches = 4,
  /// Never continues with the next instruction.
  Ends = 8,
};
} // namespace opcode_traits

// Applies M to each parenthesized (kind, name) pair, after a fixed first argument.
#define KILN_APPLY(M, ...) M(__VA_ARGS__)
#define KILN_UNWRAP(...) __VA_ARGS__
#define KILN_EACH1(M, X, A) KILN_APPLY(M, X, KILN_UNWRAP A)
#define KILN_EACH2(M, X, A, ...) KILN_EACH1(M, X, A) __VA_OPT__(KILN_EACH1(M, X, __VA_ARGS__))
#define KILN_EACH3(M, X, A, ...) KILN_EACH1(M, X, A) __VA_OPT__(KILN_EACH2(M, X, __VA_ARGS__))
#define KILN_EACH4(M, X, A, ...) KILN_EACH1(M, X, A) __VA_OPT__(KILN_EACH3(M, X, __VA_ARGS__))
#define KILN_EACH5(M, X, A, ...) KILN_EACH1(M, X, A) __VA_OPT__(KILN_EACH4(M, X, __VA_ARGS__))
#define KILN_EACH_OPERAND(M, X, A, ...)                                                            \
  KILN_EACH1(M, X, A) __VA_OPT__(KILN_EACH5(M, X, __VA_ARGS__))

namespace insn {
#define KILN_FIELD(Name, Kind, field) operand::Kind field;
#define KILN_OPCODE(Name, Traits, ...)                                                             \
  struct [[gnu::packed, gnu::may_alias]] Name {                                                    \
    static constexpr Opcode kOpcode = Opcode::Name;                                                \
    Opcode opcode = kOpcode;                                                                       \
    KILN_EACH_OPERAND(KILN_FIELD, Name, __VA_ARGS__)                                               \
  };
#include "frontend/bytecode/Opcodes.def"
#undef KILN_FIELD
} // namespace insn

struct OperandInfo {
  const char *name = nullptr;
  OperandKind kind = OperandKind::Small;
  uint8_t byteOffset = 0;
};

struct OpcodeInfo {
  const char *name;
  uint8_t size;
  uint8_t traits;
  /// Unused entries have no name.
  std::array<OperandInfo, 6> operands;
};

namespace opcode_traits {
inline constexpr OpcodeInfo kTable[] = {
#define KILN_OPERAND(Name, Kind, field)                                                            \
  OperandInfo{#field, OperandKind::Kind, offsetof(insn::Name, field)},
#define KILN_OPCODE(Name, Traits, ...)                                                             \
  {#Name, sizeof(insn::Name), Traits, {KILN_EACH_OPERAND(KILN_OPERAND, Name, __VA_ARGS__)}},
#include "frontend/bytecode/Opcodes.def"
#undef KILN_OPERAND
};
} // namespace opcode_traits

inline constexpr size_t kOpcodeCount = std::size(opcode_traits::kTable);

constexpr const OpcodeInfo &opcodeInfo(Opcode opcode) {
  return opcode_traits::kTable[static_cast<size_t>(opcode)];
}

/// A view of one encoded instruction.
class Instruction {
public:
  explicit Instruction(const uint8_t *bytes) : bytes(bytes) {}

  Opcode opcode() const { return read<Opcode>(0); }
  const OpcodeInfo &info() const { return opcodeInfo(opcode()); }
  uint32_t size() const { return info().size; }
  bool mayThrow() const { return (info().traits & opcode_traits::Throws) != 0; }
  bool branches() const { return (info().traits & opcode_traits::Branches) != 0; }
  bool fallsThrough() const { return (info().traits & opcode_traits::Ends) == 0; }

  template <typename T> bool is() const { return opcode() == T::kOpcode; }
  /// Also views an instruction as another with the same operands: any binary operator as Add.
  template <typename T> const T &as() const { return *reinterpret_cast<const T *>(bytes); }

  template <typename T> T read(size_t byteOffset) const {
    T value;
    std::memcpy(&value, bytes + byteOffset, sizeof(T));
    return value;
  }

  template <typename Visit> void forEachUse(Visit &&visit) const {
    for (const OperandInfo &operand : info().operands) {
      if (operand.kind == OperandKind::Use || operand.kind == OperandKind::UseDef)
        visit(read<Reg>(operand.byteOffset));
      if (operand.kind != OperandKind::Range)
        continue;
      auto range = read<RegRange>(operand.byteOffset);
      for (uint32_t i = 0; i < range.count; ++i)
        visit(static_cast<Reg>(range.first + i));
    }
  }

  template <typename Visit> void forEachDef(Visit &&visit) const {
    for (const OperandInfo &operand : info().operands)
      if (operand.kind == OperandKind::Def || operand.kind == OperandKind::UseDef)
        visit(read<Reg>(operand.byteOffset));
  }

private:
  const uint8_t *bytes;
};

enum class Intrinsic : uint16_t {
#define KILN_INTRINSIC(Name, ...) Name,
#include "frontend/bytecode/Intrinsics.def"
};

enum class TypeName : uint16_t {
  Undefined,
  Object,
  Boolean,
  Number,
  String,
  Symbol,
  BigInt,
  Function
};
enum class GlobalDeclaration : uint32_t { Var, Function, BlockFunction, Let, Const };
enum class ResumeMode : int32_t { Next, Throw, Return };

enum class SuspendKind : uint16_t {
  /// After a generator's parameters are bound; `value` is the coroutine, and the call's result.
  Start,
  Yield,
  /// `yield*` in a generator: `value` is the inner iterator's result object, passed on as it is.
  YieldResult,
  Await,
};

/// The `flags` of DefineKeyed.
namespace define_flags {
enum : uint16_t { Getter = 1, Setter = 2, Enumerable = 4 };
} // namespace define_flags

} // namespace kiln
