// The methods of Readable that connect it to other streams.
const { fail } = require("internal/streams/lifecycle");

exports.pipe = function (target, options) {
  const source = this;
  const state = source._readableState;
  const endsTarget = options?.end !== false && !target._isStdio;
  state.pipes.push(target);

  const unpipe = () => source.unpipe(target);
  const onEnd = endsTarget ? () => target.end() : unpipe;
  function block() {
    if (!state.pipes.includes(target)) return;
    state.blockedPipes.add(target);
    source.pause();
  }
  function onDrain() {
    if (
      state.blockedPipes.delete(target) &&
      state.blockedPipes.size === 0 &&
      source.listenerCount("data") > 0
    )
      source.resume();
  }
  function onData(chunk) {
    let hasRoom;
    try {
      hasRoom = target.write(chunk);
    } catch (error) {
      if (!target.destroy) throw error;
      target.destroy(error);
    }
    if (hasRoom === false) block();
  }
  function onError(error) {
    unpipe();
    target.removeListener("error", onError);
    if (target.listenerCount("error") > 0) return;
    if ((target._writableState ?? target._readableState)?.errorEmitted === false)
      fail(target, error);
    else target.emit("error", error);
  }
  function onUnpipe(from) {
    if (from !== source) return;
    source.removeListener("data", onData).removeListener("end", onEnd);
    target.removeListener("error", onError);
    for (const name in listeners) target.removeListener(name, listeners[name]);
    onDrain();
  }
  const listeners = { unpipe: onUnpipe, drain: onDrain, close: unpipe, finish: unpipe };

  if (state.endEmitted) process.nextTick(onEnd);
  else source.once("end", onEnd);
  source.on("data", onData);
  for (const name in listeners) target.on(name, listeners[name]);
  (target.prependListener ?? target.on).call(target, "error", onError);
  target.emit("pipe", source);
  if (target.writableNeedDrain === true) block();
  else if (!state.flowing) source.resume();
  return target;
};

exports.unpipe = function (target) {
  const state = this._readableState;
  const leaving = state.pipes.filter((pipe) => !target || pipe === target);
  if (leaving.length === 0) return this;
  state.pipes = state.pipes.filter((pipe) => !leaving.includes(pipe));
  if (state.pipes.length === 0) this.pause();
  for (const pipe of leaving) pipe.emit("unpipe", this, { hasUnpiped: false });
  return this;
};

// Takes its data from an emitter that only has 'data' and 'end' events.
exports.wrap = function (source) {
  let isPaused = false;
  source.on("data", (chunk) => {
    if (this.push(chunk) || !source.pause) return;
    isPaused = true;
    source.pause();
  });
  source.on("end", () => this.push(null));
  source.on("error", (error) => fail(this, error));
  source.on("close", () => this.destroy());
  this._read = () => {
    if (isPaused) source.resume?.();
    isPaused = false;
  };
  return this;
};
