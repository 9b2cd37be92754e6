//===- Paths.cpp - Paths and file URLs, as text ---------------------------===//

#include "runtime/modules/Paths.h"

#include <cctype>
#include <charconv>
#include <cstdint>

namespace kiln {

std::string resolvePathFrom(std::string_view folder, std::string_view path) {
  std::string result;
  for (std::string_view rest : {path.starts_with('/') ? "" : folder, path}) {
    while (!rest.empty()) {
      std::string_view step = rest.substr(0, rest.find('/'));
      rest.remove_prefix(std::min(step.size() + 1, rest.size()));
      if (step == "..")
        result.resize(result.empty() ? 0 : result.rfind('/'));
      else if (!step.empty() && step != ".")
        result.append("/").append(step);
    }
  }
  return result.empty() ? "/" : result;
}

std::string absolutePathOf(std::string_view path) {
  return resolvePathFrom(path.starts_with('/') ? "/" : canonicalPath("."), path);
}

std::string_view extensionOf(std::string_view path) {
  std::string_view name = fileNameOf(path);
  size_t dot = name.rfind('.');
  return dot == 0 || dot == std::string_view::npos ? "" : name.substr(dot);
}

std::string_view packageFolderOf(std::string_view path) {
  constexpr std::string_view kModules = "/node_modules/";
  size_t start = path.rfind(kModules);
  if (start == std::string_view::npos)
    return "";
  start += kModules.size();
  size_t end = path.find('/', start);
  if (path.substr(start).starts_with('@') && end != std::string_view::npos)
    end = path.find('/', end + 1);
  return end == std::string_view::npos ? "" : path.substr(0, end);
}

std::string percentDecoded(std::string_view url) {
  std::string path;
  for (size_t i = 0; i < url.size(); ++i) {
    auto byte = static_cast<uint8_t>(url[i]);
    if (uint8_t escaped = 0;
        byte == '%' && i + 2 < url.size() &&
        std::from_chars(&url[i + 1], &url[i + 2] + 1, escaped, 16).ptr == &url[i + 2] + 1) {
      byte = escaped;
      i += 2;
    }
    path += static_cast<char>(byte);
  }
  return path;
}

std::string fileUrlOf(std::string_view path) {
  constexpr std::string_view kEscaped = "\"#%<>?`{}\\[]^|~";
  constexpr std::string_view kHexDigits = "0123456789ABCDEF";
  std::string url(kFileScheme);
  for (uint8_t byte : path) {
    if (std::isgraph(byte) && kEscaped.find(static_cast<char>(byte)) == std::string_view::npos)
      url += static_cast<char>(byte);
    else
      url += {'%', kHexDigits[byte >> 4], kHexDigits[byte & 15]};
  }
  return url;
}

} // namespace kiln
