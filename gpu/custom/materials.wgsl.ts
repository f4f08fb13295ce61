import { TICKS_PER_SECOND } from '../../src/math/clock.js';
import { MAX_PARAMS } from '../../src/scene/custom-material.js';
import { CELL } from '../common.wgsl.js';
import { CUSTOM } from '../surfaces/surface.wgsl.js';
import { surfaceStructWgsl, withPrefix } from './source.js';

/** Gives `customize`, from each material's text by the number of its case. */
export const customizeWgsl = (sources: ReadonlyMap<number, string>): string => /* wgsl */ `
${surfaceStructWgsl('CustomSurface')}
${[...sources].map(([number, source]) => withPrefix(source, `custom${number}_`, 'CustomSurface')).join('\n')}

fn customize(surface: ptr<function, Surface>, pbr: ptr<function, Pbr>, material: u32, features: u32) {
  if (!has(features, ${CUSTOM}u)) { return; }
  let entry = materials[material].custom;
  let world = (*surface).position + frame.offset + vec3f(frame.cell) * ${CELL}.0;
  var given = CustomSurface(
    (*surface).color, (*pbr).emissive, (*pbr).roughness, (*pbr).metalness, (*pbr).normal,
    world, customInputs.xyz, (*surface).uv.xy, customInputs.w, f32(frame.ticks) / ${TICKS_PER_SECOND}.0,
    array(${Array.from({ length: MAX_PARAMS }, (_, at) => `materials[entry].maps[${at >> 2}][${at & 3}]`)}),
  );
  switch (materials[entry].custom) {
    ${[...sources.keys()].map((number) => `case ${number}u: { given = custom${number}_surface(given); }`).join('\n')}
    default: {}
  }
  (*surface).color = saturate(given.color);
  (*pbr).emissive = max(given.emissive, vec3f());
  (*pbr).roughness = saturate(given.roughness);
  (*pbr).metalness = saturate(given.metalness);
  if (dot(given.normal, given.normal) > 0.0) { (*pbr).normal = normalize(given.normal); }
}
`;
