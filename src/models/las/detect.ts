import { startOf } from '../files.js';

export const isLas = (bytes: Uint8Array): boolean => startOf(bytes, 4) === 'LASF';
