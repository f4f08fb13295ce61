// The names that gpu/labels and elements/labels/pins.ts still import.
import { LabelVisibility } from './visibility.js';

export { originOf } from '../math/affine.js';
export { CASTS_PER_FRAME, LabelVisibility as Sight } from './visibility.js';
export const sights = { get: LabelVisibility.main };
