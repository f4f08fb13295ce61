// The attributes of <d3-scene> that turn on the passes of gpu/effects/.
import type { FrameRequest } from '../../gpu/frame.js';
import type { Vec2 } from '../../src/math/types.js';
import { boolean, nonNegative, orSwitch, vector } from '../../src/values/kinds.js';
import type { HasValues } from '../core/attributes.js';
import { image, pictureOf } from '../core/images.js';
import { effectsCode } from '../core/late-features.js';
import type { LeaseHolder } from '../core/leases.js';

const onOrRadius = orSwitch(nonNegative, 'no value, or a radius of 0 or more');
const distances = vector<Vec2>(2, 'a near and a far distance, in that order', { holds: ([near, far]) => near <= far });

export const effectAttributes = {
  environment: { kind: image, dirties: 0, doc: 'An equirectangular image, or .hdr file, that lights the scene.' },
  ambientOcclusion: { kind: onOrRadius, initial: false, dirties: 0, doc: 'Darkens corners and gaps. A number is its radius.' },
  groundShadow: { kind: boolean, initial: false, dirties: 0, doc: 'A soft shadow under the content, on its lowest level.' },
  fog: { kind: distances, dirties: 0, doc: 'Things fade into the background between these two distances from the camera.' },
  skybox: { kind: boolean, initial: false, dirties: 0, doc: 'Draws the `environment` as the background.' },
};

type Effects = Pick<FrameRequest, keyof typeof effectAttributes>;
type Scene = LeaseHolder & HasValues<typeof effectAttributes>;

/** Starts to load their code if any is on, and gives it once it has come. */
export function loadEffects(scene: Scene): typeof effectsCode.module {
  const { environment, ambientOcclusion, groundShadow, fog, skybox } = scene.parsed;
  return environment || ambientOcclusion || groundShadow || fog || skybox ? effectsCode.use(scene, 0) : undefined;
}

/** Their part of a frame's request. Until their code comes there is no environment, so the studio lights the scene. */
export function effectsOf(scene: Scene): Effects {
  const code = loadEffects(scene);
  const { ambientOcclusion, groundShadow, fog, skybox } = scene.parsed;
  const environment = code && pictureOf(scene, 'environment', code.decodeRadiance);
  return { environment, ambientOcclusion, groundShadow, fog, skybox };
}
