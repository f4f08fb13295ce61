import { D3Assembly } from './core/assembly.js';
import { define } from './core/attributes.js';
import { OWN_ATTRIBUTES } from './core/dirty.js';

/** Moves, hides and styles its children together. */
export class D3Group extends D3Assembly {
  /** A subclass makes or updates its children here: when it enters a scene, and once after changes to its own `attributes`. @public */
  build?(): void;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (bits & OWN_ATTRIBUTES) this.build?.();
  }
}

define('d3-group', D3Group);
