// The GPU's copy of the colormaps in use, and of which one colours each row.
import '../../src/data/chromatic.js';
import type { Colormap } from '../../src/data/colormap.js';
import type { Mapped } from '../../src/data/mapping.js';
import { offsetOf } from '../../src/data/values.js';
import { type Changes, CONTENT, LOOK } from '../../src/scene/changes.js';
import { fieldWords, writeField } from '../decals/field.js';
import { fieldWgsl } from '../decals/field.wgsl.js';
import { type Frame, ORDER } from '../frame.js';
import { COLORMAPS_ENTRY, type Layout, WRITE_ENTRY } from '../layout.js';
import { valuedLineChunk, valuedLineSource } from '../lines/values.wgsl.js';
import { Pool, Slots } from '../memory/pool.js';
import { type Feature, type Pass, Subsystem } from '../painter.js';
import type { GpuScene } from '../scene.js';
import { SurfaceValues } from '../surfaces/values.js';
import { CATEGORICAL, LINEAR, LOGARITHMIC, PALETTE_AT, ROWS_AT, ROWS_PER_LINE } from './colormaps.wgsl.js';
import { recolorWgsl, WORKGROUP } from './recolor.wgsl.js';
import { WordTexture } from './table.js';

const LAYOUT: Layout = [WRITE_ENTRY, COLORMAPS_ENTRY];
const RECOLOR = { label: 'values', code: recolorWgsl, layouts: [LAYOUT], compute: 'recolor' };

const words = new Uint32Array(8);
const floats = new Float32Array(words.buffer);
const rowWords = words.subarray(0, 4);

/** As the first two words: floats that add up to it. */
function split(value: number): void {
  floats[0] = offsetOf(value, 0);
  floats[1] = Math.abs(value) < 1e30 ? value - floats[0] : 0;
}

export class Colormaps extends Subsystem implements Pass {
  static readonly id = 'colormaps';
  readonly table = new WordTexture(this.scene.resources, 'colormaps', ROWS_AT + ROWS_PER_LINE);
  /** The parts of other painters' shaders that only values need. */
  readonly shaders = { lineChunk: valuedLineChunk, lineSource: valuedLineSource, field: fieldWgsl };
  /** For the decals that are heat maps. */
  readonly fields = { wordsOf: fieldWords, write: writeField };
  readonly #slots = new Slots();
  readonly #lines = new Pool<Colormap, { line: number; version: number }>(
    () => ({ line: this.#slots.take(), version: -1 }),
    ({ line }) => this.#slots.free(line),
  );
  readonly #rows = new Map<number, Mapped>();
  #tintedRows = 0;
  /** `rows.uploads` when they were last recoloured. An upload brings back colours that may be out of date. */
  #recolored = -1;

  constructor(scene: GpuScene) {
    super(scene);
    scene.colormaps = this;
  }

  sync({ rows, bits, count }: Changes): void {
    const { store } = this.scene;
    for (let index = 0; store.mapping.active && index < count; index++) {
      const row = rows[index];
      if (!(bits[row] & (LOOK | CONTENT))) continue;
      try {
        this.#set(row, store.shown(row) && store.mapping.rows.get(row));
      } catch (error) {
        this.scene.report(row, error);
      }
    }
  }

  #set(row: number, mapped: Mapped | undefined): void {
    const old = this.#rows.get(row);
    if (mapped === old) return;
    split(mapped?.values.origin ?? 0);
    words[2] = mapped ? this.#lines.acquire(mapped.colormap).line : 0;
    words[3] = +!!mapped?.tints;
    this.#tintedRows += words[3] - +!!old?.tints;
    if (old) this.#lines.release(old.colormap);
    if (mapped) this.#rows.set(row, mapped);
    else this.#rows.delete(row);
    this.table.write(Math.floor(row / ROWS_PER_LINE), ROWS_AT + (row % ROWS_PER_LINE), rowWords);
  }

  #write(line: number, { scale, palette, categorical, settings, unknown }: Colormap): void {
    split(scale.pivot);
    floats.set([scale.below, scale.above], 2);
    words.set([palette.length, categorical ? CATEGORICAL : settings.log ? LOGARITHMIC : LINEAR, unknown], 4);
    this.table.write(line, 0, words);
    this.table.write(line, PALETTE_AT, palette);
    this.#recolored = -1;
  }

  prepare(frame: Frame): void {
    if (!this.#rows.size) return;
    this.#lines.forEach((entry, colormap) => {
      if (entry.version !== colormap.version) this.#write(entry.line, colormap);
      entry.version = colormap.version;
    });
    const pipeline = this.#tintedRows && frame.compile(RECOLOR);
    if (!pipeline) return;
    const { gpu, rows } = this.scene;
    frame.encode(ORDER.simulate, (encoder) => {
      if (this.#recolored === rows.uploads) return;
      this.#recolored = rows.uploads;
      const pass = encoder.beginComputePass({ label: 'values' });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, gpu.bindGroup(LAYOUT, rows, this.table));
      pass.dispatchWorkgroups(ROWS_PER_LINE / WORKGROUP, this.table.lines);
      pass.end();
    });
  }
}

export const colormapFeature: Feature = { passes: [Colormaps], services: [SurfaceValues] };
