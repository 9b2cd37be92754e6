//===- Output.h - The one writer of standard output and error -------------===//
#pragma once

#include <string_view>

namespace kiln {

enum class Stream : int { Out = 1, Error = 2 };

/// Keeps the order of writes across both streams. If the reader has gone, ends the process.
void writeOutput(Stream stream, std::string_view bytes);

/// Whether it is a terminal that shows colours, or FORCE_COLOR says so.
bool wantsColors(Stream stream);

/// Runs by itself at exit(). Call it before _exit(), or before writing to a stream in another way.
void flushOutput();

} // namespace kiln
