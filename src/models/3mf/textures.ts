// A 3MF's textures. Where one is clear, the colour under it shows, and not what is behind the part; so each is laid on that colour.
import { cached } from '../../math/arrays.js';
import { BLACK, cssOfColor } from '../../values/color.js';
import { dataViewOf } from '../data-view.js';
import { PLAIN_TEXTURE } from '../texture.js';
import type { Bytes, ModelTexture, Wrap } from '../types.js';
import type { Resource } from './document.js';

export interface ImageFile {
  readonly name: string;
  /** Missing if the archive lacks it. */
  readonly bytes?: Bytes;
}

/** Each colour under an image makes a copy of it. Past this many, it keeps the first. */
const MAX_COPIES = 16;
/** A larger image is left for the page to refuse or shrink. */
const MAX_FLATTENED_PIXELS = 8192 ** 2;

const wrapOf = (style: string): Wrap =>
  style === 'mirror' ? 'mirror-repeat' : style === 'clamp' || style === 'none' ? 'clamp-to-edge' : 'repeat';

/** By its header. Grey and RGB images are taken to have none. */
function isPngWithAlpha(bytes: Bytes): boolean {
  const view = dataViewOf(bytes);
  if (bytes.length < 26 || view.getUint32(0) !== 0x89504e47) return false;
  return bytes[25] > 2 && view.getUint32(16) * view.getUint32(20) <= MAX_FLATTENED_PIXELS;
}

async function flattened(bytes: Bytes, under: number): Promise<Bytes> {
  const image = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true })!;
  context.fillStyle = cssOfColor((under | BLACK) >>> 0);
  context.fillRect(0, 0, image.width, image.height);
  context.drawImage(image, 0, 0);
  image.close();
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

export class Textures {
  readonly #images: (ImageFile & { under?: number })[] = [];
  /** By path, and then by the colour under it. */
  readonly #files = new Map<string, { bytes?: Bytes; hasAlpha: boolean; copies: Map<number | undefined, number> }>();
  readonly #textures = new Map<Resource, Map<number, ModelTexture>>();

  constructor(
    readonly open: (path: string) => Bytes | undefined,
    readonly ignored: Set<string>,
  ) {}

  /** Gives the same object again for the same image. */
  of(resource: Resource, under: number): ModelTexture {
    const { path = '', tilestyleu = '', tilestylev = '', filter } = resource.attributes;
    const image = this.#image(path, under);
    const byImage = cached(this.#textures, resource, () => new Map<number, ModelTexture>());
    return cached(byImage, image, () => ({
      ...PLAIN_TEXTURE,
      image,
      wrap: [wrapOf(tilestyleu), wrapOf(tilestylev)],
      nearest: filter === 'nearest',
    }));
  }

  #image(path: string, color: number): number {
    const { bytes, hasAlpha, copies } = cached(this.#files, path, () => {
      const bytes = this.open(path);
      return { bytes, hasAlpha: !!bytes && isPngWithAlpha(bytes), copies: new Map() };
    });
    const under = hasAlpha ? color : undefined;
    if (copies.has(under) || copies.size < MAX_COPIES)
      return cached(copies, under, () => this.#images.push({ name: path, bytes, under }) - 1);
    this.ignored.add('colours under a texture');
    return copies.values().next().value!;
  }

  /** An image that does not decode is given as it is, and is reported as any model's is. */
  async finish(): Promise<ImageFile[]> {
    const files: ImageFile[] = [];
    for (const { name, bytes, under } of this.#images)
      files.push({ name, bytes: bytes && under !== undefined ? await flattened(bytes, under).catch(() => bytes) : bytes });
    return files;
  }
}
