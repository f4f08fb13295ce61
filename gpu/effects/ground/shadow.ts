// Lays a soft shadow under the content. Its map is drawn again only when the content changes.
import { clearBox, isEmptyBox } from '../../../src/math/boxes.js';
import type { Vec3 } from '../../../src/math/types.js';
import { dot, scale, subtract } from '../../../src/math/vectors.js';
import { type Changes, CONTENT, TRANSFORM } from '../../../src/scene/changes.js';
import { BLEND_OVER, type Frame, ORDER } from '../../frame.js';
import { type Pass, Subsystem } from '../../painter.js';
import { Casters } from '../../shadows/casters.js';
import { drawFullscreen } from '../fullscreen.js';
import { type Footprint, footprintOf } from './footprint.js';
import { GroundShadowMap, label } from './shadow-map.js';
import { GROUND, groundWgsl, SIDE } from './shadow.wgsl.js';

export class GroundShadowPass extends Subsystem implements Pass {
  static readonly id = 'GroundShadowPass';
  readonly #uniform = this.createBuffer(label, GROUND.words, GPUBufferUsage.UNIFORM);
  #casters?: Casters;
  #map?: GroundShadowMap;
  #footprint?: Footprint;
  /** The way up that the map was drawn for, unless the content has changed since. */
  #drawnFor?: Vec3;

  sync(changes: Changes): void {
    if (!this.#casters) return;
    this.#casters.sync(changes);
    // Translucent surfaces cast nothing, yet may be the lowest.
    for (let index = 0; this.#drawnFor && index < changes.count; index++) {
      const row = changes.rows[index];
      if (!(changes.bits[row] & (TRANSFORM | CONTENT))) continue;
      if (this.scene.store.content[row]?.triangles || this.#footprint?.rows.has(row)) this.#drawnFor = undefined;
    }
  }

  prepare(frame: Frame): void {
    const { groundShadow, pole = [0, 1, 0] } = frame.request;
    if (!groundShadow) return this.#release();
    const { changed } = (this.#casters ??= new Casters(this.scene.store));
    if (!isEmptyBox(changed) || this.#drawnFor?.some((part, axis) => part !== pole[axis])) this.#drawnFor = undefined;
    clearBox(changed);
    const ground = { 'var<uniform> ground: Ground': this.#uniform };
    if (!this.#drawnFor) {
      this.#footprint = footprintOf(this.scene.store, pole);
      if (this.#footprint) (this.#map ??= new GroundShadowMap(this.scene)).draw(frame, this.#footprint, ground);
      frame.encode(ORDER.shadows, () => (this.#drawnFor = pole));
    }
    if (!this.#footprint) return;

    const { centre, axes, side, height, hasFloor } = this.#footprint;
    const { eye, forward, orthographic } = frame.view;
    const [u, v, above] = axes.map((axis) => dot(axis, subtract(eye, centre)));
    GROUND.write(this.#uniform, 0, {
      plane: [...pole, above],
      toU: [...scale(axes[0], 1 / side), 0.5 + u / side],
      toV: [...scale(axes[1], -1 / side), 0.5 - v / side],
      height: (height / side) * SIDE,
      // With no floor to lie on, it must not come through something thin.
      bias: hasFloor ? 1 : -1,
    });
    if (orthographic ? dot(forward, pole) >= 0 : above <= 0) return;
    const bindings = { ...ground, 'var shadow: texture_2d<f32>': this.#map!.view };
    drawFullscreen(frame, ORDER.ground, { label, wgsl: groundWgsl, bindings, blend: BLEND_OVER, fogged: true });
  }

  #release(): void {
    this.#map?.destroy();
    this.#casters = this.#map = this.#footprint = this.#drawnFor = undefined;
  }
}
