import { decalFeature } from '../gpu/decals/decals.js';
import { read } from '../src/camera/arguments.js';
import { contours } from '../src/data/contours.js';
import { DEFAULT_PAINT } from '../src/decals/paint.js';
import { CONTENT } from '../src/scene/changes.js';
import { dataList } from '../src/values/data-lists.js';
import { keyword, number, positive } from '../src/values/kinds.js';
import { define, withAttributes, withDefaults } from './core/attributes.js';
import { dataAttributes } from './core/data-attributes.js';
import { GEOMETRY } from './core/dirty.js';
import { outline } from './core/node-attributes.js';
import { D3Node } from './core/node.js';
import './data/at-once.js';
import { dataCode } from './data/code.js';
import type { Heatmap } from './ground/heatmap.js';
import { projectorAttributes } from './ground/projector.js';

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

/** Colours the opaque surfaces along its own −Y by the values at scattered places. */
export class D3Heatmap extends withAttributes(D3Node, withDefaults(attributes, DEFAULT_PAINT)) {
  static readonly feature = decalFeature;

  #made?: Heatmap;

  constructor() {
    super();
    dataCode.ask(this);
  }

  /** The value at a place in its own space; NaN if it has no samples. From a script tag, null until `d3-load`. @public */
  valueAt(x: number, z: number): number | null {
    const place = [read('valueAt(): x', number, x), read('valueAt(): z', number, z)] as const;
    const code = dataCode.ask(this);
    return code ? ((this.#made ??= code.heatmapOf(this.parsed)).field?.valueAt(...place) ?? NaN) : null;
  }

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    if (bits & GEOMETRY) this.#made = undefined;
    super.invalidate(bits, name);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    const code = bits & (GEOMETRY | CONTENT) && dataCode.use(this);
    if (code) this.show(code.decalOf((this.#made ??= code.heatmapOf(this.parsed)), this.parsed));
  }
}

define('d3-heatmap', D3Heatmap);
