// Things that many elements use at once and that change by themselves: images and live colours.
import { declarationsOf } from './attributes.js';
import type { Resolver } from './resolving.js';
export interface Lease<Resource extends Shared = Shared> {
  /** Which of its element's attributes it serves. */
  readonly slot: string;
  readonly source: unknown;
  readonly resource: Resource;
  readonly element: { invalidate(bits: number): void; requestFrame(): void };
  readonly bits: number;
  /** The element has announced how the load ended. */
  announced?: boolean;
}

export abstract class Shared {
  static readonly #idle: Shared[] = [];
  readonly leases = new Set<Lease>();

  /** Nobody has held it for a moment. */
  protected abstract dispose(): void;

  protected changed(): void {
    for (const { element, bits } of this.leases) element.invalidate(bits);
  }

  release(lease: Lease): void {
    this.leases.delete(lease);
    // An element that is moving to another scene takes it up again within the task.
    if (this.leases.size || Shared.#idle.push(this) > 1) return;
    setTimeout(() => Shared.#idle.splice(0).forEach((shared) => shared.leases.size || shared.dispose()));
  }
}

/** One element's leases. */
export class Leases {
  #held: Lease[] = [];

  /** Takes a lease, in place of what its slot held. */
  hold<Resource extends Shared>(lease: Lease<Resource>): Lease<Resource> {
    lease.resource.leases.add(lease);
    const old = this.find(lease.slot);
    old?.resource.release(old);
    // Pushing would make room for sixteen more.
    this.#held = this.#held.length ? [...this.#held.filter((other) => other !== old), lease] : [lease];
    return lease;
  }

  find(slot: string): Lease | undefined {
    const held = this.#held;
    for (let at = 0; at < held.length; at++) if (held[at].slot === slot) return held[at];
  }

  /** Lets go of a slot and of those below it, such as `colors/red` below `colors`; or of all. */
  drop(slot?: string): void {
    // Every write comes here, and few concern a lease.
    if (slot && !this.#held.some((lease) => lease.slot.startsWith(slot))) return;
    this.#held = this.#held.filter((lease) => {
      const goes = !slot || lease.slot === slot || lease.slot.startsWith(`${slot}/`);
      if (goes) lease.resource.release(lease);
      return !goes;
    });
  }

  forEach(visit: (lease: Lease) => void): void {
    this.#held.forEach(visit);
  }
}

/**
 * Holds a shared resource for an attribute, or for a slot below one such as `colors/red`, until that attribute is written.
 * Its changes dirty what the attribute does; in a slot that is no attribute's, everything.
 */
export function lease<Resource extends Shared>(
  element: Resolver,
  slot: string,
  source: unknown,
  acquire: () => Resource,
): Lease<Resource> {
  const current = element.leases?.find(slot);
  if (current && current.source === source) return current as Lease<Resource>;
  const { byName } = declarationsOf(element);
  const bits = (byName[slot] ?? byName[slot.split('/', 1)[0]])?.dirties ?? ~0;
  return (element.leases ??= new Leases()).hold({ slot, source, element, bits, resource: acquire(), announced: false });
}
