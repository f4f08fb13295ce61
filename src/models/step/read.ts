// Reads a STEP file: its tree first, and then its bodies as they are triangulated. It runs in a worker.
import type { Bytes, OpenFile } from '../types.js';
import { triangulateBodies } from './bodies.js';
import { bodyMesh, cssOf } from './meshes.js';
import type { Triangulate } from './occt.js';
import { type Send, sendNodes, sendShowings } from './output.js';
import { Tree } from './tree.js';
import type { MeshUses, StepResult } from './types.js';

export async function readStep(bytes: Bytes, send: Send, open: OpenFile, triangulate: Triangulate): Promise<StepResult> {
  const ignored = new Set<string>();
  const tree = new Tree(open, (problem) => send({ problem }), ignored);
  await tree.read(bytes);
  sendNodes(send, tree.nodes);

  let done = 0;
  for await (const batch of triangulateBodies([...tree.uses.keys()], triangulate)) {
    const meshUses = batch.map(([body, meshes]): MeshUses => {
      const all = tree.uses.get(body)!;
      const { mesh, color } = bodyMesh(meshes, body.color, all[0].inherited);
      const uses = all.map(({ node, world, inherited, override }) => {
        return { node, world, color: cssOf((mesh.colors ? undefined : override) ?? color ?? inherited) };
      });
      return { mesh, uses };
    });
    sendShowings(send, meshUses, (done += batch.length) / tree.uses.size);
  }
  if (done < tree.uses.size) sendShowings(send, [], 1);
  return { ignored: [...ignored] };
}
