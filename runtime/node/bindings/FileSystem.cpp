//===- FileSystem.cpp - Running file operations for the scripts of lib/ ---===//
//
// Each operation becomes a function. Given a callback after its arguments, it runs in
// libuv's pool, and the callback gets an error or null, and the result.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/async/AsyncContext.h"
#include "runtime/core/object/TypedArray.h"
#include "runtime/node/EmbeddedFiles.h"
#include "runtime/node/EventLoop.h"
#include "runtime/node/bindings/FileOperations.h"
#include "runtime/node/bindings/Loop.h"

#include <memory>

namespace kiln {
namespace {

struct FileCall : FileRequest {
  FileCall(Runtime &rt, const FileOperation &operation, CallArgs args);
  FileCall(const FileCall &) = delete;
  FileCall &operator=(const FileCall &) = delete;
  ~FileCall() { uv_fs_req_cleanup(&fs); }

  void perform() {
    if (!isDone)
      result = operation.perform(*this);
  }
  Result<Value> outcome(Runtime &rt);

  const FileOperation &operation;
  /// As the program gave them.
  std::vector<std::string> givenPaths;
  bool isDone = false;
  int result = 0;
  uv_work_t work{};
  /// Of the arguments, the last of which is the callback.
  int32_t retainedId = 0;
};

FileCall::FileCall(Runtime &rt, const FileOperation &operation, CallArgs args)
    : FileRequest{.syscall = operation.syscall}, operation(operation) {
  for (size_t i = 0; char letter : operation.parameters) {
    Value value = args[i++];
    if (letter == 'n') {
      numbers.push_back(argumentAs<double>(rt, value));
    } else if (letter == 'b') {
      bytes = bytesOrUtf8Of(rt, value, text);
    } else if (letter == 'f' || (letter == 'e' && value.isNumber())) {
      file = argumentAs<int32_t>(rt, value);
    } else {
      const std::string &given = givenPaths.emplace_back(textOf(rt, value));
      paths.push_back(letter == 't' ? given : diskPathOf(given));
    }
  }
  if (const EmbeddedFile *embedded =
          operation.performEmbedded && !paths.empty() ? findEmbedded(givenPaths[0]) : nullptr) {
    result = operation.performEmbedded(*this, *embedded);
    isDone = true;
  }
}

Result<Value> createNumbers(Runtime &rt, std::initializer_list<uint64_t> counts,
                            std::initializer_list<uv_timespec_t> times = {}) {
  TypedArray *array =
      TRY(TypedArray::create(rt, CellKind::Float64Array, counts.size() + 2 * times.size()));
  double *out = std::ranges::copy(counts, reinterpret_cast<double *>(array->data)).out;
  for (uv_timespec_t time : times) {
    *out++ = time.tv_sec;
    *out++ = time.tv_nsec;
  }
  return array;
}

Result<Value> FileCall::outcome(Runtime &rt) {
  if (operation.outcome == FileOutcome::Success)
    return Value::boolean(result >= 0);
  if (operation.outcome == FileOutcome::StatusIfAny &&
      (result == UV_ENOENT || result == UV_ENOTDIR))
    return Value::undefined();
  if (result < 0) {
    size_t pathCount = std::string_view(syscall) == operation.syscall ? givenPaths.size() : 0;
    return rt.throwValue(createSystemError(rt, result, syscall,
                                           pathCount > 0 ? givenPaths.data() : nullptr,
                                           pathCount > 1 ? &givenPaths[1] : nullptr));
  }
  switch (operation.outcome) {
  case FileOutcome::Number:
    return Value::int32(result);
  case FileOutcome::Text:
    return decodeUtf8Bytes(rt, text);
  case FileOutcome::Bytes:
    return createBuffer(rt, text);
  case FileOutcome::Entries: {
    Array *names = Array::create(rt, entries.size());
    Array *types = Array::create(rt, entries.size());
    for (const auto &[name, type] : entries) {
      names->push(rt, String::fromUtf8(rt, name));
      types->push(rt, Value::int32(type));
    }
    return createArrayOf(rt, {names, types});
  }
  case FileOutcome::Status:
  case FileOutcome::StatusIfAny: {
    const uv_stat_t &s = fs.statbuf;
    return createNumbers(rt,
                         {s.st_dev, s.st_mode, s.st_nlink, s.st_uid, s.st_gid, s.st_rdev,
                          s.st_blksize, s.st_ino, s.st_size, s.st_blocks},
                         {s.st_atim, s.st_mtim, s.st_ctim, s.st_birthtim});
  }
  case FileOutcome::Capacity: {
    const auto &s = *static_cast<const uv_statfs_t *>(fs.ptr);
    return createNumbers(
        rt, {s.f_type, s.f_bsize, s.f_blocks, s.f_bfree, s.f_bavail, s.f_files, s.f_ffree});
  }
  default:
    return Value::undefined();
  }
}

Result<void> deliverFileCall(Runtime &rt, std::unique_ptr<FileCall> call) {
  Value callback = retainedValue(rt, call->retainedId).as<ValueArray>()->values().back();
  releaseValue(rt, call->retainedId);
  Result<Value> outcome = call->outcome(rt);
  call.reset();
  Value args[] = {outcome.isException() ? rt.takeException() : Value::null(),
                  outcome.isException() ? Value::undefined() : outcome.value()};
  return runTask(rt, callback, Value::undefined(), args);
}

void queueDelivery(FileCall *call) {
  queueCompletion(
      [call](Runtime &rt) { return deliverFileCall(rt, std::unique_ptr<FileCall>(call)); });
}

/// Captures the operation's index.
Result<Value> runFileOperation(Runtime &rt, Function *callee, CallArgs args) {
  const FileOperation &operation = fileOperations()[callee->captures()[0].asInt32()];
  size_t count = operation.parameters.size();
  if (!args[count].isCallable()) {
    FileCall call(rt, operation, args);
    call.perform();
    return call.outcome(rt);
  }
  auto *call = new FileCall(rt, operation, args);
  ValueArray *retained = ValueArray::create(rt, args.first(count + 1));
  rt.heap.store(retained, retained->values().back(), callbackInContext(rt, args[count]));
  call->retainedId = retainValue(rt, retained);
  // It must not overtake the requests that are in the pool.
  if (eventLoop(rt)->active_reqs.count == 0 && operation.isImmediate &&
      operation.isImmediate(*call)) {
    call->perform();
    queueDelivery(call);
    return Value::undefined();
  }
  call->work.data = call;
  uv_queue_work(
      eventLoop(rt), &call->work,
      [](uv_work_t *work) { static_cast<FileCall *>(work->data)->perform(); },
      [](uv_work_t *work, int) { queueDelivery(static_cast<FileCall *>(work->data)); });
  return Value::undefined();
}

} // namespace

void defineFileSystemBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  for (int32_t index = 0; const FileOperation &operation : fileOperations())
    exports.value(operation.name, createClosure<runFileOperation>(rt, 0, {Value::int32(index++)}));
}

} // namespace kiln
