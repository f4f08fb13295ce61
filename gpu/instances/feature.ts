import type { Feature } from '../painter.js';
import { RepeatedBillboards } from './billboards.js';
import { RepeatedShapes } from './shapes.js';

export const instanceFeature: Feature = {
  painters: { 'repeated surface': RepeatedShapes, 'repeated billboard': RepeatedBillboards },
};
