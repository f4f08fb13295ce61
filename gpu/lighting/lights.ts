import { MAX_RANGED_LIGHTS, MAX_SHADOW_LIGHTS, MAX_UNRANGED_LIGHTS, type Light } from '../../src/lights/light.js';
import { AFFINE, normalized, RADIANS, transform } from '../../src/math/affine.js';
import type { Vec3 } from '../../src/math/types.js';
import { clamp } from '../../src/math/vectors.js';
import { formatCount } from '../../src/values/kinds.js';
import type { Frame } from '../frame.js';
import { Subsystem, type Painter } from '../painter.js';
import { writeCoordinate } from '../rows.js';
import type { LightGrid } from './light-grid.js';
import { GRID_SIDE, LIGHT, LIGHTING } from './lighting.wgsl.js';
import { studioFor } from './studio.js';

export interface ShadowLight {
  readonly row: number;
  readonly light: Light;
  /** The way it shines, in the world. */
  readonly direction: Vec3;
}

const isRanged = ({ type, range }: Light): boolean => (type === 'point' || type === 'spot') && range < Infinity;
/** A change to such a light touches only its own record, and perhaps the grids. */
const isIndependent = (light: Light): boolean => isRanged(light) && !light.shadow && !light.ambient.some(Boolean);

/** Keeps the table of lights, with the studio's key light first where the scene has none but its models'. */
export class Lights extends Subsystem implements Painter<Light> {
  readonly #uniform = this.createBuffer('lighting', LIGHTING.words, GPUBufferUsage.UNIFORM);
  readonly #table = this.createBuffer('lights');
  #grid?: LightGrid;
  readonly #lights = new Map<number, Light>();
  /** The table's order. Lights without a range come first. */
  readonly #indexOfRow = new Map<number, number>();
  #unranged = 0;
  /** The rows whose lights turn the studio off. */
  readonly #ownLights = new Set<number>();
  #studio = false;
  /** The position and range of each of the others. */
  #spheres: number[] = [];
  #withShadows: ShadowLight[] = [];
  /** The limit that each light is past, so that it hears of it once. */
  #refused = new Map<number, string>();
  #tableStale = true;
  #gridsStale = false;

  set(row: number, light: Light): void {
    const old = this.#lights.get(row);
    this.#lights.set(row, light);
    this.#ownLights[light.punctual ? 'delete' : 'add'](row);
    this.#tableStale ||= !this.#indexOfRow.has(row) || !isIndependent(old!) || !isIndependent(light);
    if (!this.#tableStale) this.#writeRow(row);
  }

  remove(row: number): void {
    this.#lights.delete(row);
    this.#ownLights.delete(row);
    this.#refused.delete(row);
    this.#tableStale = true;
  }

  prepare(frame: Frame): void {
    const { environment, noStudio, pole = [0, 1, 0], exposure = 1, toneMapping } = frame.request;
    const studio = !noStudio && !environment && !this.#ownLights.size;
    const { f32 } = this.#uniform;
    const { at } = LIGHTING;
    this.#tableStale ||= studio !== this.#studio;
    this.#studio = studio;
    if (this.#tableStale) this.#writeTable();
    if (this.#gridsStale) this.#writeGrids(frame);
    if (studio) this.#writeStudio(frame, pole);
    LIGHTING.write(this.#uniform, 0, { studio: +studio, pole, exposure, neutral: +(toneMapping !== 'none') });
    this.#grid?.sizes.forEach((size, index) =>
      f32.set([...frame.view.eye.map((value) => (value / size) % GRID_SIDE), 1 / size], at.grids + index * 4),
    );
    // Only a directional light's record has a negative range.
    const oneSun = this.#indexOfRow.size + +studio === 1 && this.#table.f32[LIGHT.at.range] < 0;
    frame.lights = { uniform: this.#uniform, table: this.#table, oneSun, withShadows: this.#withShadows };
  }

  #writeStudio({ view }: Frame, pole: Vec3): void {
    const { light, ...room } = studioFor(view, pole);
    LIGHTING.write(this.#uniform, 0, room);
    this.#writeRecord(0, light, [0, 0, 0], light.direction, 0);
  }

  #writeTable(): void {
    const ambient = [0, 0, 0];
    const unranged: number[] = [];
    const ranged: number[] = [];
    const refusedBefore = this.#refused;
    this.#refused = new Map();
    const hasRoom = (row: number, { length }: unknown[], limit: number, what: string): boolean => {
      if (length < limit) return true;
      if (refusedBefore.get(row) !== what) this.scene.report(row, `the limit is ${formatCount(limit)} lights ${what} in a scene`);
      this.#refused.set(row, what);
      return false;
    };
    for (const [row, light] of this.#lights) {
      for (let part = 0; part < 3; part++)
        ambient[part] += light.ambient[part] + (light.type === 'ambient' ? light.diffuse[part] : 0);
      if (light.type === 'ambient') continue;
      if (!isRanged(light)) {
        if (hasRoom(row, unranged, MAX_UNRANGED_LIGHTS, 'without a range')) unranged.push(row);
      } else if (hasRoom(row, ranged, MAX_RANGED_LIGHTS, 'with a range')) ranged.push(row);
    }

    this.#indexOfRow.clear();
    this.#spheres = [];
    this.#withShadows = [];
    this.#unranged = +this.#studio + unranged.length;
    LIGHTING.write(this.#uniform, 0, { ambient, gradient: [0, 0, 0] });
    [...unranged, ...ranged].forEach((row, index) => {
      this.#indexOfRow.set(row, +this.#studio + index);
      this.#writeRow(row, this.#lights.get(row)!.shadow && hasRoom(row, this.#withShadows, MAX_SHADOW_LIGHTS, 'with shadows'));
    });
    this.#tableStale = false;
    this.#gridsStale = true;
  }

  #writeRow(row: number, withShadow = false): void {
    const { world } = this.scene.store;
    const light = this.#lights.get(row)!;
    const index = this.#indexOfRow.get(row)!;
    const position = transform(world, row * AFFINE, [0, 0, 0]);
    const direction = normalized(transform(world, row * AFFINE, light.direction, 0));
    this.#writeRecord(index, light, position, direction, withShadow ? this.#withShadows.push({ row, light, direction }) : 0);
    if (index < this.#unranged) return;
    [...position, Math.fround(clamp(light.range, 1e-30, 1e30))].forEach((value, part) => {
      const at = (index - this.#unranged) * 4 + part;
      this.#gridsStale ||= this.#spheres[at] !== value;
      this.#spheres[at] = value;
    });
  }

  #writeRecord(index: number, light: Light, position: Vec3, direction: Vec3, shadow: number): void {
    const table = this.#table;
    const start = index * LIGHT.words;
    const { at } = LIGHT;
    const { type, diffuse, specular } = light;
    const directional = type === 'directional';
    const cosine = (angle: number): number => Math.cos((angle / 2) * RADIANS);
    LIGHT.write(table, start, { direction, diffuse, specular, shadow, punctual: light.punctual && !directional ? 1 : 0 });
    LIGHT.write(table, start, {
      attenuation: directional ? [1, 0, 0] : light.attenuation,
      range: directional ? -2 : Math.min(light.range, 1e30),
      falloff: directional ? 1 : light.falloff,
      // Any light but a spot is a cone that is wider than everything.
      cosInner: type === 'spot' ? cosine(light.innerAngle) : -2,
      cosOuter: type === 'spot' ? cosine(light.outerAngle) : -3,
    });
    for (let axis = 0; axis < 3; axis++) {
      writeCoordinate(table, start + at.cell + axis, start + at.offset + axis, directional ? -direction[axis] : position[axis]);
    }
  }

  #writeGrids(frame: Frame): void {
    const count = +this.#studio + this.#indexOfRow.size;
    const code = this.#spheres.length ? frame.heavyDuty() : undefined;
    const grid = (this.#grid = code && (this.#grid ?? new code.LightGrid()));
    grid?.write(this.#table, count * LIGHT.words, this.#spheres, this.#unranged);
    // Until the grid's code has loaded, every pixel tries the first lights that have a range.
    const unranged = grid ? this.#unranged : Math.min(count, this.#unranged + MAX_UNRANGED_LIGHTS);
    const buckets = [count * LIGHT.words, (grid?.buckets ?? 1) - 1];
    LIGHTING.write(this.#uniform, 0, { unranged, gridCount: grid?.sizes.length ?? 0, buckets });
    this.#gridsStale = !grid && this.#spheres.length > 0;
  }
}
