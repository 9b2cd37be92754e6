//===- SavedProfile.cpp - A run's feedback, read from a file --------------===//

#include "analysis/profile/SavedProfile.h"

#include "analysis/facts/ProfileFormat.h"
#include "analysis/profile/ProfileJson.h"
#include "runtime/node/EmbeddedFiles.h"

namespace kiln {

using nlohmann::json;

TypeSet parseTypes(const json &value) {
  if (value == "All")
    return types::All;
  std::string text = "|" + value.get<std::string>() + "|";
  TypeSet types;
  for (size_t i = 0; i < std::size(profile_format::kTypeNames); ++i)
    for (size_t at = 0; (at = text.find(profile_format::kTypeNames[i], at + 1)) != SIZE_MAX;)
      if (text[at - 1] == '|' && text[at + profile_format::kTypeNames[i].size()] == '|')
        types |= TypeSet(static_cast<ValueType>(i));
  return types;
}

const json &partOf(const json &owner, const char *name) {
  static const json kNothing = json::array();
  auto found = owner.find(name);
  return found != owner.end() ? *found : kNothing;
}

namespace {

/// A profile's numbers are integers, and it nests little. The JSON library would convert any other
/// number without a check of its range, and copy any depth by recursion.
bool isTame(const json &value, int depthLeft = 16) {
  if (!value.is_structured())
    return !value.is_number_float();
  return depthLeft > 0 && std::all_of(value.begin(), value.end(), [&](const json &member) {
           return isTame(member, depthLeft - 1);
         });
}

FunctionProfile parseFunction(const json &entry, size_t layoutCount) {
  FunctionProfile function{
      .name = entry.at("name"),
      .identity = {entry.at("hash").get<std::string>(), entry.value("twin", 0U)},
      .microseconds = entry.value("microseconds", uint64_t{0}),
      .id = entry.value("id", kNone),
      .code = entry.value("code", "")};
  for (const json &item : partOf(entry, "sites")) {
    SiteProfile site{.at = item.at("at"), .opcode = item.at("op"), .count = item.at("count")};
    for (const json &input : partOf(item, "inputs"))
      site.inputs.push_back(parseTypes(input));
    if (item.contains("result"))
      site.result = parseTypes(item["result"]);
    for (size_t layout : partOf(item, "shapes"))
      if (layout < layoutCount)
        site.shapes.push_back(layout);
    site.hasOtherShapes = item.value("otherShapes", false);
    function.sites.push_back(std::move(site));
  }
  std::ranges::stable_sort(function.sites, {}, &SiteProfile::at);
  for (const json &item : partOf(entry, "deopts"))
    function.deopts.push_back({item.at("at"), item.at("reason"), item.at("count")});
  return function;
}

/// How many of their last components two paths share.
size_t sharedTail(std::string_view a, std::string_view b) {
  auto difference = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first;
  return std::count(a.rbegin(), difference, '/');
}

std::map<std::pair<std::string, uint32_t>, uint32_t> indicesByIdentity(Image image) {
  std::map<std::pair<std::string, uint32_t>, uint32_t> indices;
  for (auto &identity : profile_format::identitiesOf(image))
    indices.emplace(std::move(identity), indices.size());
  return indices;
}

} // namespace

std::optional<std::string> SavedProfile::parse(std::string_view text) {
  try {
    json root = json::parse(text);
    if (!root.is_object() || root.value("format", "") != profile_format::kName)
      return "it is not a kiln profile";
    if (!isTame(root))
      return kDamagedProfile;
    if (int version = root.at("version"); version < 1 || version > profile_format::kVersion)
      return "it has version " + std::to_string(version) + ", and this kiln reads up to version " +
             std::to_string(profile_format::kVersion);
    if (root.at("checksum") !=
        profile_format::hashOf(text.substr(0, text.rfind(profile_format::kChecksumPrefix))))
      return "it is damaged: its checksum is wrong";
    for (const json &layout : partOf(root, "layouts")) {
      layouts.emplace_back();
      for (const json &key : layout)
        layouts.back().push_back(key.is_null() ? "" : key.get<std::string>());
    }
    for (const json &file : root.at("files")) {
      std::vector<FunctionProfile> &functions = files[file.at("path").get<std::string>()];
      if (const json &text = partOf(file, "text"); text.size() == 1 || text.size() == 3)
        evaluated[file["path"]] = text;
      for (const json &function : file.at("functions"))
        functions.push_back(parseFunction(function, layouts.size()));
    }
    if (root.contains("facts"))
      facts = std::make_shared<json>(std::move(root["facts"]));
  } catch (const json::exception &) {
    return kDamagedProfile;
  }
  return std::nullopt;
}

std::pair<const FileProfile *, SavedProfile::Likeness>
SavedProfile::findFile(const std::string &path, Image image) const {
  auto indices = indicesByIdentity(image);
  // The run may have been that of an executable, or of a copy in another folder.
  const FileProfile *best = nullptr;
  Likeness bestScore;
  for (const auto &[name, functions] : files) {
    size_t tail = sharedTail(name, path);
    bool isSame = name == path || (name.starts_with(kEmbeddedRoot) &&
                                   path.ends_with(name.substr(kEmbeddedRoot.size())));
    auto isFresh = [&](const FunctionProfile &each) { return indices.contains(each.identity); };
    Likeness score(tail == 0 ? 0 : std::ranges::count_if(functions, isFresh), tail);
    score.first += name == path ? indices.size() : 0;
    if ((isSame || score.first != 0) && score > bestScore) {
      best = &functions;
      bestScore = score;
    }
  }
  return {best, bestScore};
}

std::vector<const FunctionProfile *>
SavedProfile::match(const std::string &path, Image image,
                    std::vector<const FunctionProfile *> &stale) const {
  static const FileProfile kNoFile;
  const FileProfile *file = findFile(path, image).first;
  return matchFile(file != nullptr ? *file : kNoFile, image, stale);
}

std::vector<const FunctionProfile *> matchFile(const FileProfile &file, Image image,
                                               std::vector<const FunctionProfile *> &stale) {
  auto indices = indicesByIdentity(image);
  std::vector<const FunctionProfile *> matched(indices.size());
  for (const FunctionProfile &function : file) {
    if (auto found = indices.find(function.identity); found != indices.end())
      matched[found->second] = &function;
    else
      stale.push_back(&function);
  }
  return matched;
}

} // namespace kiln
