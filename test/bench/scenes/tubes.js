// Pipes of two elbows each. three.js is given the same centre line, and about as many triangles.
import { cloud } from '../contenders/common.js';
import { d3Items } from '../contenders/d3.js';
import { threeItems } from '../contenders/three.js';

const [RADIUS, BEND] = [0.15, 0.3];
/** Ours has 16 sides, and 11 runs between rings, apart from its ends, which a TubeGeometry lacks. */
const [SIDES, RUNS] = [16, 11];

function data(race) {
  const { items, eye } = cloud(race);
  const pointsFrom = (start) => {
    const points = [start];
    for (const axis of [0, 1, 2]) points.push(points[axis].with(axis, +(start[axis] + 1 + race.random()).toFixed(2)));
    return points;
  };
  return { eye, items: items.map(({ position, color }) => ({ points: pointsFrom(position), color })) };
}

const ours = ({ points, color }) => `<d3-tube points="${points}" radius="${RADIUS}" bend="${BEND}" color="${color}"></d3-tube>`;

const theirs =
  (THREE) =>
  ({ points, color }) => {
    const corners = points.map((point) => new THREE.Vector3(...point));
    const beside = (corner, other) => other.clone().sub(corner).setLength(BEND).add(corner);
    const path = new THREE.CurvePath();
    let from = corners[0];
    for (const at of [1, 2]) {
      const entry = beside(corners[at], corners[at - 1]);
      path.add(new THREE.LineCurve3(from, entry));
      path.add(new THREE.QuadraticBezierCurve3(entry, corners[at], (from = beside(corners[at], corners[at + 1]))));
    }
    path.add(new THREE.LineCurve3(from, corners[3]));
    return new THREE.Mesh(new THREE.TubeGeometry(path, RUNS, RADIUS, SIDES), new THREE.MeshStandardMaterial({ color }));
  };

export default { count: 2000, data, contenders: { d3: d3Items(ours), ...threeItems(theirs) }, goals: { mount: 2 } };
