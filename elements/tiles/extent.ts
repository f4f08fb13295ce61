// Stands for all of an element's tiles in fits and bounds, whether they have loaded or not. It draws nothing.
import { AFFINE } from '../../src/math/affine.js';
import { BOX, isEmptyBox } from '../../src/math/boxes.js';
import { TRANSFORM } from '../../src/scene/changes.js';
import type { Content } from '../../src/scene/content.js';
import { boxOfBounds, type Volume } from '../../src/tiles/volume.js';
import type { SceneHost } from '../core/host.js';
import type { D3Camera } from '../d3-camera.js';

const CUBE = { min: [-1, -1, -1], max: [1, 1, 1] } as const;
const WHOLE: Content = { kind: 'extent', bounds: CUBE };
/** Tiles of all the world have no extent worth fitting. While a scene holds nothing else, the kilometre round the origin stands for them. */
const NEIGHBOURHOOD: Content = { kind: 'extent', bounds: CUBE };
const KILOMETRE = boxOfBounds({ min: [-500, 0, -500], max: [500, 0, 500] });

export class Extent {
  /** Whether the tiles are of all the world. */
  isWorldwide = false;
  readonly #row: number;

  /** `onSet` is called when it has been set, which may move the cameras. */
  constructor(
    readonly host: SceneHost,
    parent: number,
    readonly onSet: () => void,
  ) {
    this.#row = host.store.add(parent);
  }

  /** With no volume, the tiles are of all the world. */
  set(volume?: Volume): void {
    const { store, afterUpdate } = this.host;
    store.local.set(volume?.box ?? KILOMETRE, this.#row * AFFINE);
    store.touch(this.#row, TRANSFORM);
    store.setContent(this.#row, volume ? WHOLE : NEIGHBOURHOOD);
    store.backdrops += +!volume - +this.isWorldwide;
    this.isWorldwide = !volume;
    if (!volume) afterUpdate.add(this.#giveWay);
    this.onSet();
  }

  readonly #giveWay = (): void => {
    const { store, afterUpdate, cameras } = this.host;
    const isFitted = (content: Content | undefined, row: number): boolean =>
      !!content && content !== NEIGHBOURHOOD && !content.backdrop && !isEmptyBox(store.boxes, row * BOX);
    if (!store.content.some(isFitted)) return;
    afterUpdate.delete(this.#giveWay);
    store.setContent(this.#row, undefined);
    store.update();
    for (const camera of cameras) (camera as D3Camera).driver.live.refit();
  };

  destroy(): void {
    this.host.afterUpdate.delete(this.#giveWay);
    this.host.store.backdrops -= +this.isWorldwide;
    this.host.store.remove(this.#row);
  }
}
