// Browsers cut images to 8 bits and correct their gamma, so height maps that are PNG files are read here.
import { fieldOfImage, type HeightField } from '../../src/terrain/height-field.js';
import { checkImageSize } from '../core/images.js';
import { Shared } from '../core/shared.js';

const PNG_SIGNATURE = 0x89504e47;
const PALETTE = 3;

async function read(url: string, signal: AbortSignal): Promise<HeightField | undefined> {
  const bytes = await (await fetch(url, { signal })).arrayBuffer();
  const header = new DataView(bytes);
  if (header.getUint32(0) !== PNG_SIGNATURE || header.getUint8(24) < 8 || header.getUint8(25) === PALETTE) return undefined;
  checkImageSize(header.getUint32(16), header.getUint32(20));
  const { decode } = await import('fast-png');
  const { data, width, height, depth } = decode(bytes);
  return fieldOfImage(data, width, height, 2 ** depth - 1);
}

export class PngHeights extends Shared {
  /** Once loading is over, none means that the file is left to the browser, which also says what is wrong with it. */
  field?: HeightField;
  loading?: Promise<void>;
  readonly #abort = new AbortController();

  constructor(url: string) {
    super();
    const finish = (field?: HeightField): void => {
      this.field = field;
      this.loading = undefined;
      this.changed();
    };
    this.loading = read(url, this.#abort.signal).then(finish, () => finish());
  }

  protected dispose(): void {
    this.#abort.abort();
  }
}
