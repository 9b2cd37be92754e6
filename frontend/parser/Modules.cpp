//===- Modules.cpp - Imports and exports ----------------------------------===//
//
// An anonymous default export is held by a variable named `default`, which no
// program can spell.
//
//===----------------------------------------------------------------------===//

#include "frontend/parser/Parser.h"

#include "frontend/source/Unicode.h"

#include <utility>

namespace kiln::syntax {

Node *Parser::parseModuleItem() {
  uint32_t position = token().start;
  if (eat(TokenKind::Export))
    return parseExport();
  if (!at(TokenKind::Import))
    return parseStatement(Placement::List);
  if (TokenKind next = lexer.peek().kind; next == TokenKind::LeftParen || next == TokenKind::Dot)
    return parseStatement(Placement::List);
  advance();
  parseImport();
  return make<Empty>(position);
}

void Parser::addImport(Identifier *local, Name *importName) {
  declare(local, VariableKind::Import);
  program.imports.push_back(
      {.position = local->position, .importName = importName, .localName = local->name});
}

void Parser::parseImport() {
  size_t first = program.imports.size();
  if (!at(TokenKind::String)) {
    bool hasDefault = at(TokenKind::Identifier);
    if (hasDefault)
      addImport(parseIdentifier(), names.defaultWord);
    if (!hasDefault || eat(TokenKind::Comma)) {
      if (eat(TokenKind::Star)) {
        expectWord(names.as);
        addImport(parseIdentifier(), nullptr);
      } else {
        parseNamedImports();
      }
    }
    expectWord(names.from);
  }
  uint32_t request = parseModuleRequest();
  for (ModuleEntry &entry : std::span(program.imports).subspan(first))
    entry.request = request;
}

void Parser::parseNamedImports() {
  expect(TokenKind::LeftBrace);
  while (before(TokenKind::RightBrace)) {
    Name *importName = nullptr;
    if (!at(TokenKind::Identifier) || lexer.peek().kind == TokenKind::Identifier) {
      importName = parseExportName();
      expectWord(names.as);
    }
    Identifier *local = parseIdentifier();
    addImport(local, importName ? importName : local->name);
    if (!eat(TokenKind::Comma))
      break;
  }
  expect(TokenKind::RightBrace);
}

Name *Parser::parseExportName() {
  if (!at(TokenKind::String) && !token().isIdentifierName()) {
    unexpected();
    return names.empty;
  }
  Name *name = token().name;
  std::u16string units = unicode::toUtf16(name->text);
  if (unicode::toUtf16(unicode::toUtf8(units)) != units)
    fail(token().start, "Invalid module export name: contains unpaired surrogate");
  advance();
  return name;
}

/// The specifier, its attributes and the end of the statement.
uint32_t Parser::parseModuleRequest() {
  auto parseString = [&] {
    if (at(TokenKind::String))
      return parseLiteral()->text;
    unexpected();
    return names.empty;
  };
  uint32_t position = token().start;
  ModuleRequest request{parseString(), {}, position};
  if (eat(TokenKind::With)) {
    expect(TokenKind::LeftBrace);
    std::unordered_set<Name *> keys;
    while (before(TokenKind::RightBrace)) {
      Name *key = parseExportName();
      if (!keys.insert(key).second)
        fail(previousStart, "Import attributes have duplicate key '{}'", key->text);
      expect(TokenKind::Colon);
      request.attributes.insert(request.attributes.end(), {key, parseString()});
      if (!eat(TokenKind::Comma))
        break;
    }
    expect(TokenKind::RightBrace);
  }
  expectSemicolon();
  program.requests.push_back(std::move(request));
  return program.requests.size() - 1;
}

void Parser::addExport(ModuleEntry entry) {
  if (entry.exportName && !exportedNames.insert(entry.exportName).second)
    fail(entry.position, "Duplicate export of '{}'", entry.exportName->text);
  program.exports.push_back(entry);
}

Node *Parser::parseExport() {
  uint32_t position = token().start;
  if (eat(TokenKind::Default))
    return parseDefaultExport();
  if (at(TokenKind::LeftBrace)) {
    parseExportList();
    return make<Empty>(position);
  }
  if (eat(TokenKind::Star)) {
    Name *name = eatWord(names.as) ? parseExportName() : nullptr;
    expectWord(names.from);
    addExport({.position = position, .request = parseModuleRequest(), .exportName = name});
    return make<Empty>(position);
  }

  auto exportLocal = [&](Name *name, uint32_t at) {
    addExport({.position = at, .exportName = name, .localName = name});
  };
  Node *statement = parseStatement(Placement::List);
  if (auto *function = statement->tryAs<FunctionDeclaration>()) {
    exportLocal(function->variable->name, position);
    return statement;
  }
  auto *declaration = statement->tryAs<Declaration>();
  if (!declaration || declaration->variableKind > VariableKind::Const)
    return fail(position, "Unexpected token 'export'");
  for (Node *declarator : declaration->declarators)
    forEachBoundName(declarator->as<Declarator>()->target,
                     [&](Identifier *name) { exportLocal(name->name, name->position); });
  return statement;
}

Node *Parser::parseDefaultExport() {
  uint32_t position = previousStart;
  addExport(
      {.position = position, .exportName = names.defaultWord, .localName = names.defaultWord});
  size_t entry = program.exports.size() - 1;
  bool isFunction = at(TokenKind::Function);
  if (atWord(names.async)) {
    Token next = lexer.peek();
    isFunction = next.kind == TokenKind::Function && !next.followsNewline;
  }
  if (isFunction || at(TokenKind::Class)) {
    Node *declaration = isFunction ? parseFunctionDeclaration(/*isDefaultExport=*/true)
                                   : parseClassDeclaration(/*isDefaultExport=*/true);
    program.exports[entry].localName = state->scope->variables.back()->name;
    return declaration;
  }
  auto *name = make<Identifier>(position, names.defaultWord);
  Node *value = parseAssignment();
  expectSemicolon();
  nameIfAnonymous(value, names.defaultWord);
  declare(name, VariableKind::Const);
  return make<Declaration>(position, VariableKind::Const,
                           listOf(make<Declarator>(position, name, value)));
}

void Parser::parseExportList() {
  size_t first = program.exports.size();
  uint32_t firstUnusableLocal = kNone;
  advance();
  while (before(TokenKind::RightBrace)) {
    uint32_t position = token().start;
    if (!at(TokenKind::Identifier))
      firstUnusableLocal = std::min(firstUnusableLocal, position);
    Name *local = parseExportName();
    Name *exported = eatWord(names.as) ? parseExportName() : local;
    addExport({.position = position, .exportName = exported, .localName = local});
    if (!eat(TokenKind::Comma))
      break;
  }
  expect(TokenKind::RightBrace);
  if (!eatWord(names.from)) {
    if (firstUnusableLocal != kNone)
      fail(firstUnusableLocal, "Invalid module export name without 'from' clause");
    return expectSemicolon();
  }
  uint32_t request = parseModuleRequest();
  for (ModuleEntry &entry : std::span(program.exports).subspan(first)) {
    entry.request = request;
    entry.importName = std::exchange(entry.localName, nullptr);
  }
}

/// Exporting an import passes it on, rather than exporting this module's copy.
void Parser::finishExports() {
  std::unordered_map<Name *, const ModuleEntry *> imports;
  for (const ModuleEntry &entry : program.imports)
    imports[entry.localName] = &entry;
  for (ModuleEntry &entry : program.exports) {
    if (!entry.localName)
      continue;
    if (auto import = imports.find(entry.localName); import != imports.end()) {
      entry.request = import->second->request;
      entry.importName = import->second->importName;
      entry.localName = nullptr;
    } else if (Variable *variable = state->scope->find(entry.localName)) {
      variable->isExported = true;
    } else {
      fail(entry.position, "Export '{}' is not defined in module", entry.localName->text);
    }
  }
}

} // namespace kiln::syntax
