import type { Slices } from '../slices.js';

const [NEWLINE, RETURN, SPACE, HASH, PLUS, COMMA, MINUS, DOT, SLASH, ZERO, BACKSLASH] = Array.from('\n\r #+,-./0\\', (letter) =>
  letter.charCodeAt(0),
);
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const decoder = new TextDecoder();

/** The ASCII letters of a short keyword as one number, in any case: comparing those needs no string for each line. */
export const keyword = (word: string): number => new Scanner(new TextEncoder().encode(word)).keyword();

/** Reads words and numbers straight from the bytes of a text file, a line at a time. */
export class Scanner {
  at = 0;

  constructor(readonly bytes: Uint8Array) {
    if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) this.at = 3;
  }

  /** Skips spaces, and says whether the line holds anything more than a comment. */
  more(): boolean {
    const { bytes } = this;
    for (let at = this.at; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === BACKSLASH && (bytes[at + 1] === NEWLINE || bytes[at + 1] === RETURN)) {
        at += bytes[at + 1] === RETURN && bytes[at + 2] === NEWLINE ? 2 : 1;
      } else if (byte > SPACE || byte === NEWLINE || byte === RETURN) {
        this.at = at;
        return byte > SPACE && byte !== HASH;
      }
    }
    this.at = bytes.length;
    return false;
  }

  /** Moves to the end of this line. */
  skipLine(): void {
    const { bytes } = this;
    let { at } = this;
    while (at < bytes.length && bytes[at] !== NEWLINE && bytes[at] !== RETURN) at++;
    this.at = at;
  }

  /** Moves to the next word, on this line or a later one, and says whether there is any. */
  seek(): boolean {
    while (!this.more()) {
      this.skipLine();
      if (this.at >= this.bytes.length) return false;
      this.at++;
    }
    return true;
  }

  /** Calls `read` at the first word of each line that is left. */
  async lines(slices: Slices, read: () => void): Promise<void> {
    while (this.seek()) {
      for (const stop = this.at + 2 ** 17; this.at < stop && this.seek(); this.skipLine()) read();
      await slices.yieldIfDue();
    }
  }

  keyword(): number {
    const { bytes } = this;
    let { at } = this;
    let code = 0;
    while (bytes[at] > SPACE) code = (Math.imul(code, 131) + (bytes[at++] | 32)) & 0x3fffffff;
    this.at = at;
    return code;
  }

  word(): string {
    if (!this.more()) return '';
    const start = this.at;
    this.keyword();
    return decoder.decode(this.bytes.subarray(start, this.at));
  }

  /** The rest of the line, which may hold spaces and `#`, as names do. */
  rest(): string {
    const start = this.at;
    this.skipLine();
    return decoder.decode(this.bytes.subarray(start, this.at)).trim();
  }

  /** Steps over a `/`, if one is next. */
  slash(): boolean {
    return this.bytes[this.at] === SLASH && ++this.at > 0;
  }

  /** Whether a number follows with no space between. */
  get touching(): boolean {
    return this.bytes[this.at] > SPACE && this.bytes[this.at] !== SLASH;
  }

  /** A finite number, or with `lenient` also the `nan` and `inf` that scanners write for a missing sample. */
  number(lenient = false): number {
    if (!this.more()) this.fail(this.anyLeft() ? 'a number is missing' : 'the file is cut short');
    const { bytes, at: start } = this;
    let at = start + (bytes[start] === MINUS || bytes[start] === PLUS ? 1 : 0);
    let [mantissa, digits, point] = [0, 0, -1];
    for (; at < bytes.length; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) {
        mantissa = mantissa * 10 + digit;
        digits++;
      } else if (point < 0 && (bytes[at] === DOT || bytes[at] === COMMA))
        point = digits; // Exporters follow the locale.
      else break;
    }
    let power = point < 0 ? 0 : point - digits;
    if ((bytes[at] | 32) === 101) {
      const sign = bytes[at + 1] === MINUS ? -1 : 1;
      let [end, exponent] = [at + (sign < 0 || bytes[at + 1] === PLUS ? 2 : 1), 0];
      for (; bytes[end] >= ZERO && bytes[end] <= ZERO + 9; at = ++end) exponent = exponent * 10 + bytes[end] - ZERO;
      power += sign * exponent;
    }
    // `1.#INF` is how Windows prints infinity, and not a 1 before a comment.
    const ended = !(bytes[at] > SPACE) || bytes[at] === SLASH || (bytes[at] === HASH && bytes[at - 1] !== DOT);
    if (ended && digits && digits < 300 && Math.abs(power) < 23) {
      this.at = at;
      const value = power < 0 ? mantissa / POWERS_OF_TEN[-power] : mantissa * POWERS_OF_TEN[power];
      if (value < 1e38) return bytes[start] === MINUS ? -value : value;
    }
    this.at = start;
    const word = this.word();
    const value = Number(word.replace(',', '.'));
    if (Math.abs(value) < 1e38) return value;
    if (lenient && /nan|inf|#ind/i.test(word)) return NaN;
    return this.fail(`expected a number, not "${word.slice(0, 40)}"`);
  }

  fail(message: string): never {
    const { bytes } = this;
    let line = 1;
    for (let at = 0; at < this.at; at++) if (bytes[at] === NEWLINE || (bytes[at] === RETURN && bytes[at + 1] !== NEWLINE)) line++;
    throw new Error(`line ${line}: ${message}`);
  }

  /** Whether any word is left, without moving. */
  anyLeft(): boolean {
    const { at } = this;
    const found = this.seek();
    this.at = at;
    return found;
  }
}
