//===- Defaults.cpp - The sanitizers' options, in every sanitized program -===//
//
// They are compiled in because tests start programs with an environment of their own.
//
//===----------------------------------------------------------------------===//

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

/// A runtime is never torn down. LLVM's headers poison memory that its libraries, which are built
/// without the sanitizer, go on to use. LLVM also installs a signal stack of its own.
const char *__asan_default_options() {
  return "detect_leaks=0:allow_user_poisoning=0:allocator_may_return_null=1:use_sigaltstack=0";
}
const char *__ubsan_default_options() { return "print_stacktrace=1"; }
/// The compile thread is never joined, and would cost each exit a second's wait.
const char *__tsan_default_options() { return "halt_on_error=1:atexit_sleep_ms=0"; }

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
