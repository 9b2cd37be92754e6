//===- BuiltinTablesTests.cpp - What the generator tells the compiler -----===//

#include "runtime/builtins/Tables.h"

#include <gtest/gtest.h>

namespace kiln {
namespace {

BuiltinId idOf(std::string_view owner, std::string_view name) {
  auto matches = [&](const BuiltinInfo &info) { return info.owner == owner && info.name == name; };
  std::span<const BuiltinInfo> infos = builtinInfos();
  auto found = std::find_if(infos.begin(), infos.end(), matches);
  EXPECT_NE(found, infos.end()) << owner << '.' << name;
  return static_cast<BuiltinId>(found == infos.end() ? 0 : found - infos.begin());
}

TEST(BuiltinTables, NumberFunctionsCanBeCalledUnboxed) {
  BuiltinId id = idOf("Math", "atan2");
  EXPECT_EQ(builtinInfo(id).effects, BuiltinEffects::NumberFunction);
  auto atan2 = reinterpret_cast<double (*)(double, double)>(const_cast<void *>(typedAddressOf(id)));
  EXPECT_EQ(atan2(0, -1), 3.141592653589793);
}

TEST(BuiltinTables, TheSignatureGivesTheTypes) {
  const BuiltinInfo &has = builtinInfo(idOf("Map.prototype", "has"));
  EXPECT_EQ(has.result, BuiltinResult::Boolean);
  EXPECT_EQ(has.effects, BuiltinEffects::None);
  EXPECT_EQ(has.entrySymbol, "kilnEntry_mapHas");
  EXPECT_TRUE(builtinInfo(idOf("Array.prototype", "push")).typedSymbol.empty());
}

TEST(BuiltinTables, ScriptBuiltinsNameTheirFunction) {
  const BuiltinInfo &map = builtinInfo(idOf("Array.prototype", "map"));
  Image image(builtinsImage());
  EXPECT_TRUE(map.entrySymbol.empty());
  EXPECT_EQ(image.utf8(image.function(map.function).name), "arrayMap");
}

} // namespace
} // namespace kiln
