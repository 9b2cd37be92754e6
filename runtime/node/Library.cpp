//===- Library.cpp - Loading the scripts and bindings behind Node's API ---===//

#include "runtime/node/Library.h"

#include "runtime/builtins/AgentState.h"
#include "runtime/node/BuiltinModules.h"
#include "runtime/node/Parts.h"

namespace kiln {
namespace {

constexpr std::string_view kBindingPrefix = "binding/";

Result<Value> requireFromScript(Runtime &rt, Function *, CallArgs args) {
  return requireLibrary(rt, TRY(toString(rt, args[0]))->toUtf8(rt));
}

/// False if no linked part has it.
Result<bool> runLibraryModule(Runtime &rt, std::string_view name, Object *module, Object *exports) {
  for (const Part *part : linkedParts()) {
    if (!part)
      continue;
    for (const Binding &binding : part->bindings) {
      if (name.starts_with(kBindingPrefix) && name.substr(kBindingPrefix.size()) == binding.name) {
        binding.define(rt, exports);
        return true;
      }
    }
    for (const LibraryScript &script :
         part->scripts ? *part->scripts : std::span<LibraryScript>()) {
      if (script.name != name)
        continue;
      Function *topLevel = Function::create(rt, Unit::create(rt, Image(script.image)).code(0));
      TRY(call(rt, topLevel, exports,
               {exports, createClosure<requireFromScript>(rt, 1, {}), module}));
      return true;
    }
  }
  return false;
}

Result<void> initializeLibraryModule(Runtime &rt, std::string_view name,
                                     std::string_view missingMembers, Object *module) {
  Object *exports = Object::create(rt);
  module->defineDirect(rt, names::exports, exports);
  bool isFound = TRY(runLibraryModule(rt, name, module, exports));
  if (!isFound && (missingMembers.empty() || !linkedParts()[0]))
    return withErrorCode(
        rt, "ERR_FEATURE_NOT_LINKED",
        throwError(rt, IntrinsicId::ErrorPrototype,
                   "This executable was built without '{}', since its program did not seem to "
                   "use it. Set link = \"all\" under [build] in toolchain.toml",
                   {name}));
  if (!missingMembers.empty())
    TRY(callLibrary(rt, "internal/unsupported", "addPlaceholders",
                    {TRY(module->get(rt, names::exports)), String::fromLatin1(rt, name),
                     String::fromLatin1(rt, missingMembers)}));
  return {};
}

} // namespace

Result<Value> loadLibraryModule(Runtime &rt, std::string_view name,
                                std::string_view missingMembers) {
  RealmScope scope(rt, rt.mainRealm);
  Object *&modules = agentOf(rt).roots.libraryModules;
  if (!modules) {
    modules = Object::create(rt, nullptr);
    modules->convertToDictionary(rt);
  }
  PropertyKey key = keyOf(rt, name);
  Value module = lookupOwnProperty(rt, modules, key).value;
  if (!module.isObject()) {
    module = Object::create(rt);
    modules->defineDirect(rt, key, module);
    if (initializeLibraryModule(rt, name, missingMembers, module.asObject()).isException()) {
      modules->ordinaryDeleteProperty(rt, key);
      return Thrown{};
    }
  }
  return module.asObject()->get(rt, names::exports);
}

Result<Value> requireLibrary(Runtime &rt, std::string_view name) {
  return isBuiltinModule(name) ? requireBuiltin(rt, name) : loadLibraryModule(rt, name);
}

Result<Value> callLibrary(Runtime &rt, std::string_view script, std::string_view function,
                          std::initializer_list<Value> args) {
  return invoke(rt, TRY(requireLibrary(rt, script)), keyOf(rt, function), args);
}

Thrown withErrorCode(Runtime &rt, std::string_view code, Thrown thrown) {
  rt.pendingException.asObject()->defineDirect(rt, names::code, atomize(rt, code));
  return thrown;
}

} // namespace kiln
