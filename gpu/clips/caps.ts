// Closes cut solids. caps.wgsl.ts says how.
import { isClosed } from '../../src/geometry/closed.js';
import { type Frame, OPAQUE, UNPAINTED } from '../frame.js';
import { Bindings, FRAGMENT } from '../memory/bindings.js';
import { Attachment } from '../memory/resources.js';
import type { Renderer } from '../renderer.js';
import { opaqueVariant, type Variant } from '../surfaces/pipeline.js';
import { CLIPPED, CLOSED, DOUBLE_SIDED, MASKED, NO_DECALS } from '../surfaces/surface.wgsl.js';
import { Surfaces } from '../surfaces/surfaces.js';
import { cutSurfaceWgsl } from './caps.wgsl.js';

const TALLY_FORMAT = 'rgba16float';
const ADD: GPUBlendComponent = { operation: 'add', srcFactor: 'one', dstFactor: 'one' };
/** These show their insides. */
const HOLLOW = DOUBLE_SIDED | MASKED;

const TALLY: Omit<Variant, 'samples' | 'mirrored'> = {
  entryPoint: 'tally',
  without: 0,
  only: CLOSED,
  format: TALLY_FORMAT,
  adapt(descriptor) {
    descriptor.vertex.entryPoint = 'capVertex';
    descriptor.fragment!.targets = [{ format: TALLY_FORMAT, blend: { color: ADD, alpha: ADD } }];
    descriptor.primitive!.cullMode = 'none';
    descriptor.depthStencil = undefined;
  },
};

function adaptToCap(descriptor: GPURenderPipelineDescriptor, features: number): void {
  descriptor.vertex.entryPoint = 'capVertex';
  descriptor.primitive!.cullMode = 'front';
  descriptor.depthStencil!.depthBiasSlopeScale = features & CLOSED ? 0 : 0.25;
}

export class Caps {
  /** Every feature of the surfaces that have had a cap, since the scene last had no cut. */
  #features = 0;
  readonly #tallies: Attachment;
  readonly #bindings: Bindings;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.#tallies = new Attachment(renderer.resources, 'tallies', TALLY_FORMAT);
    this.#bindings = new Bindings(renderer.gpu.device);
    renderer.clips.surfaceWgsl = cutSurfaceWgsl;
    renderer.clips.mark = (features, geometry) => {
      if ((features & (CLIPPED | HOLLOW)) !== CLIPPED) return features;
      if (isClosed(geometry)) features |= CLOSED;
      this.#features |= features;
      return features;
    };
  }

  /** Nothing is cut any more. */
  release(): void {
    this.#features = 0;
    this.#tallies.destroy();
  }

  prepare(frame: Frame): void {
    const features = this.#features;
    if (!features) return;
    const { width, height, samples, steps } = frame;
    const view = features & CLOSED ? this.#tallies.view(width, height, samples) : this.#tallies.view(1, 1, samples);
    const layout = this.#renderer.gpu.layout(`tallies ${samples}`, () => [
      { visibility: FRAGMENT, texture: { sampleType: 'unfilterable-float', multisampled: samples > 1 } },
    ]);
    const extra = { layout, group: this.#bindings.of(layout, view) };
    const tally = (encoder: GPUCommandEncoder): void => {
      const pass = encoder.beginRenderPass({ label: 'tally', colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
      pass.setBindGroup(0, this.#renderer.sceneGroup());
      this.#draw(pass, frame, { ...opaqueVariant(frame, 0), ...TALLY });
      pass.end();
    };
    if (features & CLOSED) steps.push({ order: OPAQUE - 1, encode: tally });
    for (const unpainted of new Set([0, features & NO_DECALS])) {
      const opaque = opaqueVariant(frame, unpainted);
      const variant = {
        ...opaque,
        entryPoint: 'cap',
        without: opaque.without | HOLLOW,
        only: unpainted | CLIPPED,
        extra,
        adapt: adaptToCap,
      };
      steps.push({ order: unpainted ? UNPAINTED : OPAQUE, depth: 'write', draw: (pass) => this.#draw(pass, frame, variant) });
    }
  }

  #draw(pass: GPURenderPassEncoder, frame: Frame, variant: Variant): void {
    const surfaces = this.#renderer.painter(Surfaces);
    if (variant.extra) pass.setBindGroup(3, variant.extra.group);
    for (const caster of this.#renderer.lighting.casters) frame.drawCalls += caster.cast(pass, variant);
    if (surfaces.batches.all.size) frame.drawCalls += surfaces.replay(pass, variant);
  }
}
