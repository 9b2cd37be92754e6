//===- Process.h - The life of the process, as the event loop sees it -----===//
#pragma once

#include "runtime/node/Library.h"

namespace kiln {

/// On a clock that never goes back. It starts when it is first read.
double millisecondsSinceStart();

/// Calls the listeners that process.on has for `event`. Returns whether there were any.
Result<bool> emitProcessEvent(Runtime &rt, std::string_view event,
                              std::initializer_list<Value> args);

/// The descriptor of the channel to the parent that forked this process, or -1.
int channelDescriptor();

/// What process.exitCode says.
Result<int> currentExitCode(Runtime &rt);
/// Emits 'exit', once, and gives the exit code.
Result<int> announceExit(Runtime &rt);

/// Throws ERR_INVALID_ARG_TYPE unless `value` is a function.
Result<void> requireCallback(Runtime &rt, Value value);

} // namespace kiln
