import assert from 'node:assert/strict';
import { test } from 'node:test';
import { judge } from './report.mjs';

const scene = { count: 10, references: ['three-instanced'], goals: { mount: { aframe: 12, three: 2 }, orbit: 10 } };
const rows = {
  d3: { mount: 10, orbit: 2 },
  'three-webgl': { mount: 30, orbit: 10 },
  'three-webgpu': { mount: 20, orbit: 40 },
  'three-instanced': { mount: 1, orbit: 1 },
  aframe: { mount: 200 },
};

test('goals are judged against the best matching peer, never a reference', () => {
  assert.deepEqual(
    judge(scene, 10, rows).goals.map(({ peer, ratio, met }) => [peer, ratio, met]),
    [
      ['aframe', 20, true],
      ['three-webgpu', 2, true],
      ['three-webgl', 5, false],
    ],
  );
});

test('at another count there are ratios but no goals', () => {
  const { ratios, goals } = judge(scene, 11, rows);
  assert.deepEqual([ratios.map(({ ratio }) => ratio), goals], [[2, 5], []]);
});
