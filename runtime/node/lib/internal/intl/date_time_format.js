// Intl.DateTimeFormat, whose options become one of ICU's date patterns.
const common = require("internal/intl/common");
const binding = require("binding/formats");

const { defineService, memoize, Options, resolveLocale, withKeywords, withoutUndefined } = common;
const [patternForSkeleton, patternForStyles, openFormat, canonicalZone] = [
  binding.patternForSkeleton,
  binding.patternForStyles,
  binding.openDateFormat,
  binding.canonicalZone,
].map(memoize);

// For each component, the letters that ask for each of its choices.
const COMPONENTS = {
  weekday: { narrow: "EEEEE", long: "EEEE", short: "E" },
  era: { narrow: "GGGGG", long: "GGGG", short: "G" },
  year: { "2-digit": "yy", numeric: "y" },
  month: { narrow: "MMMMM", long: "MMMM", short: "MMM", "2-digit": "MM", numeric: "M" },
  day: { "2-digit": "dd", numeric: "d" },
  dayPeriod: { narrow: "BBBBB", long: "BBBB", short: "B" },
  hour: { "2-digit": "jj", numeric: "j" },
  minute: { "2-digit": "mm", numeric: "m" },
  second: { "2-digit": "ss", numeric: "s" },
  fractionalSecondDigits: { 1: "S", 2: "SS", 3: "SSS" },
  timeZoneName: {
    long: "zzzz",
    short: "z",
    longOffset: "OOOO",
    shortOffset: "O",
    longGeneric: "vvvv",
    shortGeneric: "v",
  },
};
const HOUR_LETTERS = { h11: "K", h12: "h", h23: "H", h24: "k" };
// By ICU's UDateFormatStyle.
const STYLES = ["full", "long", "medium", "short"];
// By ICU's UDateFormatField.
const FIELDS = (
  "era year month day hour hour minute second fractionalSecond weekday - - - - dayPeriod hour hour timeZoneName " +
  "- weekday year - - timeZoneName timeZoneName weekday month - - timeZoneName yearName timeZoneName timeZoneName " +
  "timeZoneName relatedYear dayPeriod dayPeriod"
).split(" ");

function resolveZone(given) {
  const offset = /^([+-](?:[01]\d|2[0-3])):?([0-5]\d)?$/.exec(given);
  if (offset) return `${offset[1]}:${offset[2] ?? "00"}`;
  const zone = canonicalZone(`${given ?? process.env.TZ?.replace(/^:/, "") ?? binding.hostZone()}`);
  if (!zone && given !== undefined) throw new RangeError(`Invalid time zone specified: ${given}`);
  return !zone || zone === "Etc/UTC" || zone === "Etc/GMT" ? "UTC" : zone;
}

// `fields` says which must be shown: "date", "time", "all", or for the constructor "any".
function readComponents(options, fields) {
  const chosen = {};
  for (const name in COMPONENTS)
    chosen[name] = options.optional(name, Object.keys(COMPONENTS[name]).join(" "));
  const hasDate = chosen.weekday ?? chosen.year ?? chosen.month ?? chosen.day;
  const hasTime =
    chosen.dayPeriod ??
    chosen.hour ??
    chosen.minute ??
    chosen.second ??
    chosen.fractionalSecondDigits;
  if (fields === "date" ? hasDate : fields === "time" ? hasTime : (hasDate ?? hasTime))
    return chosen;
  if (fields !== "time") chosen.year = chosen.month = chosen.day = "numeric";
  if (fields === "time" || fields === "all")
    chosen.hour = chosen.minute = chosen.second = "numeric";
  return chosen;
}

// The runs of letters in a pattern, but for those in quotes.
const lettersOf = (pattern) => pattern.replace(/'[^']*'/g, " ").match(/([a-z])\1*/gi) ?? [];

function componentsOf(pattern) {
  const runs = lettersOf(pattern).map((run) =>
    run
      .replace(/[hHkK]/g, "j")
      .replaceAll("L", "M")
      .replaceAll("c", "E")
      .replace(/^EEE$/, "E"),
  );
  const entries = Object.entries(COMPONENTS).map(([name, choices]) => {
    const choice = Object.keys(choices).find((key) => runs.includes(choices[key]));
    return [name, Number(choice) || choice];
  });
  return Object.fromEntries(entries);
}

function choosePattern(options, tag, hourCycle, styles, fields) {
  if (styles.dateStyle ?? styles.timeStyle) {
    const clash = Object.keys(COMPONENTS).find((name) => options.raw(name) !== undefined);
    if (clash) throw new TypeError("Invalid option : option");
    const refused = fields === "date" ? "timeStyle" : fields === "time" && "dateStyle";
    if (styles[refused]) throw new TypeError(`Invalid option : ${refused}`);
    const pattern = patternForStyles(
      tag,
      STYLES.indexOf(styles.dateStyle),
      STYLES.indexOf(styles.timeStyle),
    );
    const skeleton = lettersOf(pattern).join("");
    const isOtherClock =
      hourCycle && styles.timeStyle && /[hK]/.test(skeleton) !== hourCycle < "h2";
    return isOtherClock
      ? patternForSkeleton(
          tag,
          skeleton.replace(/[abB]/g, "").replace(/[hHkK]+/, hourCycle < "h2" ? "h" : "HH"),
        )
      : pattern;
  }
  const letters = Object.entries(readComponents(options, fields)).map(
    ([name, choice]) => COMPONENTS[name][choice] ?? "",
  );
  return patternForSkeleton(tag, letters.join("").replaceAll("j", HOUR_LETTERS[hourCycle] ?? "j"));
}

function configure(locales, given, fields) {
  const locale = resolveLocale(locales);
  const options = new Options(
    given,
    fields === "any"
      ? "Intl.DateTimeFormat"
      : `Date.prototype.toLocale${{ date: "Date", time: "Time", all: "" }[fields]}String`,
  );
  const hour12 = options.flag("hour12");
  const wantedCycle =
    hour12 === undefined
      ? options.optional("hourCycle", "h11 h12 h23 h24")
      : hour12
        ? "h12"
        : "h23";
  const [ca, nu] = [options.raw("calendar"), options.raw("numberingSystem")];
  const tag = withKeywords(locale, { ca, nu, hc: wantedCycle });
  const timeZone = resolveZone(options.raw("timeZone"));
  const styles = {
    dateStyle: options.optional("dateStyle", STYLES.join(" ")),
    timeStyle: options.optional("timeStyle", STYLES.join(" ")),
  };

  // ICU keeps the locale's own way of counting hours, and puts a narrow space before AM, which V8 does not.
  const pattern = choosePattern(options, tag, wantedCycle, styles, fields)
    .replace(/'[^']*'|[hHkK]/g, (token) =>
      token[0] === "'" ? token : (HOUR_LETTERS[wantedCycle] ?? token),
    )
    .replaceAll("\u202f", " ");
  const hourCycle = Object.keys(HOUR_LETTERS).find((cycle) =>
    lettersOf(pattern).some((run) => run[0] === HOUR_LETTERS[cycle]),
  );
  const resolved = withoutUndefined({
    locale,
    calendar: ca ?? /-ca-(\w+)/.exec(locale)?.[1] ?? "gregory",
    numberingSystem: nu ?? /-nu-(\w+)/.exec(locale)?.[1] ?? "latn",
    timeZone,
    hourCycle,
    hour12: hourCycle && hourCycle < "h2",
    ...((styles.dateStyle ?? styles.timeStyle) ? styles : componentsOf(pattern)),
  });
  return {
    resolved,
    format: openFormat(tag, pattern, /^[+-]/.test(timeZone) ? `GMT${timeZone}` : timeZone),
  };
}

function toTime(date = Date.now()) {
  const time = Math.trunc(Number(date));
  if (!(Math.abs(time) <= 8.64e15)) throw new RangeError("Invalid time value");
  return time;
}

class DateTimeFormat {
  #resolved;
  #format;
  #boundFormat;

  constructor(locales = undefined, options = undefined) {
    ({ resolved: this.#resolved, format: this.#format } = configure(locales, options, "any"));
  }

  get format() {
    return (this.#boundFormat ??= (date) => binding.formatTime(this.#format, toTime(date)));
  }

  formatToParts(date) {
    const fields = [];
    return common.splitIntoParts(
      binding.formatTime(this.#format, toTime(date), fields),
      fields,
      (field) => FIELDS[field],
    );
  }

  resolvedOptions() {
    return { ...this.#resolved };
  }
}

// The zone is part of the key, since a program may change it.
const configureOnce = common.cacheByArguments((locales, options, key) =>
  configure(locales, options, key.split(" ")[0]),
);

exports.DateTimeFormat = defineService(DateTimeFormat, true);
exports.timeInLocale = (time, locales, options, fields) =>
  Number.isNaN(time)
    ? "Invalid Date"
    : binding.formatTime(
        configureOnce(locales, options, `${fields} ${process.env.TZ}`).format,
        time,
      );
