//===- ImageBuilder.h - Gathers the tables of an image, and lays it out ---===//
#pragma once

#include "frontend/Compile.h"
#include "frontend/ast/Program.h"
#include "frontend/lexer/Compilation.h"

namespace kiln::syntax {

class ImageBuilder {
public:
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
  /// The next function to generate, or null.
  Function *nextFunction() const;
  /// Defines the function that nextFunction gave.
  void define(const FunctionRecord &record) { functionRecords.push_back(record); }
  void setModuleInitializer(Function *initializer) {
    header.module.initializer = function(initializer);
  }

  template <typename T> ImageArray<T> append(std::span<const T> items) {
    bytes.resize((bytes.size() + alignof(T) - 1) / alignof(T) * alignof(T));
    ImageArray<T> array{static_cast<uint32_t>(bytes.size()), static_cast<uint32_t>(items.size())};
    const auto *first = reinterpret_cast<const uint8_t *>(items.data());
    bytes.insert(bytes.end(), first, first + items.size_bytes());
    return array;
  }

  ImageBuffer finish(std::string_view fileName);

private:
  uint32_t addString(std::string_view text, bool isPrivateName);
  VariableRecord describe(const Variable &variable);
  void addModuleTables();

  Compilation &compilation;
  Program &program;
  ImageHeader header{};
  /// The image so far, but for the header's contents and the source.
  std::vector<uint8_t> bytes;
  std::vector<Function *> functions;
  std::vector<FunctionRecord> functionRecords;
  std::vector<StringRecord> strings;
  std::vector<ScopeRecord> scopes;
  std::vector<Variable *> variables;
  std::vector<ImageArray<uint32_t>> lists;
};

} // namespace kiln::syntax
