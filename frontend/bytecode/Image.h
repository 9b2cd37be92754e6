//===- Image.h - A compiled source file, used in place --------------------===//
//
// An image is one block of bytes, aligned to 8, with offsets in place of pointers:
// an executable maps it and runs it with no loading step. `Image` is a view of it.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "frontend/source/LineColumn.h"

#include <span>
#include <string>
#include <string_view>

namespace kiln {

/// `count` records that start `offset` bytes into the image.
template <typename T> struct ImageArray {
  uint32_t offset = 0;
  uint32_t count = 0;
};

/// Distinct records have distinct text, but for private names.
struct StringRecord {
  /// Of the characters in the image: Latin-1, or UTF-16 if any needs it.
  uint32_t offset;
  uint32_t length;
  bool isTwoByte;
  /// A private name of a class that is evaluated at most once; the text is its description.
  bool isPrivateName;
  uint16_t padding = 0;
};

enum class FunctionKind : uint8_t {
  /// The top level of a script, a module or eval code.
  TopLevel,
  /// A `function`: both callable and a base constructor.
  Normal,
  Arrow,
  /// Also accessors, class field initializers and builtins.
  Method,
  BaseConstructor,
  DerivedConstructor,
};

enum class HandlerKind : uint32_t {
  Catch,
  Finally,
  /// Closes the iterator of a for-of loop or an array pattern, then throws again.
  IteratorClose,
};

/// Covers the instructions in [start, end). `target` lies past them. Inner handlers come first.
struct HandlerRecord {
  uint32_t start;
  uint32_t end;
  uint32_t target;
  HandlerKind kind;
};

struct FunctionRecord {
  ImageArray<uint8_t> code;
  ImageArray<HandlerRecord> handlers;
  /// Maps code offsets to source offsets; read it with Image::sourceOffset.
  ImageArray<uint8_t> positions;
  /// The string of its `name` property.
  uint32_t name;
  /// The string that stack traces and reports show: also inferred from `a.b.c = function () {}`.
  uint32_t displayName;
  /// The enclosing function, or kNone.
  uint32_t parent;
  /// Byte offsets into Image::source.
  uint32_t sourceStart;
  uint32_t sourceEnd;
  uint32_t cacheCount;
  uint32_t loopCount;
  uint16_t registerCount;
  /// The registers that receive arguments.
  uint16_t parameterCount;
  /// Its `length` property.
  uint16_t length;
  uint16_t captureCount;
  FunctionKind kind;
  bool isStrict;
  bool isGenerator;
  bool isAsync;
  /// Has NewArguments, NewMappedArguments, NewRestArray or ConstructForward.
  bool readsAllArguments;
  /// No default, pattern or rest. Only then does a sloppy arguments object expose `callee`.
  bool hasSimpleParameters;
  uint16_t padding = 0;

  bool isCoroutine() const { return isGenerator || isAsync; }
  bool isClassConstructor() const {
    return kind == FunctionKind::BaseConstructor || kind == FunctionKind::DerivedConstructor;
  }
  bool isConstructor() const {
    return isClassConstructor() || (kind == FunctionKind::Normal && !isCoroutine());
  }
};

/// What the frontend proved about every store to a variable. The optimizer needs no guard for it.
enum class VariableValue : uint8_t {
  /// Nothing is known.
  Mutable,
  /// Stored at most once per scope instance: it is Empty, and then keeps one value.
  Constant,
  /// Constant, and the value is a closure of the function `VariableRecord::function`.
  Closure,
};

/// A variable that lives in a scope or in the unit's table.
struct VariableRecord {
  uint32_t name;
  uint32_t sourceOffset;
  uint32_t function;
  VariableValue value;
  /// Starts as Empty rather than undefined. True of all that are not Mutable.
  bool startsEmpty;
  /// Other units store to it too: it is an import, or a direct eval can assign it.
  bool isStoredElsewhere;
  /// Stored at most once per scope instance, though it may be read before that.
  bool isStoredOnce;
};

/// Slot i of the scope is the variable `firstVariable + i`.
struct ScopeRecord {
  uint32_t firstVariable;
  uint32_t slotCount;
};

enum class SourceKind : uint8_t {
  /// The top level takes (exports, require, module, __filename, __dirname).
  CommonJs,
  Module,
  Script,
  Eval,
  /// kiln's own builtins. They never show in stack traces.
  Builtins,
};

struct ModuleRequestRecord {
  uint32_t specifier;
  /// A list of (key, value) strings.
  uint32_t attributes;
  uint32_t sourceOffset;
};

/// An import is a unit variable that holds a copy of the export. Linking makes the first copy, and
/// the exporter's PublishExport the later ones.
struct ImportRecord {
  uint32_t request;
  /// kNone for the namespace object.
  uint32_t importName;
  uint32_t slot;
  /// kNone for the import behind `namespace.name`, which is undefined if there is no such export.
  uint32_t sourceOffset;
};

struct ExportRecord {
  /// kNone for `export * from`.
  uint32_t exportName;
  /// kNone for a variable of this module, which is the unit variable `slot`.
  uint32_t request;
  /// kNone for the requested module's namespace object, and for `export * from`.
  uint32_t importName;
  uint32_t slot;
  uint32_t sourceOffset;
};

/// Function 0 evaluates the module; it is async if the module has a top-level await.
struct ModuleRecord {
  ImageArray<ModuleRequestRecord> requests;
  ImageArray<ImportRecord> imports;
  ImageArray<ExportRecord> exports;
  /// Makes the module's hoisted functions. To be called once, when linking; it has no captures.
  uint32_t initializer;
};

struct ImageHeader {
  uint32_t byteSize;
  SourceKind sourceKind;
  std::array<uint8_t, 3> padding{};
  /// UTF-8.
  ImageArray<char> fileName;
  /// The last bytes of a new image. An offset of 0 means that Image::readDetachedSource has it.
  ImageArray<char> source;
  /// Function 0 is the top level.
  ImageArray<FunctionRecord> functions;
  ImageArray<StringRecord> strings;
  ImageArray<ScopeRecord> scopes;
  ImageArray<VariableRecord> variables;
  ImageArray<ImageArray<uint32_t>> lists;
  /// The variables of GetUnitVar and SetUnitVar.
  ScopeRecord unitScope;
  /// For a CommonJS file, only the names that it seems to export and the files that it passes on.
  ModuleRecord module;
};

// With no hidden padding, the same source always gives the same bytes.
static_assert(std::has_unique_object_representations_v<ImageHeader> &&
              std::has_unique_object_representations_v<FunctionRecord> &&
              std::has_unique_object_representations_v<StringRecord> &&
              std::has_unique_object_representations_v<VariableRecord>);

/// Both count from 1. Columns count UTF-16 code units, as in Node's stack traces.
class Image {
public:
  constexpr Image() = default;
  constexpr explicit Image(const uint8_t *bytes) : base(bytes) {}

  const ImageHeader &header() const { return *reinterpret_cast<const ImageHeader *>(base); }
  std::span<const uint8_t> bytes() const { return {base, header().byteSize}; }

  template <typename T> std::span<const T> view(ImageArray<T> array) const {
    return {reinterpret_cast<const T *>(base + array.offset), array.count};
  }

  std::string_view fileName() const { return text(header().fileName); }
  std::string_view source() const {
    return header().source.offset != 0 ? text(header().source) : readDetachedSource(*this);
  }
  /// Set by an executable, which keeps the sources of its largest modules compressed.
  static inline std::string_view (*readDetachedSource)(Image) = nullptr;
  std::span<const FunctionRecord> functions() const { return view(header().functions); }
  const FunctionRecord &function(uint32_t index) const { return functions()[index]; }
  const StringRecord &string(uint32_t index) const { return view(header().strings)[index]; }
  const ScopeRecord &scope(uint32_t index) const { return view(header().scopes)[index]; }
  const VariableRecord &variable(uint32_t index) const { return view(header().variables)[index]; }
  std::span<const uint32_t> list(uint32_t index) const { return view(view(header().lists)[index]); }

  std::string_view latin1(const StringRecord &string) const {
    return text({string.offset, string.length});
  }
  std::u16string_view utf16(const StringRecord &string) const {
    return {reinterpret_cast<const char16_t *>(base + string.offset), string.length};
  }
  /// For messages and listings.
  std::string utf8(uint32_t stringIndex) const;

  Instruction instruction(const FunctionRecord &function, uint32_t offset) const {
    return Instruction(base + function.code.offset + offset);
  }

  /// The innermost handler that covers the instruction at `offset`, or null.
  const HandlerRecord *handlerAt(const FunctionRecord &function, uint32_t offset) const {
    for (const HandlerRecord &handler : view(function.handlers))
      if (handler.start <= offset && offset < handler.end)
        return &handler;
    return nullptr;
  }

  /// The byte offset in source() of the instruction at `offset`.
  uint32_t sourceOffset(const FunctionRecord &function, uint32_t offset) const;
  LineColumn lineColumn(uint32_t sourceOffset) const;

private:
  std::string_view text(ImageArray<char> array) const { return {view(array).data(), array.count}; }

  const uint8_t *base = nullptr;
};

} // namespace kiln
