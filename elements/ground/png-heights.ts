// Browsers cut images to 8 bits and correct their gamma, so height maps that are PNG files are read here.
import { lazyImport } from '../../src/lazy-import.js';
import { messageOf } from '../../src/message.js';
import { fieldOfImage, type HeightField } from '../../src/terrain/height-field.js';
import { checkImageSize, type Decoder } from '../core/images.js';

const PNG_SIGNATURE = 0x89504e47;
const HEADER_BYTES = 26;
const PALETTE = 3;

const importPng = lazyImport('PNG decoder', () => import('./png-decoder.js'));

/** Any other file, or a bad one, is left to the browser, which also says what is wrong with it. */
export const decodePngHeights: Decoder<HeightField> = async (url, signal, warn) => {
  try {
    const bytes = await (await fetch(url, { signal })).arrayBuffer();
    const header = new DataView(bytes, 0, HEADER_BYTES);
    if (header.getUint32(0) !== PNG_SIGNATURE || header.getUint8(24) < 8 || header.getUint8(25) === PALETTE) return undefined;
    checkImageSize(header.getUint32(16), header.getUint32(20));
    const png = await importPng(signal).catch((error) => warn(`${messageOf(error)}, so heights have only 8 bits`));
    if (!png) return undefined;
    const { data, width, height, depth } = png.decode(bytes);
    return fieldOfImage(data, width, height, 2 ** depth - 1);
  } catch {
    return undefined;
  }
};
