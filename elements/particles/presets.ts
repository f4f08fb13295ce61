// In metres. None is purely additive, since added light does not show on a white page.
import type { Settings } from '../../src/particles/settings.js';
import type { Shape } from './pictures.js';

interface Preset {
  readonly values: Partial<Settings> & { readonly colors: readonly string[] };
  /** Its image while there is no `src`. */
  readonly shape?: Shape;
  /** How much of its light is added rather than laid over, while there is no `blend`. */
  readonly glow?: number;
}

export const PRESETS: Record<string, Preset> = {
  fire: {
    shape: 'flame',
    glow: 0.35,
    values: {
      rate: 170, lifetime: '0.6..1.15', emitter: 'disc', emitterSize: [0.55, 0.55, 0.55], spread: 10, speed: '0.3..0.8',
      gravity: [0, 2.2, 0], drag: 0.6, turbulence: 0.2, spin: '-120..120', softness: 0.12,
      sizes: ['0.25..0.35', '0.4..0.6', '0.3..0.48', '0.18..0.32', '0.04..0.12'],
      colors: ['#ffd86000', '#ffd257b0', '#ffa526b0', '#ff7a14a0', '#f04a0c80', '#b8260850', '#50140800'],
    },
  },
  smoke: {
    shape: 'puff',
    values: {
      rate: 26, lifetime: '3..4.5', emitter: 'disc', emitterSize: [0.25, 0.25, 0.25], spread: 13, speed: '0.7..1',
      gravity: [0.07, 0.2, 0], drag: 0.45, turbulence: 0.3, spin: '-30..30', softness: 0.3,
      sizes: ['0.25..0.35', '0.6..0.9', '0.9..1.3', '1.2..1.7'],
      colors: ['#70737a00', '#7b7e85a0', '#898c9380', '#95989f60', '#9fa2a948', '#a7aab130', '#adb0b618', '#b0b3b900'],
    },
  },
  sparks: {
    glow: 0.15,
    values: {
      rate: 260, lifetime: '0.5..1.3', spread: 32, speed: '2.5..6', gravity: [0, -7, 0], drag: 0.9, facing: 'velocity',
      sizes: ['0.025..0.045', '0.02..0.035', '0.01..0.02'],
      colors: ['#ffe08a', '#ffb52e', '#ff8c14', '#f4600c', '#c8300800'],
    },
  },
  snow: {
    shape: 'flake',
    values: {
      rate: 320, lifetime: '4..6', emitter: 'box', emitterSize: [10, 5, 10], direction: [0.15, -1, 0], spread: 18, speed: '0.45..0.9',
      turbulence: 0.3, spin: '-60..60', softness: 0.05,
      sizes: ['0.06..0.16'],
      colors: ['#fff0', '#fff', '#fff', '#fff', '#fff', '#fff', '#fff', '#fff', '#fff0'],
    },
  },
  rain: {
    values: {
      rate: 2600, lifetime: '0.35..0.5', emitter: 'box', emitterSize: [10, 5, 10], direction: [0.14, -1, 0], spread: 1.5, speed: '8..12',
      facing: 'velocity',
      sizes: ['0.012..0.026'],
      colors: ['#6f97c400', '#6f97c4e0', '#6f97c4e0', '#6f97c4e0', '#6f97c400'],
    },
  },
};
