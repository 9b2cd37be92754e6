//===- SourceSpelling.cpp - How the source names the value at fault -------===//

#include "runtime/core/vm/SourceSpelling.h"

#include <algorithm>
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

/// Where the string that ends `text` was opened, or npos.
size_t openingQuote(std::string_view text) {
  bool isString = text.size() >= 2 && (text.back() == '"' || text.back() == '\'');
  return isString ? text.rfind(text.back(), text.size() - 2) : std::string_view::npos;
}

std::string spellIndex(std::string_view index) {
  return openingQuote(index) == 0 ? "." + std::string(index.substr(1, index.size() - 2))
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
    if (size_t quote = openingQuote(text); quote != std::string_view::npos)
      return '"' + std::string(text.substr(quote + 1, text.size() - quote - 2)) + '"' + spelling;
    size_t open =
        text.ends_with(')') || text.ends_with(']') ? openingBracket(text) : std::string_view::npos;
    if (open == std::string_view::npos)
      break;
    std::string_view inner = text.substr(open + 1, text.size() - open - 2);
    bool isCall = text[open] == '(';
    text = trimEnd(text.substr(0, open));
    // Bundlers call imports in this way.
    if (isCall && !endsInOperand(text) && inner.starts_with("0,"))
      return "(0 , " + spellChain(inner) + ")" + spelling;
    if (!endsInOperand(text))
      return isCall ? std::string(kUnnamed) + spelling : "[" + std::string(inner) + "]" + spelling;
    spelling.insert(0, isCall ? "(...)" : spellIndex(inner));
  }
  return spelling.empty() ? spelling : std::string(kUnnamed) + spelling;
}

std::string_view trimStart(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

std::string_view leadingName(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, isNameCharacter)};
}

/// What follows the bracket that closes the one that starts `text`.
std::string_view afterBrackets(std::string_view text) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += text[i] == '(' || text[i] == '[' || text[i] == '{';
    if ((text[i] == ')' || text[i] == ']' || text[i] == '}') && --depth == 0)
      return text.substr(i + 1);
  }
  return text.substr(text.size());
}

} // namespace

bool isCalled(SourcePlace place) {
  return place.after().substr(leadingName(place.after()).size()).starts_with('(');
}

std::string spellCallee(SourcePlace place) {
  std::string_view callee =
      place.source.substr(0, place.position + leadingName(place.after()).size());
  if (callee.ends_with("?."))
    callee.remove_suffix(2);
  return spellChain(callee);
}

std::string spellOperand(SourcePlace place) {
  std::string_view rest = place.after();
  for (std::string_view prefix : {"new ", "..."})
    if (rest.starts_with(prefix))
      rest.remove_prefix(prefix.size());
  if (leadingName(rest).empty())
    return "";
  while (!leadingName(rest).empty() || rest.starts_with('.') || rest.starts_with('['))
    rest = rest[0] == '[' ? afterBrackets(rest) : rest.substr(1);
  return spellChain({place.source.begin(), rest.begin()});
}

bool isNestedPattern(SourcePlace place) { return trimEnd(place.before()).ends_with(':'); }

std::string spellFirstKey(SourcePlace place) {
  return std::string(
      place.after().starts_with('{') ? leadingName(trimStart(place.after().substr(1))) : "");
}

std::string spellInitializer(SourcePlace place) {
  if (!place.after().starts_with('{') && !place.after().starts_with('['))
    return "";
  std::string_view rest = trimStart(afterBrackets(place.after()));
  if (!rest.starts_with('='))
    return "";
  rest = trimStart(rest.substr(1));
  return spellOperand({place.source, place.source.size() - rest.size()});
}

} // namespace kiln
