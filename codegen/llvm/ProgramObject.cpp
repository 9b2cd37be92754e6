//===- ProgramObject.cpp - The data of an executable ----------------------===//
//
// Writes the structs of BuiltProgram.h, whose fields are all one word.
//
//===----------------------------------------------------------------------===//

#include "codegen/llvm/Target.h"
#include "codegen/tables/BuiltProgram.h"
#include "runtime/core/state/Code.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace kiln {
namespace {

class DataWriter {
public:
  DataWriter(llvm::Module &module, const ProgramTables &tables)
      : module(module), tables(tables), pointer(llvm::PointerType::get(module.getContext(), 0)),
        word(llvm::Type::getInt64Ty(module.getContext())) {}

  llvm::Constant *define(llvm::Constant *contents, bool isConstant, const std::string &name = "") {
    auto linkage =
        name.empty() ? llvm::GlobalValue::PrivateLinkage : llvm::GlobalValue::ExternalLinkage;
    auto *global =
        new llvm::GlobalVariable(contents->getType(), isConstant, linkage, contents, name);
    global->setAlignment(llvm::Align(16));
    module.insertGlobalVariable(global);
    return global;
  }
  llvm::Constant *bytes(std::span<const uint8_t> data, const std::string &name = "") {
    return define(
        llvm::ConstantDataArray::get(module.getContext(), llvm::ArrayRef(data.data(), data.size())),
        true, name);
  }
  llvm::Constant *zeroes(CodeSymbol symbol, size_t size) {
    return define(llvm::ConstantAggregateZero::get(llvm::ArrayType::get(word, size / 8 + 1)), false,
                  tables.symbolName(symbol));
  }
  llvm::Constant *words(const std::vector<llvm::Constant *> &fields, const std::string &name = "") {
    return define(llvm::ConstantArray::get(llvm::ArrayType::get(pointer, fields.size()), fields),
                  true, name);
  }
  llvm::Constant *number(uint64_t value) {
    return llvm::ConstantExpr::getIntToPtr(llvm::ConstantInt::get(word, value), pointer);
  }
  llvm::Constant *inside(llvm::Constant *block, size_t offset) {
    return llvm::ConstantExpr::getGetElementPtr(llvm::Type::getInt8Ty(module.getContext()), block,
                                                llvm::ConstantInt::get(word, offset));
  }
  llvm::Constant *external(const std::string &name) { return module.getOrInsertGlobal(name, word); }

private:
  llvm::Module &module;
  const ProgramTables &tables;
  llvm::Type *pointer;
  llvm::IntegerType *word;
};

} // namespace

std::string emitProgramObject(const ProgramTables &tables, std::span<const PlannedRegExp> regExps,
                              std::span<const uint8_t> archive,
                              std::span<const std::string> evalKeys,
                              std::string_view runtimeOptions) {
  using enum CodeSymbol::Kind;
  TargetModule target({});
  DataWriter data(target.module(), tables);

  llvm::Constant *files = data.bytes(archive, "kilnArchive");
  std::vector<llvm::Constant *> units;
  for (uint32_t unit = 0; unit < tables.images.size(); ++unit) {
    Image image = tables.images[unit];
    size_t firstEval = tables.images.size() - evalKeys.size();
    std::string_view key = unit >= firstEval ? evalKeys[unit - firstEval] : std::string_view();
    units.insert(
        units.end(),
        {unit == kBuiltinsUnit ? data.number(0)
         : unit >= firstEval   ? data.bytes(image.bytes())
                               : data.inside(files, image.bytes().data() - archive.data()),
         data.zeroes({Codes, unit}, image.functions().size() * sizeof(Code)),
         data.zeroes({Variables, unit}, image.header().unitScope.slotCount * sizeof(Value)),
         unit >= firstEval ? data.bytes({reinterpret_cast<const uint8_t *>(key.data()), key.size()})
                           : data.number(0),
         data.number(key.size())});
  }
  std::vector<llvm::Constant *> functions;
  functions.reserve(tables.functionCount());
  for (uint32_t id = 0; id < tables.functionCount(); ++id)
    functions.push_back(data.external(tables.symbolName({Function, id})));
  std::vector<llvm::Constant *> matchers;
  for (const PlannedRegExp &each : regExps)
    matchers.insert(matchers.end(),
                    {data.bytes({reinterpret_cast<const uint8_t *>(each.source.data()),
                                 each.source.size() * sizeof(char16_t)}),
                     data.number(each.source.size()), data.number(each.flags),
                     data.number(each.isWide ? 1 : 0), data.external(each.symbol),
                     data.bytes(each.tables)});

  std::vector<uint8_t> serialized = tables.serialize();
  const auto &header = *reinterpret_cast<const TableHeader *>(serialized.data());
  std::vector<uint8_t> options(runtimeOptions.begin(), runtimeOptions.end());
  options.push_back(0);
  std::vector<llvm::Constant *> program{
      data.bytes(serialized),
      data.zeroes({Cells}, header.cellCount * sizeof(uint64_t)),
      data.zeroes({Values}, header.valueCount * sizeof(Value)),
      data.zeroes({Caches}, header.cacheCount * sizeof(PropertyCache)),
      data.words(functions),
      data.words(units),
      data.number(tables.images.size()),
      data.words(matchers),
      data.number(regExps.size()),
      data.bytes(options)};
  assert(program.size() * sizeof(void *) == sizeof(BuiltProgram));
  data.words(program, "kilnProgram");
  return target.emit(/*asAssembly=*/false);
}

} // namespace kiln
