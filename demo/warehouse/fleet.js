// Vehicles that drive from a zone to an aisle and back, each with the rest of its route flowing ahead of it.
import { stamp } from './building.js';
import { aisleX } from './stock.js';

const SPEED = 4;
/** Where each starts, the aisles that it goes up and comes down, how deep it goes, where it ends, and its head start. */
const TRIPS = [
  [-72, 1, 3, 0, -62, 26],
  [-52, 4, 6, 0, -44, 6],
  [-10, 8, 9, 0, -2, 14],
  [-2, 11, 12, -50.5, 14, 229],
  [22, 15, 16, 0, 34, 9],
  [44, 18, 19, -50.5, 52, 228],
  [62, 22, 23, 0, 76, 6],
];

function route([from, up, down, depth, to], index) {
  const [out, back] = [53 + (index % 2) * 4, 55];
  const [left, right] = [aisleX(up), aisleX(down)];
  return [
    [from, 61],
    [from, out],
    [left, out],
    [left, depth],
    [right, depth],
    [right, back],
    [to, back],
    [to, 61],
  ].map(([x, z]) => [x, 0, z]);
}

/** Returns a function that puts every vehicle where it is at a time, in seconds. */
export function createFleet(parent) {
  const vehicles = TRIPS.map((trip, index) => {
    const group = parent.appendChild(stamp('#vehicle'));
    const [line, body] = group.children;
    const points = route(trip, index);
    const legs = points.slice(1).map(([x, , z], leg) => Math.hypot(x - points[leg][0], z - points[leg][2]));
    body.label = body.querySelector('d3-text').textContent = `AGV ${index + 1}`;
    return { line, body, points, legs, length: legs.reduce((a, b) => a + b), start: trip.at(-1) };
  });

  return (time) => {
    for (const { line, body, points, legs, length, start } of vehicles) {
      let [leg, along] = [0, (start + time * SPEED) % length];
      while (along > legs[leg]) along -= legs[leg++];
      const [from, to] = points.slice(leg);
      body.position = from.map((value, axis) => value + ((to[axis] - value) * along) / legs[leg]);
      body.rotation = [0, (Math.atan2(to[0] - from[0], to[2] - from[2]) * 180) / Math.PI, 0];
      line.points = [body.position, ...points.slice(leg + 1)];
    }
  };
}
