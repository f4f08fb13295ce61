// Shadow maps: layers of one depth texture, each drawn again only when its view changes or a caster in it does.
import { clipFromEye, frustumPlanes, type View, worldPerPixel } from '../../src/camera/view.js';
import { spotView, sunViews } from '../../src/lights/shadow-views.js';
import { AFFINE, transform } from '../../src/math/affine.js';
import { boxInPlanes, clearBox, isEmptyBox } from '../../src/math/boxes.js';
import type { Changes } from '../../src/scene/changes.js';
import { FRAME } from '../common.wgsl.js';
import { DEPTH_FORMAT, type Frame, SHADOWS } from '../frame.js';
import type { ShadowLight } from '../lighting/lighting.js';
import { LIGHTING, SHADOW_VECTORS } from '../lighting/lighting.wgsl.js';
import { Bindings } from '../memory/bindings.js';
import { Mirror } from '../memory/mirror.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { writeView } from '../rows.js';
import { Culling } from '../surfaces/culling.js';
import { Surfaces } from '../surfaces/surfaces.js';
import { Casters } from './casters.js';
import { MAPS_PER_WORD, shadowsWgsl } from './shadows.wgsl.js';
import { SHADOW } from './variant.js';

interface Layer {
  readonly uniform: Mirror;
  readonly bindings: Bindings;
  readonly culling: Culling;
  /** What it was last drawn from, if that still holds. */
  view?: View;
}

export class Shadows implements Painter {
  /** How many maps it has drawn. */
  drawn = 0;
  #casters?: Casters;
  #texture?: GPUTexture;
  #layers: Layer[] = [];
  #viewsOfRow = new Map<number, View[]>();
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  sync(changes: Changes): void {
    this.#casters?.sync(changes);
  }

  prepare(frame: Frame): void {
    const { lighting, store } = this.#renderer;
    const lights = lighting.shadowLights;
    if (!lights.length) return void (this.#casters && this.#release());
    const casters = (this.#casters ??= new Casters(store));
    const side = lights.length > 4 ? 1024 : 2048;
    const old = this.#texture?.width === side ? this.#viewsOfRow : undefined;
    this.#viewsOfRow = new Map(
      lights.map((light) => [light.row, this.#viewsFor(light, frame.view, side, old?.get(light.row) ?? [])]),
    );
    const views = [...this.#viewsOfRow.values()].flat();
    this.#makeRoom(side, views.length);

    for (const layer of this.#layers) {
      const { view } = layer;
      const touched = view && !isEmptyBox(casters.changed, 0) && boxInPlanes(casters.changed, 0, frustumPlanes(view), view.eye);
      if (touched || !views.includes(view!)) layer.view = undefined;
    }
    clearBox(casters.changed);

    let first = 0;
    for (const { row, table, at } of lights) {
      const { length } = this.#viewsOfRow.get(row)!;
      table.f32[at] = length && first * MAPS_PER_WORD + length;
      table.touch(at, 1);
      first += length;
    }
    views.forEach((view, index) => {
      const held = this.#layers.findIndex((layer) => layer.view === view);
      this.#writeMap(index, view, held < 0 ? this.#draw(frame, view) : held, frame.view);
    });
  }

  #viewsFor({ row, light, direction }: ShadowLight, camera: View, side: number, old: View[]): View[] {
    const { store, lighting } = this.#renderer;
    const { bounds } = this.#casters!;
    if (!bounds || !direction.some(Boolean)) return [];
    const eye = transform(store.world, row * AFFINE, [0, 0, 0]);
    if (light.type === 'spot') return [spotView(eye, direction, light.outerAngle, light.range, side, old)];
    const suns = lighting.shadowLights.filter((other) => other.light.type === 'directional').length;
    return sunViews(direction, bounds, camera, side, suns > 2 ? 2 : 4, old);
  }

  /** The texture grows at once, and shrinks only when far too large. */
  #makeRoom(side: number, maps: number): void {
    const texture = this.#texture;
    const { resources, gpu, lighting } = this.#renderer;
    if (texture?.width === side && this.#layers.length >= maps && this.#layers.length <= maps + 3) return;
    this.#freeLayers();
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
    this.#texture = resources.texture({ label: 'shadows', size: [side, side, maps || 1], format: DEPTH_FORMAT, usage });
    lighting.shadows = { wgsl: shadowsWgsl, view: this.#texture.createView({ dimension: '2d-array' }) };
    this.#layers = Array.from({ length: maps }, () => {
      const uniform = new Mirror(resources, 'shadow frame', FRAME.words, GPUBufferUsage.UNIFORM);
      const culling = new Culling(this.#renderer, this.#renderer.painter(Surfaces).batches, uniform);
      return { uniform, bindings: new Bindings(gpu.device), culling };
    });
  }

  #freeLayers(): void {
    for (const { uniform, culling } of this.#layers.splice(0)) [uniform, culling].forEach((owned) => owned.destroy());
    this.#renderer.resources.release(this.#texture);
  }

  #release(): void {
    this.#freeLayers();
    this.#casters = this.#texture = this.#renderer.lighting.shadows = undefined;
  }

  /** Draws the view into a free layer, and returns that. */
  #draw(frame: Frame, view: View): number {
    const surfaces = this.#renderer.painter(Surfaces);
    const index = this.#layers.findIndex((layer) => !layer.view);
    const { uniform, bindings, culling } = Object.assign(this.#layers[index], { view });
    writeView(uniform, view, view.width, view.height, frame.time);
    this.drawn++;
    const encode = (encoder: GPUCommandEncoder): void => {
      culling.look(view);
      culling.cull(encoder);
      const target = this.#texture!.createView({ dimension: '2d', baseArrayLayer: index, arrayLayerCount: 1 });
      const depthStencilAttachment = { view: target, depthLoadOp: 'clear', depthClearValue: 0, depthStoreOp: 'store' } as const;
      const pass = encoder.beginRenderPass({ label: 'shadow', colorAttachments: [], depthStencilAttachment });
      pass.setBindGroup(0, this.#renderer.sceneGroup(uniform, bindings));
      if (surfaces.batches.all.size) frame.drawCalls += surfaces.draw(pass, culling, SHADOW);
      for (const caster of this.#renderer.lighting.casters) frame.drawCalls += caster.cast(pass, SHADOW);
      pass.end();
    };
    frame.steps.push({ order: SHADOWS, encode });
    return index;
  }

  /** The matrix is moved in doubles, to start from the camera's eye. */
  #writeMap(index: number, view: View, layer: number, { eye }: View): void {
    const { uniform } = this.#renderer.lighting;
    const matrix = clipFromEye(view);
    for (let part = 0; part < 12; part++) matrix[12 + (part % 4)] += matrix[part] * (eye[part >> 2] - view.eye[part >> 2]);
    const at = LIGHTING.at.shadows + index * SHADOW_VECTORS * 4;
    uniform.f32.set([...matrix, ...view.right, worldPerPixel(view, 1), ...view.up, layer], at);
    uniform.touch(at, SHADOW_VECTORS * 4);
  }
}
