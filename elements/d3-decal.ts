import { decalFeature } from '../gpu/decals/decals.js';
import { Decal } from '../src/decals/decal.js';
import { type Drawing, drawingOf, type Paint } from '../src/decals/paint.js';
import { stipple } from '../src/decals/stipple.js';
import { ringsOfPoints } from '../src/drawing/rings.js';
import { dashPattern } from '../src/lines/stroke.js';
import { RADIANS } from '../src/math/affine.js';
import { CONTENT } from '../src/scene/changes.js';
import { alphaOf, WHITE } from '../src/values/color.js';
import { amountOf, angle, keyword, type Length, length, nonNegative, number, orUnlimited } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { colorOrNone } from './core/colors.js';
import { GEOMETRY } from './core/dirty.js';
import { image } from './core/image-kind.js';
import { pictureOf } from './core/images.js';
import { nodeAttributes } from './core/node-attributes.js';
import { D3Node } from './core/node.js';
import { colorOf, currentColorOf } from './core/resolve-colors.js';
import { sides } from './core/shape.js';
import { drawingAttributes, pairs, ringsOfPath } from './ground/drawing-attributes.js';
import { motionOf, strokeAttributes } from './lines/stroke-attributes.js';

const attributes = {
  ...drawingAttributes,
  ...strokeAttributes,
  fillRule: { ...drawingAttributes.fillRule, dirties: CONTENT },
  color: {
    ...nodeAttributes.color,
    dirties: nodeAttributes.color.dirties | CONTENT,
    doc: 'The default for `fill`, or for the stroke of a line.',
  },
  size: {
    kind: sides,
    initial: null,
    dirties: GEOMETRY,
    doc: "The projector's x and z. Alone it is a rectangle; it clips a drawing.",
  },
  topology: {
    kind: keyword('polygon', 'polyline', 'segments', 'triangles'),
    initial: 'polygon',
    dirties: GEOMETRY,
    doc: 'How `points` are joined.',
  },
  uvs: {
    kind: pairs,
    initial: null,
    dirties: GEOMETRY,
    doc: "u v for each point of `triangles`; 0 0 is the image's top left corner.",
  },
  depth: {
    kind: orUnlimited(nonNegative),
    initial: null,
    dirties: CONTENT,
    doc: 'How far it reaches along its Y, centred on it. Default: unlimited.',
  },
  maxAngle: {
    kind: angle,
    initial: 85,
    dirties: CONTENT,
    doc: 'Surfaces turned further than this from facing it are not painted.',
  },
  fill: {
    kind: colorOrNone,
    initial: null,
    dirties: CONTENT,
    doc: 'The colour inside. Default: white, or none if there is only a stroke.',
  },
  src: {
    kind: image,
    initial: null,
    dirties: CONTENT,
    doc: 'An image over the fill, or along a line, which their colour multiplies.',
  },
  tile: {
    kind: length,
    initial: null,
    dirties: CONTENT,
    doc: 'Repeats the image at this interval, instead of stretching it once.',
  },
  stipple: {
    kind: stipple,
    initial: 'none',
    dirties: CONTENT,
    doc: 'A pattern of screen pixels: a name, or 32 hexadecimal rows of 32 bits.',
  },
  stroke: {
    kind: colorOrNone,
    initial: null,
    dirties: CONTENT,
    doc: "The outline's colour. Default: none, but `currentColor` for a line.",
  },
  strokeWidth: { kind: length, initial: '2px' as Length, dirties: CONTENT, doc: "The outline's width." },
  blend: {
    kind: keyword('normal', 'add', 'multiply'),
    initial: 'normal',
    dirties: CONTENT,
    doc: 'How it mixes with the surface.',
  },
  order: {
    kind: number,
    initial: 0,
    dirties: CONTENT,
    doc: 'Of overlapping decals the highest is on top, then the last in the document.',
  },
};

/** Paints an image, a polygon or a line onto the opaque surfaces along its own −Y. */
export class D3Decal extends withAttributes(D3Node, attributes) {
  static readonly feature = decalFeature;

  #drawing?: Drawing;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (bits & GEOMETRY) {
      this.#drawing = undefined;
      this.#drawing = this.#readDrawing();
    }
    if (!(bits & (GEOMETRY | CONTENT))) return;
    const paint = this.#readPaint();
    this.show(paint && this.#drawing && new Decal(this.#drawing, paint));
  }

  /** @internal */
  override leave(): void {
    this.#drawing = undefined;
    super.leave();
  }

  #readDrawing(): Drawing | undefined {
    const { path, points, topology, uvs, size } = this.values;
    if (points && !path) return drawingOf(ringsOfPoints(points, topology, uvs), topology === 'triangles', [0, 0]);
    if (path !== null) return drawingOf(ringsOfPath(path), false, [0, 0]);
    const [x, z] = (size ?? [1, 1]).map((side) => Math.abs(side) / 2);
    return drawingOf(x && z ? ringsOfPoints([-x, -z, x, -z, x, z, -x, z]) : [], false, [-x, -z]);
  }

  /** Nothing until its image has loaded. */
  #readPaint(): Paint | undefined {
    const { values } = this;
    const { src, points, path, topology, size, depth, tile } = values;
    const picture = pictureOf(this, 'src');
    const open = !!points && !path && (topology === 'polyline' || topology === 'segments');
    const own = colorOf(this, 'color');
    const outline = colorOf(this, 'stroke');
    const outlineOnly = outline !== null && !src && own === null && values.stipple === 'none';
    const visible = (color: number): number => (alphaOf(color) ? color : 0);
    const fill = visible(colorOf(this, 'fill') ?? (open || outlineOnly ? 0 : (own ?? WHITE)));
    const stroke = outline ?? (open ? (own ?? (src ? WHITE : currentColorOf(this))) : 0);
    const [x, z] = size && (points ?? path) ? size : [Infinity, Infinity];
    if (src && !picture) return undefined;
    const dash = dashPattern(values.dash);
    const onStroke = open || !fill;
    return {
      fill,
      stroke: amountOf(values.strokeWidth) && visible(stroke),
      fillRule: values.fillRule,
      strokeWidth: values.strokeWidth,
      join: values.join,
      cap: values.cap,
      miterLimit: values.miterLimit,
      dash,
      arrow: values.arrow,
      ...motionOf(this, dash, !!picture && onStroke, tile),
      picture,
      tile: tile && amountOf(tile) ? tile : null,
      stipple: values.stipple,
      onStroke,
      blend: values.blend,
      order: values.order,
      halfSize: [Math.abs(x) / 2, (depth ?? Infinity) / 2, Math.abs(z) / 2],
      // The slack keeps a surface at exactly that angle from flickering.
      leastFacing: Math.cos(Math.min(Math.abs(values.maxAngle) + 0.5, 180) * RADIANS),
    };
  }
}

define('d3-decal', D3Decal);
