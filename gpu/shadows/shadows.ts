// Shadow maps: layers of one depth texture, each drawn again only when its view changes or a caster in it does.
import { clipFromEye, frustumPlanes, type View, worldPerPixel } from '../../src/camera/view.js';
import { spotView, sunViews } from '../../src/lights/shadow-views.js';
import { AFFINE, transform } from '../../src/math/affine.js';
import { boxInPlanes, clearBox, isEmptyBox } from '../../src/math/boxes.js';
import type { Changes } from '../../src/scene/changes.js';
import { encodeDepthPass } from '../depth.js';
import { type Frame, ORDER } from '../frame.js';
import { ATTACHMENT, SAMPLED } from '../layout.js';
import type { ShadowLight } from '../lighting/lights.js';
import { type Pass, Subsystem } from '../painter.js';
import { DEPTH_FORMAT } from '../pipelines.js';
import { CASTER_TEXELS, planSurfaces, type SurfaceVariant } from '../surfaces/opaque.js';
import { GLASS, CLIPPED, MASKED, NO_SHADOW } from '../surfaces/surface.wgsl.js';
import { levelView } from '../textures/blit.js';
import { Viewport } from '../viewport.js';
import { Casters } from './casters.js';
import { MAP_VECTORS, SHADOWS, shadowsWgsl } from './shadows.wgsl.js';

const SHADOW_STATE = { format: null, samples: 1, cullMode: 'none', frontFace: 'ccw' } as const;
const SHADOW_VARIANT: SurfaceVariant = {
  without: NO_SHADOW | GLASS,
  only: 0,
  depthOnly: true,
  state: (features) => ({ ...SHADOW_STATE, fragment: features & (MASKED | CLIPPED) ? 'shadow' : null }),
};

interface Layer {
  readonly viewport: Viewport;
  /** What it holds, or will once this frame is drawn. */
  view?: View;
  drawn?: boolean;
}

export class ShadowPass extends Subsystem implements Pass {
  static readonly id = 'ShadowPass';
  readonly first = true;
  /** How many maps it has drawn. */
  drawn = 0;
  readonly #uniform = this.createBuffer('shadows', SHADOWS.words, GPUBufferUsage.UNIFORM);
  #casters?: Casters;
  /** No map was drawn with more. */
  #detail = 0;
  #maps?: { texture: GPUTexture; view: GPUTextureView };
  #layers: Layer[] = [];
  /** The maps that each viewport needs, by the row of their light. Cascades follow a camera, and are shared where they serve. */
  readonly #needed = new Map<Viewport, Map<number, View[]>>();

  sync(changes: Changes): void {
    this.#casters?.sync(changes);
  }

  prepare(frame: Frame): void {
    const lights = frame.lights.withShadows;
    if (!lights.length) return void (this.#casters && this.#release());
    const casters = (this.#casters ??= new Casters(this.scene.store));
    const { viewport } = frame;
    const side = lights.length > 4 ? 1024 : 2048;
    const detail = this.scene.heavy ? frame.detail : 0;
    if (this.#maps?.texture.width !== side || detail < this.#detail) this.#needed.clear();
    this.#detail = detail;
    this.#uniform.f32.set([(detail * frame.view.height) / frame.height, detail * CASTER_TEXELS], SHADOWS.at.slack);
    const old = this.#needed.get(viewport) ?? [...this.#needed.values()][0];
    const viewsOfRow = new Map(lights.map((light) => [light.row, this.#viewsFor(frame, light, side, old?.get(light.row) ?? [])]));
    this.#needed.set(viewport, viewsOfRow);
    viewport.state(this, () => ({ destroy: () => void this.#needed.delete(viewport) }));

    const needed = new Set([...this.#needed.values()].flatMap((views) => [...views.values()].flat()));
    frame.shadows = { uniform: this.#uniform, maps: this.#reserve(side, needed.size), wgsl: shadowsWgsl };
    for (const layer of this.#layers) {
      const { view } = layer;
      const touched = view && !isEmptyBox(casters.changed, 0) && boxInPlanes(casters.changed, 0, frustumPlanes(view), view.eye);
      if (touched || !layer.drawn || !needed.has(view!)) layer.view = undefined;
    }
    clearBox(casters.changed);

    let map = 0;
    [...viewsOfRow.values()].forEach((views, index) => {
      this.#uniform.u32.set([map, views.length], SHADOWS.at.lights + index * 4);
      for (const view of views) {
        const layer = this.#layers.findIndex((layer) => layer.view === view);
        this.#writeMap(map++, view, layer < 0 ? this.#draw(frame, view) : layer, frame.view);
      }
    });
    this.#uniform.touch(0, SHADOWS.at.maps + map * MAP_VECTORS * 4);
  }

  #viewsFor(frame: Frame, { row, light, direction }: ShadowLight, side: number, old: View[]): View[] {
    const { bounds } = this.#casters!;
    if (!bounds || !direction.some(Boolean)) return [];
    const eye = transform(this.scene.store.world, row * AFFINE, [0, 0, 0]);
    if (light.type === 'spot') return [spotView(eye, direction, light.outerAngle, light.range, side, old)];
    const suns = frame.lights.withShadows.filter((other) => other.light.type === 'directional').length;
    return sunViews(direction, bounds, frame.request.wholeView ?? frame.view, side, suns > 2 ? 2 : 4, old);
  }

  /** The texture grows at once, and shrinks only when far too large. */
  #reserve(side: number, count: number): GPUTextureView {
    const { length } = this.#layers;
    if (this.#maps?.texture.width === side && length >= count && length <= count + 3) return this.#maps.view;
    this.#freeLayers();
    const size = [side, side, count || 1];
    const texture = this.scene.resources.texture({ label: 'shadows', size, format: DEPTH_FORMAT, usage: ATTACHMENT | SAMPLED });
    this.#layers = Array.from({ length: count }, () => ({ viewport: new Viewport(this.scene) }));
    return (this.#maps = { texture, view: texture.createView({ dimension: '2d-array' }) }).view;
  }

  #freeLayers(): void {
    for (const { viewport } of this.#layers.splice(0)) viewport.destroy();
    this.scene.resources.release(this.#maps?.texture);
  }

  #release(): void {
    this.#freeLayers();
    this.#uniform.destroy();
    this.#casters = this.#maps = undefined;
  }

  /** Draws the view into a free layer, and returns that. */
  #draw(frame: Frame, view: View): number {
    const index = this.#layers.findIndex((layer) => !layer.view);
    const layer = Object.assign(this.#layers[index], { view, drawn: false });
    layer.viewport.look(view, view.width, view.height, 1, frame.time);
    frame.lookFromLight?.(layer.viewport);
    const draw = planSurfaces(frame, SHADOW_VARIANT, layer.viewport);
    frame.encode(ORDER.shadows, (encoder) => {
      encodeDepthPass(encoder, 'shadow', levelView(this.#maps!.texture, 0, index), draw);
      layer.drawn = true;
      this.drawn++;
    });
    return index;
  }

  /** The matrix is moved in doubles, to start from the camera's eye. */
  #writeMap(index: number, view: View, layer: number, { eye }: View): void {
    const matrix = clipFromEye(view);
    for (let part = 0; part < 12; part++) matrix[12 + (part % 4)] += matrix[part] * (eye[part >> 2] - view.eye[part >> 2]);
    const at = SHADOWS.at.maps + index * MAP_VECTORS * 4;
    this.#uniform.f32.set([...matrix, ...view.right, worldPerPixel(view, 1), ...view.up, layer], at);
  }
}
