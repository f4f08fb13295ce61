import type { Vec2, Vec3 } from '../src/math/types.js';
import { UNIT } from '../src/math/vectors.js';
import { CONTENT, LOOK, TRANSFORM } from '../src/scene/changes.js';
import { HIDDEN } from '../src/scene/store.js';
import { vector } from '../src/values/kinds.js';
import type { Axes } from './charts/axes.js';
import { axisAttributes } from './charts/axis-attributes.js';
import { define, withAttributes } from './core/attributes.js';
import { D3Surface } from './core/shape.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import { dataCode } from './data/code.js';

const size = vector<Vec3>(3, 'one or three numbers above 0', { fills: true, holds: (sides) => Math.min(...sides) > 0 });

const attributes = {
  ...axisAttributes,
  size: { kind: size, initial: UNIT, doc: 'The box that the domains are mapped onto, about its position.' },
};

/** A group whose children are written in data units, with grid walls, ticks and titles. */
export class D3Axes extends withAttributes(D3Surface, attributes) {
  /** The domains in use, once its late part has found them. @internal */
  mapped?: readonly Vec2[];
  /** @internal */
  override readonly holdsData = true;
  #axes?: Axes;

  /** How long a unit of x, y and z is drawn, in units of y. @internal */
  get stretch(): Vec3 | undefined {
    const units = this.mapped?.map(([from, to], axis) => this.parsed.size[axis] / Math.abs(to - from));
    return units && [units[0] / units[1], 1, units[2] / units[1]];
  }

  /** Its own space is the data's. @internal */
  override writeTransform(local: Float64Array, at: number): void {
    super.writeTransform(local, at);
    const { x, y, z, size } = this.parsed;
    (this.mapped ?? [x, y, z]).forEach((domain, axis) => {
      const [from, to] = domain ?? [0, 1];
      for (let part = 0; part < 3; part++) {
        local[at + axis * 3 + part] *= size[axis] / (to - from || 1);
        local[at + 9 + part] -= (local[at + axis * 3 + part] * (from + to)) / 2;
      }
    });
  }

  /** @internal */
  override commit(bits: number): void {
    const charts = !SIMULATED_DOM && dataCode.use(this);
    super.commit(bits & CONTENT ? bits | TRANSFORM | LOOK : bits);
    const { x, y, z } = this.parsed;
    if (charts && bits & CONTENT) (this.#axes ??= new charts.Axes(this)).invalidate();
    // Until its default domains are known, the data has no place.
    if (!charts && !(x && y && z) && !SIMULATED_DOM) this.sceneHost!.store.setLook(this.storeRow, null, 1, HIDDEN);
  }

  /** @internal */
  override leave(): void {
    this.#axes?.destroy();
    this.#axes = this.mapped = undefined;
    super.leave();
  }
}

define('d3-axes', D3Axes);
