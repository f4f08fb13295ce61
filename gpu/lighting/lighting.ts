import { alongAxes } from '../../src/camera/view.js';
import { type Light, MOST_RANGED, MOST_SHADOWS, MOST_UNRANGED } from '../../src/lights/light.js';
import { AFFINE, normalized, RADIANS, transform } from '../../src/math/affine.js';
import type { Vec3 } from '../../src/math/types.js';
import { formatCount } from '../../src/values/kinds.js';
import type { Frame } from '../frame.js';
import { type Bound, FRAGMENT, readEntry, SAMPLER_ENTRY, uniformEntry } from '../memory/bindings.js';
import { Mirror } from '../memory/mirror.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { writeCoordinate } from '../rows.js';
import { DATA_MAPS } from '../surfaces/surface.wgsl.js';
import { samplerOf } from '../textures/samplers.js';
import { LampGrid } from './lamp-grid.js';
import { GRID_SIDE, LAMP, lampsWgsl } from './lamps.wgsl.js';
import { ambientWgsl, LIGHTING, lightingWgsl, studioWgsl } from './lighting.wgsl.js';

/** A part of the shader that is loaded on first use, and the texture that it reads. */
export interface Extension {
  readonly wgsl: string;
  readonly view: GPUTextureView;
}

/** Draws opaque things of its own into a shadow map, with group 0 already set. */
export interface Caster {
  cast(pass: GPURenderPassEncoder): void;
}

/** A light with a shadow, and the word that tells the shader which maps are its own. */
export interface ShadowLight {
  readonly row: number;
  readonly light: Light;
  readonly direction: Vec3;
  readonly table: Mirror;
  readonly at: number;
}

/** The end of group 0. */
export const LIGHTING_ENTRIES = [
  uniformEntry(FRAGMENT),
  readEntry(FRAGMENT),
  { visibility: FRAGMENT, texture: { sampleType: 'depth', viewDimension: '2d-array' } },
  { visibility: FRAGMENT, sampler: { type: 'comparison' } },
  { visibility: FRAGMENT, texture: { viewDimension: '2d-array' } },
  SAMPLER_ENTRY,
] as const;

const grey = (level: number): Vec3 => [level, level, level];

/** Keeps the lights' buffers, and the shader that suits them. */
export class Lighting implements Painter<Light> {
  /** The page has lights of its own, even if all are hidden, so the studio rig is off. */
  authored = false;
  shadows?: Extension;
  environment?: Extension;
  shadowLights: ShadowLight[] = [];
  readonly casters = new Set<Caster>();
  /** Raise it when a caster changes shape without a change to its row. */
  castersVersion = 0;
  readonly uniform: Mirror;
  private readonly lamps: Mirror;
  private readonly grid = new LampGrid();
  private readonly noShadows: GPUTextureView;
  private readonly lights = new Map<number, Light>();
  /** The limit that each light is past, so that it hears of it once. */
  private refused = new Map<number, string>();
  private stale = true;
  private directionalCount = 0;
  private unrangedCount = 0;

  constructor(private readonly renderer: Renderer) {
    const { resources } = renderer;
    this.uniform = new Mirror(resources, 'lighting', LIGHTING.words, GPUBufferUsage.UNIFORM);
    this.lamps = new Mirror(resources, 'lamps', LAMP.words);
    this.noShadows = resources
      .texture({ label: 'no shadows', size: [1], format: 'depth32float', usage: GPUTextureUsage.TEXTURE_BINDING })
      .createView({ dimension: '2d-array' });
  }

  private get studio(): boolean {
    return !this.authored && !this.environment;
  }

  private get dataMaps(): boolean {
    return !!(this.renderer.materials.features & DATA_MAPS);
  }

  /** Differs whenever `wgsl` does. */
  get key(): string {
    const parts = [this.unrangedCount, this.grid.sizes.length, this.shadows, this.environment, this.studio, this.dataMaps];
    return `${this.directionalCount} ${parts.map((part) => +!!part)}`;
  }

  get wgsl(): string {
    const [unranged, ranged] = [this.unrangedCount > 0, this.grid.sizes.length > 0];
    return lightingWgsl({
      directionalCount: this.directionalCount,
      lamps: unranged || ranged ? lampsWgsl(unranged, ranged) : '',
      shadows: this.shadows?.wgsl,
      surroundings: this.environment?.wgsl ?? (this.studio ? studioWgsl : ambientWgsl),
      dataMaps: this.dataMaps,
    });
  }

  bound(withShadows: boolean): Bound[] {
    const { gpu, sheets } = this.renderer;
    return [
      this.uniform.buffer,
      this.lamps.buffer,
      (withShadows && this.shadows?.view) || this.noShadows,
      gpu.once('compare', (device) => device.createSampler({ compare: 'greater-equal', minFilter: 'linear', magFilter: 'linear' })),
      this.environment?.view ?? sheets.blank.view,
      samplerOf(gpu, ['repeat', 'clamp-to-edge']),
    ];
  }

  set(row: number, light: Light): void {
    this.lights.set(row, light);
    this.stale = true;
  }

  remove(row: number): void {
    this.lights.delete(row);
    this.refused.delete(row);
    this.stale = true;
  }

  prepare(frame: Frame): void {
    const { uniform, studio } = this;
    if (this.stale || studio) {
      this.writeLights();
      if (studio) this.writeStudio(frame);
      uniform.touch(0, LIGHTING.at.directional + this.directionalCount * 12);
    }
    this.stale = studio;
    uniform.f32.set(frame.pole, LIGHTING.at.pole);
    this.grid.sizes.forEach((size, index) => {
      uniform.f32.set([...frame.view.eye.map((value) => (value / size) % GRID_SIDE), 1 / size], LIGHTING.at.grids + index * 4);
    });
    uniform.touch(0, LIGHTING.at.grids + this.grid.sizes.length * 4);
  }

  /** Soft light from the sky, and a key light that follows the camera from above its left shoulder. */
  private writeStudio({ view, pole }: Frame): void {
    const shoulder = alongAxes(view, -0.45, 0.25, -0.7);
    this.uniform.f32.set(grey(0.46), LIGHTING.at.sky);
    this.uniform.f32.set(grey(0.16), LIGHTING.at.ground);
    const toward = normalized([shoulder[0] + pole[0] * 0.4, shoulder[1] + pole[1] * 0.4, shoulder[2] + pole[2] * 0.4]);
    this.addDirectional(toward, grey(0.64), grey(0.64));
  }

  private writeLights(): void {
    const { uniform, lamps, renderer, refused } = this;
    const { world } = renderer.store;
    const ambient = [0, 0, 0];
    const ranged: [number, Light][] = [];
    this.directionalCount = this.unrangedCount = 0;
    this.shadowLights = [];
    this.refused = new Map();
    const within = (row: number, count: number, limit: number, what: string): boolean => {
      if (count < limit) return true;
      if (refused.get(row) !== what) renderer.onRowError?.(row, `the limit is ${formatCount(limit)} ${what} in a scene`);
      this.refused.set(row, what);
      return false;
    };
    const add = (row: number, light: Light, lamp: number): void => {
      const direction = normalized(transform(world, row * AFFINE, light.direction, 0));
      const directional = light.type === 'directional';
      const at = directional
        ? this.addDirectional([-direction[0], -direction[1], -direction[2]], light.diffuse, light.specular)
        : this.writeLamp(lamp, row, light, direction);
      if (light.shadow && within(row, this.shadowLights.length, MOST_SHADOWS, 'lights with shadows')) {
        this.shadowLights.push({ row, light, direction, table: directional ? uniform : lamps, at });
      }
    };
    for (const [row, light] of this.lights) {
      const { type, range } = light;
      for (let part = 0; part < 3; part++) ambient[part] += light.ambient[part] + (type === 'ambient' ? light.diffuse[part] : 0);
      if (type === 'ambient') continue;
      if (type === 'directional' || range > 1e30) {
        const fits = within(row, this.directionalCount + this.unrangedCount, MOST_UNRANGED, 'lights without a range');
        if (fits) add(row, light, type === 'directional' ? 0 : this.unrangedCount++);
      } else if (range > 1e-30 && within(row, ranged.length, MOST_RANGED, 'lights with a range')) ranged.push([row, light]);
    }
    const spheres: number[] = [];
    ranged.forEach(([row, light], index) => {
      add(row, light, this.unrangedCount + index);
      spheres.push(world[row * AFFINE + 9], world[row * AFFINE + 10], world[row * AFFINE + 11], light.range);
    });
    const bucketsAt = (this.unrangedCount + ranged.length) * LAMP.words;
    if (ranged.length) this.grid.write(lamps, bucketsAt, spheres, this.unrangedCount);
    else this.grid.sizes = [];
    uniform.f32.set(ambient, LIGHTING.at.sky);
    uniform.u32[LIGHTING.at.unranged] = this.unrangedCount;
    uniform.u32[LIGHTING.at.gridCount] = this.grid.sizes.length;
    uniform.u32.set([bucketsAt, this.grid.buckets - 1], LIGHTING.at.buckets);
  }

  /** Returns the place of its shadow word, as does `writeLamp`. */
  private addDirectional(toward: Vec3, diffuse: Vec3, specular: Vec3): number {
    const at = LIGHTING.at.directional + this.directionalCount++ * 12;
    this.uniform.f32.set([...toward, 0, ...diffuse, 0, ...specular], at);
    return at + 3;
  }

  private writeLamp(lamp: number, row: number, light: Light, direction: Vec3): number {
    const { lamps } = this;
    const base = lamp * LAMP.words;
    const { at } = LAMP;
    const cosine = (angle: number): number => Math.cos((angle / 2) * RADIANS);
    lamps.reserve(base + LAMP.words);
    const { f32 } = lamps;
    for (let axis = 0; axis < 3; axis++) {
      writeCoordinate(lamps, base + at.cell + axis, base + at.offset + axis, this.renderer.store.world[row * AFFINE + 9 + axis]);
      f32[base + at.direction + axis] = direction[axis];
      f32[base + at.diffuse + axis] = light.diffuse[axis];
      f32[base + at.specular + axis] = light.specular[axis];
      f32[base + at.attenuation + axis] = light.attenuation[axis];
    }
    f32[base + at.range] = light.range;
    f32[base + at.falloff] = light.falloff;
    f32[base + at.shadow] = 0;
    // A point light is a cone that is wider than everything.
    f32[base + at.cosInner] = light.type === 'spot' ? cosine(light.innerAngle) : -2;
    f32[base + at.cosOuter] = light.type === 'spot' ? cosine(light.outerAngle) : -3;
    lamps.touch(base, LAMP.words);
    return base + at.shadow;
  }
}
