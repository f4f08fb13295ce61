// The sections of all the cut solids in a store. They do not depend on the view, and only those whose rows change are found again.
import { isClosed } from '../geometry/closed.js';
import type { Geometry } from '../geometry/geometry.js';
import { meshOf, type Shape } from '../instances/repeated.js';
import { cached } from '../math/arrays.js';
import { dot, subtract } from '../math/vectors.js';
import { type Cast, pointAlong } from '../picking/cast.js';
import { isCapped } from '../picking/triangles.js';
import { type Changes, CONTENT, STYLE, TRANSFORM } from '../scene/changes.js';
import { type Cut, cutAbove } from '../scene/clip.js';
import { GHOST, type Store } from '../scene/store.js';
import { createSlices } from '../slices.js';
import { MAX_LEAK } from './enclosure.js';
import type { Solid } from './merge.js';
import { type CutPlane, heightOver, planesOfCut } from './planes.js';
import { regionHolds } from './regions.js';
import { cutSolid, isCrossed, type Section } from './section.js';
import { Assembler, isPiece, restOf, solidOfRow } from './solids.js';

/** So much may be spent at once, since a slow frame is better than an open cut. The rest is done between frames. */
const BUDGET_MS = 100;

/** A row that is under a cut, as it was when its own solid was made. */
interface Member {
  readonly mesh: Geometry;
  readonly own: Solid;
  /** `own`, or the solid that it is a piece of. */
  solid: Solid;
  /** The row of its nearest cut. */
  cutRow: number;
}

export class Sections {
  /** Rises whenever a section changes. */
  version = 0;
  readonly all = new Map<Solid, Section>();
  /** Set while solids are being cut between frames. */
  working?: Promise<void>;
  /** Hears why a solid has no section. */
  onError?: (row: number, error: unknown) => void;

  readonly #changes: Changes;
  readonly #assembler: Assembler;
  readonly #members = new Map<number, Member>();
  readonly #pieces = new Set<Member>();
  /** By the row of a cut: its planes, and those of the cuts above it. */
  readonly #planes = new Map<number, CutPlane[]>();
  /** The solids that are still to be cut, with the work on any that has begun. */
  readonly #stale = new Map<Solid, Generator<void> | undefined>();

  constructor(readonly store: Store) {
    this.#changes = store.watch();
    this.#assembler = new Assembler(store);
  }

  update(): void {
    if (this.#sync() && this.#work(BUDGET_MS)) this.working ??= this.#workOn();
  }

  /** True if anything changed. */
  #sync(): boolean {
    const { store } = this;
    store.update();
    const { rows, bits, count } = this.#changes;
    let regroup = false;
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      if (bits[row] & (TRANSFORM | STYLE)) this.#planes.delete(row);
      regroup = this.#syncRow(row, bits[row]) || regroup;
    }
    this.#changes.clear();
    if (regroup) this.#regroup();
    return count > 0;
  }

  /** True if pieces may now make other solids. */
  #syncRow(row: number, bits: number): boolean {
    const { store } = this;
    const { clip } = store.style[row];
    const content = clip && !(store.flags[row] & GHOST) ? store.shown(row) : undefined;
    const mesh = content?.triangles && content.bounds && content.kind.endsWith('surface') && restOf(meshOf(content as Shape));
    let member = this.#members.get(row);
    let regroup = false;
    if (member && member.mesh !== mesh) {
      this.#forget(member.solid);
      this.#members.delete(row);
      regroup = this.#pieces.delete(member);
      member = undefined;
    }
    if (!mesh) return regroup;
    if (!member) {
      const own = solidOfRow(row, mesh);
      this.#members.set(row, (member = { mesh, own, solid: own, cutRow: -1 }));
      if (isPiece(mesh)) this.#pieces.add(member);
    }
    if (bits & (TRANSFORM | CONTENT) || member.cutRow !== clip!.row) regroup ||= this.#pieces.has(member);
    member.cutRow = clip!.row;
    this.#stale.set(member.solid, undefined);
    return regroup;
  }

  #forget(solid: Solid): void {
    this.#stale.delete(solid);
    if (this.all.delete(solid)) this.version++;
  }

  #regroup(): void {
    const pieces = Array.from(this.#pieces, ({ own }) => own);
    for (const solid of this.#assembler.assemble(pieces)) {
      for (const row of solid.rows) {
        const member = this.#members.get(row)!;
        if (member.solid === solid) continue;
        this.#forget(member.solid);
        this.#stale.set((member.solid = solid), undefined);
      }
    }
  }

  #planesOf(cut: Cut | null): CutPlane[] {
    if (!cut) return [];
    return cached(this.#planes, cut.row, () => [...planesOfCut(this.store, cut), ...this.#planesOf(cutAbove(this.store, cut))]);
  }

  /** Undefined if it plainly has no section. */
  #begin(solid: Solid): Generator<void> | undefined {
    const { store } = this;
    const { rows, leak } = solid;
    const { clip, edges } = store.style[rows[0]];
    const planes = this.#planesOf(clip);
    if (this.all.delete(solid)) this.version++;
    if (rows.length === 1 && !isCrossed(planes, store.boxes, rows[0])) return;
    if (!edges && rows.length === 1 && (leak > MAX_LEAK || !isCapped(this.#members.get(rows[0])!.mesh, store, rows[0]))) return;
    const section = { caps: [], outlines: new Map() };
    this.all.set(solid, section);
    return cutSolid(section, store, solid, planes);
  }

  /** True while there is more to do. Every stale solid is begun, so that none keeps an old section. */
  #work(ms: number): boolean {
    const deadline = performance.now() + ms;
    let late = false;
    for (const [solid, begun] of this.#stale) {
      const steps = begun ?? this.#begin(solid);
      let done = !steps;
      try {
        for (; !done && !late; late = performance.now() > deadline) {
          this.version++;
          done = !!steps!.next().done;
        }
      } catch (error) {
        this.onError?.(solid.rows[0], new RangeError(`clip: ${(error as Error).message}`));
        done = true;
      }
      if (done) this.#stale.delete(solid);
      else this.#stale.set(solid, steps);
    }
    return this.#stale.size > 0;
  }

  async #workOn(): Promise<void> {
    const slices = createSlices();
    do {
      await slices.yieldIfDue();
      this.#sync();
    } while (this.#work(5));
    this.working = undefined;
  }

  /** Reports hits on the caps of imperfect solids. A watertight mesh finds its own, even before this code has loaded. */
  raycast(cast: Cast, accepts: (row: number) => boolean): void {
    this.update();
    for (const [{ rows }, { caps }] of this.all) {
      if (isClosed(this.#members.get(rows[0])!.mesh)) continue;
      for (const cap of caps) {
        const { plane, row, index, volume } = cap;
        const height = heightOver(plane, cast.origin);
        const distance = -height / dot(plane.normal, cast.direction);
        if (!(height > 0 && distance > 0 && distance < Infinity && distance <= cast.far && accepts(row))) continue;
        const point = pointAlong(cast, distance);
        const offset = subtract(point, plane.origin);
        if (regionHolds(cap, dot(offset, plane.u), dot(offset, plane.v)))
          cast.report({ row, index, distance, point, normal: plane.normal, opaque: true, order: -volume });
      }
    }
  }
}
