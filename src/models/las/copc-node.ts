// Unpacks one node of a COPC file, which is one chunk of LAZ. It runs in a worker.
import type { Vec3 } from '../../math/types.js';
import type { JobContext } from '../decoders/serve.js';
import type { Bytes } from '../types.js';
import type { PointLayout } from './header.js';
import { withChunk } from './laz.js';
import { type Points, readPoints, STEP_POINTS } from './points.js';

export interface CopcNode {
  readonly bytes: Bytes;
  readonly count: number;
  readonly layout: PointLayout;
  readonly metres: Vec3;
  /** That of the file's first node, so that all are read alike. */
  readonly colorBits?: number;
}

export const readCopcNode = ({ bytes, count, layout, metres, colorBits }: CopcNode, { pause }: JobContext): Promise<Points> =>
  withChunk(bytes, layout, STEP_POINTS, (next) => readPoints(next, layout, count, { metres, colorBits, pause }));
