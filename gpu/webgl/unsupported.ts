// What a store holds that the fallback leaves out. The manual has a table of these names.
import type { Decal } from '../../src/decals/decal.js';
import type { Light } from '../../src/lights/light.js';
import type { Line } from '../../src/lines/line.js';
import type { PointCloud } from '../../src/points/cloud.js';
import type { Store } from '../../src/scene/store.js';
import { MAX_SHADOWS } from './lights.js';
import { MAX_LIGHTS } from './materials.glsl.js';

export function unsupportedIn(store: Store): Set<string> {
  const names = new Set<string>();
  const lights: Light[] = [];
  for (let row = 0; row < store.size; row++) {
    const content = store.shown(row);
    if (!content) continue;
    const { kind, triangles } = content;
    const { material, clip, capStipple } = store.style[row];
    if (kind === 'light' && (content as Light).type !== 'ambient') lights.push(content as Light);
    if (kind === 'particles') names.add('particles');
    if (kind === 'line' && (content as Line).stroke.join !== 'round') names.add('join');
    if (kind === 'points' && (content as PointCloud).look.readings) names.add('eye-dome');
    if (kind === 'decal' && (content as Decal).paint.picture && (content as Decal).paint.onStroke) names.add('stroke-image');
    if (triangles && material?.layers?.transmission) names.add('refraction');
    if (triangles && material?.layers?.anisotropy) names.add('anisotropy');
    if (triangles && clip && capStipple !== 'none') names.add('cap-stipple');
  }
  if (lights.length >= MAX_LIGHTS) names.add('many-lights');
  if (lights.filter(({ shadow }) => shadow).length > MAX_SHADOWS) names.add('many-shadows');
  return names;
}
