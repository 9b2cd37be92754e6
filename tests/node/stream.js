const stream = require("node:stream");
const consumers = require("node:stream/consumers");
const { finished, pipeline } = require("node:stream/promises");
const { inherits } = require("node:util");
const { record, settled, showAsync } = require("./show");

const { Duplex, PassThrough, Readable, Transform, Writable } = stream;
const READING = "data end error close pause resume";
const WRITING = "drain prefinish finish error close";
const source = (chunks, options) =>
  new Readable({
    ...options,
    read() {
      this.push(chunks.shift() ?? null);
    },
  });
const sink = (log, options) =>
  new Writable({
    write: (chunk, _, done) => (log.push(`write:${chunk}`), process.nextTick(done)),
    ...options,
  });
const upper = () =>
  new Transform({
    transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()),
    flush: (done) => done(null, "!"),
  });
const logged = (action) => ((log) => (action(log), settled(log)))([]);
function Old() {
  Transform.call(this, { objectMode: true });
}
inherits(Old, Transform);
Old.prototype._transform = function (n, _, done) {
  this.push(n);
  this.push(n * 10);
  done();
};

showAsync(
  () => logged((log) => record(source(["a", "b"]), READING, log)),
  () =>
    logged((log) =>
      ((r) =>
        r
          .on("readable", () => {
            for (let chunk; (chunk = r.read(2)) !== null;) log.push(`${chunk}`);
          })
          .on("end", () => log.push("end")))(source(["abc", "de"])),
    ),
  () =>
    logged((log) =>
      ((r) => (
        r.push("ab"),
        r.push("cd"),
        log.push(r.read(1), r.unshift("x"), r.read(), r.read(), r.readableLength)
      ))(new Readable({ read() {}, encoding: "utf8" })),
    ),
  () =>
    logged((log) =>
      record(
        source([Buffer.of(0xe2), Buffer.of(0x82, 0xac, 0xe2)]).setEncoding("utf8"),
        "data end",
        log,
      ),
    ),
  () =>
    logged((log) =>
      ((r) => (
        record(r, READING, log),
        r.once("data", () => (r.pause(), process.nextTick(() => r.resume())))
      ))(source(["a", "b"])),
    ),
  () =>
    logged((log) =>
      ((r) => (record(r, "error close", log), r.push(null), r.push("late")))(new Readable()),
    ),
  () => logged((log) => record(new Readable(), READING, log)),
  () =>
    logged((log) =>
      ((w) => (
        record(w, WRITING, log),
        log.push(
          w.write("a"),
          w.write("bc", () => log.push("done")),
          w.writableLength,
        ),
        w.once("drain", () => w.end("d", () => log.push("ended")))
      ))(sink(log, { highWaterMark: 2 })),
    ),
  () =>
    logged((log) =>
      ((w) => (w.cork(), w.write("a"), w.write("b"), w.end("c")))(
        new Writable({
          writev: (entries, done) => done(void log.push(entries.map((e) => `${e.chunk}`))),
        }),
      ),
    ),
  () =>
    logged((log) =>
      ((w) => (record(w, WRITING, log), w.end(), w.write("late", (error) => log.push(error.code))))(
        sink(log),
      ),
    ),
  () =>
    logged((log) =>
      ((w) => (
        record(w, WRITING, log),
        w.write("a", (e) => log.push(e.message)),
        w.write("b", (e) => log.push(e.message))
      ))(new Writable({ write: (c, _, done) => done(new Error("full")) })),
    ),
  () =>
    logged((log) =>
      record(
        sink(log, {
          construct: (done) => done(void log.push("construct")),
          final: (done) => done(void log.push("final")),
          destroy: (e, done) => done(void log.push("destroy")),
        }).end("a"),
        WRITING,
        log,
      ),
    ),
  () => sink([]).write(1),
  () => sink([]).write(null),
  () =>
    logged((log) =>
      ((r, w) => (
        record(r, "end close pause", log, "r."),
        record(w, "finish close drain", log, "w."),
        r.pipe(w)
      ))(source(["ab", "cd"]), sink(log, { highWaterMark: 1 })),
    ),
  () =>
    logged((log) => ((r) => (r.pipe(sink(log)), r.pipe(upper()).pipe(sink(log))))(source(["a"]))),
  () =>
    Readable.from([1, Promise.resolve(2)])
      .pipe(new Old())
      .toArray(),
  () => consumers.text(Readable.from("a€").pipe(upper())),
  () => consumers.json(source(["[1,", "2]"])),
  () =>
    Readable.from([1, 2, 3, 4, 5])
      .filter((n) => n % 2)
      .map(async (n) => n * 2, { concurrency: 2 })
      .flatMap((n) => [n, n])
      .drop(1)
      .take(4)
      .reduce((a, b) => `${a},${b}`),
  async () => {
    const r = source(["a", "b"], { objectMode: true });
    for await (const chunk of r) if (chunk) break;
    return r.destroyed;
  },
  () =>
    Array.fromAsync(
      Readable.from(
        (async function* () {
          yield 1;
          throw new Error("source");
        })(),
      ),
    ),
  () =>
    logged((log) =>
      stream.pipeline(source(["a"]), upper(), sink(log), (error) => log.push(`done:${error}`)),
    ),
  () =>
    pipeline(
      ["a", "b"],
      async function* (chunks) {
        for await (const chunk of chunks) yield chunk + chunk;
      },
      consumers.text,
    ),
  () =>
    ((r, w) =>
      pipeline(r, new Transform({ transform: (c, _, done) => done(new Error("middle")) }), w).catch(
        (e) => [e.message, r.destroyed, w.destroyed],
      ))(source(["a", "b"]), sink([])),
  () => ((w) => (setImmediate(() => w.destroy()), pipeline(new PassThrough(), w)))(sink([])),
  () =>
    ((c) => (
      setImmediate(() => c.abort()),
      pipeline(new PassThrough(), sink([]), { signal: c.signal })
    ))(new AbortController()),
  () => ((w) => pipeline(source(["a"]), w, { end: false }).then(() => w.writableEnded))(sink([])),
  () => finished(source(["a"]).resume()),
  () => finished(new PassThrough().destroy()),
  () =>
    consumers
      .text(
        stream
          .compose(upper(), async function* (chunks) {
            for await (const chunk of chunks) yield `<${chunk}>`;
          })
          .end("a"),
      )
      .then((s) => s.replace("><", "")),
  () =>
    ((d) => [
      d instanceof Writable,
      d instanceof Readable,
      d instanceof stream,
      d.readable,
      d.writable,
      d.readableHighWaterMark,
      d.writableHighWaterMark,
    ])(new Duplex({ readableObjectMode: true })),
  () =>
    logged((log) => ((p) => (record(p, `${READING} finish`, log), p.end("a")))(new PassThrough())),
  () =>
    ((p) => [p.write("abc"), p.write("def"), p.readableLength, p.writableLength])(
      new PassThrough({ highWaterMark: 2 }),
    ),
);
