//===- SourceSpelling.cpp - How the source names the value at fault -------===//

#include "runtime/vm/SourceSpelling.h"

#include <cctype>

namespace kiln {
namespace {

constexpr std::string_view kUnnamed = "(intermediate value)";
constexpr size_t kMaxSpelling = 400;

bool isNameCharacter(char c) {
  auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) || c == '_' || c == '$' || c == '#' || byte >= 0x80;
}

std::string_view trimEnd(std::string_view text) {
  while (!text.empty() && std::isspace(static_cast<unsigned char>(text.back())))
    text.remove_suffix(1);
  return text;
}

std::string_view trailingName(std::string_view text) {
  size_t start = text.size();
  while (start > 0 && isNameCharacter(text[start - 1]))
    --start;
  return text.substr(start);
}

/// Whether a bracket after `text` continues an expression, rather than starting one.
bool endsInOperand(std::string_view text) {
  std::string_view name = trailingName(text);
  for (std::string_view keyword : {"return", "typeof", "await", "yield", "void", "throw", "else",
                                   "in", "of", "case", "do", "new", "delete"})
    if (name == keyword)
      return false;
  return !name.empty() || text.ends_with(')') || text.ends_with(']');
}

/// Where the bracket that ends `text` was opened, or npos.
size_t openingBracket(std::string_view text) {
  int depth = 0;
  for (size_t i = text.size(); i-- > 0;) {
    depth += text[i] == ')' || text[i] == ']';
    if ((text[i] == '(' || text[i] == '[') && --depth == 0)
      return i;
  }
  return std::string_view::npos;
}

std::string spellIndex(std::string_view index) {
  bool isString = index.size() >= 2 && (index[0] == '"' || index[0] == '\'') &&
                  index.find(index[0], 1) == index.size() - 1;
  return isString ? "." + std::string(index.substr(1, index.size() - 2))
                  : "[" + std::string(index) + "]";
}

/// The member and call chain that `text` ends with.
std::string spellChain(std::string_view text) {
  std::string spelling;
  while (spelling.size() < kMaxSpelling) {
    text = trimEnd(text);
    if (std::string_view name = trailingName(text); !name.empty()) {
      spelling.insert(0, name);
      text = trimEnd(text.substr(0, text.size() - name.size()));
      if (!text.ends_with('.') || text.ends_with("..."))
        return spelling;
      std::string_view dot = text.ends_with("?.") ? "?." : ".";
      spelling.insert(0, dot);
      text.remove_suffix(dot.size());
      continue;
    }
    size_t open = text.ends_with(')') || text.ends_with(']') ? openingBracket(text)
                                                              : std::string_view::npos;
    if (open == std::string_view::npos)
      break;
    std::string_view inner = text.substr(open + 1, text.size() - open - 2);
    bool isCall = text[open] == '(';
    text = trimEnd(text.substr(0, open));
    if (!endsInOperand(text))
      return isCall ? std::string(kUnnamed) + spelling : "[" + std::string(inner) + "]" + spelling;
    spelling.insert(0, isCall ? "(...)" : spellIndex(inner));
  }
  return spelling.empty() ? spelling : std::string(kUnnamed) + spelling;
}

} // namespace

std::string spellCallee(std::string_view source, size_t position) {
  while (position < source.size() && isNameCharacter(source[position]))
    ++position;
  return spellChain(source.substr(0, position));
}

std::string spellOperand(std::string_view source, size_t position) {
  std::string_view text = source.substr(std::min(position, source.size()));
  for (std::string_view prefix : {"new ", "..."})
    if (text.starts_with(prefix))
      text.remove_prefix(prefix.size());
  size_t end = 0;
  while (end < text.size() && (isNameCharacter(text[end]) || text[end] == '.'))
    ++end;
  return std::string(text.substr(0, end));
}

} // namespace kiln
