import { alongAxes } from '../../src/camera/view.js';
import { type Light, MAX_RANGED_LIGHTS, MAX_SHADOW_LIGHTS, MAX_UNRANGED_LIGHTS } from '../../src/lights/light.js';
import { AFFINE, normalized, transform } from '../../src/math/affine.js';
import type { Vec3 } from '../../src/math/types.js';
import { formatCount } from '../../src/values/kinds.js';
import type { Frame } from '../frame.js';
import { type Bound, FRAGMENT, readEntry, SAMPLER_ENTRY, uniformEntry } from '../memory/bindings.js';
import { Mirror } from '../memory/mirror.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { glossWgsl } from '../surfaces/finishes.wgsl.js';
import type { Variant } from '../surfaces/pipeline.js';
import { samplerOf } from '../textures/samplers.js';
import type { Lamps } from './lamps.js';
import { ambientWgsl, LIGHTING, lightingWgsl, studioWgsl } from './lighting.wgsl.js';

/** A part of the shader that is loaded on first use, and the texture that it reads. */
export interface Extension {
  readonly wgsl: string;
  readonly view: GPUTextureView;
}

/** Draws opaque surfaces of its own in another painter's pass, with group 0 already set. Returns the count of draws. */
export interface Caster {
  cast(pass: GPURenderPassEncoder, variant: Variant): number;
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
  lamps?: Lamps;
  maps?: string;
  shadows?: Extension;
  environment?: Extension;
  shadowLights: ShadowLight[] = [];
  readonly casters = new Set<Caster>();
  readonly uniform: Mirror;
  /** The lamps' buffer. */
  readonly table: Mirror;
  readonly #noShadows: GPUTextureView;
  readonly #comparing: GPUSampler;
  readonly #panoramic: GPUSampler;
  readonly #lights = new Map<number, Light>();
  /** The limit that each light is past, so that it hears of it once. */
  #refused = new Map<number, string>();
  #stale = true;
  #suns: boolean[] = [];
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    const { gpu, resources } = renderer;
    this.#comparing = gpu.once('compare', (device) =>
      device.createSampler({ compare: 'greater-equal', minFilter: 'linear', magFilter: 'linear' }),
    );
    this.#panoramic = samplerOf(gpu, ['repeat', 'clamp-to-edge']);
    this.uniform = new Mirror(resources, 'lighting', LIGHTING.words, GPUBufferUsage.UNIFORM);
    this.table = new Mirror(resources, 'lamps');
    this.#noShadows = resources
      .texture({ label: 'no shadows', size: [1], format: 'depth32float', usage: GPUTextureUsage.TEXTURE_BINDING })
      .createView({ dimension: '2d-array' });
  }

  get studio(): boolean {
    return !this.authored && !this.environment;
  }

  /** Differs whenever `shade` does. */
  get shadeKey(): string {
    return `${this.#suns} ${this.lamps?.key ?? 0} ${!this.shadows} ${!this.environment} ${this.studio}`;
  }

  /** Differs whenever `wgsl` does. */
  get key(): string {
    return `${this.shadeKey} ${!this.maps}`;
  }

  /** Gloss and maps call on `materialWgsl`, so they are only for a shader that has it. */
  wgsl(withMaterial: boolean): string {
    const surroundings = this.environment?.wgsl ?? (this.studio ? studioWgsl : ambientWgsl);
    const { lamps, shadows } = this;
    const suns = this.#suns;
    return lightingWgsl({
      suns,
      lamps: lamps?.wgsl ?? '',
      shadows: shadows?.wgsl,
      surroundings,
      gloss: withMaterial ? glossWgsl(this) : '',
    });
  }

  bound(withShadows: boolean): Bound[] {
    return [
      this.uniform.buffer,
      this.table.buffer,
      (withShadows && this.shadows?.view) || this.#noShadows,
      this.#comparing,
      this.environment?.view ?? this.#renderer.blank.view,
      this.#panoramic,
    ];
  }

  set(row: number, light: Light): void {
    const old = this.#lights.get(row);
    this.#lights.set(row, light);
    this.#stale ||= !this.lamps?.rewrite(row, old, light);
  }

  remove(row: number): void {
    this.#lights.delete(row);
    this.#refused.delete(row);
    this.#stale = true;
  }

  prepare(frame: Frame): void {
    const { uniform, studio } = this;
    if (this.#stale || studio) {
      this.#writeLights();
      if (studio) this.#writeStudio(frame);
      uniform.touch(0, LIGHTING.at.directional + this.#suns.length * 12);
    }
    this.#stale = studio;
    if (frame.pole.every((part, axis) => Math.fround(part) === uniform.f32[LIGHTING.at.pole + axis])) return;
    uniform.f32.set(frame.pole, LIGHTING.at.pole);
    uniform.touch(LIGHTING.at.pole, 3);
  }

  /** Soft light from the sky, and a key light that follows the camera from above its left shoulder. */
  #writeStudio({ view, pole }: Frame): void {
    const shoulder = alongAxes(view, 0.45, -0.25, 0.7);
    this.uniform.f32.set(grey(0.46), LIGHTING.at.sky);
    this.uniform.f32.set(grey(0.16), LIGHTING.at.ground);
    const direction = normalized([shoulder[0] - pole[0] * 0.4, shoulder[1] - pole[1] * 0.4, shoulder[2] - pole[2] * 0.4]);
    this.#addDirectional(direction, grey(0.64), grey(0.64));
  }

  #writeLights(): void {
    const { uniform, table, lamps } = this;
    const refused = this.#refused;
    const ambient = [0, 0, 0];
    const ranged: number[] = [];
    let unranged = 0;
    this.#suns = [];
    lamps?.clear();
    this.shadowLights = [];
    this.#refused = new Map();
    const within = (row: number, count: number, limit: number, what: string): boolean => {
      if (count < limit) return true;
      if (refused.get(row) !== what)
        this.#renderer.onRowError?.(row, `the limit is ${formatCount(limit)} lights ${what} in a scene`);
      this.#refused.set(row, what);
      return false;
    };
    const add = (row: number): void => {
      const light = this.#lights.get(row)!;
      const direction = normalized(transform(this.#renderer.store.world, row * AFFINE, light.direction, 0));
      const sun = light.type === 'directional';
      const at = sun ? this.#addDirectional(direction, light.diffuse, light.specular, light.shadow) : lamps?.write(row, light);
      if (at && light.shadow && within(row, this.shadowLights.length, MAX_SHADOW_LIGHTS, 'with shadows')) {
        this.shadowLights.push({ row, light, direction, table: sun ? uniform : table, at });
      }
    };
    for (const [row, { type, range, diffuse, ambient: added }] of this.#lights) {
      for (let part = 0; part < 3; part++) ambient[part] += added[part] + (type === 'ambient' ? diffuse[part] : 0);
      if (type === 'ambient') continue;
      if (type === 'directional' || range === Infinity) {
        if (within(row, unranged++, MAX_UNRANGED_LIGHTS, 'without a range')) add(row);
      } else if (within(row, ranged.length, MAX_RANGED_LIGHTS, 'with a range')) ranged.push(row);
    }
    ranged.forEach(add);
    uniform.f32.set(ambient, LIGHTING.at.sky);
  }

  /** Returns the place of its shadow word. */
  #addDirectional([x, y, z]: Vec3, diffuse: Vec3, specular: Vec3, shadow = false): number {
    const at = LIGHTING.at.directional + (this.#suns.push(shadow) - 1) * 12;
    this.uniform.f32.set([-x, -y, -z, 0, ...diffuse, 0, ...specular], at);
    return at + 3;
  }
}
