//===- Terminal.cpp - The standard streams, and terminals -----------------===//

#include "runtime/builtins/AgentState.h"
#include "runtime/node/bindings/Binding.h"
#include "runtime/system/Output.h"

#include <sys/ioctl.h>
#include <termios.h>
#include <uv.h>

namespace kiln {
namespace {

/// The terminal that was first put in raw mode, and how it was before.
int changedTerminal = -1;
termios originalMode;

void restoreTerminal() { tcsetattr(changedTerminal, TCSADRAIN, &originalMode); }

void restoreTerminalAndDie(int signal) {
  restoreTerminal();
  raise(signal);
}

void rememberTerminal(int file, const termios &mode) {
  changedTerminal = file;
  originalMode = mode;
  std::atexit(restoreTerminal);
  std::at_quick_exit(restoreTerminal);
  for (int signal : {SIGINT, SIGTERM}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL)
      continue;
    action.sa_handler = restoreTerminalAndDie;
    action.sa_flags = SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }
}

Result<int> setRawMode(Runtime &rt, int32_t file, bool isRaw) {
  if (termios current{}; changedTerminal < 0) {
    if (tcgetattr(file, &current) != 0)
      return checkSystemCall(rt, -errno, "setRawMode");
    rememberTerminal(file, current);
  }
  termios mode = originalMode;
  if (isRaw) {
    cfmakeraw(&mode);
    // As in Node, a newline still returns the carriage.
    mode.c_oflag = originalMode.c_oflag | ONLCR;
  }
  return checkSystemCall(rt, tcsetattr(file, TCSADRAIN, &mode) == 0 ? 0 : -errno, "setRawMode");
}

/// [columns, rows]
Array *windowSize(Runtime &rt, int32_t file) {
  winsize size{};
  ioctl(file, TIOCGWINSZ, &size);
  return createArrayOf(rt, {Value::int32(size.ws_col), Value::int32(size.ws_row)});
}

std::string kindOfDescriptor(Runtime &, int32_t file) {
  uv_handle_type type = uv_guess_handle(file);
  return type == UV_TTY              ? "terminal"
         : type == UV_FILE           ? "file"
         : type == UV_UNKNOWN_HANDLE ? "none"
                                     : "pipe";
}

void writeToStandardStream(Runtime &rt, int32_t file, Value chunk) {
  Stream stream = file == static_cast<int32_t>(Stream::Error) ? Stream::Error : Stream::Out;
  chunk.isString() ? writeOutput(stream, chunk.asString()->toUtf8(rt))
                   : writeOutput(stream, asText(bytesOf(chunk)));
}

/// Lets the console see when the program replaces the `write` of either.
void announceOutputStreams(Runtime &rt, Value out, Value error, Value write) {
  AgentState::Roots &roots = agentOf(rt).roots;
  roots.outputStreams[0] = out.asObject();
  roots.outputStreams[1] = error.asObject();
  roots.outputWrite = write;
}

} // namespace

void defineTerminalBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<setRawMode>("setRawMode");
  exports.function<windowSize>("windowSize");
  exports.function<kindOfDescriptor>("kindOfDescriptor");
  exports.function<writeToStandardStream>("write");
  exports.function<announceOutputStreams>("announceOutputStreams");
}

} // namespace kiln
