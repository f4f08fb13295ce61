/** Slots are assigned by hand, so that shapes get no style or layout. This gives the named ones their usual children. */
export class NamedSlots {
  private readonly observer = new MutationObserver((records) => {
    const concerned = (nodes: NodeList): boolean => Array.prototype.some.call(nodes, (node: Element) => node.slot);
    if (records.some(({ addedNodes, removedNodes }) => concerned(addedNodes) || concerned(removedNodes))) this.assign();
  });

  constructor(private readonly scene: HTMLElement) {}

  connect(): void {
    this.observer.observe(this.scene, { childList: true });
    this.assign();
  }

  disconnect(): void {
    this.observer.disconnect();
  }

  private assign(): void {
    for (const slot of this.scene.shadowRoot!.querySelectorAll<HTMLSlotElement>('slot[name]')) {
      slot.assign(...this.scene.querySelectorAll(`:scope > [slot="${slot.name}"]`));
    }
  }
}
