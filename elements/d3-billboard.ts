import { billboardFeature } from '../gpu/labels/billboards.js';
import { Billboard } from '../src/labels/billboard.js';
import { CONTENT } from '../src/scene/changes.js';
import type { Picture } from '../src/scene/picture.js';
import { amountOf, inPixels, type Kind, type Length, nonNegative } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { image } from './core/image-kind.js';
import { pictureOf } from './core/images.js';
import { D3Node } from './core/node.js';
import { labelAttributes, labelLook, lengths, spriteAttributes } from './labels/attributes.js';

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
  ...spriteAttributes,
  src: {
    kind: image,
    initial: null,
    dirties: CONTENT,
    doc: 'Its image, which `color` tints. Without one it is a plain rectangle.',
  },
  size: {
    kind: size,
    initial: [1] as Length[],
    dirties: CONTENT,
    doc: "Its height, keeping the image's shape; or its width and height.",
  },
  frame: { kind: nonNegative, initial: 0, dirties: CONTENT, doc: 'Which frame of the `sheet` shows, counted row by row from 0.' },
  fps: { kind: nonNegative, initial: 0, dirties: CONTENT, doc: 'Plays the `sheet` in a loop, at this many frames a second.' },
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
  static readonly feature = billboardFeature;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (!(bits & CONTENT)) return;
    const picture = pictureOf(this, 'src');
    if (!picture && this.values.src) return this.show(undefined);
    const { size, sheet, frame, fps, blend, anchor, offset, angle, facing, occlude, declutter, priority } = this.values;
    const given = [picture, size, sheet, frame, fps, blend, anchor, offset, angle, facing, occlude, declutter, priority];
    if (!last) queueMicrotask(() => (last = undefined));
    if (!last || !alike(given, last.given)) last = { given, billboard: this.#billboardOf(picture) };
    this.show(last.billboard);
  }

  #billboardOf(picture: Picture | null): Billboard {
    const { size, sheet, frame, fps, blend } = this.values;
    const height = amountOf(size.at(-1)!);
    const shape = picture ? (picture.width * sheet[1]) / (picture.height * sheet[0]) : 1;
    const cells = sheet[0] * sheet[1];
    return new Billboard(
      labelLook(this.values, {
        width: size.length > 1 ? amountOf(size[0]) : height * shape,
        height,
        unit: 1,
        pixels: inPixels(size[0]),
        picture,
        additive: blend === 'add',
        sheet,
        frame: Math.floor(frame) % cells,
        fps: cells > 1 ? fps : 0,
      }),
    );
  }
}

define('d3-billboard', D3Billboard);
