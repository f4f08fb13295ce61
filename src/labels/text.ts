import type { Vec4 } from '../math/types.js';
import { Label, type LabelLook } from './label.js';

/** Lines of text, laid out in a box in the font's own pixels. */
export interface Lettering {
  /** The same for two that draw the same. */
  readonly key: string;
  readonly width: number;
  readonly height: number;
  /** The left, top, right and bottom of all that it marks. */
  readonly ink: Vec4;
  readonly fontSize: number;
  readonly haloWidth: number;
  /** It may hold glyphs with colours of their own. */
  readonly colorful: boolean;
  /** Fills it, or strokes its halo, between two heights. A pixel of its own is `density` pixels of the canvas. */
  draw(context: OffscreenCanvasRenderingContext2D, halo: boolean, top: number, bottom: number, density: number): void;
}

export interface TextLook extends LabelLook {
  readonly lettering: Lettering;
  readonly color: number;
  readonly halo: number;
  readonly background: number;
}

export class TextLabel extends Label<TextLook> {
  /** The left, top, right and bottom of all that it draws. */
  readonly area: Vec4;

  constructor(look: TextLook) {
    const {
      width,
      height,
      background,
      fixed,
      lettering: { ink },
    } = look;
    super('text', look, Math.max(0, -ink[0], -ink[1], ink[2] - width, ink[3] - height));
    const [least, most] = fixed ? [Math.max, Math.min] : [Math.min, Math.max];
    const joined: Vec4 = [least(ink[0], 0), least(ink[1], 0), most(ink[2], width), most(ink[3], height)];
    this.area = fixed ? (background ? [0, 0, width, height] : joined) : background ? joined : ink;
  }
}
