// Sends a model to the page in messages small enough for it to take each in one short task.
import type { JobContext } from '../decoders/serve.js';
import type { MeshUses, StepMessage, StepNode } from './types.js';

export type Send = JobContext<StepMessage>['send'];

const BATCH_ITEMS = 1000;

export function sendNodes(send: Send, nodes: StepNode[]): void {
  for (let at = 0; at < nodes.length; at += BATCH_ITEMS) send({ nodes: nodes.slice(at, at + BATCH_ITEMS) });
}

export function sendShowings(send: Send, all: MeshUses[], progress: number): void {
  let [meshUses, items] = [[] as MeshUses[], 0];
  for (const { mesh, uses } of all) {
    for (let at = 0; at < uses.length; at += BATCH_ITEMS) {
      meshUses.push({ mesh: at ? undefined : mesh, uses: uses.slice(at, at + BATCH_ITEMS) });
      if ((items += meshUses.at(-1)!.uses.length) < BATCH_ITEMS) continue;
      send({ meshUses, progress });
      [meshUses, items] = [[], 0];
    }
  }
  send({ meshUses, progress });
}
