// Draws the caps that `Sections` finds.
import type { Changes } from '../../src/scene/changes.js';
import { Sections } from '../../src/sections/sections.js';
import { type Draw, type Frame, ORDER } from '../frame.js';
import { FRAGMENT, type Layout, readEntry, VERTEX } from '../layout.js';
import { type Pass, Subsystem } from '../painter.js';
import { requestOf } from '../surfaces/opaque.js';
import { NO_DECALS } from '../surfaces/surface.wgsl.js';
import { CapTable } from './cap-table.js';
import { capSourceWgsl, capsWgsl } from './caps.wgsl.js';

const LAYOUT: Layout = [readEntry(VERTEX), readEntry(VERTEX), readEntry(VERTEX), readEntry(FRAGMENT)];

export class CapPass extends Subsystem implements Pass {
  static readonly id = 'CapPass';
  #table?: CapTable;
  /** That of the sections in the table, or -1 if the look of their rows may have changed. */
  #version = -1;

  sync({ rows, count }: Changes): void {
    const { store } = this.scene;
    for (let index = 0; index < count; index++) {
      if (!store.style[rows[index]].clip) continue;
      store.sections ??= new Sections(store);
      this.#version = -1;
      return;
    }
  }

  /** Edges need the sections too, and come first. */
  begin(frame: Frame): void {
    const { store, report } = this.scene;
    const { sections } = store;
    if (!sections) return;
    sections.onError = report;
    sections.update();
    if (sections.working) frame.work.push(sections.working);
  }

  prepare(frame: Frame): void {
    const { sections } = this.scene.store;
    if (!sections) return;
    const table = (this.#table ??= new CapTable(this.scene));
    if (this.#version !== sections.version)
      table.write([...sections.all.values()].flatMap(({ caps }) => caps).filter(({ row }) => frame.painterOf(row)));
    this.#version = sections.version;
    if (!table.runs.length) return;
    table.look(frame.view.eye, frame.request.wholeView ?? frame.view);
    frame.draw(ORDER.opaque, this.plan(frame, NO_DECALS, 0));
    if (table.runs.some(({ features }) => features & NO_DECALS)) frame.draw(ORDER.noDecals, this.plan(frame, 0, NO_DECALS));
  }

  /** Draws the caps that have none of the features `without` and all of `only`. */
  plan(frame: Frame, without: number, only: number, blend?: GPUBlendState): Draw {
    const { scene } = this;
    const table = this.#table;
    const state = () => ({ vertex: 'capVertex', fragment: 'capFragment', cullMode: 'none', blend }) as const;
    const request = requestOf(frame, { without, only, wgsl: capsWgsl, state });
    const pipelines = table?.runs.map(({ features }) => request.pipeline(features, capSourceWgsl, LAYOUT));
    return (pass) =>
      table?.runs.forEach(({ textures, first, count }, index) => {
        const pipeline = pipelines![index];
        if (!pipeline) return;
        pass.setPipeline(pipeline);
        pass.setBindGroup(1, scene.drawData(undefined, textures));
        pass.setBindGroup(2, scene.gpu.bindGroup(LAYOUT, table.corners, table.caps, table.planes, table.patterns));
        pass.draw(count, 1, first);
        frame.drawCalls++;
      });
  }
}
