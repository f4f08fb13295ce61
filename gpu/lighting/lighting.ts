import { alongAxes } from '../../src/camera/view.js';
import type { Light } from '../../src/lights/light.js';
import { AFFINE, normalized, RADIANS, transform } from '../../src/math/affine.js';
import type { Vec3 } from '../../src/math/types.js';
import type { Store } from '../../src/scene/store.js';
import type { Frame } from '../frame.js';
import type { Bound } from '../memory/bindings.js';
import { Mirror } from '../memory/mirror.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { writeCoordinate } from '../rows.js';
import { LAMP, LIGHTING, lightingWgsl, MOST_DIRECTIONAL } from './lighting.wgsl.js';

const grey = (level: number): Vec3 => [level, level, level];

/** Keeps the lights' buffers, and the shader that suits them. */
export class Lighting implements Painter<Light> {
  /** The page has lights of its own, even if all are hidden, so the studio rig is off. */
  authored = false;
  private readonly store: Store;
  private readonly uniform: Mirror;
  private readonly lamps: Mirror;
  private readonly lights = new Map<number, Light>();
  private stale = true;
  private directionalCount = 0;
  private lampCount = 0;

  constructor({ resources, store }: Renderer) {
    this.store = store;
    this.uniform = new Mirror(resources, 'lighting', LIGHTING.words, GPUBufferUsage.UNIFORM);
    this.lamps = new Mirror(resources, 'lamps', LAMP.words);
  }

  /** Differs whenever `wgsl` does. */
  get key(): string {
    return `${this.directionalCount} ${this.lampCount > 0}`;
  }

  get wgsl(): string {
    return lightingWgsl(this.directionalCount, this.lampCount > 0);
  }

  bound(): Bound[] {
    return [this.uniform.buffer, this.lamps.buffer];
  }

  set(row: number, light: Light): void {
    this.lights.set(row, light);
    this.stale = true;
  }

  remove(row: number): void {
    this.lights.delete(row);
    this.stale = true;
  }

  prepare(frame: Frame): void {
    if (this.authored && !this.stale) return;
    this.directionalCount = this.lampCount = 0;
    if (this.authored) this.writeLights();
    else this.writeStudio(frame);
    this.stale = !this.authored;
    this.uniform.u32[LIGHTING.at.lampCount] = this.lampCount;
    this.uniform.touch(0, LIGHTING.at.directional + this.directionalCount * 12);
  }

  /** Soft light from the sky, and a key light that follows the camera from above its left shoulder. */
  private writeStudio({ view, pole }: Frame): void {
    const shoulder = alongAxes(view, -0.45, 0.25, -0.7);
    this.writeAmbient(grey(0.46), grey(0.16), pole);
    this.addDirectional(normalized([shoulder[0] + pole[0] * 0.4, shoulder[1] + pole[1] * 0.4, shoulder[2] + pole[2] * 0.4]), grey(0.64), grey(0.64));
  }

  private writeLights(): void {
    const ambient: [number, number, number] = [0, 0, 0];
    for (const [row, light] of this.lights) {
      const [x, y, z] = normalized(transform(this.store.world, row * AFFINE, light.direction, 0));
      for (let part = 0; part < 3; part++) ambient[part] += light.ambient[part] + (light.type === 'ambient' ? light.diffuse[part] : 0);
      if (light.type === 'directional') this.addDirectional([-x, -y, -z], light.diffuse, light.specular);
      else if (light.type !== 'ambient') this.addLamp(row, light, [x, y, z]);
    }
    this.writeAmbient(ambient, ambient, [0, 1, 0]);
  }

  private writeAmbient(sky: Vec3, ground: Vec3, pole: Vec3): void {
    this.uniform.f32.set(sky, LIGHTING.at.sky);
    this.uniform.f32.set(ground, LIGHTING.at.ground);
    this.uniform.f32.set(pole, LIGHTING.at.pole);
  }

  private addDirectional(toward: Vec3, diffuse: Vec3, specular: Vec3): void {
    if (this.directionalCount === MOST_DIRECTIONAL) return;
    this.uniform.f32.set([...toward, 0, ...diffuse, 0, ...specular], LIGHTING.at.directional + this.directionalCount++ * 12);
  }

  private addLamp(row: number, light: Light, direction: Vec3): void {
    const { lamps } = this;
    const base = this.lampCount++ * LAMP.words;
    const { at } = LAMP;
    const cosine = (angle: number): number => Math.cos((angle / 2) * RADIANS);
    lamps.reserve(base + LAMP.words);
    for (let axis = 0; axis < 3; axis++) {
      writeCoordinate(lamps, base + at.cell + axis, base + at.offset + axis, this.store.world[row * AFFINE + 9 + axis]);
    }
    lamps.f32.set(direction, base + at.direction);
    lamps.f32.set(light.diffuse, base + at.diffuse);
    lamps.f32.set(light.specular, base + at.specular);
    lamps.f32.set(light.attenuation, base + at.attenuation);
    lamps.f32[base + at.range] = Math.min(light.range, 1e37);
    lamps.f32[base + at.falloff] = light.falloff;
    // A point light is a cone that is wider than everything.
    lamps.f32[base + at.cosInner] = light.type === 'spot' ? cosine(light.innerAngle) : -2;
    lamps.f32[base + at.cosOuter] = light.type === 'spot' ? cosine(light.outerAngle) : -3;
    lamps.touch(base, LAMP.words);
  }
}
