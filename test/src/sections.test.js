import { expect } from 'chai';
import fc from 'fast-check';
import { Geometry } from '../../src/geometry/geometry.js';
import { AFFINE, setEuler } from '../../src/math/affine.js';
import { TRANSFORM } from '../../src/scene/changes.js';
import { Store } from '../../src/scene/store.js';
import { ROOT } from '../../src/scene/tree.js';
import { Sections } from '../../src/sections/sections.js';
import { BLACK } from '../../src/values/color.js';
import { expectNear } from '../support/near.js';
import { boxFaces, flipped, prismFaces, shrunk, split } from '../support/solids.js';

const meshOf = (faces) => new Geometry({ positions: Float32Array.from(faces.flat(3)) });

/** Each list of faces is a mesh, under a node of its own. */
function cut(meshes, planes = [0, 1, 0, 0.1], style = {}) {
  const store = new Store();
  const top = store.add(ROOT);
  const setPlanes = (list) =>
    store.setStyle(top, { edges: BLACK, ...style, clip: { row: top, planes: Float64Array.from(list) } });
  setPlanes(planes);
  const nodes = meshes.map((faces) => {
    const node = store.add(top);
    store.setContent(store.add(node), meshOf(faces));
    return node;
  });
  const sections = new Sections(store);
  const all = () => (sections.update(), [...sections.all.values()]);
  return { store, top, nodes, sections, setPlanes, all, area: () => areaOf(all()), outline: () => outlineOf(all()) };
}

function areaOf(sections) {
  let sum = 0;
  for (const { points: p, triangles } of sections.flatMap(({ caps }) => caps.map(({ fill }) => fill))) {
    for (let at = 0; at < triangles.length; at += 3) {
      const [a, b, c] = triangles.slice(at, at + 3).map((point) => point * 2);
      sum += Math.abs((p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[a])) / 2;
    }
  }
  return sum;
}

function outlineOf(sections) {
  const p = sections.flatMap(({ outlines }) => [...outlines.values()].flat());
  let sum = 0;
  for (let at = 0; at < p.length; at += 6) sum += Math.hypot(p[at + 3] - p[at], p[at + 4] - p[at + 1], p[at + 5] - p[at + 2]);
  return sum;
}

const SIDES = boxFaces().filter((face) => face.flat().some(([, y]) => y !== face[0][0][1]));
const HOLLOW = [...boxFaces(), ...boxFaces([1, 1, 1]).map(flipped)];

describe('sections', () => {
  it('have the area that a mirrored, turned and stretched box has, however it is flawed or divided', () => {
    const flags = fc.array(fc.boolean(), { minLength: 6, maxLength: 6 });
    const part = fc.integer({ min: -180, max: 180 });
    const flaws = fc.record({ flips: flags, splits: flags, gap: fc.constantFrom(0, 1e-5, 1e-3), apart: fc.boolean() });
    fc.assert(
      fc.property(flaws, fc.tuple(part, part, part), fc.constantFrom(3, -0.5), (flaw, turn, stretch) => {
        const faces = boxFaces().map((face, at) => {
          const flawed = shrunk(flaw.splits[at] ? split(face) : face, flaw.gap);
          return flaw.flips[at] && at ? flipped(flawed) : flawed;
        });
        const { store, top, area } = cut(flaw.apart ? faces.map((face) => [face]) : [faces], [0.2, 1, 0.3, 0.1]);
        setEuler(store.local, top * AFFINE, ...turn);
        for (let at = 0; at < 9; at++) store.local[top * AFFINE + at] *= stretch;
        store.touch(top, TRANSFORM);
        expect(area() / stretch ** 2).to.be.closeTo(4 * Math.hypot(0.2, 1, 0.3), 1e-5 + flaw.gap * 4);
      }),
    );
  });

  it('leave a hollow open, even if its faces look the wrong way, are doubled, or are pieces of their own', () => {
    const wrong = [...boxFaces(), ...boxFaces([1, 1, 1]).map((face, at) => (at ? face : flipped(face)))];
    for (const meshes of [[HOLLOW], [wrong], [[...HOLLOW, ...HOLLOW.map(flipped)]], HOLLOW.map((face) => [face])])
      expect(cut(meshes).area()).to.be.closeTo(3, 1e-6);
  });

  it('fill shells that overlap in one mesh, and a solid that lacks a small triangle', () => {
    const { all } = cut([[...boxFaces(), ...boxFaces([1, 1, 1])]]);
    expect(all()[0].caps.map(({ rings }) => rings.length)).to.deep.equal([1, 1]);
    const prism = prismFaces(24);
    expect(cut([prism.with(0, prism[0].slice(1))]).area()).to.be.closeTo(cut([prism]).area(), 0.01);
  });

  it('are only lines for sheets, tubes, trays and rooms', () => {
    const tray = boxFaces().filter((face) => !face.flat().every(([, y]) => y > 0));
    for (const [faces, length] of [
      [SIDES.slice(0, 1), 2],
      [SIDES.slice(0, 3), 6],
      [SIDES, 8],
      [tray, 8],
      [boxFaces().map(flipped), 8],
    ]) {
      for (const { area, outline } of [cut([faces]), cut(faces.map((face) => [face]))])
        expectNear([area(), outline()], [0, length], 1e-6);
    }
  });

  it('find a solid in pieces on a floor and beside a tube, and cap only it', () => {
    const floor = boxFaces([40, 2, 40]).find((face) => face.flat().every(([, y]) => y < 0));
    const tube = SIDES.map((face) => face.map((triangle) => triangle.map(([x, y, z]) => [x + 5, y, z])));
    expect(cut([[floor], tube, ...boxFaces().map((face) => [face])]).area()).to.be.closeTo(4, 1e-6);
  });

  it('follow pieces that move apart and together again', () => {
    const { store, nodes, area } = cut(boxFaces().map((face) => [face]));
    const areas = [5, 0, 5].map((x) => {
      nodes.forEach((node, at) => {
        store.local[node * AFFINE + 9] = x * at;
        store.touch(node, TRANSFORM);
      });
      return area();
    });
    expectNear(areas, [0, 4, 0], 1e-6);
  });

  it('outline what a box of planes leaves, with the creases between its caps', () => {
    // Half of a hollow section in each plane, and the two walls where those meet.
    expect(cut([HOLLOW], [0, 1, 0, 0, 1, 0, 0, 0]).outline()).to.be.closeTo(2 * (4 + 2) + 1, 1e-6);
  });

  it('leave alone a face that lies in the plane, and cut through corners', () => {
    expect(cut([boxFaces()], [0, 1, 0, 1]).outline()).to.equal(0);
    expect(cut([boxFaces()], [1, 1, 0, 0]).area()).to.be.closeTo(4 * Math.SQRT2, 1e-6);
  });

  it('are found again only for what changed', () => {
    const { store, nodes, all } = cut([boxFaces(), boxFaces([1, 1, 1])]);
    const before = all();
    store.touch(nodes[1], TRANSFORM);
    expect(all().map((section) => before.includes(section))).to.deep.equal([true, false]);
  });
});
