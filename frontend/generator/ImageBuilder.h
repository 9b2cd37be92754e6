//===- ImageBuilder.h - Gathers the tables of an image, and lays it out ---===//
#pragma once

#include "frontend/ast/Program.h"
#include "frontend/bytecode/ImageBuffer.h"
#include "frontend/lexer/Compilation.h"

#include <memory>

namespace kiln::syntax {

class ImageBuilder {
public:
  using Bytes = std::unique_ptr<uint8_t[]>;

  ImageBuilder(Compilation &compilation, Program &program);

  /// Gives kNone for null.
  uint32_t string(Name *name);
  uint32_t string(std::string_view text) { return string(compilation.names.intern(text)); }
  uint32_t addPrivateName(Name *description) { return addString(description->text, true); }
  uint32_t addList(std::span<const uint32_t> items);
  void replaceList(uint32_t list, std::span<const uint32_t> items) { lists[list] = append(items); }
  /// Numbers the slots of the scope's record.
  void addScope(Scope *scope);
  uint32_t variable(Variable *variable);

  /// Numbers the function on first use, which queues it.
  uint32_t function(Function *function);
  /// Null past the last.
  Function *functionAt(uint32_t index) const {
    return index < functions.size() ? functions[index] : nullptr;
  }
  /// What is known of a function before it has code.
  FunctionRecord outline(const Function &function);
  void define(const Function &function, const FunctionRecord &record);
  void setModuleInitializer(Function *initializer) {
    header.module.initializer = function(initializer);
  }

  template <typename T> ImageArray<T> append(std::span<const T> items) {
    ImageArray<T> array{extend(items.size_bytes(), alignof(T)),
                        static_cast<uint32_t>(items.size())};
    std::ranges::copy(std::as_bytes(items),
                      reinterpret_cast<std::byte *>(bytes.get()) + array.offset);
    return array;
  }

  ImageBuffer finish(std::string_view fileName);

  // In place of `finish`, for a GrowingImage. `copies` is given each buffer once it is left.
  void startGrowing(std::string_view fileName, std::vector<Bytes> &copies);
  /// Brings the tables up to date. `defined` has just been generated.
  Image publish(uint32_t defined);
  void stopGrowing() { earlierCopies->push_back(std::move(bytes)); }

private:
  /// Gives the offset of the new bytes.
  uint32_t extend(size_t size, size_t alignment) {
    size_t offset = (usedBytes + alignment - 1) & -alignment;
    if (offset + size > capacity) [[unlikely]]
      reserve(offset + size);
    while (usedBytes < offset)
      bytes[usedBytes++] = 0;
    usedBytes = offset + size;
    return offset;
  }
  void reserve(size_t size);
  template <typename T> void publishRows(ImageArray<T> &table, const std::vector<T> &rows);
  void describeNewVariables();
  uint32_t addString(std::string_view text, bool isPrivateName);
  VariableRecord describe(const Variable &variable);
  void addModuleTables();

  Compilation &compilation;
  Program &program;
  ImageHeader header{};
  size_t capacity;
  /// The image so far, but for the header's contents and the source. The rest is not cleared, so
  /// that its pages cost nothing.
  Bytes bytes = std::make_unique_for_overwrite<uint8_t[]>(capacity);
  size_t usedBytes = sizeof(ImageHeader);
  std::vector<Bytes> *earlierCopies = nullptr;
  std::vector<Function *> functions;
  std::vector<FunctionRecord> functionRecords;
  std::vector<StringRecord> strings;
  std::vector<ScopeRecord> scopes;
  std::vector<Variable *> variables;
  std::vector<VariableRecord> variableRecords;
  std::vector<ImageArray<uint32_t>> lists;
};

} // namespace kiln::syntax
