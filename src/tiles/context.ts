import type { Site } from '../geo/site.js';
import type { Bytes, Model, ReadContext } from '../models/types.js';
import type { Requests } from './requests.js';

/** What a tileset or a point cloud is opened with. */
export interface SourceContext {
  readonly requests: Requests;
  readonly site?: Site;
  readGltf(bytes: Bytes, context: Omit<ReadContext, 'gpuFeatures'>): Promise<Model>;
  /** Of a fault that the tiles are drawn in spite of. Only the first of each kind is passed on. */
  report(kind: string, problem: string): void;
}

/** For what a tile is drawn without, such as a texture. */
export const reportIncomplete = ({ report }: Pick<SourceContext, 'report'>, problem: string): void =>
  report('incomplete', `in a tile, ${problem}`);
