// A monotone polygon: a region that the sweep line crosses only once, cut into triangles as its points come.
import { coincide, type Point, side } from './edges.js';

export const [LEFT, RIGHT] = [-1, 1];

export type AddTriangle = (a: Point, b: Point, c: Point) => void;

export class Monotone {
  /** Points that still lack triangles. All but the first are on one border, which bulges inward. */
  readonly #chain: Point[];
  #border = LEFT;

  constructor(
    top: Point,
    readonly addTriangle: AddTriangle,
  ) {
    this.#chain = [top];
  }

  add(point: Point, border: number): this {
    const chain = this.#chain;
    const last = chain[chain.length - 1];
    if (border !== this.#border) {
      this.end(point);
      chain.length = 1;
      chain[0] = last;
    } else if (coincide(last, point)) return this;
    // Measured from the middle point, so that a turn is told rightly even where a neighbour is only a rounding away.
    for (let at = chain.length - 1; at && side(chain[at], chain[at - 1], point) * border > 0; at--) {
      this.addTriangle(chain[at - 1], chain.pop()!, point);
    }
    chain.push(point);
    this.#border = border;
    return this;
  }

  end(bottom: Point): void {
    for (let at = 1; at < this.#chain.length; at++) this.addTriangle(this.#chain[at - 1], this.#chain[at], bottom);
  }

  /** The left and right parts, on either side of a cut down from its last point. */
  split(): Monotone[] {
    const fresh = new Monotone(this.#chain.at(-1)!, this.addTriangle);
    return this.#border === RIGHT ? [this, fresh] : [fresh, this];
  }
}
