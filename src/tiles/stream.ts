// Loads the tiles that are wanted, cancels and frees those that are not, and tries failed ones again.
import { messageOf } from '../message.js';
import { nextTask } from '../slices.js';
import { nameOf, requestErrorOf } from './requests.js';
import { type Choice, select } from './select.js';
import type { Drawable, Payload, Tile } from './tile.js';
import type { TileView } from './volume.js';

export interface StreamClient {
  readonly isPyramid: boolean;
  /** Makes what a tile has loaded ready to be shown. */
  prepare(payload: Payload, signal: AbortSignal): Promise<Drawable | undefined>;
  /** Something has come or failed, or may be tried again: call `update`. */
  onChange(): void;
  /** Hears of each kind of problem once. */
  report(problem: string): void;
}

/** At once. */
const [MAX_LOADS, MAX_RETRIES] = [24, 4];
const [FIRST_RETRY_MS, LAST_RETRY_MS, LONGEST_WAIT_MS] = [1000, 60_000, 3_600_000];
/** What a tile is taken to need before any has loaded, and what a link is. */
const [FIRST_GUESS, LINK_GUESS] = [2 ** 16, 2 ** 10];

/** The rest of the room keeps what was just seen, even while a view wants more than there is. */
const SHARE_IN_USE = 0.75;

export class TileStream {
  readonly #loads = new Map<Tile, AbortController>();
  /** The least lately wanted first, and each before its parent. */
  readonly #loaded = new Set<Tile>();
  readonly #reported = new Set<string | number>();
  readonly #drawn = { bytes: 0, count: 0 };
  #bytes = 0;
  #pausedUntil = 0;
  /** How many times `retryRefused` has been called, and how many times when a tile last came. */
  #keys = 0;
  #goodKeys = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #hasNews = false;
  #destroyed = false;

  constructor(
    readonly root: Tile,
    readonly client: StreamClient,
  ) {}

  /** Tiles that have failed before are not waited for. */
  get busy(): boolean {
    return this.#hasNews || [...this.#loads.keys()].some((tile) => !tile.failure);
  }

  /** Something at least has come. */
  get hasLoaded(): boolean {
    return this.#loaded.size > 0;
  }

  readonly #bytesOf = (tile: Tile): number => {
    const { bytes, count } = this.#drawn;
    if (tile.failure) return LINK_GUESS;
    return tile.bytes ?? (!tile.spec.load ? 0 : !tile.draws ? LINK_GUESS : count ? bytes / count : FIRST_GUESS);
  };

  /** `show` is given the root's choice, and must stop showing any tile that is not below it. `room` is in bytes. */
  update(views: readonly TileView[], room: number, show: (root: Choice) => void): void {
    const options = { views, room: room * SHARE_IN_USE, bytesOf: this.#bytesOf, isPyramid: this.client.isPyramid };
    const { choices, isShort } = select(this.root, options);
    const wanted = new Set(choices.map(({ tile }) => tile));
    show(choices[0]);
    for (const [tile, load] of this.#loads) if (!wanted.has(tile) && this.#loads.delete(tile)) load.abort();
    for (const { tile } of choices.toReversed()) if (this.#loaded.delete(tile)) this.#loaded.add(tile);
    for (const tile of this.#loaded) {
      if (this.#bytes <= room || wanted.has(tile)) break;
      this.#unload(tile);
    }
    this.#start(choices.filter(({ tile }) => !tile.isLoaded && !this.#loads.has(tile)));
    for (const choice of choices) if (choice.tile.failure) this.#reportFailure(choice);
    if (isShort && !this.busy && !choices.some(({ tile }) => tile.draws))
      this.report('budget', 'its budget has no room for a tile');
  }

  #unload(tile: Tile): void {
    // A descendant that was loaded later than it was last wanted may be behind it in the order.
    for (const child of tile.knownChildren) this.#unload(child);
    if (!this.#loaded.delete(tile)) return;
    this.#bytes -= tile.bytes!;
    tile.unload();
  }

  #start(lacking: Choice[]): void {
    const now = performance.now();
    let next = Infinity;
    // Those out of view are only there for when the camera turns, and those that have failed may well again.
    const rankOf = ({ tile, scale }: Choice): number => (tile.failure ? 2 : scale ? 0 : 1);
    let retries = [...this.#loads.keys()].filter((tile) => tile.failure).length;
    for (const { tile } of lacking.sort((a, b) => rankOf(a) - rankOf(b))) {
      const due = Math.max(tile.failure?.retryAt ?? 0, this.#pausedUntil);
      if (due > now) next = Math.min(next, due);
      else if (this.#loads.size < MAX_LOADS && (!tile.failure || retries++ < MAX_RETRIES)) void this.#load(tile);
    }
    clearTimeout(this.#timer);
    if (next < Infinity) this.#timer = setTimeout(() => this.client.onChange(), next - now + 1);
  }

  async #load(tile: Tile): Promise<void> {
    const load = new AbortController();
    const { signal } = load;
    const keys = this.#keys;
    this.#loads.set(tile, load);
    try {
      // The page's hook must not run in the middle of a frame, or of a commit.
      await undefined;
      signal.throwIfAborted();
      const payload = await tile.spec.load!(signal);
      signal.throwIfAborted();
      const drawable = await this.client.prepare(payload, signal);
      if (signal.aborted) return drawable?.destroy();
      tile.loaded(payload, drawable);
      // Once a new key has worked, its expiry is news again.
      if (keys > this.#goodKeys) for (const status of [401, 403]) this.#reported.delete(status);
      this.#goodKeys = Math.max(this.#goodKeys, keys);
      this.#loaded.add(tile);
      this.#bytes += tile.bytes!;
      if (drawable) Object.assign(this.#drawn, { bytes: this.#drawn.bytes + drawable.bytes, count: this.#drawn.count + 1 });
    } catch (error) {
      if (signal.aborted) return;
      // One that was asked for with an old key is simply asked for again.
      if (keys === this.#keys || !this.#isRefusal(error)) this.#fail(tile, error);
    }
    this.#loads.delete(tile);
    // Tiles that come together share an update.
    if (this.#hasNews) return;
    this.#hasNews = true;
    await nextTask();
    this.#hasNews = false;
    if (!this.#destroyed) this.client.onChange();
  }

  #fail(tile: Tile, error: unknown): void {
    const request = requestErrorOf(error);
    const count = (tile.failure?.count ?? 0) + 1;
    const backoff = Math.min(FIRST_RETRY_MS * 2 ** (count - 1), LAST_RETRY_MS);
    const waitMs = request?.isTransient ? Math.max(backoff, Math.min(request.waitMs, LONGEST_WAIT_MS)) : Infinity;
    tile.failure = { error, count, retryAt: performance.now() + waitMs };
    if (request?.asksForPause) this.#pausedUntil = Math.max(this.#pausedUntil, tile.failure.retryAt);
  }

  #reportFailure({ tile, children }: Choice): void {
    const { error } = tile.failure!;
    const request = requestErrorOf(error);
    // A map of one town has no tiles of the whole world, and needs none. A server says that a tile is blank with 204.
    if (this.client.isPyramid && request?.isMissing && (children.length || request.isBlank)) return;
    const kind = request?.status ?? request?.message ?? 'damaged';
    if (this.#reported.has(kind)) return;
    const name = nameOf(tile.spec.url ?? '')
      .split('/')
      .slice(-3)
      .join('/');
    const hint = this.client.isPyramid && request?.isMissing ? '; check the URL, and max-zoom' : '';
    this.report(kind, `${name && `the tile "${name}" cannot be read: `}${messageOf(error)}${hint}`);
  }

  report(kind: string | number, problem: string): void {
    if (this.#reported.has(kind) || this.#destroyed) return;
    this.#reported.add(kind);
    // A tile may name its own files with a key.
    this.client.report(problem.replace(/\?[^"]*"/g, '"'));
  }

  /** Whether another key might mend an error. Until something has loaded, a missing file may be for lack of the hook, too. */
  #isRefusal(error: unknown): boolean {
    const request = requestErrorOf(error);
    return !!request && !request.isTransient && !(request.isMissing && this.hasLoaded);
  }

  /** Call it when the page may have a new key. */
  retryRefused(): void {
    const forgive = (tile: Tile): void => {
      if (this.#isRefusal(tile.failure?.error)) tile.failure = undefined;
      tile.knownChildren.forEach(forgive);
    };
    this.#keys++;
    forgive(this.root);
  }

  destroy(): void {
    this.#destroyed = true;
    clearTimeout(this.#timer);
    for (const load of this.#loads.values()) load.abort();
    this.#loads.clear();
    this.#unload(this.root);
  }
}
