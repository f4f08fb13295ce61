// Paints maps onto terrains, with a projector for each image.
import { AFFINE, invert, product } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import { BOX } from '../../src/math/boxes.js';
import { add, scale, subtract } from '../../src/math/vectors.js';
import { CLAMPED_TEXTURE } from '../../src/models/texture.js';
import { measureBox } from '../../src/scene/measure.js';
import type { Picture } from '../../src/scene/picture.js';
import { type Drape, nodesOf } from '../../src/tiles/drape.js';
import { pointOf } from '../../src/tiles/map.js';
import { aim, createProjector } from './projector.js';
import { type Drawn, type GlFrame, type GlPainter, setUniforms, type Stage } from './stage.js';
import { TERRAIN_ORDER } from './surfaces.js';
import type { Textures } from './textures.js';

export const DRAPE_ORDER = TERRAIN_ORDER + 2;
/** Squares are taken for parallelograms, so they overlap by this share of a side to leave no gap. */
const OVERLAP = 0.002;

const [inverse, box] = [new Float64Array(AFFINE), new Float64Array(BOX)];

export class Drapes implements GlPainter<Drape> {
  readonly #drapes = new Map<number, { drape: Drape; projectors: Map<Picture, Drawn>; unlit: boolean }>();

  constructor(
    readonly stage: Stage,
    readonly textures: Textures,
  ) {}

  set(row: number, drape: Drape): void {
    const { unlit } = this.stage.store.style[row];
    if (this.#drapes.get(row)?.unlit !== unlit) this.remove(row);
    const { projectors = new Map<Picture, Drawn>() } = this.#drapes.get(row) ?? {};
    const pictures = new Set(nodesOf(drape.root).map(({ picture }) => picture));
    for (const [picture, projector] of projectors)
      if (!pictures.has(picture) && projectors.delete(picture)) this.stage.remove(projector);
    this.#drapes.set(row, { drape, projectors, unlit });
  }

  remove(row: number): void {
    this.#drapes.get(row)?.projectors.forEach((projector) => this.stage.remove(projector));
    this.#drapes.delete(row);
  }

  prepare({ view }: GlFrame): void {
    const { stage } = this;
    const { store } = stage;
    let rank = 1;
    for (const [row, { drape, projectors, unlit }] of [...this.#drapes].sort(([a], [b]) => store.order.compare(a, b))) {
      for (const { square, picture } of nodesOf(drape.root)) {
        if (!picture || !store.looseBounds) continue;
        const at = (across: number, down: number) => pointOf(drape.site, square, across, down);
        const [east, south] = [subtract(at(1, 0.5), at(0, 0.5)), subtract(at(0.5, 1), at(0.5, 0))];
        const corner = add(at(0.5, 0.5), scale(add(east, south), -0.5));
        const toWorld = product(
          store.world.slice(row * AFFINE, (row + 1) * AFFINE),
          Float64Array.of(...east, 0, 1, 0, ...south, ...corner),
        );
        if (!invert(inverse, toWorld)) continue;
        measureBox(box, 0, inverse, store.looseBounds);
        const projector = cached(projectors, picture, () => {
          const made = createProjector(stage, { leastFacing: -2, isLinear: true }, !unlit);
          setUniforms(made.material, { picture: this.textures.take({ ...CLAMPED_TEXTURE, picture }, true, made.material) });
          return made;
        });
        stage.follow(projector, row);
        setUniforms(projector.material, { opacity: store.opacity[row] });
        aim(
          stage,
          projector,
          view,
          toWorld,
          { min: [-OVERLAP, box[1], -OVERLAP], max: [1 + OVERLAP, box[4], 1 + OVERLAP] },
          [0, 0, 1, 1],
        );
        projector.renderOrder = DRAPE_ORDER + 1 - 1 / rank++;
      }
    }
  }
}
