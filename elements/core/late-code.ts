// The heavy part of a tag or an attribute, which is fetched when an element first needs it.
import type { Feature } from '../../gpu/painter.js';
import { lazyImport } from '../../src/lazy-import.js';
import { CONTENT } from '../../src/scene/changes.js';
import { emit, reportError } from './announce.js';
import type { Attributed } from './attributes.js';
import { endLease, lease, type LeaseHolder, SharedResource } from './leases.js';
import { SIMULATED_DOM } from './simulated-dom.js';

/** A module that may export a `feature`, which each scene that uses the module is then given. */
export class LateCode<Module extends object> extends SharedResource {
  /** Undefined until it has loaded. */
  module?: Module;
  readonly #askers = new Set<Attributed>();
  readonly #import: () => Promise<Module>;

  /** `what` names it in errors. */
  constructor(
    readonly what: string,
    load: () => Promise<Module>,
  ) {
    super();
    this.#import = lazyImport(what, load);
  }

  /** The module, if it has loaded. Until then the element's scene waits, and the element is invalidated with `dirties` when it comes. */
  use(element: LeaseHolder, dirties = CONTENT): Module | undefined {
    if (this.module) this.#giveFeature(element);
    else if (element.sceneHost && !SIMULATED_DOM) lease(element, this.what, this, () => this.#load(), dirties);
    return this.module;
  }

  /** For a method that needs the module, in a scene or not. If it has not loaded, the element fires `d3-load` when it has. */
  ask(element: Attributed): Module | undefined {
    if (!this.module) this.#load().#askers.add(element);
    return this.module;
  }

  /** For an asynchronous method, which rejects as this does. */
  async import(): Promise<Module> {
    if (!this.module) this.#loaded(await this.#import());
    return this.module!;
  }

  #giveFeature({ sceneHost }: LeaseHolder): void {
    if ('feature' in this.module!) sceneHost?.features.add(this.module.feature as Feature);
  }

  #load(): this {
    if (this.loading) return this;
    this.loading = true;
    this.#import().then(
      (module) => this.#loaded(module),
      (error) => this.#failed(error),
    );
    return this;
  }

  #loaded(module: Module): void {
    this.module = module;
    this.loading = false;
    this.changed();
    for (const { element } of this.leases) {
      this.#giveFeature(element);
      endLease(element, this.what);
    }
    for (const element of this.#askers) {
      element.invalidate(CONTENT);
      emit(element, 'd3-load');
    }
    this.#askers.clear();
  }

  /** Each scene hears of it once. The leases stay, so that their elements gain from a later one's success. */
  #failed(error: unknown): void {
    const told = new Set<unknown>();
    for (const held of this.leases) {
      if (!held.announced && !told.has(held.host)) {
        told.add(held.host);
        reportError(held.element, error);
      }
      held.announced = true;
      this.#askers.delete(held.element);
    }
    for (const element of this.#askers) reportError(element, error);
    this.#askers.clear();
    this.loading = false;
    this.changed();
  }

  protected dispose(): void {}
}
