// Paints lines: opaque ones as one list of strips, the others through the translucent pass.
import type { Line } from '../../src/lines/line.js';
import { put } from '../../src/math/arrays.js';
import { LOOK } from '../../src/scene/changes.js';
import { viewTest } from '../../src/scene/measure.js';
import { alphaOf } from '../../src/values/color.js';
import type { Frame } from '../frame.js';
import type { Block } from '../memory/heap.js';
import { roundedCount, type Silhouette } from '../outlines/silhouette.js';
import { Subsystem, type Feature, type Painter } from '../painter.js';
import type { TextureSet } from '../textures/textures.js';
import { type Body, bodyOf, continues, flagsOf, sameBody, wordsOf, writeBody, writeHeader } from './blocks.js';
import { PAIRS, PIXEL_DASH, PIXEL_TILE, SHAPED, VALUES } from './flags.js';
import { lineChunk, lineSilhouette, lineWgsl, plainLineWgsl } from './line.wgsl.js';
import { Phases } from './phases.js';
import { LINE } from './strip.wgsl.js';
import { StripList } from './strips.js';
import type { StripSource } from './strips.wgsl.js';

const PLAIN: StripSource = { label: 'lines', name: 'plain', wgsl: plainLineWgsl };
const ANY: StripSource = { label: 'lines', name: 'line', wgsl: lineWgsl, shaped: true };

interface UploadedLine {
  readonly line: Line;
  readonly block: Block;
  readonly body: Body;
  readonly flags: number;
  readonly quads: number;
  readonly textures?: TextureSet;
  readonly solidColors: boolean;
}

export class Lines extends Subsystem implements Painter<Line> {
  static readonly id = 'Lines';
  readonly #lines: (UploadedLine | undefined)[] = [];
  readonly #opaque = new StripList(this.scene, PLAIN, { ordered: true });
  readonly #phases = new Phases(this.scene);
  /** Of the opaque rows. */
  readonly #shaped = new Set<number>();
  readonly #valued = new Set<number>();
  readonly #flowing = new Set<number>();

  set(row: number, line: Line, bits: number): void {
    const { store } = this.scene;
    if (!line.bounds) return this.remove(row);
    if (this.#lines[row]?.line !== line) this.#acquire(row, line);
    else if (!(bits & LOOK)) return;
    const { block, flags, quads, textures, solidColors } = this.#lines[row]!;
    const { page, address } = block;
    const { colors, picture, additive, onTop, flow } = line.stroke;
    const alpha = store.opacity[row] * (colors ? 1 : alphaOf(store.colorOf(row)));
    const solid = alpha === 1 && solidColors && picture?.opaque !== false && !additive && !onTop;
    if (solid) this.#opaque.set(row, { line: address, quads, page, textures });
    else this.#opaque.delete(row);
    if (alpha && !solid)
      this.scene.translucent.add(row, {
        chunk: flags & VALUES ? this.scene.colormaps!.shaders.lineChunk : lineChunk,
        form: 'ordered',
        quads,
        page,
        textures,
        additive,
        onTop,
        animated: !!flow,
      });
    else this.scene.translucent.delete(row);
    this.#shaped[solid && flags & SHAPED ? 'add' : 'delete'](row);
    this.#valued[solid && flags & VALUES ? 'add' : 'delete'](row);
    this.#flowing[solid && flow ? 'add' : 'delete'](row);
  }

  #acquire(row: number, line: Line): void {
    const { heap, rows } = this.scene;
    const { picture, colors } = line.stroke;
    const old = this.#lines[row];
    const same = old && sameBody(old.line, line);
    const grown = old && !same && continues(old.line, line, old.body);
    const body = same || grown ? old.body : bodyOf(line, !!line.stroke.series && old?.line.stroke.series === line.stroke.series);
    const words = wordsOf(line, body);
    const fits = old && words <= old.block.words && words * 2 > old.block.words;
    const block = same || grown || fits ? old.block : heap.allocate(words, true);
    const layer = picture && this.scene.images!.acquire(picture);
    if (old) this.#release(old, block);
    const kept = grown ? old.line.path.first + old.line.path.count - line.path.first : 0;
    if (!same) writeBody(block, line, body, kept);
    const flags = flagsOf(line);
    const quads = writeHeader(block, line, flags, layer?.index ?? 0);
    const solidColors = same
      ? old.solidColors
      : (!grown || old.solidColors) && !colors?.subarray(kept).some((color) => alphaOf(color) < 1);
    put(this.#lines, row, { line, block, body, flags, quads, textures: layer?.textures, solidColors });
    rows.setPainterData(row, block.address);
    if (flags & PAIRS || !(flags & (PIXEL_DASH | PIXEL_TILE))) return this.#phases.delete(row);
    const fields = [flags & PIXEL_DASH && LINE.at.dashPeriod, flags & PIXEL_TILE && LINE.at.tilePeriod].filter(Boolean);
    this.#phases.set(row, { block, segments: line.path.segments, fields });
  }

  #release({ block, line: { stroke } }: UploadedLine, kept?: Block): void {
    if (block !== kept) this.scene.heap.free(block);
    if (stroke.picture) this.scene.images!.release(stroke.picture);
  }

  remove(row: number): void {
    if (this.#lines[row]) this.#release(this.#lines[row]);
    put(this.#lines, row, undefined);
    for (const holder of [this.#opaque, this.scene.translucent, this.#phases, this.#shaped, this.#valued, this.#flowing])
      holder.delete(row);
  }

  silhouette(_: Frame, row: number): Silhouette | undefined {
    const uploaded = this.#lines[row];
    return uploaded && { shader: lineSilhouette, page: uploaded.block.page, vertices: 6 * roundedCount(uploaded.quads) };
  }

  prepare(frame: Frame): void {
    this.#opaque.source = this.#valued.size ? this.scene.colormaps!.shaders.lineSource : this.#shaped.size ? ANY : PLAIN;
    this.#phases.prepare(frame);
    if (!this.#flowing.size) return;
    const inView = viewTest(this.scene.store, frame.view);
    for (const row of this.#flowing) if ((frame.animating ||= inView(row))) break;
  }
}

export const lineFeature: Feature = { painters: { line: Lines } };
