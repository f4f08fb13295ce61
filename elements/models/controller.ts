// Joins one <d3-model> and its <d3-part>s to the rows of a loaded model, and plays its clip.
import { ModelInstance } from '../../src/models/instance.js';
import type { Clip } from '../../src/models/types.js';
import { IN_MODEL } from '../../src/scene/explosions.js';
import { HIDDEN } from '../../src/scene/store.js';
import { quote, reportError } from '../core/announce.js';
import { POSE } from '../core/dirty.js';
import type { SceneHost } from '../core/host.js';
import type { D3Model } from '../d3-model.js';
import type { D3Part } from '../d3-part.js';
import type { LoadedAsset } from './open.js';
import { overriddenBy } from './overridden.js';
import { TypedParts } from './typed-parts.js';

/** A page picks a variant from its error, and a part from `parts`. */
const MAX_VARIANTS_LISTED = 40;

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** Those that begin most like `wanted` come first, in any letter case. */
function likeliestFirst(names: readonly string[], wanted: string): string[] {
  const start = wanted.trim().toLowerCase();
  const ranked = names.map((name) => {
    const text = name.toLowerCase();
    let shared = 0;
    while (shared < start.length && text[shared] === start[shared]) shared++;
    return { name, shared };
  });
  return ranked.sort((a, b) => b.shared - a.shared).map(({ name }) => name);
}

/** What an error says in answer to a name that is not among `names`. */
export function oneOf(wanted: string, names: readonly string[], what: string, most = 8): string {
  const listed = (names.length > most ? likeliestFirst(names, wanted).slice(0, most) : names).map((name) => quote(name));
  return names.length ? `expected one of ${listed.join(', ')}${names.length > most ? ', …' : ''}` : `the model has no ${what}`;
}

export class ModelController {
  readonly instance: ModelInstance;
  typedParts?: TypedParts;
  readonly #host: SceneHost;
  /** The `variant` that was last looked up. */
  #variant?: string | null;
  /** The `animation` that was last looked up. */
  #animation?: string | null;
  #named?: Clip;
  #playing?: Clip;
  #lastTick?: number;
  #tick?: (now: number) => boolean;

  constructor(
    readonly model: D3Model,
    readonly asset: LoadedAsset,
    instance?: ModelInstance,
  ) {
    this.#host = model.sceneHost!;
    this.instance = instance ?? new ModelInstance(this.#host.store, model.storeRow, asset);
  }

  /** Follows `variant` and `no-lights`. The first call also styles the rows, and attaches the parts. */
  sync(): void {
    const { model } = this;
    const { variants } = this.asset;
    const { variant, noLights } = model.parsed;
    const first = this.#variant === undefined;
    const index = variant ? variants.indexOf(variant.trim()) : -1;
    if (variant && index < 0 && variant !== this.#variant)
      reportError(model, `variant=${quote(variant)}: ${oneOf(variant, variants, 'variants', MAX_VARIANTS_LISTED)}`);
    this.#variant = variant;
    this.instance.choose(index, !noLights);
    if (!first) return;
    this.overrideMaterials(model);
    model.partElements?.forEach((part) => this.attach(part));
  }

  attach(part: D3Part): void {
    const { name, type } = part.parsed;
    const { parts } = this.asset;
    this.#host.store.ownFlags[part.storeRow] |= IN_MODEL;
    if (type && !name) {
      const nodes = parts.ofType(type);
      if (!nodes.length && !parts.knowsType(type))
        return reportError(part, `type=${quote(type)}: ${oneOf(type, parts.types, 'types')}`);
      (this.typedParts ??= new TypedParts(this.instance)).attach(part, nodes);
    } else {
      // A part with no name is a selection of nothing.
      if (!name) return;
      const node = parts.find(name);
      if (node === undefined) return reportError(part, `name=${quote(name)}: ${oneOf(name, parts.names, 'named parts')}`);
      this.instance.insert(part.storeRow, node);
    }
    this.overrideMaterials(part);
    this.model.invalidate(POSE);
  }

  detach(part: D3Part): void {
    this.typedParts?.detach(part);
    this.instance.extract(part.storeRow);
    this.model.invalidate(POSE);
  }

  /** For a hit on a row, whose nearest element is `owner`. */
  partAt(row: number, owner: D3Model | D3Part): { name: string | null; element?: D3Part } {
    return { name: this.instance.partAt(row), element: this.typedParts?.partBetween(row, owner.storeRow) };
  }

  /** What the page writes on the model or a part takes the place of the file's own value. */
  overrideMaterials(element: D3Model | D3Part): void {
    const key = overriddenBy(element);
    for (const row of element.storeRows) this.instance.override(row, key);
  }

  rewindForNewClip(): void {
    if (this.#animation === undefined || this.#animation === this.model.parsed.animation) return;
    this.#animation = this.#lastTick = undefined;
    this.model.parsed.currentTime = 0;
    this.model.started &&= this.model.parsed.animation !== null;
  }

  pose(): void {
    const { clips } = this.asset;
    const { animation, paused, currentTime } = this.model.parsed;
    if (animation !== this.#animation) {
      this.#animation = animation;
      this.#named = clips.find(({ name }) => name === animation?.trim());
      const names = clips.map(({ name }) => name);
      if (animation && !this.#named)
        reportError(this.model, `animation=${quote(animation)}: ${oneOf(animation, names, 'clips')}`);
    }
    const clip = animation ? this.#named : this.model.started || currentTime ? clips[0] : undefined;
    this.#playing = !paused && clip?.duration && (this.model.started || (animation && !reducedMotion.matches)) ? clip : undefined;
    if (this.#playing) this.#host.beforeFrame.add((this.#tick ??= (now) => this.#advance(now)));
    else this.#stop();
    this.instance.pose(clip, clip && currentTime > clip.duration ? currentTime % clip.duration || 0 : currentTime);
  }

  #advance(now: number): boolean {
    const hidden = this.#host.flush().flags[this.model.storeRow] & HIDDEN;
    if (hidden || !this.#playing) {
      this.#lastTick = undefined;
      return false;
    }
    const seconds = Math.max(0, now - (this.#lastTick ?? now)) / 1000;
    this.#lastTick = now;
    this.model.parsed.currentTime = (this.model.parsed.currentTime + seconds) % this.#playing.duration;
    this.model.invalidate(POSE);
    return true;
  }

  #stop(): void {
    if (this.#tick) this.#host.beforeFrame.delete(this.#tick);
    this.#playing = this.#lastTick = undefined;
  }

  destroy(): void {
    this.#stop();
    if (this.typedParts) this.model.partElements?.forEach((part) => this.typedParts!.detach(part));
    this.instance.destroy();
  }
}
