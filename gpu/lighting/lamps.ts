// Point and spot lights, for `Lighting`.
import type { Light } from '../../src/lights/light.js';
import { AFFINE, RADIANS } from '../../src/math/affine.js';
import type { Vec3 } from '../../src/math/types.js';
import type { Frame } from '../frame.js';
import { type Painter, paintAlways } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { writeCoordinate } from '../rows.js';
import { LampGrid } from './lamp-grid.js';
import { GRID_SIDE, LAMP, lampsWgsl } from './lamps.wgsl.js';
import { LIGHTING } from './lighting.wgsl.js';

export class Lamps implements Painter {
  private readonly grid = new LampGrid();
  private spheres: number[] = [];
  private count = 0;
  private unranged = 0;

  constructor(private readonly renderer: Renderer) {
    renderer.lighting.lamps = this;
  }

  /** Differs whenever `wgsl` does. */
  get key(): number {
    return +(this.unranged > 0) + (this.grid.sizes.length ? 2 : 0);
  }

  get wgsl(): string {
    return this.key ? lampsWgsl(this.unranged > 0, this.grid.sizes.length > 0) : '';
  }

  /** Those without a range come first. Returns the place of its shadow word. */
  add(row: number, light: Light, direction: Vec3): number {
    const { lighting: { table }, store: { world } } = this.renderer;
    const base = this.count++ * LAMP.words;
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
    if (light.range < Infinity) this.spheres.push(world[origin], world[origin + 1], world[origin + 2], Math.max(f32[base + at.range], 1e-30));
    return base + at.shadow;
  }

  /** Ends the list. The next `add` starts another. */
  close(): void {
    const { grid, spheres, count, renderer: { lighting: { table, uniform } } } = this;
    this.unranged = count - spheres.length / 4;
    if (spheres.length) grid.write(table, count * LAMP.words, spheres, this.unranged);
    else grid.sizes = [];
    uniform.u32[LIGHTING.at.unranged] = this.unranged;
    uniform.u32[LIGHTING.at.gridCount] = grid.sizes.length;
    uniform.u32.set([count * LAMP.words, grid.buckets - 1], LIGHTING.at.buckets);
    this.spheres = [];
    this.count = 0;
  }

  prepare({ view }: Frame): void {
    const { uniform } = this.renderer.lighting;
    this.grid.sizes.forEach((size, index) => {
      uniform.f32.set([...view.eye.map((value) => (value / size) % GRID_SIDE), 1 / size], LIGHTING.at.grids + index * 4);
      uniform.touch(LIGHTING.at.grids + index * 4, 4);
    });
  }
}

paintAlways(Lamps);
