// STL, OBJ and PLY do not say whether backs are drawn, and exporters keep to no winding. So both sides are, unless a part
// proves to be a solid: closed, and facing out. Then its backs can never show, and a section through it is capped.
import { closedTestSteps } from '../geometry/closed.js';
import { cached } from '../math/arrays.js';
import type { Slices } from '../slices.js';
import type { Material, ModelNode, Primitive } from './types.js';

async function isSolid(primitives: Primitive[], slices: Slices): Promise<boolean> {
  const steps = closedTestSteps(primitives);
  let step;
  while (!(step = steps.next()).done) await slices.each(...step.value);
  return step.value;
}

export async function showBacksOfShells(nodes: ModelNode[], slices: Slices): Promise<void> {
  const twoSided = new Map<Material | undefined, Material>();
  for (const node of nodes) {
    const surfaces = node.primitives.filter(({ topology }) => topology === 'triangles');
    if (await isSolid(surfaces, slices)) continue;
    for (const each of surfaces) each.material = cached(twoSided, each.material, () => ({ ...each.material, doubleSided: true }));
  }
}
