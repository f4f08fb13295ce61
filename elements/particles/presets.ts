// In metres. None is purely additive, since added light does not show on a white page.
import type { Settings } from '../../src/particles/settings.js';
import type { Shape } from './textures.js';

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
    glow: 0.32,
    values: {
      rate: 80,
      lifetime: '0.55..1',
      emitter: 'disc',
      emitterSize: [0.55, 0.55, 0.55],
      spread: 11,
      speed: '0.4..0.8',
      gravity: [0, 2, 0],
      drag: 0.6,
      turbulence: 0.17,
      softness: 0.1,
      facing: 'velocity',
      sizes: ['0.3..0.4', '0.55..0.8', '0.5..0.8', '0.35..0.6', '0.15..0.3'],
      colors: ['#ffd87000', '#ffdc78c0', '#ffc040b8', '#ff9c24b0', '#ff7414a0', '#f04c0c78', '#c8280800'],
    },
  },
  smoke: {
    shape: 'puff',
    values: {
      rate: 24,
      lifetime: '3.5..4.5',
      emitter: 'disc',
      emitterSize: [0.2, 0.2, 0.2],
      spread: 11,
      speed: '0.8..1.1',
      gravity: [0.1, 0.3, 0],
      drag: 0.4,
      turbulence: 0.32,
      spin: '-30..30',
      softness: 0.3,
      sizes: ['0.25..0.35', '0.6..0.9', '0.9..1.4', '1.3..1.9'],
      colors: ['#80838a00', '#8b8e95b0', '#989ba290', '#a4a7ae70', '#aeb1b858', '#b6b9c040', '#bcbfc528', '#c0c3c900'],
    },
  },
  sparks: {
    values: {
      rate: 300,
      lifetime: '0.7..1.1',
      spread: 36,
      speed: '2.5..6.5',
      gravity: [0, -7, 0],
      drag: 0.7,
      facing: 'velocity',
      sizes: ['0.03..0.05', '0.025..0.045', '0.015..0.03'],
      colors: ['#ffd86a', '#ffb52e', '#ff9418', '#f8700e', '#e84c0a', '#c8300800'],
    },
  },
  snow: {
    shape: 'flake',
    values: {
      rate: 320,
      lifetime: '4..5',
      emitter: 'box',
      emitterSize: [10, 6, 10],
      direction: [0.15, -1, 0],
      spread: 18,
      speed: '0.45..0.8',
      turbulence: 0.3,
      spin: '-60..60',
      softness: 0.05,
      sizes: ['0.07..0.18'],
      colors: ['#fff0', '#fff', '#fff', '#fff', '#fff', '#fff', '#fff', '#fff', '#fff0'],
    },
  },
  rain: {
    values: {
      rate: 2600,
      lifetime: '0.25..0.35',
      emitter: 'box',
      emitterSize: [10, 6, 10],
      direction: [0.14, -1, 0],
      spread: 1.5,
      speed: '9..13',
      facing: 'velocity',
      sizes: ['0.014..0.032'],
      colors: ['#6c98cc00', '#6c98cce8', '#6c98cce8', '#6c98cce8', '#6c98cce8', '#6c98cc00'],
    },
  },
};
