// Reads an IGES file. The library takes it whole.
import { cached } from '../../math/arrays.js';
import type { Bytes } from '../types.js';
import { copyFinder } from './copies.js';
import { bodyMesh, cssOf } from './meshes.js';
import type { OcctNode, Triangulate } from './occt.js';
import { type Send, sendNodes, sendShowings } from './output.js';
import { IDENTITY } from './placements.js';
import type { BodyMesh, MeshUses, StepNode, StepResult } from './types.js';

/** Bounded and trimmed surfaces, and the faces of solids. */
const FACES = [143, 144, 510];
const EXTERNAL_REFERENCE = 416;

/** The type of each entity. Throws if lines are missing, which the library would not notice. */
function entityTypes(bytes: Bytes): number[] {
  const lines = new TextDecoder('latin1').decode(bytes).match(/[^\r\n]{1,80}/g) ?? [];
  const sections = Map.groupBy(lines, (line) => line[72]);
  const [last] = sections.get('T') ?? [];
  if (!last) throw new Error('it is cut short: it lacks its last line, which has T in column 73');
  for (const [, section, count] of last.slice(0, 32).matchAll(/([DP])\s*(\d+)/g)) {
    const found = sections.get(section)?.length ?? 0;
    if (found < +count) throw new Error(`it is cut short: its section ${section} has ${found} of ${+count} lines`);
  }
  return (sections.get('D') ?? []).filter((line, at) => at % 2 === 0).map((line) => parseInt(line.slice(0, 8)));
}

export async function readIges(file: Bytes, send: Send, triangulate: Triangulate): Promise<StepResult> {
  // The library counts columns, which a byte-order mark would shift.
  const bytes = file.subarray(file[0] === 0xef && file[1] === 0xbb && file[2] === 0xbf ? 3 : 0);
  const types = entityTypes(bytes);
  const result = await triangulate('iges', bytes);
  if (!result) throw new Error('it is damaged, or holds no surfaces');

  const nodes: StepNode[] = [];
  const uses = new Map<BodyMesh, MeshUses['uses']>();
  const findCopy = copyFinder();
  let drawn = 0;
  const add = ({ name, meshes, children }: OcctNode, parent: number): void => {
    const node = nodes.push({ parent, name }) - 1;
    for (const source of meshes.map((at) => result.meshes[at])) {
      const failed = source.brep_faces.filter(({ first, last }) => last < first).length;
      drawn += source.brep_faces.length;
      if (failed) send({ problem: `"${source.name || name}" is not whole: ${failed} of its faces cannot be triangulated` });
      if (!source.index.array.length) continue;
      const { mesh, color } = bodyMesh([source]);
      const { original, matrix } = findCopy(mesh);
      const own = nodes.push({ parent: node, name: meshes.length > 1 ? source.name : undefined, matrix }) - 1;
      cached(uses, original, () => []).push({ node: own, color: cssOf(color), world: matrix ?? IDENTITY });
    }
    for (const child of children) add(child, node);
  };
  for (const root of result.root.children) add(root, -1);

  const faces = types.filter((type) => FACES.includes(type)).length;
  if (drawn < faces) send({ problem: `${faces - drawn} of its ${faces} faces are damaged, and left out` });
  if (types.includes(EXTERNAL_REFERENCE)) send({ problem: 'the parts that it has in other files (entity 416) are left out' });
  sendNodes(send, nodes);
  sendShowings(
    send,
    [...uses].map(([mesh, each]) => ({ mesh, uses: each })),
    1,
  );
  return { ignored: [] };
}
