//===- Sampler.h - Interrupts the program, and notes its stack ------------===//
//
// The signal handler only copies words into memory that is set aside for it. What they
// stand for is worked out at exit.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <cstdint>
#include <span>

namespace kiln {

struct Runtime;

/// One step of a stack. Stacks that start alike share theirs, as a tree.
struct StackStep {
  enum class Kind : uint8_t {
    Root,
    /// `word` is within an instruction that is under way.
    Machine,
    /// `word` is what a Frame held as its Code. It is wrong if the frame was being made.
    Frame,
    /// The thread was in a system call.
    Waiting,
  };

  uint64_t word : 56;
  Kind kind : 8;
  /// A step comes after its caller. Step 0 is the root, so 0 stands for none in the other two.
  uint32_t caller;
  uint32_t firstCallee;
  uint32_t nextCallee;
};

struct Sample {
  uint32_t step;
  /// Since the one before.
  uint32_t microseconds;
};

struct Recording {
  std::span<const StackStep> steps;
  std::span<const Sample> samples;
  /// In microseconds of the monotonic clock.
  uint64_t startTime;
  uint64_t endTime;
};

/// Samples the calling thread. False, with errno set, if the system refuses.
bool startSampling(Runtime &rt);
Recording stopSampling();

} // namespace kiln
