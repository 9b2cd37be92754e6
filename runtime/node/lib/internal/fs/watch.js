// fs.watch, on inotify, and fs.watchFile, which polls.
const watchers = require("binding/watchers");
const EventEmitter = require("events");
const fs = require("fs");
const { join, resolve } = require("path");
const { checkFunction, whenAborted } = require("internal/errors");
const { toOptions, toPath } = require("internal/fs/arguments");

class FSWatcher extends EventEmitter {
  // From paths below the root to their watchers. Null once it is closed.
  #watchers = new Map();
  #root;
  #isRecursive;
  #isReferenced;

  constructor(root, { recursive = false, persistent = true, signal }) {
    super();
    this.#root = root;
    this.#isRecursive = recursive;
    this.#isReferenced = persistent;
    this.#add("");
    whenAborted(signal, () => this.close());
  }

  #add(folder) {
    const whole = folder ? join(this.#root, folder) : this.#root;
    const id = watchers.watchPath(whole, (isRenaming, _, name) => {
      if (isRenaming) this.#addIfFolder(join(folder, name));
      this.emit("change", isRenaming ? "rename" : "change", join(folder, name));
    });
    watchers.setReferenced(id, this.#isReferenced);
    if (this.#watchers.has(folder)) watchers.close(this.#watchers.get(folder));
    this.#watchers.set(folder, id);
    if (!this.#isRecursive || !fs.statSync(whole).isDirectory()) return;
    for (const name of fs.readdirSync(whole)) this.#addIfFolder(join(folder, name));
  }

  #addIfFolder(path) {
    if (
      this.#isRecursive &&
      fs.lstatSync(join(this.#root, path), { throwIfNoEntry: false })?.isDirectory()
    )
      this.#add(path);
  }

  #setReferenced(isReferenced) {
    this.#isReferenced = isReferenced;
    this.#watchers?.forEach((id) => watchers.setReferenced(id, isReferenced));
    return this;
  }

  ref() {
    return this.#setReferenced(true);
  }
  unref() {
    return this.#setReferenced(false);
  }

  close() {
    if (!this.#watchers) return;
    this.#watchers.forEach((id) => watchers.close(id));
    this.#watchers = null;
    process.nextTick(() => this.emit("close"));
  }
}

exports.watch = function (path, options, listener = options) {
  const watcher = new FSWatcher(toPath(path, "filename"), toOptions(options));
  return typeof listener === "function" ? watcher.on("change", listener) : watcher;
};

class StatWatcher extends EventEmitter {
  #timer;

  constructor(path, { interval = 5007, persistent = true }) {
    super();
    const look = () =>
      fs.existsSync(path) ? fs.statSync(path) : new fs.Stats(new Float64Array(18));
    let last = look();
    if (last.ino === 0) setImmediate(() => this.emit("change", last, last));
    this.#timer = setInterval(() => {
      const previous = last;
      last = look();
      if (["ino", "size", "mtimeMs", "ctimeMs"].some((key) => last[key] !== previous[key]))
        this.emit("change", last, previous);
    }, interval);
    if (!persistent) this.unref();
  }

  ref() {
    return this.#timer.ref() && this;
  }
  unref() {
    return this.#timer.unref() && this;
  }
  stop() {
    clearInterval(this.#timer);
  }
}

const statWatchers = new Map();

exports.watchFile = function (path, options, listener = options) {
  checkFunction(listener, "listener");
  path = resolve(toPath(path));
  if (!statWatchers.has(path)) statWatchers.set(path, new StatWatcher(path, toOptions(options)));
  return statWatchers.get(path).on("change", listener);
};

exports.unwatchFile = function (path, listener) {
  path = resolve(toPath(path));
  const watcher = statWatchers.get(path);
  if (listener) watcher?.removeListener("change", listener);
  if (listener && watcher?.listenerCount("change") > 0) return;
  watcher?.stop();
  statWatchers.delete(path);
};
