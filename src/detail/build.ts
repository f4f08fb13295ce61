// Builds a mesh's whole levels, or its clusters, in steps. Both come of the same rounds, which clusters.ts describes.
import { BOX, clearBox, growBox } from '../math/boxes.js';
import { inSteps } from '../picking/hierarchy.js';
import { type ClusteredMesh, NO_GROUP } from './clusters.js';
import { lowsOf } from './horizon.js';
import type { Level } from './level.js';
import { partition } from './partition.js';
import { groupSimplifier, type Simplifier } from './simplify.js';
import type { Source } from './source.js';
import { LOCKED, type Surface, surfaceOf } from './surface.js';

/** A group makes about this many triangles. Fewer would be mostly border; more would span near and far, and a terrain's hills. */
const MADE_TRIANGLES = { mesh: 1024, terrain: 512 };
const FEWEST_TRIANGLES = 32;
const MAX_BUILT_LEVELS = 5;
/** A group that must keep more of its triangles is left as it is. */
const MAX_KEPT = 0.8;

interface Group {
  readonly taken: Uint32Array;
  /** For each triangle taken, the number of the group that made it. */
  readonly makers: Int32Array;
  made?: Uint32Array;
  /** Of what it made, from the mesh itself. */
  error: number;
}

function* joined(lists: readonly Uint32Array[]): Generator<void, Uint32Array> {
  const all = new Uint32Array(lists.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const list of lists) {
    all.set(list, end);
    end += list.length;
    yield;
  }
  return all;
}

function* groupsOf({ positions }: Surface, indices: Uint32Array, makers: Int32Array, size: number, turn: number) {
  const { order, starts } = yield* partition(positions, indices, size, turn);
  const groups: Group[] = [];
  for (let index = 1; index < starts.length; index++) {
    const triangles = order.subarray(starts[index - 1], starts[index]);
    const group = { taken: new Uint32Array(triangles.length * 3), makers: new Int32Array(triangles.length), error: Infinity };
    triangles.forEach((triangle, at) => {
      group.makers[at] = makers[triangle];
      for (let corner = 0; corner < 3; corner++) group.taken[at * 3 + corner] = indices[triangle * 3 + corner];
    });
    groups.push(group);
    yield;
  }
  return groups;
}

/** Locks the places that groups share, and no others. */
function* lockBorders({ places, flags }: Surface, groups: readonly Group[]): Generator<void> {
  const owners = new Uint32Array(places.length);
  yield* inSteps(flags.length, (from, to) => {
    for (let place = from; place < to; place++) flags[place] &= ~LOCKED;
  });
  for (const [index, { taken }] of groups.entries()) {
    for (let at = 0; at < taken.length; at++) {
      const place = places[taken[at]];
      if ((owners[place] ||= index + 1) !== index + 1) flags[place] |= LOCKED;
    }
    yield;
  }
}

/** The groups of each round. Those of the last make nothing. `shareOf` gives how much each round is to keep. */
function* roundsOf(simplifier: Simplifier, surface: Surface, source: Source, shareOf: (round: number) => number) {
  const simplify = groupSimplifier(simplifier, surface, source.clustered && !source.columns);
  const size = MADE_TRIANGLES[source.columns ? 'terrain' : 'mesh'];
  const rounds: Group[][] = [];
  const all: Group[] = [];
  let { indices, budget } = source;
  let makers = new Int32Array(indices.length / 3).fill(NO_GROUP);
  while (indices.length) {
    const share = shareOf(rounds.length);
    const groups = yield* groupsOf(surface, indices, makers, size / share, rounds.length);
    yield* lockBorders(surface, [...all.filter(({ made }) => !made), ...groups]);
    rounds.push(groups);
    const madeBy: number[] = [];
    for (const group of groups) {
      const { taken } = group;
      const number = all.push(group) - 1;
      if (taken.length < FEWEST_TRIANGLES * 3) continue;
      const { indices: made, error } = simplify(taken, share);
      yield;
      if (made.length > Math.min(taken.length * MAX_KEPT, budget) || !(error < Infinity)) continue;
      const before = group.makers.reduce((most, maker) => (maker === NO_GROUP ? most : Math.max(most, all[maker].error)), 0);
      // The errors of two rounds seldom lie in one place and point one way.
      Object.assign(group, { made, error: Math.hypot(before, error) });
      budget -= made.length;
      madeBy.push(number);
    }
    indices = yield* joined(madeBy.map((number) => all[number].made!));
    makers = new Int32Array(indices.length / 3);
    let end = 0;
    for (const number of madeBy) makers.fill(number, end, (end += all[number].made!.length / 3));
  }
  return rounds;
}

export function* buildLevels(simplifier: Simplifier, source: Source): Generator<void, Level[]> {
  const levels: Level[] = [];
  const kept: Uint32Array[] = [];
  let { budget } = source;
  let error = 0;
  for (const groups of yield* roundsOf(simplifier, yield* surfaceOf(source), source, () => 1 / 4)) {
    const simplified = groups.filter(({ made }) => made);
    kept.push(...groups.filter(({ made }) => !made).map(({ taken }) => taken));
    error = Math.max(error, ...simplified.map((group) => group.error));
    const indices = yield* joined([...kept, ...simplified.map(({ made }) => made!)]);
    const finer = levels.at(-1) ?? source;
    if (!indices.length || indices.length > Math.min(finer.indices.length * MAX_KEPT, budget)) continue;
    budget -= indices.length;
    levels.push({ indices, error });
  }
  return levels.slice(0, MAX_BUILT_LEVELS);
}

function boxOf(positions: Float32Array, indices: Uint32Array): Float64Array {
  const box = clearBox(new Float64Array(BOX));
  for (let at = 0; at < indices.length; at++) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[indices[at] * 3 + axis];
      if (value < box[axis]) box[axis] = value;
      if (value > box[axis + 3]) box[axis + 3] = value;
    }
  }
  return box;
}

/** The triangles of a hole are shrunk to points. */
function hasHoles(indices: Uint32Array): boolean {
  for (let at = 0; at < indices.length; at += 3) if (indices[at] === indices[at + 1]) return true;
  return false;
}

export function* buildClusters(simplifier: Simplifier, source: Source): Generator<void, ClusteredMesh> {
  const lows = source.columns && !hasHoles(source.indices) ? yield* lowsOf(source.positions, source.columns) : undefined;
  const surface = yield* surfaceOf(source);
  // Halving suits a view more closely, and after the first round costs little memory. A terrain's large vertices leave it more.
  const firstShare = source.columns ? 1 / 3 : 1 / 4;
  const groups = (yield* roundsOf(simplifier, surface, source, (round) => (round ? 1 / 2 : firstShare))).flat();
  const groupBoxes = new Float64Array(groups.length * BOX);
  const [boxes, makers, takers, starts]: number[][] = [[], [], [], [0]];
  for (const [number, group] of groups.entries()) {
    clearBox(groupBoxes, number * BOX);
    for (let first = 0, end = 0; first < group.makers.length; first = end) {
      while (group.makers[end] === group.makers[first]) end++;
      const box = boxOf(surface.positions, group.taken.subarray(first * 3, end * 3));
      growBox(groupBoxes, box, 0, number * BOX);
      boxes.push(...box);
      makers.push(group.makers[first]);
      takers.push(number);
      starts.push(starts.at(-1)! + (end - first) * 3);
    }
    yield;
  }
  const clusters = {
    stretch: source.stretch,
    lows,
    groupBoxes,
    errors: Float64Array.from(groups, ({ error }) => error),
    boxes: Float64Array.from(boxes),
    makers: Int32Array.from(makers),
    takers: Int32Array.from(takers),
    starts: Uint32Array.from(starts),
  };
  return { clusters, indices: yield* joined(groups.map(({ taken }) => taken)) };
}
