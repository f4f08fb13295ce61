// Prefilters the frame's environment, whenever it is another image or has been redrawn.
import type { Radiance } from '../../src/lights/radiance.js';
import type { Picture } from '../../src/scene/picture.js';
import type { Frame } from '../frame.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { copyView, makeMipmaps } from '../textures/copy.js';
import { samplerOf } from '../textures/samplers.js';
import { mipLevelsFor } from '../textures/sheets.js';
import { environmentWgsl, LEVELS, prefilterWgsl, WIDTH } from './environment.wgsl.js';

const FORMAT = 'rgba16float';

export class Environment implements Painter {
  #texture?: GPUTexture;
  #source: Picture | Radiance | null = null;
  #version = 0;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  prepare(frame: Frame): void {
    const source = frame.environment ?? null;
    const version = source && 'version' in source ? source.version : 0;
    if (source === this.#source && version === this.#version) return;
    const { resources, lighting } = this.#renderer;
    Object.assign(this, { source, version });
    resources.release(this.#texture);
    this.#texture = source ? this.#prefilter(source) : undefined;
    lighting.environment = this.#texture && { wgsl: environmentWgsl, view: this.#texture.createView({ dimension: '2d-array' }) };
    // The studio rig may have come or gone.
    if (!lighting.authored) lighting.prepare(frame);
  }

  #make(size: number[], format: GPUTextureFormat, mipLevelCount: number): GPUTexture {
    const { TEXTURE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
    const usage = TEXTURE_BINDING | COPY_DST | (format === 'rgb9e5ufloat' ? 0 : RENDER_ATTACHMENT);
    const bytesPerTexel = format === FORMAT ? 8 : 4;
    return this.#renderer.resources.texture({ label: 'environment', size, format, mipLevelCount, usage }, bytesPerTexel);
  }

  /** Either way, the texture is sampled as linear light. */
  #upload(encoder: GPUCommandEncoder, source: Picture | Radiance): GPUTexture {
    const { gpu } = this.#renderer;
    const size = [source.width, source.height];
    if ('texels' in source) {
      const texture = this.#make(size, 'rgb9e5ufloat', 1);
      gpu.device.queue.writeTexture({ texture }, source.texels, { bytesPerRow: source.width * 4 }, size);
      return texture;
    }
    const texture = this.#make(size, 'rgba8unorm-srgb', mipLevelsFor(source.width, source.height));
    gpu.device.queue.copyExternalImageToTexture({ source: source.source }, { texture, premultipliedAlpha: true }, size);
    makeMipmaps(gpu, encoder, texture);
    return texture;
  }

  #prefilter(source: Picture | Radiance): GPUTexture {
    const { gpu, resources } = this.#renderer;
    const { device } = gpu;
    const encoder = device.createCommandEncoder({ label: 'environment' });
    const uploaded = this.#upload(encoder, source);
    const sharp = this.#make([WIDTH, WIDTH / 2], FORMAT, LEVELS + 2);
    const blurred = this.#make([WIDTH, WIDTH / 2], FORMAT, LEVELS);
    copyView(gpu, encoder, uploaded.createView(), sharp.createView({ mipLevelCount: 1 }), FORMAT);
    makeMipmaps(gpu, encoder, sharp);
    const entries = [sharp.createView(), samplerOf(gpu, ['repeat', 'clamp-to-edge'])].map((resource, binding) => ({
      binding,
      resource,
    }));
    for (let level = 0; level < LEVELS; level++) {
      const pipeline = gpu.once(`prefilter ${level}`, () => {
        const module = gpu.shader(prefilterWgsl, 'prefilter');
        const fragment = { module, constants: { level }, targets: [{ format: FORMAT } as const] };
        return device.createRenderPipeline({ label: 'prefilter', layout: 'auto', vertex: { module }, fragment });
      });
      const view = blurred.createView({ baseMipLevel: level, mipLevelCount: 1 });
      const pass = encoder.beginRenderPass({
        label: 'prefilter',
        colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
      });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
      pass.draw(3);
      pass.end();
    }
    device.queue.submit([encoder.finish()]);
    resources.release(uploaded);
    resources.release(sharp);
    return blurred;
  }
}
