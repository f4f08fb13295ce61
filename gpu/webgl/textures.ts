// Pictures as textures.
import type { Texture } from '../../src/scene/material.js';
import type { Picture } from '../../src/scene/picture.js';
import { memoize } from '../memoize.js';
import { Pool } from '../memory/pool.js';
import { ANISOTROPY } from '../textures/textures.js';
import type { Stage } from './stage.js';
import * as three from './three.js';

const WRAPS = {
  repeat: three.RepeatWrapping,
  'clamp-to-edge': three.ClampToEdgeWrapping,
  'mirror-repeat': three.MirroredRepeatWrapping,
};

/** By WebGPU's name: three.js's, and the extension that has it. */
const COMPRESSED: Record<string, [three.CompressedPixelFormat, string]> = {
  'astc-4x4-unorm': [three.RGBA_ASTC_4x4_Format, 'WEBGL_compressed_texture_astc'],
  'bc7-rgba-unorm': [three.RGBA_BPTC_Format, 'EXT_texture_compression_bptc'],
  'etc2-rgba8unorm': [three.RGBA_ETC2_EAC_Format, 'WEBGL_compressed_texture_etc'],
};

/** A canvas's own premultiplied sRGB, for shaders that blend that. */
export function canvasTexture(stage: Stage, canvas: OffscreenCanvas): three.Texture {
  const settings = { flipY: false, premultiplyAlpha: true, anisotropy: ANISOTROPY, needsUpdate: true };
  return stage.hold(Object.assign(new three.Texture(canvas), settings), canvas.width * canvas.height * 4);
}

const imageOf = memoize((picture: Picture, isColor: boolean) => ({ picture, isColor }));

export class Textures {
  /** Textures of one picture share its source, which three.js sends once. */
  readonly #images = new Pool<ReturnType<typeof imageOf>, { texture: three.Texture; uses: Set<three.Texture>; version: number }>(
    ({ picture, isColor }) => {
      const texture = Object.assign(this.#plain(picture), { flipY: false, anisotropy: ANISOTROPY });
      if (isColor) texture.colorSpace = three.SRGBColorSpace;
      this.stage.hold(texture, picture.width * picture.height * 5.33);
      return { texture, uses: new Set(), version: picture.version };
    },
    ({ texture }) => this.stage.free(texture),
  );

  constructor(readonly stage: Stage) {}

  #plain({ source, compressed }: Picture): three.Texture {
    const [format, extension] = COMPRESSED[compressed?.format ?? ''] ?? [];
    if (!compressed || !this.stage.gl.extensions.has(extension)) return new three.Texture(source);
    const { width, height, levels } = compressed;
    const mipmaps = levels.map((data, level) => ({ data, width: width >> level || 1, height: height >> level || 1 }));
    return new three.CompressedTexture(mipmaps, width, height, format);
  }

  /** It is freed with `owner`. Colours are read as straight and linear. */
  take(
    { picture, wrap, nearest, uvSet, offset, rotation, scale }: Texture,
    isColor: boolean,
    owner: three.Material,
  ): three.Texture {
    const image = imageOf(picture, isColor);
    const { texture: shared, uses } = this.#images.acquire(image);
    const { version } = shared.source;
    const texture = this.stage.hold(shared.clone());
    // A clone marks the source as changed, which would send it again.
    Object.assign(shared.source, { version });
    Object.assign(texture, { wrapS: WRAPS[wrap[0]], wrapT: WRAPS[wrap[1]], channel: uvSet, matrixAutoUpdate: false });
    if (nearest) texture.magFilter = three.NearestFilter;
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    texture.matrix.set(cos * scale[0], sin * scale[1], offset[0], -sin * scale[0], cos * scale[1], offset[1], 0, 0, 1);
    uses.add(texture);
    owner.addEventListener('dispose', () => {
      uses.delete(texture);
      this.stage.free(texture);
      this.#images.release(image);
    });
    return texture;
  }

  /** Sends the pictures that have been redrawn. */
  prepare(): void {
    this.#images.forEach((image, { picture: { version } }) => {
      if (image.version !== version) for (const texture of image.uses) texture.needsUpdate = true;
      image.version = version;
    });
  }
}
