//===- LazyProperties.h - Properties that load a script when first read ---===//
#pragma once

#include <span>
#include <string_view>

namespace kiln {

struct Object;
struct Runtime;

/// The exports of a script in lib/ that become properties of the same names.
struct LazyProperties {
  std::string_view script;
  /// Separated by spaces.
  std::string_view names;
  bool isEnumerable = true;
};

inline constexpr LazyProperties kLazyGlobals[] = {
    {"buffer", "Buffer Blob", false},
    {"buffer", "atob btoa"},
    {"internal/url/url", "URL URLSearchParams", false},
    {"internal/text_coding", "TextEncoder TextDecoder", false},
    {"internal/event_target", "Event CustomEvent EventTarget", false},
    {"internal/abort", "AbortController AbortSignal", false},
    {"internal/intl/intl", "Intl", false},
    {"internal/dom_exception", "DOMException", false},
    {"internal/structured_clone", "structuredClone"},
    {"perf_hooks", "PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver",
     false},
    {"internal/web_crypto", "crypto"},
    {"internal/web_globals", "fetch navigator"},
    {"internal/web_globals",
     "Headers Request Response FormData File WebSocket ReadableStream WritableStream "
     "TransformStream",
     false},
};

inline constexpr LazyProperties kLazyProcessMembers[] = {
    {"internal/process/stdout", "stdout stderr"},
    {"internal/process/stdin", "stdin openStdin"},
    {"internal/process/warnings", "emitWarning"},
    {"internal/process/members",
     "title ppid release config features allowedNodeEnvironmentFlags report chdir umask kill abort "
     "getuid geteuid getgid getegid getgroups resourceUsage availableMemory constrainedMemory "
     "getBuiltinModule loadEnvFile binding dlopen sourceMapsEnabled setSourceMapsEnabled "
     "getActiveResourcesInfo setUncaughtExceptionCaptureCallback "
     "hasUncaughtExceptionCaptureCallback setuid seteuid setgid setegid setgroups initgroups "
     "execve"},
};

/// Of `process`, if it was forked.
inline constexpr LazyProperties kLazyChannelMembers[] = {
    {"internal/process/channel", "send disconnect connected channel"}};

/// Of the prototype of `process`.
inline constexpr LazyProperties kLazyEmitterMembers[] = {
    {"internal/process/events",
     "constructor on once off emit addListener removeListener removeAllListeners prependListener "
     "prependOnceListener listeners rawListeners listenerCount eventNames setMaxListeners "
     "getMaxListeners",
     false},
};

inline constexpr LazyProperties kLazyPerformanceMembers[] = {
    {"internal/user_timing",
     "mark measure clearMarks clearMeasures getEntries getEntriesByName getEntriesByType timerify "
     "toJSON",
     false},
};

inline constexpr LazyProperties kLazyConsoleMembers[] = {{"internal/console", "Console"}};

/// Each is an accessor, until it is read or written.
void defineLazyProperties(Runtime &rt, Object *holder, std::span<const LazyProperties> groups);

} // namespace kiln
