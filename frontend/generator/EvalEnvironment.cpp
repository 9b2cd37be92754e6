//===- EvalEnvironment.cpp - The scopes around a direct eval, kept in the image -===//

#include "frontend/generator/EvalEnvironment.h"

#include "frontend/source/Unicode.h"

#include <bit>

namespace kiln::syntax {
namespace {

struct VariableTraits {
  VariableKind kind;
  Storage storage;
  bool hasDeadZone;
  bool isStatic;
};

constexpr size_t kScopeHeaderWords = 2;
constexpr size_t kVariableWords = 3;

uint32_t describeScope(ImageBuilder &image, Scope *scope) {
  if (scope->description != kNone)
    return scope->description;
  std::vector<uint32_t> words{static_cast<uint32_t>(scope->kind), scope->hasRecord};
  for (Variable *variable : scope->variables) {
    Storage storage = variable->storage == Storage::Unit ? Storage::HostUnit : variable->storage;
    if (storage != Storage::Scoped && storage != Storage::HostUnit)
      continue;
    VariableTraits traits{variable->kind, storage, variable->hasDeadZone, variable->isStatic};
    words.insert(words.end(),
                 {image.string(variable->name), std::bit_cast<uint32_t>(traits), variable->slot});
  }
  return scope->description = image.addList(words);
}

Scope *restoreScope(Compilation &compilation, Image caller, std::span<const uint32_t> words) {
  Arena &arena = compilation.arena;
  auto *scope = arena.make<Scope>(arena, static_cast<ScopeKind>(words[0]));
  scope->hasRecord = words[1] != 0;
  for (size_t i = kScopeHeaderWords; i < words.size(); i += kVariableWords) {
    std::string text;
    for (char16_t unit : unicode::toUtf16(caller.utf8(words[i])))
      unicode::appendCesu8(text, unit);
    auto traits = std::bit_cast<VariableTraits>(words[i + 1]);
    Variable *variable = scope->declare(arena, compilation.names.intern(text), traits.kind, 0);
    variable->storage = traits.storage;
    variable->hasDeadZone = traits.hasDeadZone;
    variable->isStatic = traits.isStatic;
    variable->mayHoldObject = true;
    variable->initializedAt = kNever;
    variable->slot = words[i + 2];
  }
  scope->dynamicObject = scope->find(compilation.names.dynamicObject);
  return scope;
}

} // namespace

EvalEnvironment describeEnvironment(ImageBuilder &image, Function *function, Scope *innermost,
                                    uint8_t granted) {
  EvalEnvironment environment;
  std::vector<uint32_t> words;
  for (Scope *scope = innermost; scope; scope = scope->parent) {
    // An outer function may have a record just for its `this`, which the eval cannot see.
    if (scope->hasRecord && scope->function != function &&
        std::ranges::count(function->captures, scope) == 0)
      continue;
    words.push_back(describeScope(image, scope));
    if (scope->hasRecord)
      environment.records.push_back(scope);
  }
  words.push_back(granted);
  std::ranges::reverse(words);
  std::ranges::reverse(environment.records);
  environment.list = image.addList(words);
  return environment;
}

uint8_t restoreEnvironment(Compilation &compilation, Program &program, Image caller,
                           uint32_t environment) {
  std::span<const uint32_t> words = caller.list(environment);
  program.caller = makeFunctionNode(compilation.arena, 0, FunctionKind::TopLevel);
  for (uint32_t list : words.subspan(1))
    program.outerScopes.push_back(restoreScope(compilation, caller, caller.list(list)));
  return words[0];
}

} // namespace kiln::syntax
