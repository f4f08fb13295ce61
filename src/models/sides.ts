// STL, OBJ and PLY do not say whether back faces are drawn, and exporters keep to no winding. So they are, unless a part proves to be
// closed and facing out, when they can never show and a section through it is capped; or to have every face twice, once each way.
import { closedTestSteps } from '../geometry/closed.js';
import { cached } from '../math/arrays.js';
import { boundsOfPoints } from '../math/boxes.js';
import type { Slices } from '../slices.js';
import type { Material, ModelNode, Primitive } from './types.js';

export async function hidesBackFaces(primitives: Primitive[], slices: Slices): Promise<boolean> {
  const steps = closedTestSteps(primitives);
  let step;
  while (!(step = steps.next()).done) await slices.each(...step.value);
  const volume = step.value;
  if (!(volume < 0)) return volume >= 0;
  // Doubled faces enclose nothing, but for rounding.
  const { min, max } = boundsOfPoints(primitives[0].positions)!;
  return -volume < 1e-6 * Math.max(...max.map((end, axis) => end - min[axis])) ** 3;
}

export async function markDoubleSided(nodes: ModelNode[], slices: Slices): Promise<void> {
  const twoSided = new Map<Material | undefined, Material>();
  for (const node of nodes) {
    const surfaces = node.primitives.filter(({ topology }) => topology === 'triangles');
    if (await hidesBackFaces(surfaces, slices)) continue;
    for (const each of surfaces) each.material = cached(twoSided, each.material, () => ({ ...each.material, doubleSided: true }));
  }
}
