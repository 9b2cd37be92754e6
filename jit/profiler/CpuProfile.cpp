//===- CpuProfile.cpp - What --cpu-prof writes ----------------------------===//

#include "jit/profiler/CpuProfile.h"

#include "analysis/facts/FactsDump.h"
#include "jit/profiler/CallTree.h"
#include "jit/profiler/JsonText.h"
#include "runtime/core/state/Code.h"
#include "runtime/modules/Paths.h"

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <ranges>
#include <unistd.h>

namespace kiln {
namespace {

/// Open while there is a profile under way.
int profileFolder = -1;
char profileName[64];

void writeQuoted(FILE *out, std::string_view text) { std::fputs(jsonQuoted(text).c_str(), out); }

template <typename Numbers> void writeList(FILE *out, const char *key, Numbers &&numbers) {
  std::fprintf(out, ",\"%s\":[", key);
  for (const char *separator = ""; uint32_t number : numbers)
    std::fprintf(out, "%s%u", std::exchange(separator, ","), number);
  std::fputc(']', out);
}

std::string profileNameOf(const Code &code) {
  if (code.unit->isBuiltins())
    for (size_t i = 0; i < builtinInfos().size(); ++i)
      if (builtinInfos()[i].function == code.index)
        return builtinPathOf(static_cast<BuiltinId>(i));
  return code.record->kind == FunctionKind::TopLevel
             ? ""
             : code.unit->image.utf8(code.record->displayName);
}

/// Lines and columns count from 0, and are -1 where there is no source.
void writeCallFrame(FILE *out, const Callee &callee, std::map<const Unit *, size_t> &scriptIds) {
  std::string url;
  size_t scriptId = 0;
  LineColumn place{0, 0};
  if (callee.code != nullptr && !callee.code->unit->isBuiltins()) {
    Image image = callee.code->unit->image;
    url = image.fileName().starts_with('/') ? fileUrlOf(image.fileName()) : image.fileName();
    scriptId = scriptIds.try_emplace(callee.code->unit, scriptIds.size() + 1).first->second;
    place = image.lineColumn(callee.code->record->sourceStart);
  }
  std::fputs("{\"functionName\":", out);
  writeQuoted(out, callee.code != nullptr ? profileNameOf(*callee.code) : callee.name);
  std::fprintf(out, ",\"scriptId\":\"%zu\",\"url\":", scriptId);
  writeQuoted(out, url);
  std::fprintf(out, ",\"lineNumber\":%d,\"columnNumber\":%d}", static_cast<int>(place.line) - 1,
               static_cast<int>(place.column) - 1);
}

void writeProfile(FILE *out, const Recording &recording, const CallTree &tree) {
  auto asIds = std::views::transform([](uint32_t position) { return position + 1; });
  std::vector<uint32_t> hits(tree.calls.size());
  for (uint32_t call : tree.samples)
    ++hits[call];
  std::map<const Unit *, size_t> scriptIds;
  std::fputs("{\"nodes\":[", out);
  for (size_t i = 0; i < tree.calls.size(); ++i) {
    std::fprintf(out, "%s{\"id\":%zu,\"callFrame\":", i == 0 ? "" : ",\n", i + 1);
    writeCallFrame(out, tree.calls[i].callee, scriptIds);
    std::fprintf(out, ",\"hitCount\":%u", hits[i]);
    writeList(out, "children", tree.calls[i].children | std::views::values | asIds);
    std::fputc('}', out);
  }
  std::fprintf(out, "],\n\"startTime\":%" PRIu64 ",\"endTime\":%" PRIu64, recording.startTime,
               recording.endTime);
  writeList(out, "samples", tree.samples | asIds);
  writeList(out, "timeDeltas", recording.samples | std::views::transform(&Sample::microseconds));
  std::fputs("}\n", out);
}

} // namespace

void startCpuProfile(Runtime &rt) {
  // As in Node: the date, the time, the process, the thread and a serial number.
  time_t now = time(nullptr);
  tm local{};
  size_t length =
      strftime(profileName, sizeof(profileName), "CPU.%Y%m%d.%H%M%S", localtime_r(&now, &local));
  std::snprintf(profileName + length, sizeof(profileName) - length, ".%d.0.001.cpuprofile",
                getpid());
  int folder = open(".", O_PATH | O_CLOEXEC);
  if (folder >= 0 && startSampling(rt))
    profileFolder = folder;
  else
    std::fprintf(stderr, "kiln: cannot start the profiler: %s\n", std::strerror(errno));
}

void finishCpuProfile(Runtime &rt) {
  if (profileFolder < 0)
    return;
  Recording recording = stopSampling();
  int file = openat(std::exchange(profileFolder, -1), profileName,
                    O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  FILE *out = file >= 0 ? fdopen(file, "w") : nullptr;
  if (out != nullptr)
    writeProfile(out, recording, CallTree(rt, recording));
  if (out == nullptr || std::ferror(out) != 0 || std::fclose(out) != 0)
    std::fprintf(stderr, "kiln: cannot write %s: %s\n", profileName, std::strerror(errno));
}

} // namespace kiln
