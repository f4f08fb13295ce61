// The things on show, and their materials as a glTF file would give them. Colours are linear.
import { gltfOf, lathe } from './surfaces.js';

const { sin, cos, abs, PI } = Math;

const material = (color, metallicFactor, roughnessFactor, extensions) => ({
  pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor, roughnessFactor },
  extensions: Object.fromEntries(Object.entries(extensions).map(([name, values]) => [`KHR_materials_${name}`, values])),
});

const velvet = (color, sheenColorFactor) =>
  material(color, 0, 0.8, {
    sheen: { sheenColorFactor, sheenRoughnessFactor: 0.45 },
    specular: { specularColorFactor: sheenColorFactor },
  });

const glass = (thicknessFactor, attenuationColor, roughness = 0, more = {}) =>
  material([1, 1, 1], 0, roughness, {
    transmission: { transmissionFactor: 1 },
    volume: { thicknessFactor, attenuationColor, attenuationDistance: thicknessFactor },
    ...more,
  });

const PAINT = material([0.46, 0.006, 0.014], 0.7, 0.42, { clearcoat: { clearcoatFactor: 1 } });
const BRASS = material([0.91, 0.66, 0.27], 1, 0.2, { anisotropy: { anisotropyStrength: 0.45, anisotropyRotation: PI / 2 } });
const PEARL = material([0.62, 0.6, 0.62], 1, 0.16, {
  iridescence: { iridescenceFactor: 1, iridescenceIor: 1.6, iridescenceThicknessMaximum: 420 },
});

/** Reads pairs of a radius and a height. */
const outline = (text) => text.split(',').map((pair) => pair.trim().split(' ').map(Number));

const ball = (radius) => (u, v) =>
  [sin(v * PI) * sin(u * 2 * PI), 1 - cos(v * PI), sin(v * PI) * cos(u * 2 * PI)].map((part) => part * radius);

function curtain(u, v) {
  const angle = (u - 0.5) * 3.4;
  const folds = sin(u * 150 + 2.2 * sin(u * 37 + v * 1.5)) + 0.45 * sin(u * 263 - v * 3);
  const radius = 6.4 + folds * (0.2 - v * 0.07);
  return [radius * sin(angle) * 1.25, v * 8 - 0.1, 3.2 - radius * cos(angle)];
}

function cushion(u, v) {
  const [angle, round] = [u * 2 * PI, sin(v * PI) ** 0.7];
  const pleats = 1 - 0.09 * (1 - abs(sin(angle * 7))) ** 1.5;
  const height = -cos(v * PI) * 0.3 * pleats * (1 - 0.6 * Math.exp(-7 * round * round));
  return [0.92 * round * pleats * sin(angle), 0.25 + height, 0.92 * round * pleats * cos(angle)];
}

export const stillLife = () =>
  gltfOf([
    {
      name: 'curtain',
      point: curtain,
      grid: [480, 16],
      material: { ...velvet([0.004, 0.05, 0.07], [0.1, 0.55, 0.62]), doubleSided: true },
    },
    {
      name: 'vase',
      translation: [-1, 0, -1],
      point: lathe(
        outline('0 0, 0.42 0, 0.42 0.05, 0.55 0.5, 0.98 1.4, 0.8 2.05, 0.22 2.3, 0.2 2.7, 0.42 2.95, 0.34 2.98, 0.14 2.7, 0 2.3'),
      ),
      grid: [64, 96],
      material: PAINT,
    },
    {
      name: 'decanter',
      translation: [0.4, 0, 0.15],
      point: lathe(
        outline('0 0, 0.6 0, 0.85 0.1, 0.85 0.75, 0.4 1.25, 0.16 1.5, 0.15 2, 0.3 2.1, 0.06 2.14, 0.26 2.35, 0.2 2.58, 0 2.62'),
        (angle, v) => 1 + 0.03 * sin(angle * 12 + v * 26) * Math.exp(-(((v - 0.3) * 6) ** 2)),
      ),
      grid: [120, 96],
      material: glass(1.1, [0.72, 0.93, 0.98]),
    },
    {
      name: 'cushion',
      translation: [2.35, 0, 0.35],
      point: cushion,
      grid: [140, 40],
      material: velvet([0.1, 0.006, 0.09], [0.9, 0.35, 0.75]),
    },
    {
      name: 'orb',
      translation: [2.35, 0.4, 0.35],
      point: ball(0.55),
      material: glass(1.1, [0.94, 0.98, 1], 0, { dispersion: { dispersion: 2 } }),
    },
    {
      name: 'tumbler',
      translation: [-1.05, 0, 1.25],
      point: lathe(
        outline('0 0, 0.3 0, 0.36 0.02, 0.44 0.45, 0.42 0.98, 0.42 1, 0.38 1, 0.38 0.98, 0.39 0.45, 0.28 0.14, 0 0.12'),
      ),
      material: glass(0.15, [0.98, 0.78, 0.36], 0.3),
    },
    {
      name: 'bowl',
      translation: [-2.65, 0, 0.45],
      point: lathe(outline('0 0, 0.36 0, 0.36 0.06, 0.3 0.1, 0.75 0.25, 0.9 0.66, 0.9 0.7, 0.85 0.7, 0.7 0.3, 0.3 0.17, 0 0.16')),
      material: BRASS,
    },
    { name: 'pearl', translation: [-2.65, 0.17, 0.45], point: ball(0.45), material: PEARL },
    { name: 'bead', translation: [1.35, 0, 1.5], point: ball(0.2), grid: [32, 24], material: PEARL },
  ]);
