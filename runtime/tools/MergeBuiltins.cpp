//===- MergeBuiltins.cpp - Turn the declarations into tables --------------===//
//
// Usage: kiln-merge-builtins INFOS.cpp ENTRIES.cpp DECLARATIONS...
//
// INFOS.cpp holds what the compiler knows (BuiltinInfo.h). ENTRIES.cpp holds an
// entry for each native, and the tables that realms are populated from (Tables.h).
//
//===----------------------------------------------------------------------===//

#include "runtime/tools/Declaration.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace kiln::generator {
namespace {

struct IntrinsicObject {
  std::string_view id;
  std::string_view path;
  std::string_view parent;
};

constexpr IntrinsicObject kIntrinsics[] = {
#define KILN_INTRINSIC_OBJECT(Name, path, Make, Parent) {#Name, path, #Parent},
#include "runtime/core/state/IntrinsicObjects.def"
};

const IntrinsicObject *findIntrinsic(std::string_view pathOrId) {
  for (const IntrinsicObject &intrinsic : kIntrinsics)
    if (intrinsic.path == pathOrId || intrinsic.id == pathOrId)
      return &intrinsic;
  return nullptr;
}

std::string quoted(std::string_view text) { return '"' + std::string(text) + '"'; }

std::string entrySymbol(const Declaration &native) { return "kilnEntry_" + native.function; }

/// "int" for both "int" and "Result<int>".
std::string_view payloadOf(std::string_view type) {
  constexpr std::string_view kWrapper = "Result<";
  return type.starts_with(kWrapper)
             ? type.substr(kWrapper.size(), type.size() - kWrapper.size() - 1)
             : type;
}

std::string typedSignature(const Declaration &builtin) {
  if (builtin.typedSymbol.empty())
    return "\"\", BuiltinReturn::Value, true";
  const std::map<std::string_view, char> kLetters = {
      {"Runtime &", 'r'}, {"This", 't'}, {"Value", 'v'}, {"double", 'd'}};
  const std::map<std::string_view, std::string> kReturns = {{"void", "Void"},
                                                            {"bool", "Bool"},
                                                            {"int", "Int32"},
                                                            {"double", "Double"},
                                                            {"Value", "Value"}};
  std::string letters;
  for (const std::string &type : splitFields(builtin.parameterTypes, ','))
    letters += kLetters.at(type);
  std::string_view payload = payloadOf(builtin.returnType);
  return quoted(letters) +
         ", BuiltinReturn::" + (payload.ends_with('*') ? "Pointer" : kReturns.at(payload)) +
         (payload == builtin.returnType ? ", false" : ", true");
}

/// Any cell pointer is returned alike, and its type is not part of the symbol. So the generated
/// file needs no header for it.
std::string prototypeOf(const Declaration &native) {
  std::string type = native.returnType;
  if (std::string_view payload = payloadOf(native.returnType); payload.ends_with('*'))
    type.replace(type.find(payload), payload.size(), "Cell *");
  return type + ' ' + native.function + '(' + native.parameterTypes + ");\n";
}

std::string entryDefinition(const Declaration &native) {
  const std::map<std::string_view, std::string> kFixed = {{"Runtime &", "rt"},
                                                          {"This", "This{self}"},
                                                          {"NewTarget", "NewTarget{newTarget}"},
                                                          {"CallArgs", "args"}};
  std::string conversions;
  std::string call = native.function + '(';
  int next = 0;
  for (const std::string &type : splitFields(native.parameterTypes, ',')) {
    if (call.back() != '(')
      call += ", ";
    if (kFixed.contains(type)) {
      call += kFixed.at(type);
      continue;
    }
    std::string argument = "args[" + std::to_string(next) + ']';
    if (type == "double") {
      std::string number = "number" + std::to_string(next);
      conversions.append("  double ").append(number).append(" = TRY(toNumber(rt, ");
      conversions.append(argument).append("));\n");
      argument = number;
    }
    call += argument;
    ++next;
  }
  call += ')';
  return "extern \"C\" Result<Value> " + entrySymbol(native) +
         "(Runtime &rt, Function *, Value self, const Value *values, uint32_t count, "
         "Value newTarget) {\n  [[maybe_unused]] CallArgs args(values, count);\n" +
         conversions +
         (native.returnType == "void" ? "  " + call + ";\n  return Value::undefined();\n}\n"
                                      : "  return boxResult(" + call + ");\n}\n");
}

class Merger {
public:
  explicit Merger(std::vector<Declaration> all) : declarations(std::move(all)) {
    for (const Declaration &declaration : declarations)
      if (declaration.isBuiltin())
        builtins.push_back(&declaration);
    for (Declaration &declaration : declarations)
      if (const IntrinsicObject *owner = findIntrinsic(declaration.owner))
        declaration.owner = owner->path;
  }

  bool check() const {
    std::set<std::string> seen;
    bool isValid = true;
    auto reject = [&](const Declaration &declaration, const std::string &message) {
      reportError(declaration.location, message);
      isValid = false;
    };
    for (const Declaration &declaration : declarations) {
      const std::string &owner = holderOf(declaration);
      std::string property = declaration.owner + '.' + declaration.name;
      if (!findIntrinsic(owner))
        reject(declaration, "'" + owner + "' is not in IntrinsicObjects.def");
      else if (declaration.role == "Alias" && idOf(declaration) == builtins.size())
        reject(declaration, "an alias needs a method declared on the same function");
      else if (declaration.role != "SetUp" &&
               !seen.insert(property + (declaration.role == "Setter" ? "=" : "")).second)
        reject(declaration, "'" + property + "' is declared twice");
    }
    return isValid;
  }

  std::string infos() const {
    std::string text = "// Generated by kiln-merge-builtins.\n"
                       "#include \"runtime/builtins/BuiltinInfo.h\"\n\n"
                       "namespace kiln {\nstatic constexpr BuiltinInfo kInfos[] = {\n";
    for (const Declaration *builtin : builtins)
      text += "  {" + quoted(builtin->owner) + ", " + quoted(builtin->name) +
              ", BuiltinRole::" + builtin->role + ", " + builtin->length +
              ", BuiltinResult::" + builtin->result + ", BuiltinEffects::" + builtin->effects +
              ", " + quoted(builtin->isNative() ? entrySymbol(*builtin) : "") + ", " +
              quoted(builtin->typedSymbol) + ", " +
              (builtin->isNative() ? "UINT32_MAX" : builtin->scriptFunction) + ", " +
              typedSignature(*builtin) + "},\n";
    return text + "};\nstd::span<const BuiltinInfo> builtinInfos() { return kInfos; }\n}\n";
  }

  std::string entries() const {
    std::string text = "// Generated by kiln-merge-builtins.\n"
                       "#include \"runtime/builtins/Tables.h\"\n\nnamespace kiln {\n";
    text += nativeDefinitions() + "const BuiltinRecord kBuiltinRecords[] = {\n";
    for (const Declaration *builtin : builtins)
      text += "  {" + (builtin->isNative() ? entrySymbol(*builtin) : "nullptr") + ", " +
              quoted(builtin->name) + ", BuiltinRole::" + builtin->role + ", " + builtin->length +
              ", " + (builtin->isNative() ? "0" : builtin->scriptFunction) + "},\n";
    text += "};\nconst size_t kBuiltinCount = std::size(kBuiltinRecords);\n";

    text += "const void *typedAddressOf(BuiltinId id) {\n"
            "  static const void *const kAddresses[] = {\n";
    for (const Declaration *builtin : builtins)
      text += builtin->typedSymbol.empty()
                  ? "    nullptr,\n"
                  : "    reinterpret_cast<const void *>(" + builtin->function + "),\n";
    text += "  };\n  return kAddresses[static_cast<size_t>(id)];\n}\n";

    std::string rows;
    for (const IntrinsicObject &intrinsic : kIntrinsics)
      rows += intrinsicRow(intrinsic, text);
    return text + "constinit const IntrinsicRecord kIntrinsicRecords[] = {\n" + rows + "};\n}\n";
  }

private:
  /// A constructor belongs to the intrinsic that it is.
  static const std::string &holderOf(const Declaration &declaration) {
    return declaration.role == "Constructor" ? declaration.name : declaration.owner;
  }

  size_t idOf(const Declaration &declaration) const {
    auto matches = [&](const Declaration *builtin) {
      return declaration.isBuiltin() ? builtin == &declaration
                                     : builtin->function == declaration.function;
    };
    return std::ranges::find_if(builtins, matches) - builtins.begin();
  }

  std::string nativeDefinitions() const {
    std::string text;
    std::set<std::string> declared;
    std::set<std::string> defined;
    for (const Declaration &native : declarations) {
      if (!native.isNative())
        continue;
      if (declared.insert(native.function).second)
        text += prototypeOf(native);
      if (native.isBuiltin() && defined.insert(native.function).second)
        text += entryDefinition(native);
    }
    return text;
  }

  /// A constructor's prototype, or a prototype's constructor.
  static std::string_view partnerOf(const IntrinsicObject &intrinsic) {
    std::string id(intrinsic.id);
    const IntrinsicObject *partner = findIntrinsic(
        id.ends_with("Prototype") ? id.erase(id.rfind("Prototype")) : id + "Prototype");
    return partner ? partner->id : "None";
  }

  /// Appends the definitions that the row refers to.
  std::string intrinsicRow(const IntrinsicObject &intrinsic, std::string &definitions) const {
    std::string id(intrinsic.id);
    std::string constructor = "kNoBuiltin";
    std::string members;
    std::string setUps;
    for (const Declaration &declaration : declarations) {
      if (findIntrinsic(holderOf(declaration)) != &intrinsic)
        continue;
      std::string builtin = "BuiltinId{" + std::to_string(idOf(declaration)) + '}';
      if (declaration.role == "SetUp")
        setUps += "  " + declaration.function + "(rt, object);\n";
      else if (declaration.role == "Constructor")
        constructor = builtin;
      else
        members += "  {" + quoted(declaration.name) + ", " + builtin + "},\n";
    }
    if (!members.empty())
      definitions +=
          "static constexpr MemberRecord kMembersOf" + id + "[] = {\n" + members + "};\n";
    if (!setUps.empty())
      definitions +=
          "static void setUpAllOf" + id + "(Runtime &rt, Object *object) {\n" + setUps + "}\n";
    return "  {" + quoted(intrinsic.path) + ", " + (members.empty() ? "{}" : "kMembersOf" + id) +
           ", " + (setUps.empty() ? "nullptr" : "setUpAllOf" + id) + ", " + constructor +
           ", IntrinsicId::" + std::string(intrinsic.parent) +
           ", IntrinsicId::" + std::string(partnerOf(intrinsic)) + "},\n";
  }

  std::vector<Declaration> declarations;
  /// By BuiltinId.
  std::vector<const Declaration *> builtins;
};

bool run(const std::string &infosPath, const std::string &entriesPath, std::span<char *> lists) {
  std::vector<Declaration> all;
  for (const char *path : lists) {
    std::optional<std::string> text = readFile(path);
    if (!text)
      return false;
    std::optional<std::vector<Declaration>> declarations = deserialize(*text);
    if (!declarations) {
      reportError(path, "not a list of declarations");
      return false;
    }
    all.insert(all.end(), declarations->begin(), declarations->end());
  }
  Merger merger(std::move(all));
  return merger.check() && writeIfChanged(infosPath, merger.infos()) &&
         writeIfChanged(entriesPath, merger.entries());
}

} // namespace
} // namespace kiln::generator

int main(int argc, char **argv) {
  if (argc < 4) {
    kiln::generator::reportError(argv[0], "expected INFOS.cpp ENTRIES.cpp DECLARATIONS...");
    return 2;
  }
  return kiln::generator::run(argv[1], argv[2], {argv + 3, argv + argc}) ? 0 : 1;
}
