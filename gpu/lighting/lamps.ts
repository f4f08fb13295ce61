// Point and spot lights, for `Lighting`.
import type { Light } from '../../src/lights/light.js';
import { AFFINE, normalized, RADIANS, transform } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import type { Frame } from '../frame.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { writeCoordinate } from '../rows.js';
import { LampGrid } from './lamp-grid.js';
import { GRID_SIDE, LAMP, lampsWgsl } from './lamps.wgsl.js';
import { LIGHTING } from './lighting.wgsl.js';

const isPlainLamp = ({ type, range, shadow, ambient }: Light): boolean =>
  (type === 'point' || type === 'spot') && range < Infinity && !shadow && !(ambient[0] + ambient[1] + ambient[2]);

export class Lamps implements Painter {
  readonly #grid = new LampGrid();
  /** Those without a range come first. */
  readonly #lampOfRow = new Map<number, number>();
  #unranged = 0;
  /** The position and range of each of the others. */
  #spheres: number[] = [];
  #moved = false;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    renderer.lighting.lamps = this;
  }

  /** Differs whenever `wgsl` does. */
  get key(): number {
    return +(this.#unranged > 0) + (this.#grid.sizes.length ? 2 : 0);
  }

  get wgsl(): string {
    return this.key ? lampsWgsl(this.#unranged > 0, this.#grid.sizes.length > 0) : '';
  }

  clear(): void {
    this.#moved ||= this.#lampOfRow.size > 0;
    this.#lampOfRow.clear();
    this.#spheres = [];
    this.#unranged = 0;
  }

  /** Writes a new lamp, or writes one again. Returns the place of its shadow word. */
  write(row: number, light: Light): number {
    const spheres = this.#spheres;
    const {
      lighting: { table },
      store: { world },
    } = this.#renderer;
    this.#moved ||= !this.#lampOfRow.has(row);
    const lamp = cached(this.#lampOfRow, row, () => (light.range < Infinity ? this.#lampOfRow.size : this.#unranged++));
    const base = lamp * LAMP.words;
    const direction = normalized(transform(world, row * AFFINE, light.direction, 0));
    const origin = row * AFFINE + 9;
    const { at } = LAMP;
    const cosine = (angle: number): number => Math.cos((angle / 2) * RADIANS);
    table.reserve(base + LAMP.words);
    const { f32 } = table;
    for (let axis = 0; axis < 3; axis++) {
      writeCoordinate(table, base + at.cell + axis, base + at.offset + axis, world[origin + axis]);
      f32[base + at.direction + axis] = direction[axis];
      f32[base + at.diffuse + axis] = light.diffuse[axis];
      f32[base + at.specular + axis] = light.specular[axis];
      f32[base + at.attenuation + axis] = light.attenuation[axis];
    }
    f32[base + at.range] = Math.min(light.range, 1e30);
    f32[base + at.falloff] = light.falloff;
    f32[base + at.shadow] = 0;
    // A point light is a cone that is wider than everything.
    f32[base + at.cosInner] = light.type === 'spot' ? cosine(light.innerAngle) : -2;
    f32[base + at.cosOuter] = light.type === 'spot' ? cosine(light.outerAngle) : -3;
    table.touch(base, LAMP.words);
    for (let part = 0, first = (lamp - this.#unranged) * 4; part < 4 && first >= 0; part++) {
      const value = part < 3 ? world[origin + part] : Math.max(f32[base + at.range], 1e-30);
      this.#moved ||= spheres[first + part] !== value;
      spheres[first + part] = value;
    }
    return base + at.shadow;
  }

  /** Most changes to one of many lamps leave every list as it is. False, with nothing written, for the others. */
  rewrite(row: number, old: Light | undefined, light: Light): boolean {
    const alone = this.#lampOfRow.has(row) && isPlainLamp(old!) && isPlainLamp(light);
    if (alone) this.write(row, light);
    return alone;
  }

  #writeGrids(): void {
    const spheres = this.#spheres;
    const unranged = this.#unranged;
    const {
      lighting: { table, uniform },
    } = this.#renderer;
    const bucketsAt = this.#lampOfRow.size * LAMP.words;
    if (spheres.length) this.#grid.write(table, bucketsAt, spheres, unranged);
    else this.#grid.sizes = [];
    uniform.u32[LIGHTING.at.unranged] = unranged;
    uniform.u32[LIGHTING.at.gridCount] = this.#grid.sizes.length;
    uniform.u32.set([bucketsAt, this.#grid.buckets - 1], LIGHTING.at.buckets);
    uniform.touch(0, LIGHTING.at.grids);
    this.#moved = false;
  }

  prepare({ view }: Frame): void {
    const { uniform } = this.#renderer.lighting;
    if (this.#moved) this.#writeGrids();
    this.#grid.sizes.forEach((size, index) => {
      uniform.f32.set([...view.eye.map((value) => (value / size) % GRID_SIDE), 1 / size], LIGHTING.at.grids + index * 4);
      uniform.touch(LIGHTING.at.grids + index * 4, 4);
    });
  }
}
