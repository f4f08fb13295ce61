// What occt-import-js alone makes of a whole STEP or IGES file, as three.js meshes, with its solids counted.
import * as THREE from 'three';
import { loadOcct } from '../support/occt.js';
import { bytesAt, upright } from './prints-and-scans.js';

/** Finer than the comparison can see. */
const SETTINGS = { linearDeflection: 0.0005, angularDeflection: 0.2 };

export async function loadStep(url) {
  const { meshes } = (await loadOcct()).ReadFile(/\.ige?s$/i.test(url) ? 'iges' : 'step', await bytesAt(url), SETTINGS);
  const group = new THREE.Group();
  for (const { attributes, index, color = [1, 1, 1] } of meshes) {
    const geometry = new THREE.BufferGeometry().setIndex(index.array);
    for (const [name, { array }] of Object.entries(attributes))
      geometry.setAttribute(name, new THREE.Float32BufferAttribute(array, 3));
    group.add(
      new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color: new THREE.Color(...color), side: THREE.DoubleSide })),
    );
  }
  return { scene: upright(group, 0.001), solids: meshes.length };
}
