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

test('a limit is judged for the contender that it names, if that column was measured', () => {
  const limits = { d3: { mount: 10, orbit: 1, pick: 0 }, 'd3-small': { mount: 10 } };
  assert.deepEqual(judge({ ...scene, limits }, 10, rows).limits, [
    { who: 'd3', column: 'mount', limit: 10, met: true },
    { who: 'd3', column: 'orbit', limit: 1, met: false },
  ]);
});
