//===- FileSystem.cpp - Running file operations for the scripts of lib/ ---===//
//
// Each operation becomes a function. Given a callback after its arguments, it runs in
// libuv's pool, and the callback gets an error or null, and the result.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/async/AsyncContext.h"
#include "runtime/node/EmbeddedFiles.h"
#include "runtime/node/EventLoop.h"
#include "runtime/node/bindings/FileOperations.h"
#include "runtime/node/bindings/Loop.h"

#include <memory>
#include <utility>

namespace kiln {
namespace {

struct FileCall : FileRequest {
  void prepare(Runtime &rt, const FileOperation &wanted, CallArgs args);
  void perform() {
    if (!isDone)
      result = operation->perform(*this);
  }
  Result<Value> outcome(Runtime &rt);

  const FileOperation *operation = nullptr;
  /// As the program gave them.
  std::array<std::string, 2> givenPaths;
  size_t pathCount = 0;
  bool isDone = false;
  int result = 0;
  uv_work_t work{};
  /// Of the arguments, the last of which is the callback.
  int32_t retainedId = 0;
};

/// The last call is kept for the next, which then needs no memory of its own.
FileCall *spareCall;
struct Recycle {
  void operator()(FileCall *call) const {
    constexpr size_t kMaxKeptBytes = 512 * 1024;
    uv_fs_req_cleanup(&call->fs);
    if (spareCall || call->room.capacity() + call->text.capacity() > kMaxKeptBytes)
      delete call;
    else
      spareCall = call;
  }
};
using OwnedCall = std::unique_ptr<FileCall, Recycle>;

void FileCall::prepare(Runtime &rt, const FileOperation &wanted, CallArgs args) {
  operation = &wanted;
  syscall = wanted.syscall;
  file = -1;
  pathCount = 0;
  text.clear();
  contents.reset();
  entries.clear();
  double *number = numbers.data();
  for (size_t i = 0; char letter : wanted.parameters) {
    Value value = args[i++];
    if (letter == 'n') {
      *number++ = argumentAs<double>(rt, value);
    } else if (letter == 'b') {
      bytes = bytesOrUtf8Of(rt, value, text);
    } else if (letter == 'f' || (letter == 'e' && value.isNumber())) {
      file = argumentAs<int32_t>(rt, value);
    } else {
      std::string encoded;
      const std::string &given = givenPaths[pathCount] = asText(bytesOrUtf8Of(rt, value, encoded));
      if (letter != 't' && given.starts_with(kEmbeddedRoot))
        paths[pathCount++] = diskPathOf(given);
      else
        paths[pathCount++] = given;
    }
  }
  const EmbeddedFile *embedded =
      wanted.performEmbedded && pathCount != 0 ? findEmbedded(givenPaths[0]) : nullptr;
  isDone = embedded != nullptr;
  if (isDone)
    result = wanted.performEmbedded(*this, *embedded);
}

Array *createNumbers(Runtime &rt, std::initializer_list<uint64_t> counts,
                     std::initializer_list<uv_timespec_t> times = {}) {
  Array *array = Array::create(rt, counts.size() + 2 * times.size(), CellKind::ArrayAny);
  auto add = [&](double number) { array->elements[array->length++] = Value::number(number); };
  std::ranges::for_each(counts, add);
  for (uv_timespec_t time : times) {
    add(time.tv_sec);
    add(time.tv_nsec);
  }
  return array;
}

Result<Value> FileCall::outcome(Runtime &rt) {
  if (operation->outcome == FileOutcome::Success)
    return Value::boolean(result >= 0);
  if (operation->outcome == FileOutcome::StatusIfAny &&
      (result == UV_ENOENT || result == UV_ENOTDIR))
    return Value::undefined();
  if (result < 0) {
    size_t shown = std::string_view(syscall) == operation->syscall ? pathCount : 0;
    return rt.throwValue(createSystemError(rt, result, syscall,
                                           shown > 0 ? givenPaths.data() : nullptr,
                                           shown > 1 ? &givenPaths[1] : nullptr));
  }
  switch (operation->outcome) {
  case FileOutcome::Number:
    return Value::int32(result);
  case FileOutcome::Text:
    return decodeUtf8Bytes(rt, contents.value_or(text));
  case FileOutcome::Bytes:
    return createBuffer(rt, contents.value_or(text));
  case FileOutcome::Entries: {
    Array *names = Array::create(rt, entries.size());
    Array *types = Array::create(rt, entries.size());
    for (const Entry &entry : entries) {
      names->push(rt, String::fromUtf8(rt, {&text[entry.start], entry.length}));
      types->push(rt, Value::int32(entry.type));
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

Result<void> deliverFileCall(Runtime &rt, OwnedCall call) {
  Value callback = retainedValue(rt, call->retainedId).as<ValueArray>()->values().back();
  releaseValue(rt, call->retainedId);
  Result<Value> outcome = call->outcome(rt);
  call.reset();
  Value args[] = {outcome.isException() ? rt.takeException() : Value::null(),
                  outcome.isException() ? Value::undefined() : outcome.value()};
  return runTask(rt, callback, Value::undefined(), args);
}

void queueDelivery(FileCall *call) {
  queueCompletion([call](Runtime &rt) { return deliverFileCall(rt, OwnedCall(call)); });
}

/// Captures the operation's index.
Result<Value> runFileOperation(Runtime &rt, Function *callee, CallArgs args) {
  const FileOperation &operation = fileOperations()[callee->captures()[0].asInt32()];
  size_t count = operation.parameters.size();
  FileCall *call = spareCall ? std::exchange(spareCall, nullptr) : new FileCall;
  call->prepare(rt, operation, args);
  if (!args[count].isCallable()) {
    call->perform();
    return OwnedCall(call)->outcome(rt);
  }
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
