// Lists a ZIP archive's files. fflate's own listing gives neither their places nor their checksums, which the checks need.
import { dataViewOf } from '../data-view.js';

export interface ZipEntry {
  /** With forward slashes, and none at the start. */
  readonly name: string;
  /** The bytes that it says it unpacks to. */
  readonly size: number;
  readonly packedSize: number;
  readonly method: number;
  readonly encrypted: boolean;
  readonly checksum: number;
  /** Of its local header. */
  readonly offset: number;
}

const [END, END_64, LOCATOR_64, ENTRY, LOCAL] = [0x06054b50, 0x06064b50, 0x07064b50, 0x02014b50, 0x04034b50];
const END_BYTES = 22;
const MAX_COMMENT = 65_535;
/** A 32-bit field with this value is in the ZIP64 extra field instead. */
const IN_ZIP_64 = 0xffffffff;

/** Little-endian reads that stay within the archive. */
function fieldsOf(bytes: Uint8Array) {
  const view = dataViewOf(bytes);
  const within = (at: number, length: number): number => {
    if (!(at >= 0 && at + length <= bytes.length)) throw new Error('its ZIP directory is damaged: it points outside the file');
    return at;
  };
  const u16 = (at: number): number => view.getUint16(within(at, 2), true);
  const u32 = (at: number): number => view.getUint32(within(at, 4), true);
  const u64 = (at: number): number => u32(at) + u32(at + 4) * 2 ** 32;
  const run = (at: number, length: number): Uint8Array => bytes.subarray(within(at, length), at + length);
  return { u16, u32, u64, run };
}

export function listEntries(bytes: Uint8Array): ZipEntry[] {
  const { u16, u32, u64, run } = fieldsOf(bytes);
  let end = bytes.length - END_BYTES;
  const earliest = Math.max(end - MAX_COMMENT, 0);
  while (end >= earliest && u32(end) !== END) end--;
  if (end < earliest) throw new Error('it is cut short: its ZIP archive has no directory at the end');
  const end64 = end >= 20 && u32(end - 20) === LOCATOR_64 ? u64(end - 12) : undefined;
  const is64 = end64 !== undefined && u32(end64) === END_64;
  const count = is64 ? u64(end64 + 32) : u16(end + 10);

  const entries: ZipEntry[] = [];
  const decoder = new TextDecoder();
  for (let at = is64 ? u64(end64 + 48) : u32(end + 16); entries.length < count;) {
    if (u32(at) !== ENTRY) throw new Error(`its ZIP directory is damaged: it lists ${entries.length} of ${count} files`);
    const extras = at + 46 + u16(at + 28);
    const extrasEnd = extras + u16(at + 30);
    let extra = extras;
    while (extra + 4 <= extrasEnd && u16(extra) !== 1) extra += 4 + u16(extra + 2);
    let next64 = extra - 4;
    const wide = (field: number): number => (u32(field) === IN_ZIP_64 && extra < extrasEnd ? u64((next64 += 8)) : u32(field));
    const name = decoder.decode(run(at + 46, u16(at + 28)));
    entries.push({
      name: name.replaceAll('\\', '/').replace(/^\/+/, ''),
      // In the order of the extra field.
      size: wide(at + 24),
      packedSize: wide(at + 20),
      offset: wide(at + 42),
      method: u16(at + 10),
      encrypted: !!(u16(at + 8) & 1),
      checksum: u32(at + 16),
    });
    at = extrasEnd + u16(at + 32);
  }
  return entries;
}

export function packedBytes(bytes: Uint8Array, { name, offset, packedSize }: ZipEntry): Uint8Array {
  const { u16, u32, run } = fieldsOf(bytes);
  if (u32(offset) !== LOCAL) throw new Error(`its ZIP directory is damaged: "${name}" is not where it says`);
  return run(offset + 30 + u16(offset + 26) + u16(offset + 28), packedSize);
}
