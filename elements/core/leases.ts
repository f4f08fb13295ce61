// Resources that many elements use at once and that change by themselves: images, models, fonts and live colours.
import { type Attributed, declarationsOf } from './attributes.js';
import type { SceneHost } from './host.js';

/** One element's use of a resource. */
export interface Lease<Resource extends SharedResource = SharedResource> {
  readonly element: LeaseHolder;
  readonly host: SceneHost;
  readonly resource: Resource;
  /** What it was acquired from. */
  source: unknown;
  /** The dirty groups that a change to the resource passes to the element. */
  readonly dirties: number;
  /** The element has announced how the load ended. */
  announced?: boolean;
  /** The image in use, which the next lease inherits until its own has loaded. */
  shown?: unknown;
}

export interface LeaseHolder extends Attributed {
  readonly sceneHost: SceneHost | null;
  /** Where its live colours are read, if not in its scene. */
  readonly probes?: SceneHost['probes'];
  /** By the property that each serves. */
  leases?: Record<string, Lease | undefined>;
}

export abstract class SharedResource {
  static readonly #unused: SharedResource[] = [];
  readonly leases = new Set<Lease>();
  /** Scenes that hold a lease wait until this is false and `changed` is called. */
  loading = false;

  /** Called soon after the last lease has ended. */
  protected abstract dispose(): void;

  protected changed(): void {
    for (const lease of this.leases) {
      lease.element.invalidate(lease.dirties);
      if (!this.loading) lease.host?.setLoading(lease, false);
    }
  }

  release(lease: Lease): void {
    this.leases.delete(lease);
    lease.host?.setLoading(lease, false);
    // Disposal waits, since an element that is moving to another scene leases it again within the task.
    if (this.leases.size || SharedResource.#unused.push(this) > 1) return;
    setTimeout(() => SharedResource.#unused.splice(0).forEach((shared) => shared.leases.size || shared.dispose()));
  }
}

/** Holds a resource for a property until that is written, or the source changes. A name that is no property's needs `dirties`. */
export function lease<Resource extends SharedResource>(
  element: LeaseHolder,
  name: string,
  source: unknown,
  acquire: () => Resource,
  dirties = declarationsOf(element).byName[name].dirties,
): Lease<Resource> {
  const leases = (element.leases ??= {});
  let held = leases[name];
  if (!held || held.source !== source) {
    held?.resource.release(held);
    held = leases[name] = { element, host: element.sceneHost!, resource: acquire(), source, dirties, shown: held?.shown };
    held.resource.leases.add(held);
  }
  if (held.resource.loading) held.host.setLoading(held, true);
  return held as Lease<Resource>;
}

export function endLease({ leases }: LeaseHolder, name: string): void {
  if (!leases?.[name]) return;
  leases[name].resource.release(leases[name]);
  leases[name] = undefined;
}

export function endLeases(element: LeaseHolder): void {
  for (const name in element.leases) endLease(element, name);
}

/** Call it when a property is written. A lease that shows an image stays for the next one to replace. */
export function expireLease(element: LeaseHolder, name: string): void {
  const held = element.leases?.[name];
  if (held?.shown && element.isSet(name)) held.source = undefined;
  else endLease(element, name);
}
