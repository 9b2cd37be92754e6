//===- CpuCheck.cpp - Refuse a processor that is too old for the program --===//

#include "driver/executable/CpuCheck.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// glibc has already asked the processor, which is slow in a virtual machine. Its header is C.
#define _Bool bool // NOLINT(bugprone-reserved-identifier)
#include <sys/platform/x86.h>

extern "C" [[gnu::weak]] const char kilnCpuNeeds[];

namespace kiln {

void requireCpuFeatures() {
  auto needs = reinterpret_cast<uintptr_t>(kilnCpuNeeds);
  auto require = [&](const char *name, unsigned feature) {
    if ((needs & 1) != 0 && !x86_cpu_active(feature)) {
      std::fprintf(stderr,
                   "kiln: this program was built for a processor with %s, which this one "
                   "lacks; build it with an older --cpu\n",
                   name);
      std::exit(1);
    }
    needs >>= 1;
  };
#define KILN_CPU_FEATURE(name, feature) require(name, x86_cpu_##feature);
#include "driver/executable/CpuFeatures.def"
}

} // namespace kiln
