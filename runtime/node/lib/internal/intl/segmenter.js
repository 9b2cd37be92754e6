// Intl.Segmenter.
const { defineService, memoize, Options, resolveLocale } = require("internal/intl/common");
const { findEnds, open } = require("binding/segmentation");

const openOnce = memoize(open);

class Segments {
  #input;
  #ends;
  #hasWords;

  constructor(input, ends, hasWords) {
    this.#input = input;
    this.#ends = ends;
    this.#hasWords = hasWords;
  }

  #at(position) {
    const index = position === 0 ? 0 : Math.abs(this.#ends[position - 1]);
    const end = this.#ends[position];
    const data = { segment: this.#input.slice(index, Math.abs(end)), index, input: this.#input };
    if (this.#hasWords) data.isWordLike = end < 0;
    return data;
  }

  containing(index) {
    index = Math.trunc(index) || 0;
    if (index < 0 || index >= this.#input.length) return undefined;
    return this.#at(this.#ends.findIndex((end) => Math.abs(end) > index));
  }

  *[Symbol.iterator]() {
    for (let i = 0; i < this.#ends.length; i++) yield this.#at(i);
  }
}

class Segmenter {
  #locale;
  #granularity;
  // Opened on first use: packages make a segmenter as they load, and often never need it.
  #iterator;

  constructor(locales = undefined, options = undefined) {
    this.#locale = resolveLocale(locales);
    this.#granularity = new Options(options, "Intl.Segmenter").choice(
      "granularity",
      "grapheme word sentence",
    );
  }

  segment(text) {
    const input = `${text}`;
    this.#iterator ??= openOnce(this.#locale, this.#granularity);
    return new Segments(input, findEnds(this.#iterator, input), this.#granularity === "word");
  }

  resolvedOptions() {
    return { locale: this.#locale, granularity: this.#granularity };
  }
}

exports.Segmenter = defineService(Segmenter, false);
