// Simulates a network of service stations, driven by a pairing heap of events.
const n = Number(process.argv[2] ?? 700000);

class Random {
  static MODULUS = 2147483647;

  constructor(seed) {
    this.state = seed;
  }

  next() {
    this.state = (this.state * 48271) % Random.MODULUS;
    return this.state / Random.MODULUS;
  }

  between(low, high) {
    return low + (high - low) * this.next();
  }
}

class Event {
  constructor(time) {
    this.time = time;
    this.child = null;
    this.sibling = null;
  }
}

class Arrival extends Event {
  fire(world) {
    world.stations[0].admit(world, { born: this.time, visits: 0 });
    if (++world.arrivals < n) world.schedule(new Arrival(this.time + world.random.between(0.2, 1.8)));
  }
}

class Departure extends Event {
  constructor(time, station, job) {
    super(time);
    this.station = station;
    this.job = job;
  }

  fire(world) {
    const { station, job } = this;
    station.release(world);
    job.visits++;
    const next = station.route(world);
    if (next) next.admit(world, job);
    else world.listeners.forEach((listener) => listener(job, this.time));
  }
}

class Station {
  constructor(servers, serviceTime) {
    this.idle = servers;
    this.serviceTime = serviceTime;
    this.waiting = [];
    this.longestQueue = 0;
  }

  admit(world, job) {
    if (this.idle === 0) {
      this.longestQueue = Math.max(this.longestQueue, this.waiting.push(job));
      return;
    }
    this.idle--;
    world.schedule(new Departure(world.now + this.serviceTime * world.random.between(0.1, 1.9), this, job));
  }

  release(world) {
    this.idle++;
    const job = this.waiting.shift();
    if (job !== undefined) this.admit(world, job);
  }

  route() {
    return null;
  }
}

class Dispatcher extends Station {
  route({ stations, random }) {
    return stations[1 + Math.floor(random.next() * (stations.length - 1))];
  }
}

class Inspector extends Station {
  route(world) {
    return world.random.next() < 0.4 ? world.stations[0] : super.route(world);
  }
}

function meld(a, b) {
  if (!a || !b) return a || b;
  const [first, second] = a.time <= b.time ? [a, b] : [b, a];
  second.sibling = first.child;
  first.child = second;
  return first;
}

function meldPairs(event) {
  if (event === null || event.sibling === null) return event;
  const partner = event.sibling;
  const rest = partner.sibling;
  event.sibling = partner.sibling = null;
  return meld(meld(event, partner), meldPairs(rest));
}

const world = {
  now: 0,
  arrivals: 0,
  agenda: null,
  random: new Random(7),
  stations: [new Dispatcher(2, 1.3), new Station(8, 20), new Inspector(3, 7), new Inspector(5, 12), new Station(1, 2.5)],
  listeners: [],
  schedule(event) {
    this.agenda = meld(this.agenda, event);
  },
  run() {
    while (this.agenda) {
      const event = this.agenda;
      this.agenda = meldPairs(event.child);
      this.now = event.time;
      event.fire(this);
    }
  },
};

let totalTime = 0;
const byVisits = new Array(8).fill(0);
world.listeners.push((job, time) => (totalTime += time - job.born));
world.listeners.push(({ visits }) => byVisits[Math.min(visits >> 1, 7)]++);
world.schedule(new Arrival(0));
world.run();

console.log(`mean time ${(totalTime / n).toFixed(6)}`);
console.log(`visits ${byVisits.join(" ")}`);
console.log(`longest queues ${world.stations.map((station) => station.longestQueue).join(" ")}`);
