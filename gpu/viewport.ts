import { clipFromEye, frustumPlanes, isMirrored, type View } from '../src/camera/view.js';
import type { LabelVisibility } from '../src/labels/visibility.js';
import { cached } from '../src/math/arrays.js';
import { ticksOf } from '../src/math/clock.js';
import { FRAME } from './common.wgsl.js';
import type { Resources } from './memory/resources.js';
import { StagedBuffer } from './memory/staged-buffer.js';
import { writeCoordinate } from './rows.js';

/** Fills a uniform of the `Frame` struct. */
function writeView(uniform: StagedBuffer, view: View, width: number, height: number, time: number): void {
  const { f32, u32 } = uniform;
  const { at } = FRAME;
  const { left, right, bottom, top } = view.window;
  f32.set(clipFromEye(view), at.clipFromEye);
  f32.set(frustumPlanes(view), at.planes);
  f32.set([left, right, bottom, top], at.window);
  view.eye.forEach((value, axis) => writeCoordinate(uniform, at.cell + axis, at.offset + axis, value));
  f32.set(view.right, at.right);
  f32.set(view.up, at.up);
  f32.set(view.forward, at.forward);
  f32.set([width, height], at.size);
  f32.set([view.width, view.height], at.cssSize);
  f32.set(view.corner ?? [0, 0], at.corner);
  f32.set(view.captionWidths ?? [1, 1], at.captionWidths);
  u32[at.ticks] = ticksOf(time);
  f32[at.ratio] = height / view.height;
  f32[at.near] = view.near;
  f32[at.far] = Math.min(view.far, 1e37);
  u32[at.orthographic] = +view.orthographic;
  u32[at.mirrored] = +isMirrored(view);
  uniform.touch(0, FRAME.words);
}

/** What one way of looking at a scene keeps on the GPU: its camera, its render targets, and each painter's state for it. */
export class Viewport {
  /** The `Frame` uniform. */
  readonly uniform: StagedBuffer;
  view!: View;
  readonly #targets = new Map<string, { texture: GPUTexture; view: GPUTextureView }>();
  readonly #states = new Map<object, { destroy(): void }>();
  #size = [0, 0, 0];

  /** `labels` gives a label visibility that outlives the viewport, such as the one that picks consult. */
  constructor(
    readonly scene: { readonly resources: Resources },
    readonly labels?: () => LabelVisibility,
  ) {
    this.uniform = new StagedBuffer(scene.resources, 'frame', FRAME.words, GPUBufferUsage.UNIFORM);
  }

  /** Sets the camera, and the size of the targets. */
  look(view: View, width: number, height: number, samples: number, time: number): void {
    const size = [width, height, samples];
    if (size.some((part, at) => part !== this.#size[at])) this.#freeTargets();
    this.#size = size;
    this.view = view;
    writeView(this.uniform, view, width, height, time);
  }

  /**
   * A render target of the viewport's size. It is kept until that size changes, so that what comes and goes with the pointer
   * allocates only once.
   */
  target(label: string, format: GPUTextureFormat, sampleCount: number, sampled = true): GPUTextureView {
    return cached(this.#targets, label, () => {
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | (sampled ? GPUTextureUsage.TEXTURE_BINDING : 0);
      const texture = this.scene.resources.texture({ label, size: this.#size.slice(0, 2), format, sampleCount, usage });
      return { texture, view: texture.createView() };
    }).view;
  }

  /** What `owner` keeps for this viewport alone. It is destroyed with the viewport. */
  state<State extends { destroy(): void }>(owner: object, make: () => State): State {
    return cached(this.#states, owner, make) as State;
  }

  #freeTargets(): void {
    for (const { texture } of this.#targets.values()) this.scene.resources.release(texture);
    this.#targets.clear();
  }

  destroy(): void {
    this.#freeTargets();
    this.uniform.destroy();
    for (const state of this.#states.values()) state.destroy();
    this.#states.clear();
  }
}
