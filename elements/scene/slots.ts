/** Slots are assigned by hand, so that shapes get no style or layout. This gives the named ones their usual children. */
export class NamedSlots {
  private readonly observer = new MutationObserver((records) => {
    let concerned = false;
    for (const { attributeName, addedNodes } of records) {
      concerned ||= !!attributeName;
      for (let at = addedNodes.length; at--;) concerned = this.watch(addedNodes[at]) || concerned;
    }
    if (concerned) this.assign();
  });

  constructor(private readonly scene: HTMLElement) {}

  connect(): void {
    this.observer.observe(this.scene, { childList: true });
    for (let child = this.scene.firstChild; child; child = child.nextSibling) this.watch(child);
    this.assign();
  }

  disconnect(): void {
    this.observer.disconnect();
  }

  /** Whether a child has a `slot`. Children are watched singly, as watching the subtree would slow every write to a shape. */
  private watch(child: Node): boolean {
    const { slot, localName } = child as Partial<Element>;
    if (slot || localName?.startsWith('d3-') === false) this.observer.observe(child, { attributeFilter: ['slot'] });
    return !!slot;
  }

  private assign(): void {
    for (const slot of this.scene.shadowRoot!.querySelectorAll<HTMLSlotElement>('slot[name]')) {
      slot.assign(...this.scene.querySelectorAll(`:scope > [slot="${slot.name}"]`));
    }
  }
}
