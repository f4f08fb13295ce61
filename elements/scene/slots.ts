// A scene assigns its slots manually, so that shapes get no style or layout. This assigns children with a `slot` attribute.
import { Observers } from '../core/observers.js';

const scenes = new WeakSet<Node>();
/** A slot keeps what it was given, even while that is out of the scene. */
const everAssigned = new WeakSet<Node>();

function assign(scene: Element): void {
  for (const slot of scene.shadowRoot!.querySelectorAll<HTMLSlotElement>('slot[name]')) {
    const children = scene.querySelectorAll(`:scope > [slot="${slot.name}"]`);
    slot.assign(...children);
    for (const child of children) everAssigned.add(child);
  }
}

/** Whether a child has a `slot`, or had one. */
function watch(child: Node): boolean {
  const { slot, localName } = child as Partial<Element>;
  if (slot || localName?.startsWith('d3-') === false) observers.observe(child);
  return !!slot || everAssigned.has(child);
}

const observers = new Observers({ childList: true, attributeFilter: ['slot'] }, (records) => {
  const concerned = new Set<Node | null>();
  for (const { target, attributeName, addedNodes } of records) {
    if (attributeName) concerned.add(target.parentNode);
    else if (scenes.has(target)) for (let at = addedNodes.length; at--;) if (watch(addedNodes[at])) concerned.add(target);
  }
  for (const node of concerned) if (scenes.has(node!)) assign(node as Element);
});

export function assignSlots(scene: Element): void {
  scenes.add(scene);
  observers.observe(scene);
  for (let child = scene.firstChild; child; child = child.nextSibling) watch(child);
  assign(scene);
}
