// Reads a Radiance (.hdr) image into texels for the GPU, a line at a time, so that no task is long and no copy is large.
import { createSlices } from '../slices.js';

/** Linear light, packed as WebGPU's rgb9e5ufloat. */
export interface Radiance {
  readonly width: number;
  readonly height: number;
  readonly texels: Uint32Array<ArrayBuffer>;
}

/** Larger images are averaged down to no less than this width. */
const WIDTH = 1024;
const BRIGHTEST = 65_000;

/** By exponent byte. */
const SCALES = Float64Array.from({ length: 256 }, (_, exponent) => exponent && 2 ** (exponent - 136));

function pack(red: number, green: number, blue: number): number {
  const exponent = Math.max(Math.ceil(Math.log2(Math.min(Math.max(red, green, blue), BRIGHTEST) / 511)), -24);
  const scale = 2 ** -exponent;
  const part = (light: number): number => Math.round(Math.min(light, BRIGHTEST) * scale);
  return part(red) | (part(green) << 9) | (part(blue) << 18) | ((exponent + 24) << 27);
}

/** Fills `line` with red, green, blue and exponent bytes. Returns where the next starts, or NaN if this one is damaged. */
function readLine(bytes: Uint8Array, at: number, line: Uint8Array): number {
  const { length } = line;
  if (bytes[at] === 2 && bytes[at + 1] === 2 && bytes[at + 2] < 128 && length >= 32) {
    if ((bytes[at + 2] * 256 + bytes[at + 3]) * 4 !== length) return NaN;
    at += 4;
    // Each of the four parts by itself, in runs of one byte or of as many as follow.
    for (let part = 0; part < 4; part++) {
      for (let to = part; to < length;) {
        const same = bytes[at] > 128;
        const end = to + (bytes[at++] - (same ? 128 : 0)) * 4;
        if (!(end > to && end <= length + part)) return NaN;
        if (same) for (const byte = bytes[at++]; to < end; to += 4) line[to] = byte;
        else for (; to < end; to += 4) line[to] = bytes[at++];
      }
    }
    return at;
  }
  // Whole pixels. In old files, 1 1 1 n repeats the last; and each such mark in a row is a higher byte of the count.
  for (let to = 0, unit = 4; to < length; at += 4) {
    const repeats = to && bytes[at] === 1 && bytes[at + 1] === 1 && bytes[at + 2] === 1;
    const end = to + (repeats ? bytes[at + 3] * unit : 4);
    if (!(end <= length)) return NaN;
    for (; to < end; to++) line[to] = repeats ? line[to - 4] : bytes[at + (to & 3)];
    unit = repeats ? unit * 256 : 4;
  }
  return at;
}

/** `checkSize` sees the size in the header before anything is decoded. */
export async function readRadiance(bytes: Uint8Array, checkSize: (width: number, height: number) => void): Promise<Radiance> {
  const header = new TextDecoder('latin1').decode(bytes.subarray(0, 65_536));
  const size = /^ *-Y +([1-9]\d*) +\+X +([1-9]\d*)[ \t\r]*\n/m.exec(header);
  if (!size) throw new Error('its header gives no size as "-Y height +X width"');
  if (/^FORMAT=.*xyze/m.test(header.slice(0, size.index))) throw new Error('its colours are XYZE; save it as RGBE');
  const [rows, columns] = [+size[1], +size[2]];
  checkSize(columns, rows);
  const step = Math.max(1, Math.floor(Math.max(columns, rows) / WIDTH));
  const [width, height] = [Math.ceil(columns / step), Math.ceil(rows / step)];
  const texels = new Uint32Array(width * height);
  const line = new Uint8Array(columns * 4);
  /** Red, green, blue and a count of pixels, for each texel of a row. */
  const sums = new Float64Array(width * 4);
  const slices = createSlices();
  for (let row = 0, at = size.index + size[0].length; row < rows; row++) {
    at = readLine(bytes, at, line);
    if (!(at <= bytes.length)) throw new Error(`it is cut short or damaged, in line ${row + 1} of ${rows}`);
    addLine(sums, line, step);
    if ((row + 1) % step && row + 1 < rows) continue;
    for (let x = 0; x < width; x++) {
      const count = sums[x * 4 + 3];
      texels[Math.floor(row / step) * width + x] = pack(sums[x * 4] / count, sums[x * 4 + 1] / count, sums[x * 4 + 2] / count);
    }
    sums.fill(0);
    await slices.yieldIfDue();
  }
  return { width, height, texels };
}

function addLine(sums: Float64Array, line: Uint8Array, step: number): void {
  for (let from = 0; from < line.length; from += 4) {
    const to = ((from / 4 / step) | 0) * 4;
    const scale = SCALES[line[from + 3]];
    for (let part = 0; part < 3; part++) sums[to + part] += (line[from + part] + 0.5) * scale;
    sums[to + 3]++;
  }
}
