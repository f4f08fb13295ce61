import { cached } from '../math/arrays.js';
import type { Contact, Face } from './faces.js';

interface Node {
  readonly face: Face;
  readonly above: Node[];
  /** How many of the faces under it are still to be listed. */
  waiting: number;
  /** Faces that are joined by contacts form a stack. This leads to the one that stands for it, which holds its `area`. */
  joined?: Node;
  area: number;
}

function stackOf(node: Node): Node {
  while (node.joined) node = node.joined = node.joined.joined ?? node.joined;
  return node;
}

/**
 * The faces that lie on others, each after all that it lies on: Kahn's topological sort. They come in runs of one `groupOf`, and
 * each run is made as long as it can be.
 */
export function paintingOrder<Group>(contacts: Iterable<Contact>, groupOf: (face: Face) => Group): [Group, Face[]][] {
  const nodes = new Map<number, Node>();
  const nodeOf = (face: Face): Node =>
    cached(nodes, face.row * 2 ** 16 + face.index, () => ({ face, above: [], waiting: 0, area: 0 }));
  for (const contact of contacts) {
    const [lower, upper] = [nodeOf(contact.lower), nodeOf(contact.upper)];
    lower.above.push(upper);
    upper.waiting++;
    const [stack, other] = [stackOf(lower), stackOf(upper)];
    stack.area += contact.area + (other === stack ? 0 : other.area);
    if (other !== stack) other.joined = stack;
  }
  // A buried face shows as a hairline where it ends at the surface, so the large stacks, likelier to be that surface, come last.
  const bottomsBySize = new Map<number, Node[]>();
  for (const node of nodes.values())
    if (!node.waiting) cached(bottomsBySize, Math.round(Math.log(stackOf(node).area)), () => []).push(node);

  const runs: [Group, Face[]][] = [];
  const ready = new Map<Group, Node[]>();
  const release = ({ above }: Node): void => {
    for (const node of above) if (!--node.waiting) cached(ready, groupOf(node.face), () => []).push(node);
  };
  for (const [, bottoms] of [...bottomsBySize].sort(([a], [b]) => a - b)) {
    bottoms.forEach(release);
    // Both loops go on to what is added meanwhile.
    for (const [group, run] of ready) {
      if (runs.at(-1)?.[0] !== group) runs.push([group, []]);
      for (const node of run) {
        runs.at(-1)![1].push(node.face);
        release(node);
      }
      ready.delete(group);
    }
  }
  return runs;
}
