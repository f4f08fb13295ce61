import type { Radiance } from '../../src/lights/radiance.js';
import type { Picture } from '../../src/scene/picture.js';
import type { Frame } from '../frame.js';
import { ATTACHMENT, COPY_DST, SAMPLED } from '../layout.js';
import { Subsystem, type Pass } from '../painter.js';
import { blitter, levelView, makeMipmaps, mipLevelsFor } from '../textures/blit.js';
import { environmentWgsl, LEVELS, prefilterWgsl, WIDTH } from './environment.wgsl.js';

const FORMAT = 'rgba16float';

type Panorama = Picture | Radiance;

/** Prefilters the frame's environment, whenever it is another image or has been redrawn. */
export class EnvironmentPass extends Subsystem implements Pass {
  static readonly id = 'EnvironmentPass';
  readonly first = true;
  #filtered?: { source: Panorama; version: number; texture: GPUTexture; view: GPUTextureView };

  prepare(frame: Frame): void {
    const source = frame.request.environment;
    const version = source && 'version' in source ? source.version : 0;
    if (this.#filtered && (this.#filtered.source !== source || this.#filtered.version !== version)) {
      this.scene.resources.release(this.#filtered.texture);
      this.#filtered = undefined;
    }
    if (!source) return;
    if (!this.#filtered) {
      const texture = this.#prefilter(frame, source);
      this.#filtered = texture && { source, version, texture, view: texture.createView({ dimension: '2d-array' }) };
    }
    // With a stand-in, the shaders that read it compile together with its own.
    frame.environment = { view: this.#filtered?.view ?? this.scene.textures.blank, wgsl: environmentWgsl };
  }

  #createTexture(size: number[], format: GPUTextureFormat, mipLevelCount: number): GPUTexture {
    const usage = SAMPLED | COPY_DST | (format === 'rgb9e5ufloat' ? 0 : ATTACHMENT);
    return this.scene.resources.texture({ label: 'environment', size, format, mipLevelCount, usage });
  }

  /** Either way, the texture is sampled as linear light. */
  upload(source: Panorama): GPUTexture {
    const { queue } = this.scene.gpu.device;
    const size = [source.width, source.height];
    if ('texels' in source) {
      const texture = this.#createTexture(size, 'rgb9e5ufloat', 1);
      queue.writeTexture({ texture }, source.texels, { bytesPerRow: source.width * 4 }, size);
      return texture;
    }
    const texture = this.#createTexture(size, 'rgba8unorm-srgb', mipLevelsFor(source.width, source.height));
    queue.copyExternalImageToTexture({ source: source.source }, { texture, premultipliedAlpha: true }, size);
    return texture;
  }

  /** Undefined until its pipelines are ready. */
  #prefilter(frame: Frame, source: Panorama): GPUTexture | undefined {
    const { resources } = this.scene;
    const copy = blitter(frame, FORMAT);
    const copySrgb = 'texels' in source ? copy : blitter(frame, 'rgba8unorm-srgb');
    const blurs = Array.from({ length: LEVELS }, (_, level) =>
      blitter(frame, FORMAT, { label: 'the environment', code: prefilterWgsl, constants: { level } }),
    );
    if (frame.compiling.length) return;
    const uploaded = this.upload(source);
    const sharp = this.#createTexture([WIDTH, WIDTH / 2], FORMAT, LEVELS + 2);
    const blurred = this.#createTexture([WIDTH, WIDTH / 2], FORMAT, LEVELS);
    resources.submit((encoder) => {
      makeMipmaps(copySrgb, encoder, uploaded);
      copy(encoder, uploaded.createView(), levelView(sharp, 0));
      makeMipmaps(copy, encoder, sharp);
      blurs.forEach((blur, level) => blur(encoder, sharp.createView(), levelView(blurred, level)));
    });
    resources.release(uploaded);
    resources.release(sharp);
    return blurred;
  }
}
