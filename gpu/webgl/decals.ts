// Paints decals and heat maps. Each is drawn on a canvas, as far as a view sees it and as finely, and is drawn again when that no longer serves.
import { frustumPlanes, worldPerPixel } from '../../src/camera/view.js';
import type { Decal } from '../../src/decals/decal.js';
import { AFFINE, transform } from '../../src/math/affine.js';
import { boundsOfPoints, cornersOf } from '../../src/math/boxes.js';
import { clipPolygon } from '../../src/math/polygons.js';
import type { Bounds, Vec3, Vec4 } from '../../src/math/types.js';
import { add, clamp, cross, dot, subtract, vectorAt } from '../../src/math/vectors.js';
import { planesInto } from '../../src/picking/box-tests.js';
import { LOOK } from '../../src/scene/changes.js';
import { ORDER } from '../frame.js';
import { drawDecal, type Sheet } from './decal-canvas.js';
import { aim, createProjector } from './projector.js';
import { type Drawn, type GlFrame, type GlPainter, setUniforms, type Stage } from './stage.js';
import { canvasTexture } from './textures.js';
import type * as three from './three.js';

const LARGEST_SIDE = 2048;
/** A frame that nobody waits for spends no longer on canvases that are only the worse for a move. */
const REDRAW_MS = 8;
/** A canvas serves until its pixels are this many times larger or smaller than the view's. */
const STRETCH = 1.15;
const FACES = [
  [0, 1, 3, 2],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 3, 7, 6],
  [0, 2, 6, 4],
  [1, 3, 7, 5],
];

type Drawing = Sheet & { readonly texture: three.Texture; readonly version?: number; readonly ratio: number };

interface Item {
  readonly decal: Decal;
  readonly projector: Drawn;
  /** By the id of a view. */
  readonly drawings: Map<number, Drawing>;
}

/** The part of a decal's volume that a frame sees, and how long a CSS pixel is in its middle. */
function seenOf({ view, range }: GlFrame, toWorld: Float64Array, volume: Bounds): Sheet | undefined {
  const planes = planesInto(toWorld, frustumPlanes(view), view.eye);
  const corners = cornersOf(volume);
  const seen = boundsOfPoints(
    FACES.flatMap((face) =>
      clipPolygon(
        face.map((at) => corners[at]),
        planes,
      ).flat(),
    ),
  );
  if (!seen) return;
  const depths = cornersOf(seen).map((corner) => dot(subtract(transform(toWorld, 0, corner), view.eye), view.forward));
  const [near, far] = [Math.min(...depths), Math.max(...depths)];
  // What lies round the camera's target matters most.
  const depth = clamp(range, near + (Math.min(far, Math.abs(near) * 2) - near) / 2, near / 2 + far / 2);
  const unit = Math.sqrt(Math.hypot(...cross(vectorAt(toWorld, 0), vectorAt(toWorld, 6))));
  return { sides: [seen.min[0], seen.min[2], seen.max[0], seen.max[2]], pixel: Math.abs(worldPerPixel(view, depth)) / unit };
}

export class Decals implements GlPainter<Decal> {
  readonly #items = new Map<number, Item>();

  constructor(readonly stage: Stage) {}

  set(row: number, decal: Decal, bits: number): void {
    const old = this.#items.get(row);
    if (old?.decal !== decal || (decal.values && bits & LOOK)) {
      const { blend, leastFacing } = decal.paint;
      const projector = createProjector(this.stage, { leastFacing, isAdditive: blend === 'add' }, blend === 'multiply');
      this.remove(row);
      this.#items.set(row, { decal, projector, drawings: new Map() });
    }
    const { projector } = this.#items.get(row)!;
    this.stage.showAs(projector, row);
    setUniforms(projector.material, { opacity: this.stage.store.opacity[row] });
  }

  remove(row: number): void {
    const item = this.#items.get(row);
    this.stage.remove(item?.projector);
    item?.drawings.forEach(({ texture }) => this.stage.free(texture));
    this.#items.delete(row);
  }

  /** Frees what was drawn for a view. */
  forget(id: number): void {
    for (const { drawings } of this.#items.values()) {
      this.stage.free(drawings.get(id)?.texture);
      drawings.delete(id);
    }
  }

  #draw(row: number, { decal, drawings }: Item, { sides, pixel }: Sheet, whole: Vec4, { view, ratio, time }: GlFrame): Drawing {
    // Room to spare lets the camera move a little.
    const spare = Math.max(sides[2] - sides[0], sides[3] - sides[1]) / 4 + (decal.padding + 2) * pixel;
    const grown = sides.map((side, at) => (at < 2 ? Math.max(side - spare, whole[at]) : Math.min(side + spare, whole[at])));
    const [width, height] = [0, 1].map((axis) =>
      clamp(Math.ceil(((grown[axis + 2] - grown[axis]) / pixel) * ratio * 1.5), 1, LARGEST_SIDE),
    );
    const canvas = new OffscreenCanvas(width, height);
    const sheet = { sides: grown as unknown as Vec4, pixel };
    drawDecal(
      canvas.getContext('2d', { willReadFrequently: true })!,
      decal,
      sheet,
      this.stage.store.mapping.colormapOf(row),
      time,
    );
    this.stage.free(drawings.get(view.id ?? 0)?.texture);
    const drawing = { ...sheet, texture: canvasTexture(this.stage, canvas), version: decal.paint.picture?.version, ratio };
    drawings.set(view.id ?? 0, drawing);
    return drawing;
  }

  prepare(frame: GlFrame): void {
    const { store } = this.stage;
    const deadline = performance.now() + REDRAW_MS;
    const items = [...this.#items].sort(
      ([a, first], [b, second]) => first.decal.paint.order - second.decal.paint.order || store.order.compare(a, b),
    );
    items.forEach(([row, item], rank) => {
      const { decal, projector, drawings } = item;
      const { halfSize, picture, flow, dash } = decal.paint;
      const toWorld = store.world.slice(row * AFFINE, (row + 1) * AFFINE);
      const volume = decal.within(store, row, store.looseBounds);
      const seen = volume && seenOf(frame, toWorld, volume);
      if (!(projector.visible = !!seen?.pixel)) return;
      const padding: Vec3 = [(decal.padding + 2) * seen!.pixel, 0, (decal.padding + 2) * seen!.pixel];
      const [min, max] = [add(volume!.min, padding, -1), add(volume!.max, padding)];
      const whole: Vec4 = [
        Math.max(min[0], -halfSize[0]),
        Math.max(min[2], -halfSize[2]),
        Math.min(max[0], halfSize[0]),
        Math.min(max[2], halfSize[2]),
      ];
      let drawing = drawings.get(frame.view.id ?? 0);
      const covers = drawing?.sides.every((side, at) => (at < 2 ? side <= seen!.sides[at] : side >= seen!.sides[at]));
      const isStretched =
        drawing && (Math.abs(Math.log(drawing.pixel / seen!.pixel)) > Math.log(STRETCH) || frame.ratio > drawing.ratio * STRETCH);
      const flows = !!flow && !!dash;
      frame.animating ||= flows;
      if (!drawing || !covers || flows || drawing.version !== picture?.version)
        drawing = this.#draw(row, item, seen!, whole, frame);
      else if (isStretched && (frame.final || performance.now() < deadline)) drawing = this.#draw(row, item, seen!, whole, frame);
      else if (isStretched) frame.animating = true;
      const [left, top, right, bottom] = drawing.sides;
      aim(this.stage, projector, frame.view, toWorld, { min: [left, min[1], top], max: [right, max[1], bottom] }, drawing.sides);
      setUniforms(projector.material, { picture: drawing.texture });
      projector.renderOrder = ORDER.decals + rank / items.length;
    });
  }
}
