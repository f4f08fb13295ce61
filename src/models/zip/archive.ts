// Unpacks the files of a ZIP archive, and trusts none of the sizes that it states.
import { Inflate } from 'fflate';
import { listEntries, packedBytes, type ZipEntry } from './directory.js';

export type { ZipEntry };

const [STORED, DEFLATED] = [0, 8];
/** Deflate packs at most 1,032 bytes into one, so a step gives at most 34 MB before its size is checked. */
const STEP_BYTES = 32_768;
const MB = 2 ** 20;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crc32(bytes: Uint8Array, before: number): number {
  let crc = ~before;
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** Windows and 3MF ignore letter case, and macOS stores accents apart from their letters. */
const folded = (path: string): string => path.normalize().toLowerCase();

export class Archive {
  /** Its files, less folders and the metadata that macOS adds. */
  readonly entries: readonly ZipEntry[];
  readonly #byName: Map<string, ZipEntry>;
  #unpacked = 0;

  /** `limit` is on the bytes of all the files that are read from it. */
  constructor(
    readonly bytes: Uint8Array,
    readonly limit: number,
  ) {
    this.entries = listEntries(bytes).filter(({ name }) => !/\/$|(^|\/)\._/.test(name));
    this.#byName = new Map(this.entries.map((entry) => [folded(entry.name), entry]));
  }

  find(path: string): ZipEntry | undefined {
    return this.#byName.get(folded(path));
  }

  read(entry: ZipEntry): Uint8Array<ArrayBuffer> {
    const pieces = this.pieces(entry);
    const whole = new Uint8Array(entry.size);
    let length = 0;
    for (const piece of pieces) {
      whole.set(piece, length);
      length += piece.length;
    }
    return whole;
  }

  /** A file a piece at a time. Only at its end is it known to be whole, so use nothing until then. */
  pieces(entry: ZipEntry): Iterable<Uint8Array> {
    const { name, method, encrypted, size } = entry;
    if (encrypted) throw new Error(`"${name}" in its archive needs a password`);
    if (method !== STORED && method !== DEFLATED)
      throw new Error(`"${name}" in its archive is packed by ZIP method ${method}; expected Deflate, or none`);
    if ((this.#unpacked += size) > this.limit)
      throw new Error(`its archive unpacks to at least ${Math.ceil(this.#unpacked / MB)} MB; the limit is ${this.limit / MB} MB`);
    return unpack(packedBytes(this.bytes, entry), entry);
  }
}

function* unpack(packed: Uint8Array, { name, method, size, checksum }: ZipEntry): Generator<Uint8Array> {
  const damaged = (how: string, cause?: unknown): Error => new Error(`"${name}" in its archive is damaged: ${how}`, { cause });
  const ready: Uint8Array[] = [];
  const inflate = new Inflate((piece) => ready.push(piece));
  let [length, crc] = [0, 0];
  for (let at = 0; at < packed.length; at += STEP_BYTES) {
    const step = packed.subarray(at, at + STEP_BYTES);
    try {
      if (method === STORED) ready.push(step);
      else inflate.push(step, at + STEP_BYTES >= packed.length);
    } catch (cause) {
      throw damaged((cause as Error).message, cause);
    }
    for (const piece of ready.splice(0)) {
      if ((length += piece.length) > size) throw damaged(`it unpacks to more than the ${size} bytes that it states`);
      crc = crc32(piece, crc);
      yield piece;
    }
  }
  if (length < size) throw damaged(`it unpacks to ${length} of the ${size} bytes that it states`);
  if (crc !== checksum) throw damaged('its checksum is wrong');
}
