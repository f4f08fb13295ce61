// The attributes of <d3-scene> that turn on the passes of gpu/effects/.
import type { FrameRequest } from '../../gpu/frame.js';
import type { Vec2 } from '../../src/math/types.js';
import { boolean, type Kind, nonNegative, vector } from '../../src/values/kinds.js';
import { LateCode } from '../core/late-code.js';
import type { LeaseHolder } from '../core/leases.js';

const onOrRadius: Kind<boolean | number> & { input: string } = {
  type: 'boolean or number',
  input: 'BooleanInput | NumberInput',
  expected: 'no value, or a radius of 0 or more',
  readsEmpty: true,
  read: (value) =>
    typeof value === 'boolean' || (typeof value === 'string' && /^\s*(true|false)?\s*$/i.test(value))
      ? boolean.read(value)
      : nonNegative.read(value),
};

const distances = vector<Vec2>(2, 'a near and a far distance, in that order', { holds: ([near, far]) => near <= far });

export const effectAttributes = {
  ambientOcclusion: { kind: onOrRadius, initial: false, dirties: 0, doc: 'Darkens corners and gaps. A number is its radius.' },
  groundShadow: { kind: boolean, initial: false, dirties: 0, doc: 'A soft shadow under the content, on its lowest level.' },
  fog: { kind: distances, dirties: 0, doc: 'Things fade into the background between these two distances from the camera.' },
  skybox: { kind: boolean, initial: false, dirties: 0, doc: 'Draws the `environment` as the background.' },
};

export const effectsCode = new LateCode('effects', () => import('../../gpu/effects/effects.js'));

export type Effects = Pick<FrameRequest, keyof typeof effectAttributes>;

/** Their part of a frame's request. It starts to load their code if any is on. */
export function effectsOf(scene: LeaseHolder, { ambientOcclusion, groundShadow, fog, skybox }: Effects): Effects {
  if (ambientOcclusion || groundShadow || fog || skybox) effectsCode.use(scene, 0);
  return { ambientOcclusion, groundShadow, fog, skybox };
}
