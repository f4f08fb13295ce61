// The faces that close section cuts, and the lines round them.
import { Geometry } from '../../src/geometry/geometry.js';
import type { Shape } from '../../src/instances/repeated.js';
import type { Vec3 } from '../../src/math/types.js';
import { ORIGIN, subtract, vectorAt } from '../../src/math/vectors.js';
import type { Changes } from '../../src/scene/changes.js';
import { DEFAULT_STYLE } from '../../src/scene/style.js';
import { tintOf, valuesOf } from '../../src/sections/cap-colors.js';
import { pointOn } from '../../src/sections/planes.js';
import type { Cap } from '../../src/sections/section.js';
import { Sections } from '../../src/sections/sections.js';
import { packColor, WHITE } from '../../src/values/color.js';
import { ORDER } from '../frame.js';
import { idOf } from '../surfaces/materials.js';
import { Batch } from './batch.js';
import { multiplied } from './colors.js';
import { type GlFrame, type Stage, UNMOVED } from './stage.js';
import { JOIN } from './strokes.glsl.js';
import { createTable, SEGMENT, strokeMaterial } from './strokes.js';
import type { Surfaces } from './surfaces.js';
import * as three from './three.js';

export class Caps {
  /** That of the sections that are drawn, or -1 if the look of their rows may have changed. */
  #version = -1;
  #releases: (() => void)[] = [];

  constructor(
    readonly stage: Stage,
    readonly surfaces: Surfaces,
    readonly report: (row: number, error: unknown) => void,
  ) {}

  sync({ rows, count }: Changes): void {
    const { store } = this.stage;
    if (!rows.subarray(0, count).some((row) => store.style[row].clip)) return;
    store.sections ??= new Sections(store);
    this.#version = -1;
  }

  /** Gives the colour at each point of a cap. */
  #colorsOf(cap: Cap): (x: number, y: number) => number {
    const { store } = this.stage;
    const { capColor, material } = store.style[cap.row];
    if (capColor) return () => capColor;
    const shape = store.content[cap.row] as Shape;
    const color = [tintOf(shape, cap), packColor(...(material?.color ?? [1, 1, 1, 1]))].reduce(
      multiplied,
      store.colorOf(cap.row),
    );
    const offsetAt = valuesOf(shape, cap);
    return (x, y) => (shape.values ? store.mapping.colormapOf(cap.row).colorOf(shape.values.origin + offsetAt(x, y)) : color);
  }

  #addFaces(caps: Cap[]): void {
    const { plane, row, rings } = caps[0];
    const centre = pointOn(plane, rings[0].points[0], rings[0].points[1]);
    const [positions, colors]: number[][] = [[], []];
    for (const cap of caps) {
      const [{ points, triangles }, colorAt] = [cap.fill, this.#colorsOf(cap)];
      for (const corner of triangles) {
        positions.push(...subtract(pointOn(plane, points[corner * 2], points[corner * 2 + 1]), centre));
        colors.push(colorAt(points[corner * 2], points[corner * 2 + 1]));
      }
    }
    const { clip, unlit, noDecals } = this.stage.store.style[row];
    const mesh = new Geometry({ positions: Float32Array.from(positions), colors: Uint32Array.from(colors) });
    const look = { style: { ...DEFAULT_STYLE, clip, unlit, doubleSided: true }, mesh, mode: 'solid', outline: 0 } as const;
    const batch = new Batch(this.stage, new Set());
    this.#releases.push(this.surfaces.dress(batch, look, (noDecals ? ORDER.noDecals : ORDER.opaque) + 1));
    this.stage.place(batch.meshes[0], UNMOVED, centre);
    batch.resize(1);
    batch.place(0, UNMOVED, ORIGIN, ORIGIN);
    batch.paint(0, WHITE, 1);
    batch.send();
  }

  #addLines(outlines: [number, number[]][]): void {
    const { stage } = this;
    const { edges, edgeWidth } = stage.store.style[outlines[0][0]];
    const points = outlines.flatMap(([, list]) => list);
    const pivot: Vec3 = vectorAt(points, 0);
    const table = createTable(stage, points.length / 6);
    for (let at = 0; at < points.length; at += 6) {
      const [start, end] = [at, at + 3].map((from) => subtract(vectorAt(points, from), pivot));
      table.floats.set([...start, 0, ...end, 0, 0xffffff, 1, 0xffffff, 1, JOIN, JOIN], (at / 6) * SEGMENT);
    }
    const lines = stage.add(new three.Mesh(table.geometry, strokeMaterial(stage, table, edges!, edgeWidth)), ORDER.lines);
    lines.material.defines.EDGES = '';
    stage.place(lines, UNMOVED, pivot);
    this.#releases.push(() => stage.remove(lines));
  }

  prepare(frame: GlFrame): void {
    const { sections, style } = this.stage.store;
    if (!sections) return;
    sections.onError = this.report;
    sections.update();
    if (sections.working) frame.work.push(sections.working);
    if (this.#version === sections.version) return;
    this.#version = sections.version;
    const [old, all] = [this.#releases.splice(0), [...sections.all.values()]];
    const caps = all.flatMap(({ caps }) => caps.filter(({ fill }) => fill.triangles.length)).sort((a, b) => b.volume - a.volume);
    const outlines = all.flatMap(({ outlines }) => [...outlines]).filter(([row, points]) => style[row].edges && points.length);
    Map.groupBy(
      caps,
      ({ plane, row }) => `${idOf(plane)} ${style[row].clip?.row} ${style[row].unlit} ${style[row].noDecals}`,
    ).forEach((group) => this.#addFaces(group));
    Map.groupBy(outlines, ([row]) => `${style[row].edges} ${style[row].edgeWidth}`).forEach((group) => this.#addLines(group));
    for (const release of old) release();
  }
}
