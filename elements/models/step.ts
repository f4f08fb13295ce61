// The page's side of the reader of STEP and IGES: runs its worker, and shows the parts as they come.
import { runJob } from '../../src/models/decoders/job.js';
import type { job } from '../../src/models/decoders/step.js';
import { isIges, isStep } from '../../src/models/step/detect.js';
import type { BodyMesh, StepMessage } from '../../src/models/step/types.js';
import type { FormatNode } from './formats.js';
import type { LargeReader } from './large-readers.js';
import { previewer } from './previewer.js';

export const step: LargeReader = {
  name: 'STEP or IGES',
  entry: 'step',
  detect: (bytes, fileName) => isStep(bytes, fileName) || isIges(bytes),
  // The library gives no sign of progress within one solid, or within an IGES file.
  timeout: 600_000,
  async read(bytes, context, files) {
    const nodes: (FormatNode & { children: FormatNode[] })[] = [];
    const tops: FormatNode[] = [];
    const unshown: FormatNode[] = [];
    const showMore = previewer(() => unshown.splice(0), context);
    let mesh: BodyMesh | undefined;
    const onMessage = (message: StepMessage): void => {
      if ('problem' in message) return context.report(message.problem);
      if ('nodes' in message) {
        for (const fields of message.nodes) {
          const node = { ...fields, children: [] };
          (nodes[node.parent]?.children ?? tops).push(node);
          nodes.push(node);
        }
        return;
      }
      for (const showing of message.meshUses) {
        mesh = showing.mesh ?? mesh;
        for (const { node, color, world } of showing.uses) {
          Object.assign(nodes[node], { mesh, color });
          unshown.push({ mesh, color, matrix: world });
        }
      }
      context.progress(message.progress);
      void showMore(message.progress);
    };
    const { signal, open } = context;
    const result = await runJob<typeof job>({ url: files.worker }, { bytes, files }, { signal, open, onMessage });
    return { ...result, nodes: tops };
  },
};
