//===- CpuCheck.h - Refuse a processor that the program was not built for -===//
#pragma once

namespace kiln {

/// Prints one line and exits where the program's code would die of an illegal instruction.
void requireCpuFeatures();

} // namespace kiln
