// Stats and Dirent: what is known of a file.
const { constants } = require("internal/fs/arguments");
const { defineHidden, mixIn } = require("internal/properties");

// `numbers` is what the binding gives: ten counts, then four times as seconds and nanoseconds.
function Stats(numbers = []) {
  this.dev = numbers[0];
  this.mode = numbers[1];
  this.nlink = numbers[2];
  this.uid = numbers[3];
  this.gid = numbers[4];
  this.rdev = numbers[5];
  this.blksize = numbers[6];
  this.ino = numbers[7];
  this.size = numbers[8];
  this.blocks = numbers[9];
  this.atimeMs = numbers[10] * 1e3 + numbers[11] / 1e6;
  this.mtimeMs = numbers[12] * 1e3 + numbers[13] / 1e6;
  this.ctimeMs = numbers[14] * 1e3 + numbers[15] / 1e6;
  this.birthtimeMs = numbers[16] * 1e3 + numbers[17] / 1e6;
}

const TIMES = ["atime", "mtime", "ctime", "birthtime"];
for (const name of TIMES) {
  Object.defineProperty(Stats.prototype, name, {
    enumerable: true,
    configurable: true,
    get() {
      return (this[name] = new Date(Math.round(Number(this[`${name}Ms`]))));
    },
    set(value) {
      Object.defineProperty(this, name, {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    },
  });
}

class BigIntStats extends Stats {
  constructor(numbers) {
    super(numbers);
    for (const key of Object.keys(this)) this[key] = BigInt(Math.floor(this[key]));
    TIMES.forEach((name, i) => {
      this[`${name}Ns`] =
        BigInt(numbers[10 + 2 * i]) * 1_000_000_000n + BigInt(numbers[11 + 2 * i]);
    });
  }
}

const entryType = Symbol("type");

class Dirent {
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this[entryType] = type;
  }
}

const KINDS = {
  isDirectory: [constants.S_IFDIR, constants.UV_DIRENT_DIR],
  isFile: [constants.S_IFREG, constants.UV_DIRENT_FILE],
  isBlockDevice: [constants.S_IFBLK, constants.UV_DIRENT_BLOCK],
  isCharacterDevice: [constants.S_IFCHR, constants.UV_DIRENT_CHAR],
  isSymbolicLink: [constants.S_IFLNK, constants.UV_DIRENT_LINK],
  isFIFO: [constants.S_IFIFO, constants.UV_DIRENT_FIFO],
  isSocket: [constants.S_IFSOCK, constants.UV_DIRENT_SOCKET],
};
for (const [name, [format, type]] of Object.entries(KINDS)) {
  mixIn(Stats.prototype, {
    [name]() {
      return (Number(this.mode) & constants.S_IFMT) === format;
    },
  });
  defineHidden(Dirent.prototype, name, function () {
    return this[entryType] === type;
  });
}

const createStats = (numbers, options) =>
  numbers && (options?.bigint ? new BigIntStats(numbers) : new Stats(numbers));

// The type of a directory entry, from the numbers of its status.
const entryTypeOf = (numbers) =>
  Object.values(KINDS).find(([format]) => (numbers[1] & constants.S_IFMT) === format)[1];

module.exports = { createStats, Dirent, entryTypeOf, Stats };
