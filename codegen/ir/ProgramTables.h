//===- ProgramTables.h - Collects the tables of TableFormat.h -------------===//
//
// Asking twice for the same thing gives the same entry. What an entry needs at run time
// is charged to the function that is being compiled.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/ir/Helper.h"
#include "codegen/tables/TableFormat.h"

#include <set>

namespace kiln {

enum class CellKind : uint8_t;
enum class IntrinsicId : uint16_t;
struct StaticSymbol;

/// An address that only the linker, or the running process, knows.
struct CodeSymbol {
  enum class Kind : uint8_t {
    Runtime,
    /// The stack address below which a prologue takes its slow path.
    EntryLimit,
    SecondResult,
    /// Names the tables to the helpers that need them.
    Module,
    /// The address 0. Its offset is a position in some table, which a cached object must not hold.
    Number,
    Cells,
    Values,
    Caches,
    /// The `index` of these two is a unit.
    Codes,
    Variables,
    Helper,
    BuiltinEntry,
    BuiltinTyped,
    Function,
  };
  Kind kind;
  uint32_t index = 0;

  bool dependsOnProgram() const {
    return (kind >= Kind::Number && kind <= Kind::Variables) || kind == Kind::Function;
  }
  uint32_t encode() const { return index << 8 | static_cast<uint32_t>(kind); }
  static CodeSymbol decode(uint32_t word) { return {static_cast<Kind>(word & 0xFF), word >> 8}; }
};

/// Gives each distinct item a position.
template <typename T> class Interned {
public:
  uint32_t add(const T &item) {
    auto [entry, isNew] = positions.try_emplace(item, items.size());
    if (isNew)
      items.push_back(item);
    return entry->second;
  }
  const std::vector<T> &all() const { return items; }

private:
  std::map<T, uint32_t> positions;
  std::vector<T> items;
};

uint8_t attributesAt(const PredictedLayout &layout, size_t position);

class ProgramTables {
public:
  ProgramTables(const ProgramImages &images, const Facts &facts) : images(images), facts(facts) {}

  uint32_t addFunction(FunctionRef function, EntryKind kind, uint32_t loopOffset = kNone);
  void markAdapter(uint32_t function) { functions[function].record.isAdapter = 1; }
  void markFallback(uint32_t function) { functions[function].record.isFallback = 1; }
  void beginFunction(uint32_t function) { current = function; }
  uint32_t functionCount() const { return functions.size(); }
  const CompiledFunctionRecord &function(uint32_t index) const { return functions[index].record; }
  /// Unique, and recognizable in a profiler. Empty for a Number.
  std::string symbolName(CodeSymbol symbol) const;

  uint32_t site(const SiteRecord &record) { return sites.add(record); }
  const std::vector<SiteRecord> &allSites() const { return sites.all(); }

  /// The one KeyRef for all strings with this text.
  KeyRef canonicalKey(KeyRef key);
  ir::HeapId propertyHeap(KeyRef key);
  ir::HeapId variableHeap(uint32_t unit, uint32_t variable);
  uint32_t layoutIndex(const PredictedLayout &layout);

  uint32_t textPosition(std::string_view bytes);

  // These give an entry of the value table.
  uint32_t stringValue(KeyRef string);
  uint32_t bigIntValue(KeyRef digits);
  uint32_t textValue(std::string_view text);
  uint32_t intrinsicValue(IntrinsicId id);
  uint32_t liveValue(uint64_t bits);
  uint32_t symbolValue(StaticSymbol symbol);
  /// It starts Empty, for code to keep a closure of the function in.
  uint32_t closureValue(FunctionRef function);

  uint32_t literalHeaderCell(uint32_t layout);
  uint32_t typedArrayHeaderCell(CellKind kind, bool isBuffer);
  /// A cell that starts as 0, for the code to count in.
  uint32_t counterCell() { return cellsUsed++; }
  /// A site that looks up keys besides its own has a cache for each. `key` is a value's entry.
  uint32_t cacheOfSite(uint32_t site, uint32_t key = kNone) { return caches.add({site, key}); }
  void needCode(FunctionRef function);

  /// `objectClass` is kNone for the claims about builtins.
  uint32_t binding(ClassRef objectClass);
  uint32_t bindingCell(uint32_t binding) const { return bindings[binding].cell; }
  /// The first of the shape's two cells.
  uint32_t boundShape(uint32_t binding, uint32_t layout);
  /// Gives the claim's result, which it may have already. Constant claims of a binding with no
  /// shapes share theirs.
  uint32_t claim(uint32_t binding, ClaimRecord record);
  /// Each shape is a binding and a cell. Gives the list's position.
  uint32_t dispatchList(std::span<const std::pair<uint32_t, uint32_t>> shapes);
  std::span<const uint32_t> dispatchWords(uint32_t list) const {
    return std::span(dispatchLists).subspan(list + 1, size_t{2} * dispatchLists[list]);
  }

  uint32_t exitTemplate(const std::vector<uint32_t> &words);
  /// Gives the value of an OperandLocation of the kind LargeConstant.
  uint32_t largeConstant(uint64_t bits);
  void addReturnPoint(uint32_t function, uint32_t codeOffset, uint32_t payload,
                      std::span<const OperandLocation> locations);
  /// The runs of a function come together, in the order of its code.
  void addSiteRun(SiteRun run);

  uint32_t cellCount() const { return cellsUsed; }
  uint32_t valueCount() const { return valuesUsed; }
  uint32_t cacheCount() const { return caches.all().size(); }
  /// A TableHeader and what follows it.
  std::vector<uint8_t> serialize() const;

  const ProgramImages &images;

private:
  struct FunctionEntry {
    CompiledFunctionRecord record;
    std::set<NeedRecord> needs;
    std::vector<ReturnPoint> returnPoints;
  };
  struct BindingEntry {
    uint32_t cell;
    bool isAssumptions;
    std::vector<BoundShapeRecord> shapes;
    std::vector<ClaimRecord> claims;
  };

  uint32_t slotFor(NeedRecord need, uint32_t &count);
  std::vector<CapacityRecord> capacities() const;

  const Facts &facts;
  uint32_t current = kNone;
  std::vector<FunctionEntry> functions;
  Interned<SiteRecord> sites;
  Interned<LayoutSeed> layouts;
  Interned<std::pair<uint32_t, uint32_t>> caches;
  /// A key, or a variable with the top bit of its unit set.
  Interned<KeyRef> heapOwners;
  std::map<std::string, KeyRef> keysByText;
  std::map<NeedRecord, uint32_t> slots;
  std::map<FunctionRef, uint32_t> closureSlots;
  std::map<std::tuple<uint32_t, uint32_t, ClaimRecord::Kind>, uint32_t> sharedResults;
  std::map<std::pair<uint32_t, ClassRef>, uint32_t> bindingPositions;
  std::vector<BindingEntry> bindings;
  std::vector<uint32_t> dispatchLists;
  std::map<std::vector<uint32_t>, uint32_t> templatePositions;
  std::vector<uint32_t> exitTemplates;
  std::vector<OperandLocation> operands;
  std::vector<SiteRun> siteRuns;
  std::map<std::string, uint32_t, std::less<>> textPositions;
  std::string text;
  uint32_t cellsUsed = 0;
  uint32_t valuesUsed = 0;
};

} // namespace kiln
