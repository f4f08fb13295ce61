// The page's side of the IFC reader: runs its worker, and shows the building as it comes.
import type { job } from '../../src/models/decoders/ifc.js';
import { runJob } from '../../src/models/decoders/job.js';
import { isIfc } from '../../src/models/ifc/detect.js';
import { propertiesIn } from '../../src/models/ifc/property-table.js';
import type { IfcMessage, PropertyTable, Summary } from '../../src/models/ifc/types.js';
import { createSlices } from '../../src/slices.js';
import { IfcNodes } from './ifc-nodes.js';
import type { LargeReader } from './large-readers.js';
import { previewer } from './previewer.js';

/** Made apart from `read`, so that the model keeps nothing of the reading but the table. */
const lookUpIn = (table: Promise<PropertyTable>) => async (record: number) => propertiesIn(await table, record);

export const ifc: LargeReader = {
  name: 'IFC',
  entry: 'ifc',
  detect: isIfc,
  async read(bytes, context, files) {
    const { signal } = context;
    const nodes = new IfcNodes();
    const showMore = previewer(() => nodes.takePreview(), context);
    const summary = Promise.withResolvers<Summary>();
    const onMessage = (message: IfcMessage): void => {
      if (!('products' in message)) return summary.resolve(message);
      nodes.add(message);
      for (const problem of message.problems) context.report(problem);
      context.progress(message.progress);
      void showMore(message.progress);
    };
    // The worker goes on to collect the properties while the model is drawn.
    const table = runJob<typeof job>({ url: files.worker }, { bytes, files }, { signal, onMessage });
    table.catch(summary.reject);
    return { ...(await summary.promise), nodes: await nodes.takeTree(lookUpIn(table), createSlices(signal)) };
  },
};
