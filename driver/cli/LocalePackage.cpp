//===- LocalePackage.cpp - Cuts what a program needs out of ICU's data ----===//
//
// A package is a header, a count, and for each item the offsets of its name and of its
// bytes. The offsets start at the count, and the items are sorted by name.
//
//===----------------------------------------------------------------------===//

#include "driver/cli/LocalePackage.h"

#include "driver/cli/Files.h"
#include "runtime/node/Parts.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <ranges>
#include <sys/mman.h>
#include <unistd.h>

namespace kiln {
namespace {

struct PartData {
  std::string_view part;
  /// Where its bundles for each locale are. "." is the top.
  std::string_view folders;
  std::string_view items;
};

constexpr PartData kPartData[] = {
    {"collation", "coll", "coll/ucadata.icu"},
    {"segmentation", "brkitr", "brkitr/char.brk brkitr/word.brk brkitr/sent.brk"},
    {"formats", "curr unit zone",
     "curr/supplementalData.res currencyNumericCodes.res dayPeriods.res grammaticalFeatures.res "
     "metaZones.res numberingSystems.res pluralRanges.res plurals.res "
     "supplementalData.res units.res zoneinfo64.res"}};

/// What choosing a locale takes.
constexpr PartData kSharedData = {"", ".", "keyTypeData.res likelySubtags.res timezoneTypes.res"};

/// Items that are not bundles, but that only some languages need.
constexpr std::pair<std::string_view, std::string_view> kLanguageItems[] = {
    {"brkitr/cjdict.dict", "ja zh yue"}, {"brkitr/thaidict.dict", "th"},
    {"brkitr/laodict.dict", "lo"},       {"brkitr/khmerdict.dict", "km"},
    {"brkitr/burmesedict.dict", "my"},   {"brkitr/sent_el.brk", "el"},
    {"brkitr/word_fi_sv.brk", "fi sv"}};

struct Item {
  std::string_view name;
  std::string_view bytes;
};

template <typename T> T readAt(std::string_view bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// It is 31 MB, of which few pages are read.
std::string_view mapWholeData() {
  std::filesystem::path path = supportDirectory() / "icu.dat";
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  off_t size = file < 0 ? 0 : lseek(file, 0, SEEK_END);
  void *start = size == 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  if (start == MAP_FAILED)
    throw fileError("read", path);
  close(file);
  return {static_cast<const char *>(start), static_cast<size_t>(size)};
}

std::vector<Item> listItems(std::string_view table) {
  std::vector<Item> items(readAt<uint32_t>(table, 0));
  size_t end = table.size();
  for (size_t i = items.size(); i-- > 0;) {
    auto [name, start] = readAt<std::array<uint32_t, 2>>(table, 4 + 8 * i);
    items[i] = {table.data() + name, table.substr(start, end - start)};
    end = start;
  }
  return items;
}

/// `name` is without the package's own folder.
bool isWanted(std::string_view name, const PartData &data, const std::string &languages) {
  size_t slash = name.find('/');
  if (isAmongWords(data.items, name))
    return true;
  if (!isAmongWords(data.folders, slash == std::string_view::npos ? "." : name.substr(0, slash)))
    return false;
  for (auto [item, users] : kLanguageItems)
    if (name == item)
      return std::ranges::any_of(std::views::split(languages, ' '), [users](auto language) {
        return isAmongWords(users, {language.begin(), language.end()});
      });
  std::string_view file = name.substr(slash + 1);
  return file.ends_with(".res") &&
         isAmongWords(languages, file.substr(0, file.find_first_of("_.")));
}

std::string writePackage(std::string_view header, const std::vector<Item> &items) {
  constexpr size_t kAlignment = 16;
  std::vector<uint32_t> table(1 + 2 * items.size(), items.size());
  std::string package(header.size() + table.size() * sizeof(uint32_t), '\0');
  for (size_t i = 0; i < items.size(); ++i) {
    table[1 + 2 * i] = package.size() - header.size();
    package.append(items[i].name).push_back('\0');
  }
  for (size_t i = 0; i < items.size(); ++i) {
    package.resize((package.size() + kAlignment - 1) / kAlignment * kAlignment);
    table[2 + 2 * i] = package.size() - header.size();
    package.append(items[i].bytes);
  }
  std::ranges::copy(header, package.begin());
  std::memcpy(&package[header.size()], table.data(), table.size() * sizeof(uint32_t));
  return package;
}

} // namespace

std::string packLocaleData(std::span<const std::string_view> parts, std::string_view languages) {
  std::vector<PartData> needs;
  std::ranges::copy_if(kPartData, std::back_inserter(needs), [&](const PartData &data) {
    return std::ranges::count(parts, data.part) != 0;
  });
  if (needs.empty())
    return "";
  needs.push_back(kSharedData);
  // The pool, the root and the index are shared by all bundles. Norwegian's two inherit from `no`.
  std::string bundles = "pool root res en " + std::string(languages);
  if (isAmongWords(languages, "nb") || isAmongWords(languages, "nn"))
    bundles += " no";

  std::string_view whole = mapWholeData();
  auto headerSize = readAt<uint16_t>(whole, 0);
  std::vector<Item> items = listItems(whole.substr(headerSize));
  std::erase_if(items, [&](const Item &item) {
    return std::ranges::none_of(needs, [&](const PartData &data) {
      return isWanted(item.name.substr(item.name.find('/') + 1), data, bundles);
    });
  });
  for (auto word : std::views::split(languages, ' ')) {
    std::string language(word.begin(), word.end());
    auto isItsBundle = [&](const Item &item) {
      return item.name.ends_with('/' + language + ".res");
    };
    if (!language.empty() && std::ranges::none_of(items, isItsBundle))
      throw CommandError{"kiln: 'intl.languages' has '" + language +
                         "', which is not a language that ICU knows, such as \"de\"\n"};
  }
  return writePackage(whole.substr(0, headerSize), items);
}

} // namespace kiln
