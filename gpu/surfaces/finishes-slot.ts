import type { writeMaterial } from './finishes.js';
import type { glossWgsl } from './finishes.wgsl.js';
import type { Maps } from './maps.js';

/** What materials other than the default need. finishes.ts fills it in as it loads, and see-through.ts adds `Maps`. */
export const finishes: { write?: typeof writeMaterial; materialWgsl?: string; glossWgsl?: typeof glossWgsl; Maps?: typeof Maps } =
  {};
