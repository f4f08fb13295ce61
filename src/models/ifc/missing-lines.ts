// Finds references to lines that a file lacks. web-ifc takes a missing point to be the origin, and says nothing.

const [QUOTE, HASH, EQUALS, ZERO, NINE, SPACE] = [...`'#=09 `].map((character) => character.charCodeAt(0));

/** Their numbers, in the order that they are first needed, from a file with no comments. Some exporters write `#0` for what is unset. */
export function missingLines(bytes: Uint8Array): number[] {
  const { length } = bytes;
  // Numbers beyond the file's length wrap round, which can only hide a missing line.
  const isDefined = new Uint8Array(length);
  const ahead: number[] = [];
  for (let at = 0; at < length;) {
    const byte = bytes[at++];
    if (byte === HASH) {
      let line = 0;
      while (bytes[at] >= ZERO && bytes[at] <= NINE) line = line * 10 + bytes[at++] - ZERO;
      while (bytes[at] <= SPACE) at++;
      if (bytes[at] === EQUALS) isDefined[line % length] = 1;
      else if (line && !isDefined[line % length]) ahead.push(line);
    } else if (byte === QUOTE) {
      while (at < length && bytes[at++] !== QUOTE);
    }
  }
  return [...new Set(ahead.filter((line) => !isDefined[line % length]))];
}
