// Lights, their shadows and the environment. Our intensities are π times three.js's.
import { frustumPlanes, type View } from '../../src/camera/view.js';
import type { Light } from '../../src/lights/light.js';
import { sunViews } from '../../src/lights/shadow-views.js';
import { AFFINE, normalized, originOf, RADIANS, transform } from '../../src/math/affine.js';
import { boxInPlanes, clearBox, cornersOf, isEmptyBox } from '../../src/math/boxes.js';
import type { Bounds, Vec3 } from '../../src/math/types.js';
import { add, distance, dot, ORIGIN, subtract } from '../../src/math/vectors.js';
import type { Changes } from '../../src/scene/changes.js';
import { studioFor } from '../lighting/studio.js';
import { Casters } from '../shadows/casters.js';
import { MAX_LIGHTS } from './materials.glsl.js';
import { type GlFrame, type GlPainter, MASK, type Stage } from './stage.js';
import * as three from './three.js';

/** Each takes one of the 16 textures that a shader may read. */
export const MAX_SHADOWS = 4;
const SHADOW_SIDE = 2048;

type Lamp = three.DirectionalLight | three.SpotLight | three.PointLight;
const LAMPS = { directional: three.DirectionalLight, spot: three.SpotLight, point: three.PointLight };

/** A direction in the camera's space. */
const seenIn = ({ right, up, forward }: View, way: Vec3): Vec3 => [dot(way, right), dot(way, up), -dot(way, forward)];

export class Lights implements GlPainter<Light> {
  readonly #lights = new Map<number, Light>();
  /** By row, with the studio's at -1. */
  readonly #lamps = new Map<number, { lamp: Lamp; type: string; views: View[] }>();
  #casters?: Casters;
  #hasChanged = false;

  constructor(readonly stage: Stage) {}

  set(row: number, light: Light): void {
    this.#lights.set(row, light);
    this.#hasChanged = true;
  }

  remove(row: number): void {
    this.#lights.delete(row);
  }

  sync(changes: Changes): void {
    this.#casters?.sync(changes);
  }

  /** If there are too many, those that reach into the view the nearest to the eye. */
  #chosen(view: View): [number, Light][] {
    const all = [...this.#lights].filter(([, { type }]) => type !== 'ambient');
    if (all.length < MAX_LIGHTS) return all;
    const planes = frustumPlanes(view);
    const remotenessOf = ([row, { type, range }]: [number, Light]): number => {
      if (type === 'directional') return -Infinity;
      // The outer part of a lamp's range is too dim to count.
      const [place, reach] = [originOf(this.stage.store.world, row * AFFINE), Math.min(range, 1e30)];
      return boxInPlanes(Float64Array.of(...place, ...place), 0, planes, view.eye, reach / 4)
        ? distance(view.eye, place) - reach
        : Infinity;
    };
    const ranked = all.map((entry) => ({ entry, remoteness: remotenessOf(entry) }));
    return ranked
      .sort((a, b) => a.remoteness - b.remoteness || 0)
      .slice(0, MAX_LIGHTS - 1)
      .map(({ entry }) => entry);
  }

  #shine(row: number, light: Light, index: number, position: Vec3, direction: Vec3) {
    const { stage } = this;
    const { type, diffuse, range, innerAngle, outerAngle } = light;
    if (!this.#lamps.has(row)) {
      const lamp = stage.add(stage.hold(new LAMPS[type as keyof typeof LAMPS]()), 0);
      lamp.layers.enable(MASK);
      this.#lamps.set(row, { lamp, type, views: [] });
    }
    const held = this.#lamps.get(row)!;
    const { lamp } = held;
    lamp.color.setRGB(...diffuse);
    Object.assign(lamp, { intensity: Math.PI, decay: index, distance: Math.min(range, 1e18), castShadow: false });
    Object.assign(lamp, {
      angle: Math.min(outerAngle / 2, 179) * RADIANS,
      penumbra: Math.max(1 - innerAngle / outerAngle, 1e-3),
    });
    lamp.matrixWorld.setPosition(...subtract(position, stage.origin));
    if ('target' in lamp) lamp.target.matrixWorld.setPosition(...add(subtract(position, stage.origin), direction));
    return held;
  }

  /** Returns whether its map must be drawn again. */
  #shade(held: { lamp: Lamp; views: View[] }, { view }: GlFrame, position: Vec3, direction: Vec3, bounds: Bounds): boolean {
    const { lamp, views } = held;
    const { shadow } = Object.assign(lamp, { castShadow: true });
    this.stage.hold(lamp, SHADOW_SIDE ** 2 * 8);
    shadow.mapSize.set(SHADOW_SIDE, SHADOW_SIDE);
    if (!('isDirectionalLight' in lamp)) {
      const far = Math.max(...cornersOf(bounds).map((corner) => distance(corner, position)));
      lamp.distance = Math.min(lamp.distance, far * 100);
      Object.assign(shadow.camera, { near: far / 500, far: lamp.distance }).updateProjectionMatrix();
      Object.assign(shadow, {
        normalBias: far / SHADOW_SIDE,
        focus: Math.min((80 * RADIANS) / (lamp as three.SpotLight).angle, 1),
      });
      return !shadow.map;
    }
    const [sun] = (held.views = sunViews(direction, bounds, view, SHADOW_SIDE, 1, views));
    // Receivers may lie far beyond the casters.
    Object.assign(lamp.shadow.camera, sun.window, { near: sun.near, far: sun.far * 20 }).up.set(...sun.up);
    lamp.shadow.camera.updateProjectionMatrix();
    lamp.matrixWorld.setPosition(...subtract(sun.eye, this.stage.origin));
    lamp.target.matrixWorld.setPosition(...add(subtract(sun.eye, this.stage.origin), direction));
    shadow.normalBias = (sun.window.top * 3) / SHADOW_SIDE;
    return sun !== views[0];
  }

  prepare(frame: GlFrame): void {
    const { stage } = this;
    const { view, seen, pole = [0, 1, 0], noStudio, environment } = frame;
    const own = [...this.#lights.values()];
    const studio = !noStudio && !environment && own.every(({ punctual }) => punctual) ? studioFor(view, pole) : undefined;
    const chosen = new Map([...(studio ? [[-1, studio.light] as const] : []), ...this.#chosen(view)]);
    for (const [row, { lamp, type }] of this.#lamps)
      if (chosen.get(row)?.type !== type && this.#lamps.delete(row)) stage.free(lamp.removeFromParent());
    const fades = new Float32Array(MAX_LIGHTS * 4);
    let [index, shadows] = [0, 0];
    for (const [row, light] of chosen) {
      const position = row < 0 ? stage.origin : originOf(stage.store.world, row * AFFINE);
      const direction = row < 0 ? light.direction : normalized(transform(stage.store.world, row * AFFINE, light.direction, 0));
      if (row >= 0) fades.set([...light.attenuation, light.punctual ? -1 : light.falloff], index * 4);
      const held = this.#shine(row, light, index++, position, direction);
      const bounds = light.shadow && shadows++ < MAX_SHADOWS && (this.#casters ??= new Casters(stage.store)).bounds;
      if (bounds) this.#hasChanged = this.#shade(held, frame, position, direction, bounds) || this.#hasChanged;
    }
    const ambient = own.reduce((sum, light) => add(add(sum, light.ambient), light.diffuse, +(light.type === 'ambient')), ORIGIN);
    const { gradient = ORIGIN, key = ORIGIN } = studio ?? {};
    stage.setShared({
      fades,
      ambient: studio?.ambient ?? ambient,
      gradient: seenIn(seen, gradient),
      key: seenIn(seen, key),
      pole: seenIn(seen, pole),
    });
    stage.gl.shadowMap.needsUpdate = !!shadows && (this.#hasChanged || !isEmptyBox(this.#casters!.changed));
    if (this.#casters) clearBox(this.#casters.changed);
    this.#hasChanged = false;
  }
}
