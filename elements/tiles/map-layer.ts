// The tiles of a map: a mesh for each square in view, or one drape over the terrains.
import { drapeFeature } from '../../gpu/drapes/drapes.js';
import { ANISOTROPY } from '../../gpu/textures/textures.js';
import type { View } from '../../src/camera/view.js';
import { AFFINE, originOf } from '../../src/math/affine.js';
import { CLAMPED_TEXTURE } from '../../src/models/texture.js';
import { styleOfMaterial } from '../../src/models/material-style.js';
import type { Picture } from '../../src/scene/picture.js';
import type { Store } from '../../src/scene/store.js';
import type { Style } from '../../src/scene/style.js';
import type { Terrain } from '../../src/terrain/clamping.js';
import { type Drape, type DrapeNode, heightsOf } from '../../src/tiles/drape.js';
import { jointsAmong, meshOfSquare } from '../../src/tiles/map-mesh.js';
import { type MapSource, MapTile, TEXELS } from '../../src/tiles/map.js';
import type { Choice } from '../../src/tiles/select.js';
import type { Drawable, Payload } from '../../src/tiles/tile.js';
import { TileView } from '../../src/tiles/volume.js';
import { WHITE } from '../../src/values/color.js';
import { decodePicture } from '../core/bitmap-picture.js';
import { imageCode } from '../core/late-features.js';
import type { D3Tiles } from '../d3-tiles.js';
import type { Layer } from './layer.js';

type Image = Drawable & { readonly picture: Picture; readonly style: Partial<Style> };

/** A square in view that is not divided, and the nearest tile at or above it that has an image. */
type Leaves = Map<MapTile, MapTile>;

/** A smaller image is a server's stand-in for a plain tile. */
const LEAST_TEXELS = 128;

const imageOf = (tile: MapTile): Image => tile.drawable as Image;
const FLAT: MapSource['heightsIn'] = () => [0, 0];

function listLeaves({ tile, scale, children, skipped }: Choice, above: MapTile | undefined, leaves: Leaves): Leaves {
  const from = tile.drawable ? (tile as MapTile) : above;
  const own = children.length ? skipped : scale ? [tile] : [];
  if (from) for (const leaf of own) leaves.set(leaf as MapTile, from);
  for (const child of children) listLeaves(child, from, leaves);
  return leaves;
}

function drapeNodeOf({ tile, children }: Choice, seen: Set<MapTile>): DrapeNode {
  const { square, volume } = tile as MapTile;
  return {
    square,
    centre: volume ? originOf(volume.box, 0) : [0, 0, 0],
    picture: seen.has(tile as MapTile) ? imageOf(tile as MapTile).picture : undefined,
    children: children.map((child) => drapeNodeOf(child, seen)),
  };
}

export class MapLayer implements Layer {
  readonly isPyramid = true;
  readonly root: MapTile;
  readonly #store: Store;
  /** Holds the meshes, or shows the drape. */
  readonly #row: number;
  readonly #meshes = new Map<MapTile, { row: number; from: MapTile; joints: string }>();
  /** The tiles whose images the drape shows. */
  #draped = new Set<MapTile>();
  #terrains: Terrain[] = [];
  #heightsIn = FLAT;
  /** What it last followed. */
  #placed = '';
  #look = '';
  #isOpaque = true;
  /** The commonest width of the server's images, and how many it has sent of each. */
  #texels = TEXELS;
  readonly #widths = new Map<number, number>();

  constructor(
    readonly element: D3Tiles,
    source: Omit<MapSource, 'heightsIn'>,
  ) {
    this.root = new MapTile({ ...source, heightsIn: (bounds) => this.#heightsIn(bounds) });
    this.#store = element.sceneHost!.store;
    this.#row = this.#store.add(element.storeRow);
    imageCode.use(element, 0);
  }

  tileViewOf(view: View, ratio: number): TileView | undefined {
    const size = this.#texels / TEXELS;
    // On a dense screen, a large image is taken for one that was made for that.
    const pixels = Math.max(size / this.element.sceneHost!.window.devicePixelRatio, Math.min(size, 1));
    const own = TileView.of(view, this.#store, this.element.storeRow, pixels / ratio);
    // Past this the sampler itself blurs, so finer tiles would show nothing more.
    if (own && !this.#terrains.length) own.grazing = 1 / ANISOTROPY;
    return own;
  }

  async prepare({ image }: Payload): Promise<Image> {
    const [picture] = await Promise.all([
      decodePicture(image!).catch((cause) => {
        throw new Error('it is damaged, or is not an image that the browser reads', { cause });
      }),
      imageCode.import(),
    ]);
    this.#countWidth(picture.width);
    const style = styleOfMaterial({ map: { ...CLAMPED_TEXTURE, image: 0 }, alphaMode: picture.opaque ? 'OPAQUE' : 'BLEND' }, [
      picture,
    ]);
    return { picture, style, bytes: (picture.width * picture.height * 16) / 3, destroy() {} };
  }

  #countWidth(width: number): void {
    if (width < LEAST_TEXELS) return;
    const count = (this.#widths.get(width) ?? 0) + 1;
    this.#widths.set(width, count);
    if (count > (this.#widths.get(this.#texels) ?? 0)) this.#texels = width;
  }

  follow(): void {
    const store = this.#store;
    const { storeRow, parsed } = this.element;
    const unlit = this.element.isSet('unlit') ? parsed.unlit : true;
    // A group's colour is for what stands on the map.
    const color = store.hasOwnColor(storeRow) ? null : WHITE;
    const look = `${unlit} ${color}`;
    if (this.#look !== look) {
      this.#look = look;
      store.setStyle(this.#row, { unlit, edges: null });
      store.setLook(this.#row, color, 1, 0);
    }
    const isOpaque = store.opacity[storeRow] === 1;
    if (this.#isOpaque !== isOpaque) this.#showMeshes(new Map());
    this.#isOpaque = isOpaque;
    this.#followTerrains();
  }

  #followTerrains(): void {
    const store = this.#store;
    const { storeRow, parsed } = this.element;
    const terrains = parsed.clamp
      ? [...store.clamping.terrains].flatMap(([row, terrain]) => (store.shown(row) ? terrain : []))
      : [];
    const toWorld = store.world.slice(storeRow * AFFINE, (storeRow + 1) * AFFINE);
    const placed = terrains.length ? `${terrains.length} ${toWorld}` : '';
    if (placed === this.#placed && terrains.every((terrain, at) => terrain === this.#terrains[at])) return;
    this.#placed = placed;
    this.#terrains = terrains;
    this.#heightsIn = terrains.length ? heightsOf(terrains, toWorld) : FLAT;
    this.root.measureAgain();
    if (terrains.length) this.element.sceneHost!.features.add(drapeFeature);
  }

  show(root: Choice): boolean {
    const leaves = listLeaves(root, undefined, new Map());
    const [flat, draped]: Leaves[] = this.#terrains.length ? [new Map(), leaves] : [leaves, new Map()];
    return [this.#showMeshes(flat), this.#showDrape(root, new Set(draped.values()))].includes(true);
  }

  #showMeshes(leaves: Leaves): boolean {
    const store = this.#store;
    let changed = false;
    for (const [leaf, { row }] of this.#meshes) {
      if (leaves.has(leaf)) continue;
      store.remove(row);
      changed = this.#meshes.delete(leaf);
    }
    if (!changed && [...leaves].every(([leaf, from]) => this.#meshes.get(leaf)?.from === from)) return false;
    const { site } = this.root.source;
    const isOpaque = this.#isOpaque && [...leaves.values()].every((from) => imageOf(from).picture.opaque);
    const jointsOf = isOpaque
      ? undefined
      : jointsAmong(
          site,
          Array.from(leaves.keys(), ({ square }) => square),
        );
    for (const [leaf, from] of leaves) {
      const [old, joints] = [this.#meshes.get(leaf), jointsOf?.(leaf.square)];
      if (old?.from === from && old.joints === `${joints}`) continue;
      const row = old?.row ?? store.add(this.#row);
      store.setContent(
        row,
        Object.assign(meshOfSquare(site, leaf.square, from.square, joints), { backdrop: true, tiling: this }),
      );
      store.setStyle(row, imageOf(from).style);
      this.#meshes.set(leaf, { row, from, joints: `${joints}` });
    }
    return true;
  }

  #showDrape(root: Choice, seen: Set<MapTile>): boolean {
    if (!seen.symmetricDifference(this.#draped).size) return false;
    this.#draped = seen;
    const drape: Drape = { kind: 'drape', bounds: null, site: this.root.source.site, root: drapeNodeOf(root, seen) };
    this.#store.setContent(this.#row, seen.size ? drape : undefined);
    return true;
  }

  destroy(): void {
    this.#showMeshes(new Map());
    this.#store.remove(this.#row);
  }
}
