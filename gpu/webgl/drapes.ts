// Paints maps onto terrains, with a projector for each image.
import { EQUATOR_RADIUS } from '../../src/geo/ellipsoid.js';
import { toMercator, wrapped } from '../../src/geo/mercator.js';
import type { Site } from '../../src/geo/site.js';
import { AFFINE, invert } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import { boundsOfBox, BOX, centreOf } from '../../src/math/boxes.js';
import type { Vec3 } from '../../src/math/types.js';
import { add, clamp, distance, scale, subtract } from '../../src/math/vectors.js';
import { CLAMPED_TEXTURE } from '../../src/models/texture.js';
import { measureBox } from '../../src/scene/measure.js';
import type { Picture } from '../../src/scene/picture.js';
import { type Drape, nodesOf } from '../../src/tiles/drape.js';
import { pointOf, sideOf, type Square } from '../../src/tiles/map.js';
import { product } from '../../src/tiles/product.js';
import { aim, createProjector } from './projector.js';
import { type Drawn, type GlFrame, type GlPainter, setUniforms, type Stage } from './stage.js';
import { TERRAIN_ORDER } from './surfaces.js';
import type { Textures } from './textures.js';

export const DRAPE_ORDER = TERRAIN_ORDER + 2;
/** The share of a square over which its slopes are measured. */
const STEP = 1e-4;

const [inverse, box] = [new Float64Array(AFFINE), new Float64Array(BOX)];

/** From a square's u, height and v to its site, as is true at its nearest to a point. */
function tangentOf(site: Site, square: Square, point: Vec3): Float64Array {
  const [u, v] = toMercator(site.toLngLat(point)).map((part, axis) => {
    const middle = ((axis ? square.y : square.x) + 0.5) / 2 ** square.zoom;
    return clamp(wrapped(part - middle) * 2 ** square.zoom + 0.5, 0, 1);
  });
  const at = (across: number, down: number): Vec3 => pointOf(site, square, u + across * STEP, v + down * STEP);
  const [east, south] = [subtract(at(1, 0), at(0, 0)), subtract(at(0, 1), at(0, 0))].map((step) => scale(step, 1 / STEP));
  return Float64Array.of(...east, 0, 1, 0, ...south, ...add(add(at(0, 0), east, -u), south, -v));
}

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
    const { looseBounds } = store;
    let rank = 1;
    for (const [row, { drape, projectors, unlit }] of [...this.#drapes].sort(([a], [b]) => store.order.compare(a, b))) {
      const world = store.world.slice(row * AFFINE, (row + 1) * AFFINE);
      if (!looseBounds || !invert(inverse, world)) continue;
      measureBox(box, 0, inverse, looseBounds);
      const ground = boundsOfBox(box)!;
      for (const { square, picture } of nodesOf(drape.root).sort((a, b) => a.square.zoom - b.square.zoom)) {
        if (!picture) continue;
        const projector = cached(projectors, picture, () => {
          const made = createProjector(stage, { leastFacing: -2, isLinear: true }, !unlit);
          setUniforms(made.material, { picture: this.textures.take({ ...CLAMPED_TEXTURE, picture }, true, made.material) });
          return made;
        });
        const toSite = tangentOf(drape.site, square, centreOf(ground));
        // Squares overlap by as much as the Earth's curve may part their parallelograms.
        const overlap = 1e-5 + (2 * Math.min(sideOf(drape.site, square), distance(ground.min, ground.max))) / EQUATOR_RADIUS;
        const bounds = { min: [-overlap, ground.min[1], -overlap], max: [1 + overlap, ground.max[1], 1 + overlap] } as const;
        stage.showAs(projector, row);
        setUniforms(projector.material, { opacity: store.opacity[row] });
        aim(stage, projector, view, product(world, toSite), bounds, [0, 0, 1, 1]);
        projector.renderOrder = DRAPE_ORDER + 1 - 1 / rank++;
      }
    }
  }
}
