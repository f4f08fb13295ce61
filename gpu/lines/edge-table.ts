// What edges need beside their meshes: a style for each row whose edges are translucent, and after those, the outlines of cuts.
import type { Sections } from '../../src/sections/sections.js';
import { Page } from '../memory/heap.js';
import { writeCoordinate } from '../rows.js';
import { OUTLINE, STYLE_WORDS } from './edges.wgsl.js';

export class EdgeTable extends Page {
  /** By row. */
  outlines = new Map<number, { readonly line: number; readonly quads: number }>();
  #written = '';

  /** The addresses of a row's edges and of its outline, with their colour and half width. */
  setStyle(row: number, line: number, color: number, half: number): void {
    const at = row * STYLE_WORDS;
    this.reserve(at + STYLE_WORDS);
    this.u32.set([line, color, 0, this.outlines.get(row)?.line ?? 0], at);
    this.f32[at + 2] = half;
    this.touch(at, STYLE_WORDS);
  }

  /** Gives the rows whose outlines may have come, gone or moved. */
  writeOutlines({ all, version, store }: Sections): Iterable<number> {
    const state = `${version} ${store.capacity}`;
    if (state === this.#written) return [];
    this.#written = state;
    const before = this.outlines;
    this.outlines = new Map();
    let line = store.capacity * STYLE_WORDS;
    for (const { outlines } of all.values()) {
      for (const [row, points] of outlines) {
        if (!points.length) continue;
        const [start, quads] = [line + OUTLINE.words, points.length / 6];
        this.reserve(start + points.length);
        this.touch(line, OUTLINE.words + points.length);
        this.u32[line + OUTLINE.at.quads] = quads;
        for (let axis = 0; axis < 3; axis++)
          writeCoordinate(this, line + OUTLINE.at.cell + axis, line + OUTLINE.at.offset + axis, points[axis]);
        for (let at = 0; at < points.length; at++) this.f32[start + at] = points[at] - points[at % 3];
        this.outlines.set(row, { line, quads });
        line = start + points.length;
      }
    }
    return new Set([...before.keys(), ...this.outlines.keys()]);
  }
}
