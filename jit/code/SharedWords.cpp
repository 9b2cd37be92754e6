//===- SharedWords.cpp - The globals that compiled code reads and writes --===//

#include "jit/code/SharedWords.h"

extern "C" {
uintptr_t kilnEntryLimit;
uint64_t kilnSecondResult;
}
