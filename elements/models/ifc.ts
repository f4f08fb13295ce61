// The page's side of the IFC reader: runs its worker, and shows the building as it comes.
import type { job } from '../../src/models/decoders/ifc.js';
import { runJob } from '../../src/models/decoders/job.js';
import { isIfc } from '../../src/models/ifc/detect.js';
import { propertiesIn } from '../../src/models/ifc/property-table.js';
import type { IfcMessage, PropertyTable, Summary } from '../../src/models/ifc/types.js';
import { createSlices } from '../../src/slices.js';
import type { FormatContext } from './formats.js';
import { IfcNodes } from './ifc-nodes.js';
import type { LargeReader } from './large-readers.js';

const MIN_PAUSE_MS = 400;
/** Each preview draws all that came before it again. Pauses that grow by this share of the time so far keep the total linear. */
const PAUSE_SHARE = 0.4;

/** Returns a function to call when there is more to show. */
function previewer(nodes: IfcNodes, context: FormatContext): () => Promise<void> {
  let start: number | undefined;
  let due = 0;
  return async () => {
    const preview = performance.now() >= due ? nodes.takePreview() : [];
    if (!preview.length) return;
    start ??= performance.now();
    due = Infinity;
    await context.show(preview);
    due = performance.now() + Math.max(MIN_PAUSE_MS, (performance.now() - start) * PAUSE_SHARE);
  };
}

/** Made apart from `read`, so that the model keeps nothing of the reading but the table. */
const lookUpIn = (table: Promise<PropertyTable>) => async (line: number) => propertiesIn(await table, line);

export const ifc: LargeReader = {
  name: 'IFC',
  entry: 'ifc',
  detect: isIfc,
  async read(bytes, context, files) {
    const { signal } = context;
    const nodes = new IfcNodes();
    const showMore = previewer(nodes, context);
    const summary = Promise.withResolvers<Summary>();
    const onMessage = (message: IfcMessage): void => {
      if (!('products' in message)) return summary.resolve(message);
      nodes.add(message);
      for (const problem of message.problems) context.report(problem);
      context.progress(message.progress);
      if (message.progress < 1) void showMore();
    };
    // The worker goes on to collect the properties while the model is drawn.
    const table = runJob<typeof job>({ url: files.worker }, { bytes, files }, { signal, onMessage });
    table.catch(summary.reject);
    return { ...(await summary.promise), nodes: await nodes.takeTree(lookUpIn(table), createSlices(signal)) };
  },
};
