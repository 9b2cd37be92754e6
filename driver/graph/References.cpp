//===- References.cpp - The modules and files that a source names ---------===//

#include "driver/graph/References.h"

#include "driver/graph/TextEvaluator.h"
#include "frontend/ast/Children.h"
#include "frontend/ast/Program.h"
#include "runtime/modules/Paths.h"
#include "runtime/node/BuiltinModules.h"

namespace kiln::syntax {
namespace {

/// Calls `visit(node, isGuarded)` on a tree, parents first. Trees can be too deep for recursion.
template <typename Visit> void walkTree(Node *root, Visit visit) {
  std::vector<std::pair<Node *, bool>> pending{{root, false}};
  std::vector<Node *> children;
  while (!pending.empty()) {
    auto [node, isGuarded] = pending.back();
    pending.pop_back();
    visit(node, isGuarded);
    children.clear();
    appendChildren(node, children);
    auto *attempt = node->tryAs<Try>();
    isGuarded |= node->is<Member>() && lastNameOf(node) == "catch";
    for (size_t i = children.size(); i-- > 0;)
      pending.emplace_back(children[i], isGuarded || (attempt && attempt->catchBody && i == 0));
  }
}

class ReferenceFinder {
public:
  ReferenceFinder(const Program &program, const std::string &path)
      : program(program), texts(path) {}

  References run() {
    // The requests of a CommonJS file are calls of `require`.
    bool isCommonJs = !program.topLevel->parameters.empty();
    for (const ModuleRequest &request :
         std::span(program.requests).first(isCommonJs ? 0 : program.requests.size()))
      add(Reference::Kind::Import, {std::string(request.specifier->text)}, request.position, false);
    noteImportedBuiltins();
    walkTree(program.topLevel, [&](Node *node, bool) { noteStores(node); });
    walkTree(program.topLevel, [&](Node *node, bool isGuarded) { visit(node, isGuarded); });
    // What the program writes must come from the disk, even if an earlier run has left it there.
    std::erase_if(found.all, [&](const Reference &reference) {
      return reference.kind == Reference::Kind::Path &&
             std::ranges::any_of(written, [&](const std::string &target) {
               return isWithin(reference.text, target);
             });
    });
    found.highestFolder = texts.highestFolder;
    return std::move(found);
  }

private:
  /// A builtin module, or with a `member` one of its members.
  struct BuiltinAlias {
    std::string_view module;
    std::string_view member;
  };
  enum class Certainty : uint8_t { No, Maybe, Yes };

  void noteImportedBuiltins() {
    for (const ModuleEntry &entry : program.imports) {
      std::string_view module = program.requests[entry.request].specifier->text;
      std::string_view member = entry.importName ? entry.importName->text : "";
      if (isBuiltinModule(module))
        builtins[program.topLevel->scope->find(entry.localName)] = {
            module, member == "default" ? "" : member};
    }
  }

  void noteStores(Node *node) {
    if (auto *assignment = node->tryAs<Assign>())
      noteStore(assignment->target, assignment->op == TokenKind::Assign ? assignment->value : node);
    else if (auto *declarator = node->tryAs<Declarator>(); declarator && declarator->value)
      noteStore(declarator->target, declarator->value);
  }

  void noteStore(Node *target, Node *value) {
    texts.noteStore(target, value);
    std::string_view module = builtinOf(value);
    auto alias = [&](Node *name, std::string_view member) {
      if (name->is<Identifier>() && name->as<Identifier>()->variable && !module.empty()) {
        builtins[name->as<Identifier>()->variable] = {module, member};
        accountedFor.insert(name);
      }
    };
    alias(target, "");
    auto *pattern = target->tryAs<ObjectLiteral>();
    for (Node *item : pattern ? pattern->properties : NodeList())
      if (auto *property = item->tryAs<Property>(); property && stringValue(property->key))
        alias(property->value, stringValue(property->key)->text);
  }

  /// The builtin module that an expression gives, or empty.
  std::string_view builtinOf(Node *node) const {
    if (node->is<Member>() && lastNameOf(node) == "default")
      node = node->as<Member>()->object;
    if (auto *identifier = node->tryAs<Identifier>()) {
      auto alias = builtins.find(identifier->variable);
      return alias != builtins.end() && alias->second.member.empty() ? alias->second.module : "";
    }
    Node *specifier = nullptr;
    if (auto *wait = node->tryAs<Await>(); wait && wait->operand->is<ImportCall>())
      specifier = wait->operand->as<ImportCall>()->specifier;
    // Compilers wrap a `require` in a helper.
    for (int depth = 0; depth < 2 && node->is<Call>() && !node->as<Call>()->arguments.empty();
         ++depth) {
      if (isRequire(node->as<Call>()->callee) != Certainty::No)
        specifier = node->as<Call>()->arguments[0];
      node = node->as<Call>()->arguments[0];
    }
    Name *name = specifier ? stringValue(specifier) : nullptr;
    return name && isBuiltinModule(name->text) ? name->text : "";
  }

  static bool makesRequire(Node *node) {
    return node && node->is<Call>() &&
           lastNameOf(node->as<Call>()->callee).find("reateRequire") != std::string_view::npos;
  }

  static bool writesTo(Node *callee) {
    constexpr std::string_view kWriters[] = {
        "writeFile", "appendFile", "createWriteStream", "mkdir", "unlink", "rm", "rmdir"};
    std::string_view name = lastNameOf(callee);
    name.remove_suffix(name.ends_with("Sync") ? 4 : 0);
    return std::ranges::count(kWriters, name) != 0;
  }

  Certainty isRequire(Node *node) const {
    if (TextEvaluator::isModuleVariable(node, "require"))
      return Certainty::Yes;
    std::string_view name = lastNameOf(node);
    if (auto *member = node->tryAs<Member>())
      return name == "require" && TextEvaluator::isModuleVariable(member->object, "module")
                 ? Certainty::Yes
                 : Certainty::No;
    Node *value = texts.soleValueOf(node);
    if (makesRequire(node) || makesRequire(value))
      return Certainty::Yes;
    // A bundle's own function, or the real one passed through a wrapper.
    return name == "require" || name == "__require" || (value && isNamed(value, "require"))
               ? Certainty::Maybe
               : Certainty::No;
  }

  void add(Reference::Kind kind, KnownText text, uint32_t position, bool isOptional) {
    found.all.push_back({kind, std::move(text.text), position, text.isAnchored, isOptional});
  }

  void addSpecifier(Reference::Kind kind, Node *specifier, uint32_t position, bool isOptional) {
    for (std::vector<Node *> choices{specifier}; !choices.empty();) {
      Node *choice = choices.back();
      choices.pop_back();
      if (auto *conditional = choice->tryAs<Conditional>())
        choices.insert(choices.end(), {conditional->alternate, conditional->consequent});
      else if (auto *logical = choice->tryAs<Logical>())
        choices.insert(choices.end(), logical->operands.rbegin(), logical->operands.rend());
      else
        add(kind, texts.evaluate(choice, accountedFor), position, isOptional);
      accountedFor.insert(choice);
    }
  }

  void visitCall(Call *call, bool isGuarded) {
    if (call->arguments.empty())
      return;
    Node *argument = call->arguments[0];
    auto *method = call->callee->tryAs<Member>();
    bool resolves = method && lastNameOf(method) == "resolve";
    if (writesTo(call->callee)) {
      accountedFor.insert(argument);
      if (KnownText text = texts.evaluate(argument, accountedFor); text.isAnchored)
        written.push_back(resolvePathFrom("/", text.text));
    } else if (makesRequire(call)) {
      accountedFor.insert(argument);
      texts.evaluate(argument, accountedFor);
    } else if (resolves && method->object->is<ImportMeta>()) {
      addSpecifier(Reference::Kind::ImportResolve, argument, call->position, true);
    } else if (Certainty certainty = isRequire(resolves ? method->object : call->callee);
               certainty == Certainty::Yes ||
               (certainty == Certainty::Maybe && stringValue(argument))) {
      accountedFor.insert(call->callee);
      // With `paths`, it is looked for somewhere else.
      addSpecifier(resolves ? Reference::Kind::RequireResolve : Reference::Kind::Require, argument,
                   call->position,
                   isGuarded || certainty == Certainty::Maybe || call->arguments.size() > 1);
    }
  }

  void visit(Node *node, bool isGuarded) {
    switch (node->kind) {
    case NodeKind::ImportCall:
      return addSpecifier(Reference::Kind::DynamicImport, node->as<ImportCall>()->specifier,
                          node->position, isGuarded);
    case NodeKind::Declarator:
      // The uses of the variable say more than its value does.
      if (auto *declarator = node->as<Declarator>();
          texts.soleValueOf(declarator->target) &&
          !declarator->target->as<Identifier>()->variable->isExported && declarator->value)
        deferred.insert(declarator->value);
      accountedFor.insert(node->as<Declarator>()->target);
      return;
    case NodeKind::Unary:
      if (node->as<Unary>()->op == TokenKind::TypeOf)
        accountedFor.insert(node->as<Unary>()->operand);
      return;
    case NodeKind::Call:
      visitCall(node->as<Call>(), isGuarded);
      break;
    case NodeKind::Member:
      if (std::string_view module = builtinOf(node->as<Member>()->object); !module.empty())
        found.builtinUses.push_back(
            {std::string(module), std::string(lastNameOf(node)), node->position});
      if (isNamed(node->as<Member>()->object, "require"))
        accountedFor.insert(node->as<Member>()->object);
      break;
    case NodeKind::Identifier:
    case NodeKind::Template:
    case NodeKind::Binary:
    case NodeKind::New:
      break;
    default:
      return;
    }
    if (!accountedFor.contains(node))
      visitValue(node);
  }

  void visitValue(Node *node) {
    if (auto *identifier = node->tryAs<Identifier>()) {
      // The parameters of a CommonJS file are written nowhere.
      if (node->position == 0 && std::ranges::count(program.topLevel->parameters, node) != 0)
        return;
      found.passesRequireOn |= isRequire(node) == Certainty::Yes;
      if (!identifier->variable)
        found.builtinUses.push_back({"", std::string(identifier->name->text), node->position});
      if (auto alias = builtins.find(identifier->variable);
          alias != builtins.end() && !alias->second.member.empty())
        found.builtinUses.push_back(
            {std::string(alias->second.module), std::string(alias->second.member), node->position});
    }
    if (KnownText text = texts.evaluate(node, accountedFor);
        text.isAnchored && !deferred.contains(node))
      add(Reference::Kind::Path, std::move(text), node->position, true);
  }

  const Program &program;
  TextEvaluator texts;
  References found;
  std::unordered_map<Variable *, BuiltinAlias> builtins;
  /// Expressions that are part of a larger one that has been dealt with.
  std::unordered_set<Node *> accountedFor;
  std::unordered_set<Node *> deferred;
  std::vector<std::string> written;
};

} // namespace
} // namespace kiln::syntax

namespace kiln {

References findReferences(const syntax::Program &program, const std::string &path) {
  return syntax::ReferenceFinder(program, path).run();
}

std::string_view commonFolder(std::string_view folder, std::string_view path) {
  while (folder != "/" && !isWithin(path, folder))
    folder = folderOf(folder);
  return folder;
}

} // namespace kiln
