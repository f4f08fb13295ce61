import { clipFromEye, frustumPlanes, isMirrored, type View } from '../src/camera/view.js';
import type { LabelVisibility } from '../src/labels/visibility.js';
import { cached } from '../src/math/arrays.js';
import { ticksOf } from '../src/math/clock.js';
import { FRAME } from './common.wgsl.js';
import { ATTACHMENT, SAMPLED } from './layout.js';
import type { Resources } from './memory/resources.js';
import { StagedBuffer } from './memory/staged-buffer.js';
import { writeCoordinate } from './rows.js';

/** What one way of looking at a scene keeps on the GPU: its camera, its render targets, and each painter's state for it. */
export class Viewport {
  /** The `Frame` uniform. */
  readonly uniform: StagedBuffer;
  view!: View;
  /** The width, height and samples of its targets. */
  size: readonly number[] = [0, 0, 0];
  readonly #targets = new Map<string, { texture: GPUTexture; view: GPUTextureView }>();
  readonly #states = new Map<object, { destroy(): void }>();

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
    if (size.some((part, at) => part !== this.size[at])) this.#freeTargets();
    this.size = size;
    this.view = view;
    const { uniform } = this;
    const { right, up, forward, near, window, corner = [0, 0], captionWidths = [1, 1] } = view;
    FRAME.write(uniform, 0, { right, up, forward, near, corner, captionWidths });
    FRAME.write(uniform, 0, {
      clipFromEye: clipFromEye(view),
      planes: frustumPlanes(view),
      window: [window.left, window.right, window.bottom, window.top],
      size: [width, height],
      cssSize: [view.width, view.height],
      ticks: ticksOf(time),
      ratio: height / view.height,
      far: Math.min(view.far, 1e37),
      orthographic: +view.orthographic,
      mirrored: +isMirrored(view),
    });
    view.eye.forEach((value, axis) => writeCoordinate(uniform, FRAME.at.cell + axis, FRAME.at.offset + axis, value));
  }

  /**
   * A render target of the viewport's size over `divisor`. It is kept until that size changes, so that what comes and goes with the pointer
   * allocates only once.
   */
  target(label: string, format: GPUTextureFormat, sampleCount: number, sampled = true, divisor = 1): GPUTextureView {
    return cached(this.#targets, label, () => {
      const usage = ATTACHMENT | (sampled ? SAMPLED : 0);
      const size = this.size.slice(0, 2).map((side) => Math.ceil(side / divisor));
      const texture = this.scene.resources.texture({ label, size, format, sampleCount, usage });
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
