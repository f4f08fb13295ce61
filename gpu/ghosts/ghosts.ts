// Draws ghosted surfaces and points as one veil with edges. ghosts.wgsl.ts says how.
import { BOX, clearBox, growBox, reachOfBox } from '../../src/math/boxes.js';
import { dot, scale } from '../../src/math/vectors.js';
import { GHOST } from '../../src/scene/store.js';
import { premultiplied } from '../../src/values/color.js';
import { BLEND_OVER, FLAT_MARGIN, type Frame, ORDER, SLOPE_MARGIN } from '../frame.js';
import { FRAGMENT, uniformEntry } from '../layout.js';
import { type Feature, type Pass, Subsystem } from '../painter.js';
import type { RenderState } from '../pipelines.js';
import { program } from '../program.js';
import { featuresOfSurfaces, planSurfaces, type SurfaceVariant } from '../surfaces/opaque.js';
import { GHOSTED } from '../surfaces/surface.wgsl.js';
import { sumsWgsl, VEIL, veilWgsl } from './ghosts.wgsl.js';

const label = 'ghosts';
const format = 'rgba16float';
const NO_FOG = [1e30, 2e30];

const ADD: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one', operation: 'add' };
const SUMMING: RenderState = {
  format,
  blend: { color: ADD, alpha: { ...ADD, operation: 'max' } },
  // A ghost's face that lies on a solid one goes behind it, rather than fighting it.
  depthSlopeBias: -SLOPE_MARGIN,
  depthBias: -FLAT_MARGIN,
};

/** The middle grey shows on white and on black alike, and so on an unknown page. It gives way to a background that is near it. */
function greyOn(background: number): number {
  const [red, green, blue, alpha] = premultiplied(background);
  const lightness = 0.3 * red + 0.6 * green + 0.1 * blue;
  return alpha < 1 ? 0.5 : lightness + (lightness < 0.5 ? 0.5 : -0.5);
}

class GhostPass extends Subsystem implements Pass {
  static readonly id = 'GhostPass';
  readonly #veil = this.createBuffer(label, VEIL.words, GPUBufferUsage.UNIFORM);
  readonly #variant: SurfaceVariant = {
    without: 0,
    only: GHOSTED,
    wgsl: sumsWgsl,
    state: () => ({ ...SUMMING, vertex: 'ghostVertex', fragment: 'ghostFragment' }),
    extra: { layout: [uniformEntry(FRAGMENT)], view: this.#veil },
  };
  /** Round all ghosted surfaces, as they were at that version of the store. */
  readonly #box = new Float64Array(BOX);
  #version = -1;

  #measure(): Float64Array {
    const { version, size, flags, content, boxes } = this.scene.store;
    if (version === this.#version) return this.#box;
    this.#version = version;
    clearBox(this.#box);
    for (let row = 0; row < size; row++) if (flags[row] & GHOST && content[row]?.triangles) growBox(this.#box, boxes, row * BOX);
    return this.#box;
  }

  #writeVeil({ view: { eye, forward }, request }: Frame): void {
    const box = this.#measure();
    const near = Math.max(-reachOfBox(box, 0, ...scale(forward, -1)) - dot(eye, forward), 0);
    const far = reachOfBox(box, 0, ...forward) - dot(eye, forward);
    const span = ([start, end]: readonly number[]): number[] => [start, Math.max(end - start, 1e-30)];
    VEIL.write(this.#veil, 0, {
      depths: span([near, far]),
      fog: span(request.fog ?? NO_FOG),
      grey: greyOn(request.background ?? 0),
    });
  }

  prepare(frame: Frame): void {
    if (!(featuresOfSurfaces(frame) & GHOSTED) && !frame.ghosts.length) return;
    this.#writeVeil(frame);
    const sums = frame.viewport.target(label, format, 1);
    const samples = frame.samples > 1 ? frame.viewport.target('ghost samples', format, frame.samples, false) : undefined;
    const draws = [planSurfaces(frame, this.#variant), ...frame.ghosts.map((plan) => plan(SUMMING))];
    frame.encode(ORDER.ghosts, (encoder) => {
      const target = samples
        ? ({ view: samples, resolveTarget: sums, storeOp: 'discard' } as const)
        : ({ view: sums, storeOp: 'store' } as const);
      const pass = encoder.beginRenderPass({
        label,
        colorAttachments: [{ ...target, loadOp: 'clear' }],
        depthStencilAttachment: { view: frame.depth, depthLoadOp: 'load', depthStoreOp: 'store' },
      });
      for (const draw of draws) {
        pass.setBindGroup(0, frame.sceneGroup());
        draw?.(pass);
      }
      pass.end();
    });
    const spec = {
      label,
      wgsl: veilWgsl,
      bindings: { 'var sums: texture_2d<f32>': sums, 'var<uniform> veil: Veil': this.#veil },
    };
    // Its triangle is at the far plane, so the depth test tells the samples that are empty from those that hold a solid.
    for (const depthCompare of ['equal', 'less'] as const) {
      const use = program(frame, {
        ...spec,
        blend: BLEND_OVER,
        depthCompare,
        constants: { OVER_SOLIDS: +(depthCompare === 'less') },
      });
      if (!use) continue;
      frame.draw(ORDER.ghosts, (pass) => {
        use(pass);
        pass.draw(3);
        frame.drawCalls++;
      });
    }
  }
}

export const ghostFeature: Feature = { passes: [GhostPass] };
