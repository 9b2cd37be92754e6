//===- Faults.cpp - Going on after an access that was meant to fault ------===//

#include "runtime/system/Faults.h"

#include <utility>

namespace kiln {
namespace {

FaultRepair repairFault = nullptr;
struct sigaction originalAction;
/// The program's own listener, by way of libuv.
void (*faultListener)(int) = nullptr;

void handleFault(int number, siginfo_t *info, void *context) {
  bool wasSent = info->si_code <= 0;
  if (!wasSent && repairFault(*info, *static_cast<ucontext_t *>(context)))
    return;
  if (wasSent && faultListener != nullptr) {
    faultListener(number);
    return;
  }
  if (wasSent && originalAction.sa_handler == SIG_IGN)
    return;
  // A fault repeats itself on return.
  sigaction(number, &originalAction, nullptr);
  if (wasSent)
    raise(number);
}

struct sigaction installFaultHandler() {
  struct sigaction action{};
  action.sa_sigaction = handleFault;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  sigfillset(&action.sa_mask);
  struct sigaction before{};
  sigaction(SIGSEGV, &action, &before);
  return before;
}

} // namespace

void repairFaultsWith(FaultRepair repair) {
  if (std::exchange(repairFault, repair) != nullptr)
    return;
  originalAction = installFaultHandler();
  // A fault ends a process that has inherited the signal blocked.
  sigset_t faults;
  sigemptyset(&faults);
  sigaddset(&faults, SIGSEGV);
  pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
}

void reclaimFaults() {
  if (repairFault == nullptr)
    return;
  if (struct sigaction other = installFaultHandler(); other.sa_sigaction != handleFault)
    faultListener = other.sa_handler != SIG_DFL ? other.sa_handler : nullptr;
}

} // namespace kiln
