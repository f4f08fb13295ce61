// Culls the rows of all the large batches in one pass.
import type { Sight } from '../../src/occlusion/sight.js';
import type { Frame } from '../frame.js';
import { COMPUTE, readEntry } from '../layout.js';
import { memoize } from '../memoize.js';
import { isLarge, MANY_CORNERS, type MeshBatches, type Section } from '../surfaces/batches.js';
import type { Viewport } from '../viewport.js';
import { Culler, type CullJob, type CullSource } from './culler.js';

const ROWS: CullSource = {
  layout: [readEntry(COMPUTE)],
  wgsl: /* wgsl */ `
@group(1) @binding(0) var<storage> members: array<u32>;

fn nameAt(place: u32) -> u32 { return members[place]; }

fn itemAt(place: u32) -> Item {
  let row = members[place];
  let extent = rows[row].extent;
  return Item(row, rowOrigin(row), rowAxes(row), mat3x3f(extent.x, 0, 0, 0, extent.y, 0, 0, 0, extent.z));
}`,
};

const workOf = memoize((sections: readonly Section[]) => {
  const large = sections.flat().filter(isLarge);
  return {
    large,
    jobs: large.map((batch) => {
      const { members, rows, levels = [] } = batch;
      return { start: members!.address, count: rows.length, levels: [batch, ...levels], errorAxes: levels[0]?.errorAxes };
    }),
    gainsByDetail: large.some(({ levels, rows, corners }) => levels || rows.length * corners > MANY_CORNERS),
  };
});

export class RowCuller extends Culler {
  /** In place of the batches' members, where a frame has a sight. */
  readonly #inSight = this.createBuffer('rows in sight');

  constructor(
    readonly batches: MeshBatches,
    viewport: Viewport,
  ) {
    super(batches.scene, viewport, ROWS);
  }

  /** False if it has listed nothing, and the batches are to be drawn whole. */
  cullRows(frame: Frame, allInView: boolean): boolean {
    const { sections, slots, members } = this.batches;
    const { jobs, gainsByDetail } = workOf(sections);
    const sight = frame.sightOf(this.viewport);
    if (sight) {
      const shown = this.#jobsIn(sight);
      return !shown.length || this.cull(frame, { jobs: shown, entries: slots.end, bindings: [this.#inSight] });
    }
    if (!allInView || (frame.usedDetail && this.scene.levels && gainsByDetail))
      return this.cull(frame, { jobs, entries: slots.end, bindings: [members] });
    // Zooming in is then spared the wait.
    void this.precompile(frame);
    return false;
  }

  #jobsIn(sight: Sight): CullJob[] {
    const { large, jobs } = workOf(this.batches.sections);
    let end = 0;
    return large.flatMap(({ rows }, index) => {
      const start = end;
      const shown = rows.filter((row) => !sight.hides(row));
      this.#inSight.updateAll(start, shown);
      end += shown.length;
      return shown.length ? { ...jobs[index], start, count: shown.length } : [];
    });
  }

  override destroy(): void {
    super.destroy();
    this.#inSight.destroy();
  }
}
