// Things that many elements use at once and that change by themselves: images and live colours.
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
  private static readonly idle: Shared[] = [];
  readonly leases = new Set<Lease>();

  /** Nobody has held it for a moment. */
  protected abstract dispose(): void;

  protected changed(): void {
    for (const { element, bits } of this.leases) element.invalidate(bits);
  }

  release(lease: Lease): void {
    this.leases.delete(lease);
    // An element that is moving to another scene takes it up again within the task.
    if (this.leases.size || Shared.idle.push(this) > 1) return;
    setTimeout(() => Shared.idle.splice(0).forEach((shared) => shared.leases.size || shared.dispose()));
  }
}

/** One element's leases. */
export class Leases {
  private held: Lease[] = [];

  /** The slot's lease on the resource for `source`, replacing one on anything else. */
  hold<Resource extends Shared>(wanted: Omit<Lease, 'resource'>, acquire: () => Resource): Lease<Resource> {
    const current = this.find(wanted.slot);
    if (current && current.source === wanted.source) return current as Lease<Resource>;
    const { slot, source, element, bits } = wanted;
    const lease = { slot, source, element, bits, resource: acquire(), announced: false };
    lease.resource.leases.add(lease);
    this.drop(slot);
    this.held.push(lease);
    return lease;
  }

  find(slot: string): Lease | undefined {
    return this.held.find((lease) => lease.slot === slot);
  }

  /** Lets go of a slot and of those below it, such as `colors/red` below `colors`; or of all. */
  drop(slot?: string): void {
    // Every write comes here, and few concern a lease.
    if (slot && !this.held.some((lease) => lease.slot.startsWith(slot))) return;
    this.held = this.held.filter((lease) => {
      const goes = !slot || lease.slot === slot || lease.slot.startsWith(`${slot}/`);
      if (goes) lease.resource.release(lease);
      return !goes;
    });
  }

  forEach(visit: (lease: Lease) => void): void {
    this.held.forEach(visit);
  }
}
