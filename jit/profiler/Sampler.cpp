//===- Sampler.cpp - Interrupts the program, and notes its stack ----------===//

#include "jit/profiler/Sampler.h"

#include "runtime/core/interpreter/Frame.h"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>
#include <sys/mman.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

namespace kiln {
namespace {

constexpr long kIntervalNanoseconds = 1'000'000;
/// Of a deeper stack, the innermost steps are kept.
constexpr size_t kMaxDepth = 1024;
/// Recording ends when either is used up. The samples last over four hours.
constexpr size_t kMaxSteps = 1 << 22;
constexpr size_t kMaxSamples = 1 << 24;

/// It is mapped, so only the pages in use take memory.
struct SamplerState {
  Runtime *rt;
  timer_t timer;
  uint64_t startTime;
  uint64_t lastTime;
  uint32_t stepCount;
  uint32_t sampleCount;
  /// The stack at hand, innermost first.
  uint32_t depth;
  StackStep stack[kMaxDepth];
  StackStep steps[kMaxSteps];
  Sample samples[kMaxSamples];
};
SamplerState *sampler = nullptr;

uint64_t microsecondsNow() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * uint64_t{1'000'000} + now.tv_nsec / 1000;
}

/// Zeros if the memory cannot be read.
template <size_t Size> std::array<uint8_t, Size> peekBytes(uintptr_t address) {
  std::array<uint8_t, Size> bytes{};
  iovec to{bytes.data(), Size};
  iovec from{reinterpret_cast<void *>(address), Size};
  process_vm_readv(getpid(), &to, 1, &from, 1, 0);
  return bytes;
}

/// The return address of the function at `pc`, if the frame pointer is still its caller's; else 0.
[[gnu::no_sanitize_address]] uintptr_t findLooseReturnAddress(uintptr_t pc,
                                                              const uintptr_t *stackPointer) {
  constexpr uint8_t kPushFramePointer = 0x55;
  constexpr uint8_t kReturn = 0xC3;
  constexpr uint8_t kCall = 0xE8;
  constexpr std::array<uint8_t, 3> kSetFramePointer{0x48, 0x89, 0xE5};
  constexpr uintptr_t kMaxFramelessSize = 1024;
  auto next = peekBytes<3>(pc);
  if (next == kSetFramePointer)
    return stackPointer[1];
  if (next[0] == kPushFramePointer || next[0] == kReturn)
    return stackPointer[0];
  // A fast path may make no frame at all. Then the top of the stack follows a call of it.
  auto call = peekBytes<5>(stackPointer[0] - 5);
  int32_t distance = 0;
  std::memcpy(&distance, &call[1], sizeof(distance));
  return call[0] == kCall && pc - (stackPointer[0] + distance) < kMaxFramelessSize ? stackPointer[0]
                                                                                   : 0;
}

void noteStep(StackStep::Kind kind, uintptr_t word) {
  if (sampler->depth < kMaxDepth)
    sampler->stack[sampler->depth++] = {.word = word, .kind = kind};
}

/// As collectStack, but any register or frame may be half set up.
[[gnu::no_sanitize_address]] void walkStack(const greg_t *registers) {
  using enum StackStep::Kind;
  constexpr std::array<uint8_t, 2> kSystemCall{0x0F, 0x05};
  auto pc = static_cast<uintptr_t>(registers[REG_RIP]);
  auto stackPointer = static_cast<uintptr_t>(registers[REG_RSP]);
  // A call that is to be restarted has the pc on it, and any other after it.
  if (peekBytes<2>(pc - 2) == kSystemCall || peekBytes<2>(pc) == kSystemCall)
    noteStep(Waiting, 0);
  noteStep(Machine, pc);
  if (uintptr_t address = findLooseReturnAddress(pc, reinterpret_cast<uintptr_t *>(stackPointer)))
    noteStep(Machine, address - 1);

  auto liesAbove = [](const void *pointer, uintptr_t lowest) {
    auto address = reinterpret_cast<uintptr_t>(pointer);
    return address >= lowest && address < sampler->rt->stackBase && address % sizeof(void *) == 0;
  };
  const kiln::Frame *frame = sampler->rt->topFrame;
  uintptr_t lowestFrame = stackPointer;
  auto noteFramesBelow = [&](uintptr_t limit) __attribute__((no_sanitize_address)) {
    for (; liesAbove(frame, lowestFrame) && reinterpret_cast<uintptr_t>(frame) < limit &&
           sampler->depth < kMaxDepth;
         frame = frame->parent) {
      noteStep(Frame, reinterpret_cast<uintptr_t>(frame->code));
      lowestFrame = reinterpret_cast<uintptr_t>(frame + 1);
    }
  };
  // Each holds its caller's frame pointer, then the return address.
  const auto *native = reinterpret_cast<const uintptr_t *>(registers[REG_RBP]);
  for (uintptr_t lowest = stackPointer; liesAbove(native, lowest) && sampler->depth < kMaxDepth;
       native = reinterpret_cast<const uintptr_t *>(native[0])) {
    noteFramesBelow(reinterpret_cast<uintptr_t>(native));
    noteStep(Machine, native[1] - 1);
    lowest = reinterpret_cast<uintptr_t>(native + 2);
  }
  noteFramesBelow(UINTPTR_MAX);
}

uint32_t stepAfter(uint32_t caller, StackStep wanted) {
  StackStep *steps = sampler->steps;
  for (uint32_t id = steps[caller].firstCallee; id != 0; id = steps[id].nextCallee)
    if (steps[id].word == wanted.word && steps[id].kind == wanted.kind)
      return id;
  wanted.caller = caller;
  wanted.nextCallee = steps[caller].firstCallee;
  steps[sampler->stepCount] = wanted;
  return steps[caller].firstCallee = sampler->stepCount++;
}

void takeSample(int /*signal*/, siginfo_t * /*info*/, void *context) {
  if (sampler->sampleCount == kMaxSamples || sampler->stepCount + kMaxDepth > kMaxSteps)
    return;
  int savedError = errno;
  sampler->depth = 0;
  walkStack(static_cast<ucontext_t *>(context)->uc_mcontext.gregs);
  uint32_t step = 0;
  while (sampler->depth != 0)
    step = stepAfter(step, sampler->stack[--sampler->depth]);
  uint64_t now = microsecondsNow();
  sampler->samples[sampler->sampleCount++] = {step, static_cast<uint32_t>(now - sampler->lastTime)};
  sampler->lastTime = now;
  errno = savedError;
}

} // namespace

bool startSampling(Runtime &rt) {
  void *memory = mmap(nullptr, sizeof(SamplerState), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    return false;
  sampler = static_cast<SamplerState *>(memory);
  sampler->rt = &rt;
  sampler->stepCount = 1;
  sampler->startTime = sampler->lastTime = microsecondsNow();

  struct sigaction action{};
  action.sa_sigaction = takeSample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  // The clocks of processor time tick too coarsely, and would leave out waiting.
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event._sigev_un._tid = gettid();
  const itimerspec period{{0, kIntervalNanoseconds}, {0, kIntervalNanoseconds}};
  return sigaction(SIGPROF, &action, nullptr) == 0 &&
         timer_create(CLOCK_MONOTONIC, &event, &sampler->timer) == 0 &&
         timer_settime(sampler->timer, 0, &period, nullptr) == 0;
}

Recording stopSampling() {
  timer_delete(sampler->timer);
  std::signal(SIGPROF, SIG_IGN);
  return {{sampler->steps, sampler->stepCount},
          {sampler->samples, sampler->sampleCount},
          sampler->startTime,
          microsecondsNow()};
}

} // namespace kiln
