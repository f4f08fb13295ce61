// Browsers cut images to 8 bits and correct their gamma, so height maps that are PNG files are read here.
import { lazyImport } from '../../src/lazy-import.js';
import { messageOf } from '../../src/message.js';
import { fieldOfImage, type HeightField } from '../../src/terrain/height-field.js';
import { checkImageSize } from '../core/images.js';
import { Shared } from '../core/shared.js';

const PNG_SIGNATURE = 0x89504e47;
const PALETTE = 3;

const importPng = lazyImport('PNG decoder', () => import('./png-decoder.js'));

export class PngHeights extends Shared {
  /** Once loading is over, none means that the file is left to the browser, which also says what is wrong with it. */
  field?: HeightField;
  /** Why a sound file had to be left to the browser. */
  error?: string;
  loading?: Promise<void>;
  readonly #abort = new AbortController();

  constructor(url: string) {
    super();
    const finish = (): void => {
      this.loading = undefined;
      this.changed();
    };
    this.loading = this.#read(url, this.#abort.signal).then(finish, finish);
  }

  async #read(url: string, signal: AbortSignal): Promise<void> {
    const bytes = await (await fetch(url, { signal })).arrayBuffer();
    const header = new DataView(bytes);
    if (header.getUint32(0) !== PNG_SIGNATURE || header.getUint8(24) < 8 || header.getUint8(25) === PALETTE) return;
    checkImageSize(header.getUint32(16), header.getUint32(20));
    const png = await importPng(signal).catch((error) => void (this.error = `${messageOf(error)}, so heights have only 8 bits`));
    if (!png) return;
    const { data, width, height, depth } = png.decode(bytes);
    this.field = fieldOfImage(data, width, height, 2 ** depth - 1);
  }

  protected dispose(): void {
    this.#abort.abort();
  }
}
