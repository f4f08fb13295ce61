import { decalFeature } from '../gpu/decals/decals.js';
import { read } from '../src/camera/arguments.js';
import { contours } from '../src/data/contours.js';
import { Decal } from '../src/decals/decal.js';
import { DEFAULT_PAINT, type Drawing } from '../src/decals/paint.js';
import { areaOfSamples, Field, withoutGaps } from '../src/heatmaps/field.js';
import type { Area } from '../src/heatmaps/lattice.js';
import { DEFAULT_STROKE } from '../src/lines/stroke.js';
import { CONTENT } from '../src/scene/changes.js';
import { WHITE } from '../src/values/color.js';
import { dataList } from '../src/values/data-lists.js';
import { keyword, number, positive } from '../src/values/kinds.js';
import { define, withAttributes, withDefaults } from './core/attributes.js';
import { dataAttributes } from './core/data-attributes.js';
import { GEOMETRY } from './core/dirty.js';
import { outline } from './core/node-attributes.js';
import { D3Node } from './core/node.js';
import { projectorAttributes, readDrawing, readProjector, rectangle } from './ground/projector.js';

const MAX_SAMPLES = 1_000_000;

const attributes = {
  ...projectorAttributes,
  size: { ...projectorAttributes.size, doc: "The x and z that it covers. Default: its drawing, or else the samples' bounds." },
  samples: {
    kind: dataList(3, 'samples', MAX_SAMPLES),
    dirties: GEOMETRY,
    doc: 'x z value for each. One with a NaN is left out.',
  },
  mode: {
    kind: keyword('interpolate', 'density'),
    initial: 'interpolate',
    dirties: GEOMETRY,
    doc: 'A smooth surface through the values, or their sum within `radius`.',
  },
  radius: {
    kind: positive,
    dirties: GEOMETRY,
    doc: 'How far a sample adds to the density. Default: a twentieth of the longer side.',
  },
  contours: { kind: contours, doc: 'An interval, or levels, at which to draw iso-lines.' },
  colormap: dataAttributes.colormap,
  outline,
};

const longerSide = ({ left, top, right, bottom }: Area): number => Math.max(right - left, bottom - top);

/** Colours the opaque surfaces along its own −Y by the values at scattered places. */
export class D3Heatmap extends withAttributes(D3Node, withDefaults(attributes, DEFAULT_PAINT)) {
  static readonly feature = decalFeature;

  #made?: { drawing?: Drawing; field?: Field };

  /** The value at a place in its own space; NaN if it has no samples. @public */
  valueAt(x: number, z: number): number {
    const place = [read('valueAt(): x', number, x), read('valueAt(): z', number, z)] as const;
    return (this.#made ??= this.#make()).field?.valueAt(...place) ?? NaN;
  }

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    if (bits & GEOMETRY) this.#made = undefined;
    super.invalidate(bits, name);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (!(bits & (GEOMETRY | CONTENT))) return;
    const { drawing, field } = (this.#made ??= this.#make());
    const paint = { ...DEFAULT_STROKE, ...DEFAULT_PAINT, ...readProjector(this.parsed), fill: WHITE, stroke: 0, onStroke: false };
    this.show(drawing && field && new Decal(drawing, { ...paint, field, contours: this.parsed.contours }));
  }

  #make(): { drawing?: Drawing; field?: Field } {
    const { points, path, size, mode } = this.parsed;
    const samples = this.parsed.samples && withoutGaps(this.parsed.samples);
    if (!samples?.length) return {};
    const bounded = (points ?? path ?? size) !== null;
    const drawing = bounded ? readDrawing(this.parsed) : undefined;
    const own = drawing?.nodes[0] ?? areaOfSamples(samples, 0);
    const usual = longerSide(own) / 20 || 0.5;
    const radius = mode === 'density' ? (this.parsed.radius ?? usual) : null;
    // Samples along one line would cover nothing.
    const flat = own.left === own.right || own.top === own.bottom;
    const area = drawing ? own : areaOfSamples(samples, radius ?? (flat ? usual : 0));
    return {
      drawing: bounded ? drawing : rectangle(area.left, area.top, area.right, area.bottom),
      field: new Field(samples, area, radius),
    };
  }
}

define('d3-heatmap', D3Heatmap);
