//===- Archive.cpp - Lays out the embedded files of an executable ---------===//

#include "driver/graph/Archive.h"

#include "driver/cli/Files.h"
#include "runtime/modules/Paths.h"
#include "runtime/node/EmbeddedFiles.h"

#include <cstring>
#include <utility>
#include <zlib.h>

namespace kiln {
namespace {

/// Below this, a file costs less to keep than to expand.
constexpr size_t kMinCompressedSize = 4096;

/// A module's source is read only for stack traces and `toString`, so a large one is compressed.
constexpr size_t kMinDetachedSourceSize = 1 << 20;

/// Empty unless it saves a fifth.
std::string compressedForm(std::string_view contents) {
  uLongf length = contents.size() < kMinCompressedSize ? 0 : contents.size() / 5 * 4;
  std::string packed(length, '\0');
  bool fits = length != 0 &&
              compress(reinterpret_cast<Bytef *>(packed.data()), &length,
                       reinterpret_cast<const Bytef *>(contents.data()), contents.size()) == Z_OK;
  packed.resize(fits ? length : 0);
  return packed;
}

template <typename T> std::string_view bytesOf(std::span<const T> items) {
  return {reinterpret_cast<const char *>(items.data()), items.size_bytes()};
}

std::string listingLine(size_t size, const char *form, const ProgramFile &file) {
  std::array<char, 32> columns{};
  std::snprintf(columns.data(), columns.size(), "%9zu  %-10s  ", size, form);
  return columns.data() + ModuleGraph::displayPathOf(file.path) + ": " + file.reason + "\n";
}

} // namespace

void markConstantImports(const ProgramImages &images, const ModuleLinks &links) {
  for (const auto &[import, source] : traceImports(images, links)) {
    if (source.kind != ImportSource::Kind::Namespace &&
        (source.kind != ImportSource::Kind::Variable ||
         unitVariableOf(images[source.unit], source.slot).value == VariableValue::Mutable))
      continue;
    auto &copy = const_cast<VariableRecord &>(unitVariableOf(images[import.first], import.second));
    copy.value = VariableValue::Constant;
    copy.isStoredElsewhere = false;
  }
}

ImageArray<char> Archive::append(std::string_view text) {
  if (data.size() + text.size() > INT32_MAX)
    throw CommandError{"kiln: the files to embed take over 2 GB; --verbose lists them\n"};
  data.insert(data.end(), text.begin(), text.end());
  return {static_cast<uint32_t>(data.size() - text.size()), static_cast<uint32_t>(text.size())};
}

uint32_t Archive::appendImage(Image image, std::string_view name, bool withSource) {
  ImageHeader header = image.header();
  if (!withSource)
    header.byteSize = std::exchange(header.source, {}).offset;
  data.resize((data.size() + 7) / 8 * 8);
  uint32_t start = append(bytesOf(image.bytes().first(header.byteSize))).offset;
  header.fileName = {header.byteSize, append(name).count};
  header.byteSize += name.size();
  std::memcpy(&data[start], &header, sizeof header);
  return start;
}

Archive::Archive(const ModuleGraph &graph, std::string_view localeData)
    : images{Image(builtinsImage())}, data(sizeof(EmbeddedArchive)) {
  using enum EmbeddedFile::Kind;
  std::map<std::string, EmbeddedFile> records;
  auto addRecord = [&](const std::string &path, EmbeddedFile record) {
    records[path] = record;
    for (std::string_view folder = folderOf(path); folder != "/"; folder = folderOf(folder))
      records.emplace(folder, EmbeddedFile{.kind = Folder});
  };
  for (const auto &[path, file] : graph.files) {
    std::string name = graph.embeddedPathOf(path);
    EmbeddedFile record{.size = static_cast<uint32_t>(file.contents.size()), .kind = File};
    size_t start = data.size();
    // What a package only might load stays text, which is far smaller.
    if (file.isAnalysed() || (file.bytecode && packageFolderOf(path).empty())) {
      Image image = file.bytecode->image();
      // Erasing types makes the two differ.
      bool isSource = image.source() == file.contents;
      bool isDetached = isSource && record.size >= kMinDetachedSourceSize;
      record.imageOffset = appendImage(image, name, !isDetached);
      if (isSource && !isDetached)
        record.stored = {record.imageOffset + image.header().source.offset, record.size};
    }
    if (record.stored.offset == 0) {
      std::string packed = compressedForm(file.contents);
      record.stored = append(packed.empty() ? file.contents : packed);
    }
    listing += listingLine(data.size() - start,
                           record.imageOffset != 0             ? "bytecode"
                           : record.stored.count < record.size ? "compressed"
                                                               : "plain",
                           file);
    addRecord(name, record);
  }
  for (const auto &[path, target] : graph.links)
    addRecord(graph.embeddedPathOf(path),
              {.stored = append(graph.embeddedPathOf(target)), .kind = Link});

  std::vector<const ProgramFile *> modules = graph.analysedModules();
  EmbeddedArchive header{};
  std::vector<EmbeddedFile> table;
  for (std::string entry = graph.embeddedPathOf(modules[0]->path); auto &[path, record] : records) {
    header.entry = path == entry ? table.size() : header.entry;
    record.storedPath = append(path);
    table.push_back(record);
  }
  data.resize((data.size() + 7) / 8 * 8);
  header.localeData = append(localeData);
  data.resize((data.size() + 7) / 8 * 8);
  header.files = {append(bytesOf<EmbeddedFile>(table)).offset, static_cast<uint32_t>(table.size())};
  std::memcpy(data.data(), &header, sizeof header);
  for (const ProgramFile *module : modules)
    images.emplace_back(&data[records[graph.embeddedPathOf(module->path)].imageOffset]);
  markConstantImports(images, graph.moduleLinks());
}

} // namespace kiln
