// Lists of numbers, from text as people type it or from arrays of any kind.
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, exponent) => 10 ** exponent);
const NUMBER_WITH_UNIT = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(deg|°|rad|turn)?$/i;
const DEGREES_PER: Record<string, number> = { deg: 1, '°': 1, rad: 180 / Math.PI, turn: 360 };
const GAP = /^(nan|null)$/i;
const WIDE_SEPARATOR = /[\s\u200b，]/;

/** White space, commas, semicolons and brackets. */
export function isSeparator(code: number): boolean {
  if (code > 127) return WIDE_SEPARATOR.test(String.fromCharCode(code));
  return code <= 32 || code === 44 || code === 59 || code === 91 || code === 93 || code === 40 || code === 41;
}

function readToken(token: string, angles: boolean): number {
  const match = NUMBER_WITH_UNIT.exec(token.replaceAll('−', '-'));
  if (!match || (match[2] && !angles)) return NaN;
  return Number(match[1]) * (match[2] ? DEGREES_PER[match[2].toLowerCase()] : 1);
}

function scan(text: string, out: number[], angles: boolean, most: number, gaps: boolean): boolean {
  const { length } = text;
  for (let at = 0; at < length && out.length <= most; at++) {
    let code = text.charCodeAt(at);
    if (isSeparator(code)) continue;
    const start = at;
    const negative = code === 45;
    let whole = 0;
    let digits = 0;
    let point = -1;
    let plain = true;
    for (at += negative ? 1 : 0; at < length; at++) {
      code = text.charCodeAt(at);
      if (code >= 48 && code <= 57) {
        whole = whole * 10 + (code - 48);
        digits++;
      } else if (code === 46 && point < 0) point = digits;
      else if (isSeparator(code)) break;
      else plain = false;
    }
    // Up to 15 digits, one division rounds exactly as Number() does, and no substring is made.
    const value =
      plain && digits > 0 && digits < 16
        ? (negative ? -whole : whole) / POWERS_OF_TEN[point < 0 ? 0 : digits - point]
        : plain
          ? +text.slice(start, at)
          : readToken(text.slice(start, at), angles);
    if (!Number.isFinite(value) && !(gaps && GAP.test(text.slice(start, at)))) return false;
    out.push(value);
  }
  return true;
}

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

/** A value, or a list of them, as text with commas. Other objects become `?`, which nothing reads. */
export const listedText = (value: unknown): string =>
  isList(value) ? Array.from(value, listedText).join() : typeof value === 'object' ? '?' : String(value);

export interface ListRules {
  /** Numbers may carry `deg`, `rad` or `turn`, and come out in degrees. */
  readonly angles?: boolean;
  /** Inner arrays must hold a multiple of this, so that pairs are never read as triples. */
  readonly stride?: number;
  /** Reading stops once the list is longer than this. */
  readonly most?: number;
  /** For data. NaN, null and undefined are read as NaN; among inner arrays, one stands for a whole item. A `Date` is its time. */
  readonly gaps?: boolean;
}

const MAX_DEPTH = 4;

const isGap = (value: unknown): boolean => value == null || value !== value;

function gather(value: unknown, out: number[], rules: ListRules, depth: number): boolean {
  const { angles = false, stride = 1, most = Infinity, gaps = false } = rules;
  if (typeof value === 'string') return scan(value, out, angles, most, gaps);
  if (gaps && isGap(value)) return out.push(NaN) > 0;
  if (gaps && value instanceof Date) return out.push(+value) > 0;
  if (typeof value === 'number') return Number.isFinite(value) && out.push(value) > 0;
  if (!isList(value) || depth > MAX_DEPTH) return false;
  const before = out.length;
  const sample: unknown = gaps && Array.isArray(value) && value.find((item) => !isGap(item));
  const gapSize = !isList(sample) ? 1 : stride > 1 ? stride : sample.length;
  for (let index = 0; index < value.length && out.length <= most; index++) {
    const item = value[index];
    if (typeof item === 'number' && item - item === 0) out.push(item);
    else if (gaps && isGap(item)) for (let part = 0; part < gapSize; part++) out.push(NaN);
    else if (!gather(item, out, rules, depth + 1)) return false;
  }
  return depth === 0 || out.length > most || (out.length - before) % stride === 0;
}

/** A new flat array, or undefined if anything in `value` is not a finite number. `numbers` is then left with those before it. */
export function readNumbers(value: unknown, rules: ListRules = {}, numbers: number[] = []): number[] | undefined {
  return gather(value, numbers, rules, 0) ? numbers : undefined;
}
