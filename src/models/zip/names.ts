// Tells what a ZIP archive holds without unpacking it, for a format's `detect`.

/** An archive's first headers are at its start, and its directory is at its end. */
const END_BYTES = 65_536;
/** By the last two bytes of a header's signature: where its name's length is, and where its name is. */
const HEADERS: Record<number, [number, number] | undefined> = { 0x0403: [26, 30], 0x0201: [28, 46] };

export const isZip = (bytes: Uint8Array): boolean => String.fromCharCode(...bytes.subarray(0, 4)) === 'PK\x03\x04';

/** Whether the bytes are an archive that names such a file near either end. So they may be cut short, or be only its start. */
export function zipHolds(bytes: Uint8Array, name: RegExp): boolean {
  if (!isZip(bytes)) return false;
  const decoder = new TextDecoder();
  return [bytes.subarray(0, END_BYTES), bytes.subarray(-END_BYTES)].some((end) => {
    const short = (at: number): number => end[at] | (end[at + 1] << 8);
    for (let at = 0; at < end.length; at++) {
      const header = short(at) === 0x4b50 && HEADERS[short(at + 2)];
      if (header && name.test(decoder.decode(end.subarray(at + header[1], at + header[1] + short(at + header[0]))))) return true;
    }
    return false;
  });
}
