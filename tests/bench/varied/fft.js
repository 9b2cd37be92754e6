// Filters signals with a radix-2 FFT over typed arrays, in the style of ES5.
"use strict";
var n = parseInt(process.argv[2] || "260", 10);

var SIZE = 1 << 14;

function Transform(size) {
  this.size = size;
  this.cosines = new Float64Array(size / 2);
  this.sines = new Float64Array(size / 2);
  this.reversed = new Uint32Array(size);
  for (var i = 0; i < size / 2; i++) {
    this.cosines[i] = Math.cos((2 * Math.PI * i) / size);
    this.sines[i] = Math.sin((2 * Math.PI * i) / size);
  }
  for (var j = 1; j < size; j++) {
    this.reversed[j] = (this.reversed[j >> 1] >> 1) | (j & 1 ? size >> 1 : 0);
  }
}

function swap(values, i, j) {
  var held = values[i];
  values[i] = values[j];
  values[j] = held;
}

Transform.prototype.forward = function (real, imaginary) {
  var size = this.size;
  for (var i = 0; i < size; i++) {
    var partner = this.reversed[i];
    if (partner > i) {
      swap(real, i, partner);
      swap(imaginary, i, partner);
    }
  }
  for (var width = 2; width <= size; width *= 2) {
    var half = width / 2;
    var stride = size / width;
    for (var start = 0; start < size; start += width) {
      for (var j = start, k = 0; j < start + half; j++, k += stride) {
        var re = real[j + half] * this.cosines[k] + imaginary[j + half] * this.sines[k];
        var im = imaginary[j + half] * this.cosines[k] - real[j + half] * this.sines[k];
        real[j + half] = real[j] - re;
        imaginary[j + half] = imaginary[j] - im;
        real[j] += re;
        imaginary[j] += im;
      }
    }
  }
};

Transform.prototype.inverse = function (real, imaginary) {
  this.forward(imaginary, real);
  for (var i = 0; i < this.size; i++) {
    real[i] /= this.size;
    imaginary[i] /= this.size;
  }
};

var state = 12345;
function noise() {
  state = (state * 16807) % 2147483647;
  return state / 2147483647 - 0.5;
}

function energy(values) {
  var sum = 0;
  for (var i = 0; i < values.length; i++) sum += values[i] * values[i];
  return sum;
}

var transform = new Transform(SIZE);
var kept = 0;
for (var round = 0; round < n; round++) {
  var real = new Float64Array(SIZE);
  var imaginary = new Float64Array(SIZE);
  for (var t = 0; t < SIZE; t++) real[t] = ((t * (round + 3)) % 512) / 256 - 1 + noise();
  transform.forward(real, imaginary);
  for (var bin = 0; bin < SIZE; bin++) {
    var distance = Math.min(bin, SIZE - bin) / 800;
    var gain = 1 / (1 + distance * distance);
    real[bin] *= gain;
    imaginary[bin] *= gain;
  }
  transform.inverse(real, imaginary);
  kept += energy(real);
}
console.log("energy kept " + kept.toFixed(4));
