// One node of a tree of tiles, whatever their source: what it is, and how far it has been loaded.
import type { Model } from '../models/types.js';
import type { Volume } from './volume.js';

/** What loading a tile gives. */
export interface Payload {
  /** Placed in the space of the tiles' element. */
  readonly models?: Model[];
  readonly image?: Blob;
  /** Tiles that were not known before, as those of an external tileset, and about how much memory their description takes. */
  readonly children?: Tile[];
  readonly bytes?: number;
  /** Of the first tile only: what a fit should take in. */
  readonly extent?: Volume;
}

/** What a tile draws, once it is ready to be shown. */
export interface Drawable {
  readonly bytes: number;
  destroy(): void;
}

export interface Failure {
  readonly error: unknown;
  /** How many times running it has failed. */
  readonly count: number;
  /** By `performance.now()`; Infinity if trying again cannot help. */
  readonly retryAt: number;
}

export interface TileSpec {
  /** In the space of the tiles' element. Missing for a tile that is out of reach, and so left out. */
  readonly volume: Volume | undefined;
  /** It shows only while the eye is in this. */
  readonly requestVolume?: Volume;
  /** How wrong it is without its children, in units of that space. */
  readonly error: number;
  /** Its children are drawn with it, and not in its place. */
  readonly adds?: boolean;
  /** It is known to load only children. */
  readonly isLink?: boolean;
  /** What it loads, for messages. */
  readonly url?: string;
  load?(signal: AbortSignal): Promise<Payload>;
  children?(): Tile[];
}

/** A link only stands for its children, so they are always wanted. It is finite, so that the nearest still come first. */
const LINK_ERROR = 1e30;

export class Tile {
  volume: Volume | undefined;
  isLoaded: boolean;
  drawable?: Drawable;
  failure?: Failure;
  /** What it took when it was last loaded. */
  bytes?: number;
  #children?: Tile[];
  /** Loading it has shown that it stands for other tiles. */
  #links = false;

  constructor(readonly spec: TileSpec) {
    this.volume = spec.volume;
    this.isLoaded = !spec.load;
  }

  /** Whether it has something of its own to draw, as far as is known. */
  get draws(): boolean {
    return this.isLoaded ? !!this.drawable : !this.spec.isLink;
  }

  get isLink(): boolean {
    return this.#links;
  }

  get error(): number {
    return this.#links ? LINK_ERROR : this.spec.error;
  }

  get children(): Tile[] {
    return (this.#children ??= this.spec.children?.() ?? []);
  }

  /** Those that have been asked for. */
  get knownChildren(): Tile[] {
    return this.#children ?? [];
  }

  loaded({ children, bytes = 0 }: Payload, drawable?: Drawable): void {
    if (children) this.#children = [...this.children, ...children];
    this.#links = !!children;
    this.isLoaded = true;
    this.drawable = drawable;
    this.failure = undefined;
    this.bytes = bytes + (drawable?.bytes ?? 0);
  }

  /** Also forgets its descendants, which must have been unloaded, so that a long journey leaves no tree behind. */
  unload(): void {
    this.drawable?.destroy();
    this.drawable = this.#children = undefined;
    this.isLoaded = this.#links = false;
  }
}
