//===- TextEvaluator.cpp - What a specifier or a path will be -------------===//

#include "driver/graph/TextEvaluator.h"

#include "runtime/modules/Paths.h"

namespace kiln::syntax {
namespace {

/// The nodes that one evaluation may visit.
constexpr uint32_t kMaxEvaluationSteps = 100;

/// Functions that give the same place in another spelling.
constexpr std::string_view kRespellings[] = {"fileURLToPath", "pathToFileURL", "normalize",
                                             "realpathSync", "String"};

} // namespace

TextEvaluator::TextEvaluator(const std::string &path) : highestFolder(folderOf(path)), path(path) {}

void TextEvaluator::noteStore(Node *target, Node *value) {
  auto *identifier = target->tryAs<Identifier>();
  if (!identifier || !identifier->variable || !value ||
      identifier->variable->kind == VariableKind::Parameter)
    return;
  if (auto [entry, isFirst] = values.emplace(identifier->variable, value); !isFirst)
    entry->second = nullptr;
}

Node *TextEvaluator::soleValueOf(Node *identifier) const {
  auto found =
      values.find(identifier->is<Identifier>() ? identifier->as<Identifier>()->variable : nullptr);
  return found == values.end() ? nullptr : found->second;
}

bool TextEvaluator::isModuleVariable(Node *node, std::string_view name) {
  if (!isNamed(node, name))
    return false;
  Variable *variable = node->as<Identifier>()->variable;
  return !variable || (variable->kind == VariableKind::Parameter &&
                       variable->scope->function->functionKind == FunctionKind::TopLevel);
}

std::string TextEvaluator::follow(std::string_view folder, std::string_view relative) {
  std::string reached = resolvePathFrom("/", folder);
  for (std::string_view rest = relative; !rest.empty();) {
    std::string_view step = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(step.size() + 1, rest.size()));
    reached = resolvePathFrom(reached, step);
    highestFolder = std::string(commonFolder(highestFolder, reached));
  }
  return relative.ends_with('/') ? reached + '/' : reached;
}

KnownText TextEvaluator::evaluate(Node *node, std::unordered_set<Node *> &parts) {
  anchoredParts = &parts;
  stepsLeft = kMaxEvaluationSteps;
  KnownText result = evaluateForm(node);
  // Text that was only put together may still hold dots.
  if (std::string_view text = result.text; result.isAnchored) {
    size_t start = commonFolder(folderOf(path), text).size();
    result.text = follow(text.substr(0, start), text.substr(start));
  }
  return result;
}

KnownText TextEvaluator::evaluate(Node *node) {
  if (stepsLeft == 0)
    return {};
  --stepsLeft;
  return evaluateForm(node);
}

KnownText TextEvaluator::concatenate(NodeList pieces) {
  KnownText result{""};
  for (Node *piece : pieces) {
    KnownText next = evaluate(piece);
    if (next.isAnchored && (result.text.empty() || result.text == kFileScheme)) {
      anchoredParts->insert(piece);
      result = next;
    } else {
      result.text += next.isAnchored ? KnownText().text : next.text;
    }
  }
  return result;
}

KnownText TextEvaluator::evaluateForm(Node *node) {
  if (Name *text = stringValue(node))
    return {std::string(text->text)};
  switch (node->kind) {
  case NodeKind::Identifier:
    if (isModuleVariable(node, "__dirname"))
      return {std::string(folderOf(path)), true};
    if (isModuleVariable(node, "__filename"))
      return {path, true};
    return soleValueOf(node) ? evaluate(soleValueOf(node)) : KnownText();
  case NodeKind::Template:
    return concatenate(node->as<Template>()->parts);
  case NodeKind::Binary: {
    Node *operands[] = {node->as<Binary>()->left, node->as<Binary>()->right};
    return node->as<Binary>()->op == TokenKind::Plus ? concatenate(operands) : KnownText();
  }
  case NodeKind::Member:
    return evaluateMember(node->as<Member>());
  case NodeKind::Call:
    return evaluateCall(node->as<Call>());
  case NodeKind::New: {
    NodeList arguments = node->as<New>()->arguments;
    if (lastNameOf(node->as<New>()->callee) != "URL" || arguments.empty())
      return {};
    KnownText base = concatenate(arguments.last(1));
    if (!base.isAnchored || arguments.size() == 1)
      return base.isAnchored ? base : KnownText();
    std::string relative = evaluate(arguments[0]).text;
    bool isFolder = fileNameOf(relative) == "." || fileNameOf(relative) == "..";
    return {follow(folderOf(base.text), percentDecoded(relative) + (isFolder ? "/" : "")), true};
  }
  default:
    return {};
  }
}

KnownText TextEvaluator::evaluateMember(Member *member) {
  std::string_view name = lastNameOf(member);
  bool isMeta = member->object->is<ImportMeta>();
  if (isMeta || isModuleVariable(member->object, "module")) {
    if (name == "filename" || (isMeta && name == "url"))
      return {path, true};
    if (name == (isMeta ? "dirname" : "path"))
      return {std::string(folderOf(path)), true};
  }
  if (name != "href" && name != "pathname")
    return {};
  KnownText url = concatenate({&member->object, 1});
  return url.isAnchored ? url : KnownText();
}

KnownText TextEvaluator::evaluateCall(Call *call) {
  std::string_view name = lastNameOf(call->callee);
  // Bundlers number the names that clash: `join$1`, `dirname2`.
  name = name.substr(0, name.find_last_not_of("$0123456789") + 1);
  NodeList arguments = call->arguments;
  if (name == "toString" && call->callee->is<Member>())
    arguments = {&call->callee->as<Member>()->object, 1};
  else if (name != "join" && name != "resolve" && name != "dirname" &&
           std::ranges::count(kRespellings, name) == 0)
    return {};
  KnownText result = concatenate(arguments.first(std::min<size_t>(arguments.size(), 1)));
  if (!result.isAnchored)
    return {};
  if (name == "dirname")
    result.text = follow(result.text, "..");
  for (Node *argument :
       arguments.subspan(name == "join" || name == "resolve" ? 1 : arguments.size())) {
    KnownText step = evaluate(argument);
    result.text = follow(result.text, step.isAnchored ? KnownText().text : step.text);
  }
  return result;
}

} // namespace kiln::syntax
