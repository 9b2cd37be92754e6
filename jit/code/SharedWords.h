//===- SharedWords.h - The globals that compiled code reads and writes ----===//
#pragma once

#include <cstdint>

/// See CodeSymbol.
extern "C" {
extern uintptr_t kilnEntryLimit;
extern uint64_t kilnSecondResult;
}
