import { decalFeature } from '../gpu/decals/decals.js';
import { Decal } from '../src/decals/decal.js';
import { DEFAULT_PAINT, type Drawing, type Paint } from '../src/decals/paint.js';
import { stipple as stippleKind } from '../src/decals/stipple.js';
import { CONTENT, LOOK } from '../src/scene/changes.js';
import { visibleOrZero, WHITE } from '../src/values/color.js';
import { amountOf, keyword, length } from '../src/values/kinds.js';
import { define, withAttributes, withDefaults } from './core/attributes.js';
import { color, colorOf, colorOrNone, currentColorOf } from './core/colors.js';
import { GEOMETRY } from './core/dirty.js';
import { image, pictureOf } from './core/images.js';
import { D3Node } from './core/node.js';
import { pairs } from './ground/drawing-attributes.js';
import { projectorAttributes, readDrawing, readProjector } from './ground/projector.js';
import { strokeAttributes, strokeOf } from './lines/stroke-attributes.js';

const topologies = keyword('polygon', 'polyline', 'segments', 'triangles');

const attributes = {
  ...projectorAttributes,
  ...strokeAttributes,
  color: { kind: color, dirties: LOOK | CONTENT, doc: 'The default for `fill`, or for the stroke of a line.' },
  topology: { kind: topologies, initial: 'polygon', dirties: GEOMETRY, doc: 'How `points` are joined.' },
  uvs: { kind: pairs, dirties: GEOMETRY, doc: "u v for each point of `triangles`; 0 0 is the image's top left corner." },
  fill: { kind: colorOrNone, doc: 'The colour inside. Default: white, or none if there is only a stroke.' },
  src: { kind: image, doc: 'An image over the fill, or along a line, which their colour multiplies.' },
  tile: { kind: length, doc: 'Repeats the image at this interval, instead of stretching it once.' },
  stipple: { kind: stippleKind, doc: 'A pattern of screen pixels: a name, or 32 hexadecimal rows of 32 bits.' },
  stroke: { kind: colorOrNone, doc: "The outline's colour. Default: none, but `currentColor` for a line." },
  strokeWidth: { kind: length, doc: "The outline's width." },
};

/** Paints an image, a polygon or a line onto the opaque surfaces along its own −Y. */
export class D3Decal extends withAttributes(D3Node, withDefaults(attributes, DEFAULT_PAINT)) {
  static readonly feature = decalFeature;

  #drawing?: Drawing;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (bits & GEOMETRY) {
      this.#drawing = undefined;
      this.#drawing = readDrawing(this.parsed, this.parsed.topology, this.parsed.uvs);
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

  /** Nothing until its image has loaded. */
  #readPaint(): Paint | undefined {
    const { src, points, path, topology, strokeWidth, stipple } = this.parsed;
    const picture = pictureOf(this, 'src');
    const open = !!points && !path && (topology === 'polyline' || topology === 'segments');
    const own = colorOf(this, 'color');
    const outline = colorOf(this, 'stroke');
    const outlineOnly = outline !== null && !src && own === null && stipple === 'none';
    const fill = visibleOrZero(colorOf(this, 'fill') ?? (open || outlineOnly ? 0 : (own ?? WHITE)));
    const strokeColor = outline ?? (open ? (own ?? (src ? WHITE : currentColorOf(this))) : 0);
    if (src && !picture) return undefined;
    const stroke = amountOf(strokeWidth) && visibleOrZero(strokeColor);
    const onStroke = open || !fill;
    const paint = { fill, stroke, strokeWidth, stipple, onStroke };
    return Object.assign(paint, strokeOf(this, picture, onStroke), readProjector(this.parsed));
  }
}

define('d3-decal', D3Decal);
