import { Billboards } from '../labels/billboards.js';
import type { Feature } from '../painter.js';
import { RepeatedBillboards } from './billboards.js';
import { RepeatedShapes } from './shapes.js';

export const instanceFeature: Feature = {
  painters: { billboard: Billboards, 'repeated surface': RepeatedShapes, 'repeated billboard': RepeatedBillboards },
};
