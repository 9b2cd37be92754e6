// diagnostics_channel: named channels of messages. kiln itself publishes none.
const { checkFunction } = require("internal/errors");

class Channel {
  #subscribers = [];

  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0;
  }
  subscribe(subscriber) {
    this.#subscribers = [...this.#subscribers, checkFunction(subscriber, "subscription")];
  }

  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  publish(message) {
    for (const subscriber of this.#subscribers) subscriber(message, this.name);
  }

  runStores(message, callback, receiver, ...args) {
    this.publish(message);
    return callback.apply(receiver, args);
  }
}

const channels = new Map();
const channel = (name) => channels.get(name) ?? channels.set(name, new Channel(name)).get(name);
const STAGES = ["start", "end", "asyncStart", "asyncEnd", "error"];

class TracingChannel {
  constructor(source) {
    for (const stage of STAGES)
      this[stage] =
        typeof source === "string" ? channel(`tracing:${source}:${stage}`) : source[stage];
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }
  subscribe(handlers) {
    STAGES.forEach((stage) => handlers[stage] && this[stage].subscribe(handlers[stage]));
  }
  unsubscribe(handlers) {
    return STAGES.map(
      (stage) => !handlers[stage] || this[stage].unsubscribe(handlers[stage]),
    ).every(Boolean);
  }

  #around(context, action) {
    this.start.publish(context);
    try {
      return action();
    } catch (error) {
      this.error.publish(Object.assign(context, { error }));
      throw error;
    } finally {
      this.end.publish(context);
    }
  }

  #settle(context, outcome, action) {
    Object.assign(context, outcome);
    if ("error" in outcome) this.error.publish(context);
    this.asyncStart.publish(context);
    try {
      return action();
    } finally {
      this.asyncEnd.publish(context);
    }
  }

  traceSync(callback, context = {}, receiver, ...args) {
    return this.#around(context, () => (context.result = callback.apply(receiver, args)));
  }

  tracePromise(callback, context = {}, receiver, ...args) {
    if (!this.hasSubscribers) return callback.apply(receiver, args);
    return this.#around(context, () =>
      Promise.resolve(callback.apply(receiver, args)).then(
        (result) => this.#settle(context, { result }, () => result),
        (error) => this.#settle(context, { error }, () => Promise.reject(error)),
      ),
    );
  }

  traceCallback(callback, position = -1, context = {}, receiver, ...args) {
    const done = args.at(position);
    const traced = (error, result, ...rest) =>
      this.#settle(context, error ? { error } : { result }, () => done(error, result, ...rest));
    return this.#around(context, () => callback.apply(receiver, args.with(position, traced)));
  }
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: (name) => channel(name).hasSubscribers,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  tracingChannel: (source) => new TracingChannel(source),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
