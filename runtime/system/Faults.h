//===- Faults.h - Going on after an access that was meant to fault --------===//
#pragma once

#include <csignal>

namespace kiln {

/// Gives whether it has changed the context so that the program can go on.
using FaultRepair = bool (*)(const siginfo_t &fault, ucontext_t &context);

/// Any other fault, and a SIGSEGV that was sent, is handled as it was before.
void repairFaultsWith(FaultRepair repair);
/// For after a library may have replaced the handler. What it set then gets the signals that are
/// sent.
void reclaimFaults();

} // namespace kiln
