import { Billboard } from '../src/labels/billboard.js';
import { CONTENT } from '../src/scene/changes.js';
import type { Picture } from '../src/scene/picture.js';
import { amountOf, grid, inPixels, keyword, type Kind, type Length, nonNegative } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { image, pictureOf } from './core/images.js';
import { instanceCode } from './core/late-features.js';
import { D3Node } from './core/node.js';
import type { Vec2 } from './inputs.js';
import { labelAttributes, labelLook, lengths } from './labels/attributes.js';

const sides = lengths(2, 'a height, or a width and a height, such as 2 or 32px, in one unit');
const size: Kind<readonly Length[]> = {
  ...sides,
  read(value) {
    const read = sides.read(value);
    return read && inPixels(read[0]) === inPixels(read.at(-1)!) ? read : undefined;
  },
};

const attributes = {
  ...labelAttributes,
  blend: { kind: keyword('normal', 'add'), initial: 'normal', doc: '`add` adds its light to what is behind it.' },
  sheet: { kind: grid(4096), initial: [1, 1] as Vec2, doc: 'The columns and rows of frames in its image.' },
  src: { kind: image, doc: 'Its image, which `color` tints. Without one it is a plain rectangle.' },
  size: { kind: size, initial: [1] as Length[], doc: "Its height, keeping the image's shape; or its width and height." },
  frame: { kind: nonNegative, initial: 0, doc: 'Which frame of the `sheet` shows, counted row by row from 0.' },
  fps: { kind: nonNegative, initial: 0, doc: 'Plays the `sheet` in a loop, at this many frames a second.' },
};

/** Billboards that are alike and come one after another share one content, and so one block on the GPU. */
let last: { given: unknown[]; billboard: Billboard } | undefined;

function alike(given: unknown[], others: unknown[]): boolean {
  for (let at = 0; at < given.length; at++) {
    const own = given[at];
    const other = others[at] as unknown[];
    if (own !== other && !(Array.isArray(own) && own[0] === other[0] && own[1] === other[1])) return false;
  }
  return true;
}

/** A flat image that faces the camera. */
export class D3Billboard extends withAttributes(D3Node, attributes) {
  /** @internal */
  static readonly feature = instanceCode;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (!(bits & CONTENT)) return;
    const picture = pictureOf(this, 'src');
    if (!picture && this.parsed.src) return this.show(undefined);
    const { size, sheet, frame, fps, blend, anchor, offset, angle, facing, occlude, declutter, priority } = this.parsed;
    const given = [picture, size, sheet, frame, fps, blend, anchor, offset, angle, facing, occlude, declutter, priority];
    if (!last) queueMicrotask(() => (last = undefined));
    if (!last || !alike(given, last.given)) last = { given, billboard: this.#billboardOf(picture) };
    this.show(last.billboard);
  }

  #billboardOf(picture: Picture | null): Billboard {
    const values = this.parsed;
    const { size, sheet, blend } = values;
    const height = amountOf(size.at(-1)!);
    const aspect = picture ? (picture.width * sheet[1]) / (picture.height * sheet[0]) : 1;
    const width = size.length > 1 ? amountOf(size[0]) : height * aspect;
    const cells = sheet[0] * sheet[1];
    const [frame, fps] = [Math.floor(values.frame) % cells, cells > 1 ? values.fps : 0];
    const own = { width, height, unit: 1, pixels: inPixels(size[0]), picture, additive: blend === 'add', sheet, frame, fps };
    return new Billboard(labelLook(values, own));
  }
}

define('d3-billboard', D3Billboard);
