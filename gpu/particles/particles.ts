// Paints emitters: simulates and sorts them in one compute pass, and draws each as one item of the translucent pass.
import { frustumPlanes } from '../../src/camera/view.js';
import { AFFINE } from '../../src/math/affine.js';
import type { Vec3 } from '../../src/math/types.js';
import type { Emitter } from '../../src/particles/emitter.js';
import { CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import type { Picture } from '../../src/scene/picture.js';
import { NO_CULL } from '../../src/scene/store.js';
import { formatCount } from '../../src/values/kinds.js';
import { ORDER, type Frame } from '../frame.js';
import { facingWgsl, surfaceDepthBinding } from '../labels/facing.wgsl.js';
import { Pool, Slots } from '../memory/pool.js';
import { Subsystem, type Feature, type Painter } from '../painter.js';
import { Images } from '../textures/images.js';
import type { ShaderChunk, TranslucentItem } from '../translucent/translucent.wgsl.js';
import { Arena, MAX_IN_SCENE } from './arena.js';
import { Kernel } from './kernel.js';
import { PARAMS } from './layout.js';
import { Simulation } from './simulation.js';
import { Sort } from './sort.js';
import { spritesWgsl, spriteWords } from './sprites.wgsl.js';

const particleChunk: ShaderChunk = {
  name: 'particle',
  position: 'in.smooth0.xyz',
  smooth: 3,
  flat: 1,
  shared: [facingWgsl],
  bindings: surfaceDepthBinding,
  vertexBindings: (frame) => ({ 'var<storage> particleSprites: array<d3_Sprite>': frame.scene.shared(Particles).arena.sprites }),
  wgsl: spritesWgsl,
};

interface Shown {
  readonly row: number;
  readonly simulation: Simulation;
  item: TranslucentItem;
  picture: Picture | null;
  words: [number, number];
  /** The first sprite that its row points to; -1 when the row has to be written. */
  base: number;
  /** The direction that its sprites are sorted along. */
  sortedAlong?: Vec3;
}

export class Particles extends Subsystem implements Painter<Emitter> {
  static readonly id = 'Particles';
  readonly arena = new Arena(this.scene.resources);
  readonly #shown = new Map<number, Shown>();
  readonly #kernels = new Pool<string, Kernel>(
    (source) => new Kernel(this.scene.resources, source),
    (kernel) => kernel.destroy(),
  );
  readonly #params = this.createBuffer('particle params', PARAMS.words);
  readonly #slots = new Slots();
  readonly #sort = new Sort(this.scene);
  #forward: Vec3 = [0, 0, 0];

  set(row: number, emitter: Emitter, bits: number): void {
    const { store } = this.scene;
    let shown = this.#shown.get(row);
    if (shown?.simulation.emitter !== emitter) {
      // One that the scene had no room for tries again when its attributes change, not whenever it moves.
      if (!(bits & CONTENT)) return;
      this.remove(row);
      this.#shown.set(row, (shown = { row, simulation: new Simulation(emitter, this.#params, this.#slots.take()) } as Shown));
      bits |= TRANSFORM;
    }
    const { simulation } = shown;
    if (bits & (TRANSFORM | CONTENT)) simulation.invalidateBounds();
    if (bits & TRANSFORM) {
      for (let part = 0; part < AFFINE; part++) simulation.world[part] = store.world[row * AFFINE + part];
      simulation.stale = true;
    }
    if (!(bits & CONTENT)) return;
    const { settings, appearance, source } = emitter;
    const { kernel } = simulation;
    const layer = appearance.picture && this.scene.shared(Images).acquire(appearance.picture);
    if (source !== kernel?.source) {
      simulation.kernel = this.#kernels.acquire(source);
      simulation.respawn();
      if (kernel) this.#kernels.release(kernel.source);
    }
    if (shown.picture) this.scene.shared(Images).release(shown.picture);
    shown.picture = appearance.picture;
    shown.words = spriteWords(settings, appearance, layer?.index ?? 0);
    shown.base = -1;
    const onTop = settings.occlude === 'none';
    const additive = appearance.glow > 0;
    const readsDepth = settings.occlude === 'anchor' || settings.softness > 0;
    const textures = layer?.textures;
    shown.item = {
      chunk: particleChunk,
      form: 'level',
      quads: 0,
      textures,
      readsDepth,
      anchored: true,
      unbounded: true,
      onTop,
      additive,
    };
    this.scene.translucent.add(row, shown.item);
  }

  remove(row: number): void {
    const shown = this.#shown.get(row);
    if (!shown) return;
    const { ring, kernel, paramsIndex } = shown.simulation;
    this.#shown.delete(row);
    this.scene.translucent.delete(row);
    this.arena.delete(ring);
    this.#kernels.release(kernel.source);
    this.#slots.free(paramsIndex);
    if (shown.picture) this.scene.shared(Images).release(shown.picture);
    if (!this.#shown.size) this.#sort.shrink();
  }

  prepare(frame: Frame): void {
    if (!this.#shown.size) return;
    const { resources, rows, store } = this.scene;
    const planes = frustumPlanes(frame.view);
    const sorts = [...this.#shown.values()].some(({ simulation }) => simulation.emitter.settings.blend !== 'add');
    let ready = !sorts || this.#sort.isReady(frame);
    this.#kernels.forEach((kernel) => (ready = kernel.isReady(frame) && ready));
    if (!ready) return this.#shown.forEach(({ item }) => (item.quads = 0));
    // Commands given under different settings need the GPU in between.
    while (this.#step(frame.time)) {
      resources.upload();
      resources.submit((encoder) => this.#encode(encoder));
    }
    if (frame.view.forward.some((part, axis) => part !== this.#forward[axis])) this.#forward = [...frame.view.forward];
    for (const shown of this.#shown.values()) {
      const { ring, emitter, timeline, running } = shown.simulation;
      const count = (shown.item.quads = timeline.live);
      if (shown.base !== ring.base) rows.setPainterData(shown.row, (shown.base = ring.base), shown.words[0], shown.words[1]);
      if (count && emitter.settings.blend !== 'add' && shown.sortedAlong !== this.#forward) {
        this.#sort.add(ring.base, count, (shown.sortedAlong = this.#forward));
      }
      if (shown.simulation.wantsFrame(planes, frame.view.eye) || (running && store.flags[shown.row] & NO_CULL))
        frame.animating = true;
    }
    frame.encode(ORDER.simulate, (encoder) => this.#encode(encoder));
  }

  /** Adds every emitter's next jobs. True if some have more to come in this frame. */
  #step(time: number): boolean {
    let more = false;
    for (const { row, simulation } of this.#shown.values()) {
      more = simulation.step(time) || more;
      const { rate, life, maxCount: most } = simulation.emission;
      const { live } = simulation.timeline;
      // Room for its steady state at once saves growing in steps.
      const steady = Math.min(Math.ceil(rate * life) + 1, most);
      if (this.arena.reserve(simulation.ring, Math.max(live, steady), most)) continue;
      this.remove(row);
      this.scene.report(row, `the limit is ${formatCount(MAX_IN_SCENE)} particles for all the emitters of a scene`);
    }
    const moved = this.arena.fit();
    for (const shown of this.#shown.values()) {
      if (!moved && !shown.simulation.stale) continue;
      shown.simulation.addJobs();
      shown.sortedAlong = undefined;
    }
    return more;
  }

  #encode(encoder: GPUCommandEncoder): void {
    const { stored, sprites } = this.arena;
    if (!stored) return;
    const pass = encoder.beginComputePass({ label: 'particles' });
    this.#kernels.forEach((kernel) => kernel.dispatch(pass, this.#params.buffer, stored, sprites));
    this.#sort.dispatch(pass, sprites);
    pass.end();
  }
}

export const particleFeature: Feature = { painters: { particles: Particles } };
