import type { RowHit } from '../src/picking/cast.js';
import { count, type Kind, positive, text } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { SOURCE } from './core/dirty.js';
import { isA } from './core/images.js';
import { LateCode } from './core/late-code.js';
import { D3Surface } from './core/shape.js';
import type { TransformRequest } from './inputs.js';
import { pointAttributes } from './models/point-attributes.js';
import type { TileController } from './tiles/controller.js';

const tileCode = new LateCode('code for tiles', () => import('./late/tiles.js'));

const url: Kind<string> = {
  ...text,
  expected: 'a URL',
  input: 'string | URL',
  read: (value) => (typeof value === 'string' || isA(value, 'URL') ? String(value).trim() : undefined),
};

const hook: Kind<TransformRequest> = {
  type: 'function',
  expected: 'a function, set as a property',
  input: 'TransformRequest',
  read: (value) => (typeof value === 'function' ? (value as TransformRequest) : undefined),
};

const attributes = {
  src: { kind: url, dirties: SOURCE, doc: 'A 3D Tiles tileset, a COPC point cloud, or map images with `{z}`, `{x}` and `{y}`.' },
  budget: { kind: positive, initial: 512, doc: 'The most that it takes on the GPU, in MB.' },
  attribution: { kind: text, doc: 'Credits the data, as text in a corner of the scene.' },
  maxZoom: { kind: count, initial: 22, dirties: SOURCE, doc: "The finest level that a map's server has." },
  transformRequest: { kind: hook, doc: "Is given each URL, and returns another, `fetch`'s options, or a `Response`." },
  ...pointAttributes,
};

/** A map, a tileset or a point cloud, streamed by what is in view. */
export class D3Tiles extends withAttributes(D3Surface, attributes) {
  #controller?: TileController;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    const code = this.parsed.src ? tileCode.use(this) : undefined;
    if (code) this.#controller ??= new code.TileController(this);
    this.#controller?.sync();
  }

  /** @internal */
  override leave(): void {
    this.#controller?.destroy();
    this.#controller = undefined;
    super.leave();
  }

  /** @internal */
  override propertiesAt(hit: RowHit): Record<string, unknown> | undefined {
    return this.#controller?.propertiesAt(hit);
  }
}

define('d3-tiles', D3Tiles);
