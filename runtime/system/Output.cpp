//===- Output.cpp - The one writer of standard output and error -----------===//
//
// Occasional output, and all output to a terminal, is written at once. Only a
// burst is buffered, and then a timer signal writes its tail, so that a program
// that goes on to compute for a minute does not sit on its last lines.
//
//===----------------------------------------------------------------------===//

#include "runtime/system/Output.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <poll.h>
#include <sys/time.h>
#include <unistd.h>

namespace kiln {
namespace {

/// This many writes go out directly before buffering starts.
constexpr unsigned kBurstLength = 16;
constexpr suseconds_t kLongestDelayMicroseconds = 20'000;

char buffer[64 * 1024];
size_t bufferedSize;
Stream bufferedStream;
unsigned directWrites;
bool hasWritten;
bool hasTimerHandler;
bool isTimerSet;
bool usesTerminal;
/// Guards all of the above against the timer's handler, which may run on any thread.
std::atomic_flag isBusy;

class Lock {
public:
  Lock() {
    while (isBusy.test_and_set(std::memory_order_acquire)) {
    }
  }
  ~Lock() { isBusy.clear(std::memory_order_release); }
};

void writeFully(Stream stream, std::string_view bytes) {
  int file = static_cast<int>(stream);
  while (!bytes.empty()) {
    ssize_t written = write(file, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EPIPE) {
      _exit(0);
    } else if (errno == EAGAIN) {
      pollfd request{.fd = file, .events = POLLOUT};
      poll(&request, 1, -1);
    } else if (errno != EINTR) {
      // Node's console ignores such failures too.
      return;
    }
  }
}

void drain() {
  writeFully(bufferedStream, {buffer, bufferedSize});
  bufferedSize = 0;
}

void setTimer() {
  itimerval timer{.it_value = {.tv_usec = kLongestDelayMicroseconds}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

// NOLINTBEGIN(bugprone-signal-handler): write, poll and setitimer are plain system calls.
void onTimer(int) {
  int savedError = errno;
  if (isBusy.test_and_set(std::memory_order_acquire)) {
    setTimer();
  } else {
    drain();
    directWrites = 0;
    isTimerSet = false;
    isBusy.clear(std::memory_order_release);
  }
  errno = savedError;
}
// NOLINTEND(bugprone-signal-handler)

bool mayBuffer() {
  if (directWrites < kBurstLength) {
    ++directWrites;
    return false;
  }
  if (!hasTimerHandler) {
    hasTimerHandler = true;
    usesTerminal = isatty(STDOUT_FILENO);
    struct sigaction action{};
    action.sa_handler = onTimer;
    action.sa_flags = SA_RESTART;
    sigaction(SIGALRM, &action, nullptr);
    std::atexit(flushOutput);
  }
  return !usesTerminal;
}

} // namespace

void writeOutput(Stream stream, std::string_view bytes) {
  Lock lock;
  if (!hasWritten) {
    hasWritten = true;
    std::signal(SIGPIPE, SIG_IGN);
  }
  if (stream != bufferedStream || bytes.size() > sizeof buffer - bufferedSize)
    drain();
  if (!mayBuffer() || bytes.size() > sizeof buffer)
    return writeFully(stream, bytes);
  std::memcpy(buffer + bufferedSize, bytes.data(), bytes.size());
  bufferedSize += bytes.size();
  bufferedStream = stream;
  if (!isTimerSet) {
    isTimerSet = true;
    setTimer();
  }
}

bool wantsColors(Stream stream) {
  auto decide = [](int file) {
    if (const char *level = std::getenv("FORCE_COLOR"))
      return std::ranges::count(std::initializer_list<std::string_view>{"", "1", "2", "3", "true"},
                                level) != 0;
    auto isSet = [](const char *name) { return std::getenv(name) && *std::getenv(name); };
    return isatty(file) && !isSet("NO_COLOR") && !isSet("NODE_DISABLE_COLORS") && isSet("TERM") &&
           std::strcmp(std::getenv("TERM"), "dumb") != 0;
  };
  static const bool answers[] = {decide(STDOUT_FILENO), decide(STDERR_FILENO)};
  return answers[stream == Stream::Error];
}

void flushOutput() {
  Lock lock;
  drain();
}

} // namespace kiln
