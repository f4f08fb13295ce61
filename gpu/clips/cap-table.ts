// The caps of a scene's sections on the GPU, in the order that they are drawn.
import { type View, worldPerPixel } from '../../src/camera/view.js';
import { stippleRows } from '../../src/decals/stipple.js';
import { boxOf } from '../../src/drawing/ring-tree.js';
import { meshOf, type Shape } from '../../src/instances/repeated.js';
import { cached } from '../../src/math/arrays.js';
import type { Vec3 } from '../../src/math/types.js';
import { clamp, dot, scale, subtract } from '../../src/math/vectors.js';
import { tintOf, valuesOf } from '../../src/sections/cap-colors.js';
import { type CutPlane, heightOver, pointOn } from '../../src/sections/planes.js';
import type { Cap } from '../../src/sections/section.js';
import { ROW } from '../common.wgsl.js';
import { Subsystem } from '../painter.js';
import { writeCoordinate } from '../rows.js';
import * as feature from '../surfaces/surface.wgsl.js';
import type { TextureSet } from '../textures/textures.js';
import { CAP, CORNER_WORDS, PERIOD, PLANE } from './caps.wgsl.js';
import { hatchingsOf } from './hatching.js';

/** Corners that one draw serves. */
export interface CapRun {
  readonly features: number;
  readonly textures: TextureSet | undefined;
  readonly first: number;
  count: number;
}

/** What a cap takes from its surface; and what more, unless it has a `cap-color`. */
const ALWAYS = feature.CLIPPED | feature.UNLIT | feature.NO_SHADOW | feature.NO_DECALS;
const OWN_LOOK = feature.HAS_MATERIAL | feature.HAS_MAP | feature.GLOWS | feature.COLORMAPPED;

/** Caps win over faces in their plane by so many last bits of depth. Each run adds more, since pipelines may round differently. */
const LIFT = { least: 32, perRun: 2, most: 128 };

/** The corners of a rectangle round some caps in a plane. */
function cornersRound(plane: CutPlane, caps: readonly Cap[]): Vec3[] {
  const points = caps.map(({ rings }) => boxOf(rings[0])).flatMap(({ left, top, right, bottom }) => [left, top, right, bottom]);
  const { left, top, right, bottom } = boxOf({ points, closed: false });
  return [left, right].flatMap((x) => [top, bottom].map((y) => pointOn(plane, x, y)));
}

export class CapTable extends Subsystem {
  readonly corners = this.createBuffer('cap corners');
  readonly caps = this.createBuffer('caps');
  readonly planes = this.createBuffer('cap planes');
  readonly patterns = this.createBuffer('cap patterns');
  runs: CapRun[] = [];
  /** In the order of `planes`, each with the corners round its stippled caps. */
  #planes: { plane: CutPlane; around: Vec3[] }[] = [];

  write(caps: Cap[]): void {
    const { store, rows } = this.scene;
    // What is drawn last shows. Picks go by the same order.
    caps.sort(
      (a, b) => b.volume - a.volume || (a.row === b.row ? (a.index ?? 0) - (b.index ?? 0) : store.order.compare(a.row, b.row)),
    );
    const stippled = new Map<CutPlane, Cap[]>();
    for (const cap of caps) {
      const list = cached(stippled, cap.plane, () => []);
      if (store.style[cap.row].capStipple !== 'none') list.push(cap);
    }
    const [planes, hatchings, patterns] = [new Map<CutPlane, number>(), new Map<Cap, number>(), new Map([['none', 0]])];
    this.#planes = [];
    for (const [plane, list] of stippled) {
      planes.set(plane, planes.size);
      this.#planes.push({ plane, around: list.length ? cornersRound(plane, list) : [] });
      if (list.length) hatchingsOf(list).forEach((hatching, at) => hatchings.set(list[at], hatching));
    }

    const table = this.caps;
    table.reserve(caps.length * CAP.words);
    table.touch(0, caps.length * CAP.words);
    this.runs = [];
    caps.forEach((cap, index) => {
      const { row } = cap;
      const { capColor, capStipple } = store.style[row];
      const shape = store.content[row] as Shape;
      const all = rows.u32[row * ROW.words + ROW.at.extra] | (shape.values && this.scene.colormaps ? feature.COLORMAPPED : 0);
      this.#addCorners(cap, index, this.#runFor(row, all & (capColor ? ALWAYS : ALWAYS | OWN_LOOK)));
      const at = index * CAP.words;
      const [x, y] = cap.rings[0].points;
      pointOn(cap.plane, x, y).forEach((part, axis) =>
        writeCoordinate(table, at + CAP.at.cell + axis, at + CAP.at.offset + axis, part),
      );
      table.u32[at + CAP.at.row] = row;
      table.u32[at + CAP.at.plane] = planes.get(cap.plane)!;
      table.u32[at + CAP.at.color] = capColor ?? tintOf(shape, cap);
      table.u32[at + CAP.at.painted] = +!!capColor;
      table.u32[at + CAP.at.pattern] = cached(patterns, capStipple, () => this.#addPattern(capStipple, patterns.size));
      table.u32[at + CAP.at.hatching] = hatchings.get(cap) ?? 0;
      table.u32[at + CAP.at.lift] = Math.min(LIFT.least + this.runs.length * LIFT.perRun, LIFT.most);
    });
  }

  #runFor(row: number, features: number): CapRun {
    const { store, materials } = this.scene;
    const material =
      features & feature.HAS_MAP ? materials.acquire(store.style[row], meshOf(store.content[row] as Shape)) : undefined;
    // The row holds it.
    if (material) materials.release(material);
    const last = this.runs.at(-1);
    if (last?.features === features && last.textures === material?.textures) return last;
    this.runs.push({ features, textures: material?.textures, first: last ? last.first + last.count : 0, count: 0 });
    return this.runs.at(-1)!;
  }

  #addCorners(cap: Cap, index: number, run: CapRun): void {
    const { corners } = this;
    const { points, triangles } = cap.fill;
    const [x, y] = cap.rings[0].points;
    const valueAt = valuesOf(this.scene.store.content[cap.row] as Shape, cap);
    let at = (run.first + run.count) * CORNER_WORDS;
    run.count += triangles.length;
    corners.reserve(at + triangles.length * CORNER_WORDS);
    corners.touch(at, triangles.length * CORNER_WORDS);
    for (const point of triangles) {
      corners.f32[at++] = points[point * 2] - x;
      corners.f32[at++] = points[point * 2 + 1] - y;
      corners.u32[at++] = index;
      corners.f32[at++] = valueAt(points[point * 2], points[point * 2 + 1]);
    }
  }

  /** Its 32 rows, then the share of its bits that are set. */
  #addPattern(stipple: string, slot: number): number {
    const rows = stippleRows(stipple);
    const at = slot * 33;
    this.patterns.updateAll(at, [...rows, 0]);
    this.patterns.f32[at + 32] = rows.map((row) => row.toString(2).replaceAll('0', '')).join('').length / 1024;
    this.patterns.touch(at + 32, 1);
    return at;
  }

  /**
   * A stipple lies on its plane, with bits of about a CSS pixel at the middle of `whole`. Their size is a power of two,
   * so that it stays put until the camera comes twice as near.
   */
  look(eye: Vec3, whole: View): void {
    this.#planes.forEach(({ plane, around }, index) => {
      const depths = around.map((corner) => dot(subtract(corner, whole.eye), whole.forward));
      const middle = heightOver(plane, whole.eye) / Math.max(-dot(plane.normal, whole.forward), 1e-9);
      const depth = around.length ? clamp(middle, Math.min(...depths), Math.max(...depths)) : 1;
      const bit = 2 ** Math.ceil(Math.log2(worldPerPixel(whole, Math.abs(depth)) || 1) - 0.3);
      const axis = (way: Vec3): number[] => [...scale(way, 1 / bit), (dot(subtract(eye, plane.origin), way) / bit) % PERIOD];
      const normal = [...plane.normal, heightOver(plane, eye)];
      PLANE.write(this.planes, index * PLANE.words, { normal, u: axis(plane.u), v: axis(plane.v), bit });
    });
  }
}
