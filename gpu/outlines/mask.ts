// Draws outlined rows flat into a mask, each in its outline's colour.
import { cached } from '../../src/math/arrays.js';
import { premultiplied } from '../../src/values/color.js';
import { depthBinding } from '../depth.js';
import { type Draw, type Frame, ORDER } from '../frame.js';
import { Subsystem } from '../painter.js';
import { program } from '../program.js';
import { idOf } from '../surfaces/materials.js';
import { planMesh } from '../surfaces/meshes.js';
import { maskWgsl } from './outlines.wgsl.js';
import type { Silhouette } from './silhouette.js';

/** A shader gives its coverage, and paints that much of the blend constant. */
const CONSTANT: GPUBlendComponent = { srcFactor: 'constant', dstFactor: 'one-minus-src-alpha' };

export interface Outline {
  readonly row: number;
  readonly color: number;
  /** Of instances, only this one is outlined. */
  readonly instance: number | null;
}

/** Rows that share a draw. `entries` holds each one's number and `data`. */
interface Group {
  readonly color: number;
  readonly silhouette: Silhouette;
  readonly entries: number[][];
}

function groupsOf(frame: Frame, outlines: readonly Outline[]): Group[] {
  const groups = new Map<string, Group>();
  for (const { row, color, instance } of outlines) {
    for (const silhouette of [frame.painterOf(row)?.silhouette?.(frame, row, instance) ?? []].flat()) {
      const { shader, page, textures, vertices, mesh, data = [0, 0] } = silhouette;
      const key = `${color} ${[shader, page, textures, mesh].map((part) => idOf(part))} ${vertices}`;
      cached(groups, key, () => ({ color, silhouette, entries: [] })).entries.push([row, ...data, 0]);
    }
  }
  return [...groups.values()];
}

const wordsOf = (groups: readonly Group[]): number[] => groups.flatMap(({ entries }) => entries.flat());
const rowsOf = (groups: readonly Group[]): number[] => groups.flatMap(({ entries }) => entries.map(([row]) => row));

export class OutlineMask extends Subsystem {
  #meshes: Group[] = [];
  #meshRows: number[] = [];
  #others: Outline[] = [];
  #groups: Group[] = [];
  readonly #entries = this.createBuffer('outlined rows');

  /** Meshes are grouped now. Labels and the like come and go with the view, so they are asked at each frame. */
  set(frame: Frame, outlines: readonly Outline[]): void {
    const isMesh = ({ row }: Outline): boolean => this.scene.store.content[row]!.kind === 'surface';
    this.#meshes = groupsOf(frame, outlines.filter(isMesh));
    this.#meshRows = rowsOf(this.#meshes);
    this.#others = outlines.filter((outline) => !isMesh(outline));
    this.#entries.updateAll(0, wordsOf(this.#meshes));
  }

  /** Returns the rows that it will draw in this frame. */
  update(frame: Frame): number[] {
    const others = groupsOf(frame, this.#others);
    this.#groups = [...this.#meshes, ...others];
    if (!others.length) return this.#meshRows;
    this.#entries.updateAll(this.#meshRows.length * 4, wordsOf(others));
    for (const row of rowsOf(others)) frame.outlinedRows.add(row);
    return [...this.#meshRows, ...frame.outlinedRows];
  }

  /**
   * Draws into `frame.resolved`, and so needs no target of its own. Most of it goes before the picture, through the colour
   * attachment that the picture has yet to use. What is draped must wait for the depth, and does its own antialiasing.
   */
  addSteps(frame: Frame): GPUTextureView {
    const mask = frame.resolved;
    const multisampled = frame.samples > 1;
    const [early, draped]: Draw[][] = [[], []];
    let end = 0;
    for (const group of this.#groups) {
      (group.silhouette.shader.draped ? draped : early).push(this.#plan(frame, group, end));
      end += group.entries.length;
    }
    const addStep = (order: number, draws: Draw[], attachment: GPURenderPassColorAttachment): void =>
      frame.encode(order, (encoder) => {
        const pass = encoder.beginRenderPass({ label: 'outline mask', colorAttachments: [attachment] });
        pass.setBindGroup(0, frame.sceneGroup());
        for (const draw of draws) draw(pass);
        pass.end();
      });
    const target = multisampled ? ({ view: frame.color, resolveTarget: mask, storeOp: 'discard' } as const) : {};
    if (early.length) addStep(ORDER.opaque - 1, early, { view: mask, loadOp: 'clear', storeOp: 'store', ...target });
    if (draped.length)
      addStep(ORDER.decals + 1, draped, { view: mask, loadOp: early.length ? 'load' : 'clear', storeOp: 'store' });
    frame.resolvedBorrowed = true;
    return mask;
  }

  #plan(frame: Frame, { color, silhouette, entries }: Group, firstEntry: number): Draw {
    const { shader, page, textures, vertices, mesh } = silhouette;
    const draws = mesh && entries.map(([row]) => planMesh(frame, mesh, row));
    const use = program(frame, {
      label: 'selection outlines',
      wgsl: maskWgsl(shader.wgsl, frame.samples),
      bindings: { 'var<storage> entries: array<vec4u>': this.#entries, ...depthBinding(frame), ...shader.bindings?.(frame) },
      samples: shader.draped ? 1 : frame.samples,
      blend: { color: CONSTANT, alpha: CONSTANT },
      depthCompare: null,
    });
    return (pass) => {
      if (!use) return;
      use(pass, page, textures);
      pass.setBlendConstant(premultiplied(color));
      if (draws) return draws.forEach((draw, index) => draw(pass, firstEntry + index));
      pass.draw(vertices, entries.length, 0, firstEntry);
      frame.drawCalls++;
    };
  }
}
