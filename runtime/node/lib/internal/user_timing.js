// The marks and measures of `performance`, and their observers.
const { checkFunction, illegalConstructor, missingArguments } = require("internal/errors");
const { exposeInterface, inspectAs } = require("internal/properties");

const permit = Symbol("permit");

class PerformanceEntry {
  #fields;

  constructor(key = undefined, fields = undefined) {
    if (key !== permit) throw illegalConstructor();
    this.#fields = fields;
  }

  get name() {
    return this.#fields.name;
  }
  get entryType() {
    return this.#fields.entryType;
  }
  get startTime() {
    return this.#fields.startTime;
  }
  get duration() {
    return this.#fields.duration;
  }
  get detail() {
    return this.#fields.detail;
  }
  toJSON() {
    return { ...this.#fields };
  }
}

const copyDetail = (detail) => (detail == null ? null : structuredClone(detail));

class PerformanceMark extends PerformanceEntry {
  constructor(name, { startTime = performance.now(), detail } = {}) {
    super(permit, {
      name: `${name}`,
      entryType: "mark",
      startTime,
      duration: 0,
      detail: copyDetail(detail),
    });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

class PerformanceObserverEntryList {
  #entries;

  constructor(entries) {
    this.#entries = entries;
  }
  getEntries() {
    return this.#entries.toSorted((a, b) => a.startTime - b.startTime);
  }
  getEntriesByType(type) {
    return this.getEntries().filter((entry) => entry.entryType === type);
  }

  getEntriesByName(name, type = undefined) {
    return (type === undefined ? this.getEntries() : this.getEntriesByType(type)).filter(
      (entry) => entry.name === name,
    );
  }
}

let timeline = [];
// From each observer that is connected to the function that gives it an entry.
const observers = new Map();

class PerformanceObserver {
  static supportedEntryTypes = ["function", "mark", "measure"];
  #callback;
  #types = [];
  #undelivered = [];

  constructor(callback) {
    this.#callback = checkFunction(callback, "callback");
  }

  #offer(entry) {
    if (!this.#types.includes(entry.entryType) || this.#undelivered.push(entry) > 1) return;
    setImmediate(
      () =>
        this.#undelivered.length > 0 &&
        this.#callback(new PerformanceObserverEntryList(this.takeRecords()), this),
    );
  }

  observe({ entryTypes, type, buffered } = {}) {
    this.#types = entryTypes ?? [...this.#types, type];
    observers.set(this, (entry) => this.#offer(entry));
    if (buffered && type)
      timeline.filter((entry) => entry.entryType === type).forEach(observers.get(this));
  }

  takeRecords() {
    return this.#undelivered.splice(0);
  }

  disconnect() {
    observers.delete(this);
    this.#types = [];
    this.takeRecords();
  }
}
[PerformanceEntry, PerformanceMark, PerformanceMeasure, PerformanceObserver].forEach(
  exposeInterface,
);
inspectAs(PerformanceEntry, (entry) => entry.toJSON());

function publish(entry) {
  if (entry.entryType !== "function") timeline.push(entry);
  observers.forEach((offer) => offer(entry));
  return entry;
}

function timeOf(mark) {
  if (mark === undefined || typeof mark === "number") return mark;
  const entry = timeline.findLast(({ name, entryType }) => entryType === "mark" && name === mark);
  if (!entry)
    throw new DOMException(`The "${mark}" performance mark has not been set`, "SyntaxError");
  return entry.startTime;
}

function measure(name, startOrOptions, endMark) {
  const {
    start,
    end = endMark,
    duration,
    detail,
  } = typeof startOrOptions === "object" ? (startOrOptions ?? {}) : { start: startOrOptions };
  const endTime =
    timeOf(end) ??
    (start !== undefined && duration !== undefined ? timeOf(start) + duration : performance.now());
  const startTime = timeOf(start) ?? (duration === undefined ? 0 : endTime - duration);
  const fields = {
    name,
    entryType: "measure",
    startTime,
    duration: endTime - startTime,
    detail: copyDetail(detail),
  };
  return publish(new PerformanceMeasure(permit, fields));
}

function timerify(original) {
  checkFunction(original, "fn");
  return function (...detail) {
    const startTime = performance.now();
    const finish = () =>
      publish(
        new PerformanceEntry(permit, {
          name: original.name,
          entryType: "function",
          startTime,
          duration: performance.now() - startTime,
          detail,
        }),
      );
    const result = new.target ? new original(...detail) : original.apply(this, detail);
    if (typeof result?.finally === "function") return result.finally(finish);
    finish();
    return result;
  };
}

const clearing = (type) => (name) => {
  timeline = timeline.filter(
    (entry) => entry.entryType !== type || (name !== undefined && entry.name !== name),
  );
};
const wholeTimeline = () => new PerformanceObserverEntryList(timeline);

module.exports = {
  classes: {
    PerformanceEntry,
    PerformanceMark,
    PerformanceMeasure,
    PerformanceObserver,
    PerformanceObserverEntryList,
  },
  clearMarks: clearing("mark"),
  clearMeasures: clearing("measure"),
  getEntries: () => wholeTimeline().getEntries(),
  getEntriesByName: (name, type) => wholeTimeline().getEntriesByName(name, type),
  getEntriesByType: (type) => wholeTimeline().getEntriesByType(type),
  mark(name, options) {
    if (arguments.length === 0) throw missingArguments("name");
    return publish(new PerformanceMark(name, options));
  },
  measure,
  timerify,
  toJSON: () => ({ timeOrigin: performance.timeOrigin }),
};
