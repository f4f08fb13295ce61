// Paints maps onto opaque terrains. Each pixel looks its image up, so there are no seams, and a terrain is drawn once for any number of tiles.
import { rayThrough, type View } from '../../src/camera/view.js';
import { toMercator, wrapped } from '../../src/geo/mercator.js';
import type { Site } from '../../src/geo/site.js';
import { AFFINE, invert, transform } from '../../src/math/affine.js';
import type { Vec2, Vec3 } from '../../src/math/types.js';
import { add, cross, subtract } from '../../src/math/vectors.js';
import type { Picture } from '../../src/scene/picture.js';
import { GHOST } from '../../src/scene/store.js';
import { type Drape, type DrapeNode, nodesOf } from '../../src/tiles/drape.js';
import { sideOf } from '../../src/tiles/map.js';
import { BLEND_MULTIPLY, BLEND_OVER, FLAT_MARGIN, type Frame, ORDER, SLOPE_MARGIN } from '../frame.js';
import type { StagedBuffer } from '../memory/staged-buffer.js';
import { type Feature, type Painter, Subsystem } from '../painter.js';
import { program } from '../program.js';
import { planMesh } from '../surfaces/meshes.js';
import { Surfaces } from '../surfaces/surfaces.js';
import type { Layer } from '../textures/images.js';
import { DRAPE, drapeWgsl, NO_IMAGE, NODE, OTHER_ARRAY } from './drapes.wgsl.js';

/** In metres: the step over which the map's slopes are measured. */
const STEP = 1000;

/** The centre of a small square near the middle of the view. */
function referenceOf({ site }: Drape, nodes: DrapeNode[], view: View, fromWorld: Float64Array): Vec3 {
  const { origin, direction } = rayThrough(view, view.width / 2, view.height / 2);
  const [start, along] = [transform(fromWorld, 0, origin), transform(fromWorld, 0, direction, 0)];
  const costOf = ({ square, centre }: DrapeNode): number =>
    sideOf(site, square) + Math.hypot(...cross(subtract(centre, start), along)) / Math.hypot(...along);
  return nodes.reduce((best, node) => (costOf(node) < costOf(best) ? node : best)).centre;
}

/** Web Mercator near a point of a site, by central differences. */
function quadraticAt(site: Site, reference: Vec3) {
  const start = toMercator(site.toLngLat(reference));
  const [u, v] = [0, 1].map((axis) => {
    const at = (x: number, z: number): number =>
      wrapped(toMercator(site.toLngLat(add(reference, [x, 0, z], STEP)))[axis] - start[axis]);
    const slopes = [at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)].map((change) => change / (2 * STEP));
    const bends = [at(1, 0) + at(-1, 0), (at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / 2, at(0, 1) + at(0, -1)];
    return { slopes, bends: bends.map((change) => change / (2 * STEP ** 2)) };
  });
  return { start, fields: { slopes: [...u.slopes, ...v.slopes], bendsU: u.bends, bendsV: v.bends } };
}

function writeNodes(buffer: StagedBuffer, nodes: DrapeNode[], start: Vec2, layerOf: (picture?: Picture) => number): void {
  const numbers = new Map(nodes.map((node, at) => [node, at]));
  nodes.forEach(({ square: { zoom, x, y }, children: own, picture }, at) => {
    const side = 2 ** -zoom;
    const split = [wrapped((x + 0.5) * side - start[0]), (y + 0.5) * side - start[1]];
    const corner = split.map((middle) => middle - side / 2);
    // Near the date line, that is where the world's halves meet, with the eastern one on the left.
    const swapsHalves = !zoom && Math.abs(split[0]) > 0.25;
    if (swapsHalves) split[0] = wrapped(-start[0]);
    const children = [0, 0, 0, 0];
    for (const child of own) children[((child.square.x % 2) ^ +swapsHalves) + 2 * (child.square.y % 2)] = numbers.get(child)!;
    NODE.write(buffer, DRAPE.words + at * NODE.words, { children, split, corner, perSide: 1 / side, layer: layerOf(picture) });
  });
}

export class Drapes extends Subsystem implements Painter<Drape> {
  readonly #drapes = new Map<number, { drape: Drape; nodes: DrapeNode[]; layers: Map<Picture, Layer> }>();
  /** One for each draw of a frame. */
  readonly #trees: StagedBuffer[] = [];

  set(row: number, drape: Drape): void {
    if (this.#drapes.get(row)?.drape === drape) return;
    const nodes = nodesOf(drape.root);
    const pictures = nodes.flatMap(({ picture }) => picture ?? []);
    const layers = new Map(pictures.map((picture) => [picture, this.scene.images!.acquire(picture)]));
    this.remove(row);
    this.#drapes.set(row, { drape, nodes, layers });
  }

  remove(row: number): void {
    for (const picture of this.#drapes.get(row)?.layers.keys() ?? []) this.scene.images!.release(picture);
    this.#drapes.delete(row);
  }

  prepare(frame: Frame): void {
    const { store } = this.scene;
    const fromWorld = new Float64Array(AFFINE);
    let used = 0;
    for (const [row, { drape, nodes, layers }] of [...this.#drapes].sort(([a], [b]) => store.order.compare(a, b))) {
      if (!invert(fromWorld, store.world, row * AFFINE)) continue;
      const reference = referenceOf(drape, nodes, frame.view, fromWorld);
      const eye = subtract(transform(fromWorld, 0, frame.view.eye), reference);
      const [toX, toZ] = [0, 2].map((axis) => [fromWorld[axis], fromWorld[axis + 3], fromWorld[axis + 6], eye[axis]]);
      const { start, fields } = quadraticAt(drape.site, reference);
      const slack = this.scene.levels ? frame.usedDetail : 0;
      for (const [array, [{ textures }]] of Map.groupBy(layers.values(), (layer) => layer.array)) {
        const tree = (this.#trees[used++] ??= this.createBuffer('drape'));
        const layerOf = (picture?: Picture): number => {
          const layer = picture && layers.get(picture);
          return !layer ? NO_IMAGE : layer.array === array ? layer.index : OTHER_ARRAY;
        };
        DRAPE.write(tree, 0, { toX, toZ, row, slack, ...fields });
        writeNodes(tree, nodes, start, layerOf);
        this.#draw(frame, row, tree, textures, slack);
      }
    }
    for (const tree of this.#trees.splice(used)) tree.destroy();
  }

  #draw(frame: Frame, row: number, tree: StagedBuffer, textures: Layer['textures'], slack: number): void {
    const { store } = this.scene;
    const surfaces = this.scene.shared(Surfaces);
    const use = program(frame, {
      label: 'drapes',
      wgsl: drapeWgsl,
      bindings: { 'var<storage> tree: Tree': tree },
      blend: store.style[row].unlit ? BLEND_OVER : BLEND_MULTIPLY,
      depthSlopeBias: SLOPE_MARGIN + slack,
      depthBias: FLAT_MARGIN,
    });
    for (const terrain of use ? store.clamping.terrains.keys() : []) {
      const mesh = surfaces.meshOfRow[terrain];
      if (!mesh || !surfaces.isOpaque(terrain) || store.flags[terrain] & GHOST) continue;
      const draw = planMesh(frame, mesh, terrain, frame.sight);
      // After the faces that lie in one plane with others.
      frame.draw((store.style[terrain].noDecals ? ORDER.noDecals : ORDER.opaque) + 2, (pass) => {
        use!(pass, mesh.block.page, textures);
        draw(pass, terrain);
      });
    }
  }
}

export const drapeFeature: Feature = { painters: { drape: Drapes } };
