//===- BuiltinModules.cpp - Node's builtin modules, by name ---------------===//

#include "runtime/node/BuiltinModules.h"

#include "runtime/node/Library.h"
#include "runtime/node/Parts.h"
#include "runtime/node/Upcalls.h"

namespace kiln {
namespace {

constexpr std::string_view kBuiltinScheme = "node:";

struct BuiltinModule {
  std::string_view name;
  std::string_view missingMembers;
};

constexpr BuiltinModule kBuiltinModules[] = {
#define KILN_MODULE(name, missingMembers) {name, missingMembers},
#include "runtime/node/Modules.def"
};

struct NativeModule {
  std::string_view name;
  Result<Value> (*exports)(Runtime &);
};

/// Those that need no script.
constexpr NativeModule kNativeModules[] = {
    {"console", [](Runtime &rt) -> Result<Value> { return rt.intrinsic(IntrinsicId::Console); }},
    {"module", createModuleBuiltin},
    {"process", [](Runtime &rt) -> Result<Value> { return rt.intrinsic(IntrinsicId::Process); }},
};

const BuiltinModule *findBuiltinModule(std::string_view name) {
  std::string_view bare = name.substr(name.starts_with(kBuiltinScheme) ? kBuiltinScheme.size() : 0);
  for (const BuiltinModule &module : kBuiltinModules)
    if (module.name == bare || module.name == name)
      return &module;
  return nullptr;
}

} // namespace

bool isBuiltinModule(std::string_view name) { return findBuiltinModule(name) != nullptr; }

std::vector<std::string_view> builtinModuleNames() {
  std::vector<std::string_view> names;
  for (const BuiltinModule &module : kBuiltinModules)
    names.push_back(module.name);
  return names;
}

Result<Value> requireBuiltin(Runtime &rt, std::string_view name) {
  const BuiltinModule *module = findBuiltinModule(name);
  if (!module)
    return withErrorCode(
        rt, "ERR_UNKNOWN_BUILTIN_MODULE",
        throwError(rt, IntrinsicId::ErrorPrototype, "No such built-in module: {}", {name}));
  RealmScope scope(rt, rt.mainRealm);
  for (const NativeModule &native : kNativeModules)
    if (native.name == module->name)
      return native.exports(rt);
  return loadLibraryModule(rt, module->name, module->missingMembers);
}

bool isUnsupportedMember(std::string_view name, std::string_view member) {
  const BuiltinModule *module = findBuiltinModule(name);
  return module && isAmongWords(module->missingMembers, member);
}

} // namespace kiln
