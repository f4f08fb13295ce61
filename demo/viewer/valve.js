// The sample: a ball valve, turned on a lathe in millimetres and written as glTF.
const MATERIALS = {
  'Cast iron, painted': { baseColorFactor: [0.03, 0.14, 0.52, 1], metallicFactor: 0, roughnessFactor: 0.45 },
  'Stainless steel': { baseColorFactor: [0.6, 0.64, 0.69, 1], metallicFactor: 0.7, roughnessFactor: 0.35 },
  Brass: { baseColorFactor: [0.83, 0.51, 0.1, 1], metallicFactor: 0.7, roughnessFactor: 0.3 },
  PTFE: { baseColorFactor: [0.89, 0.89, 0.83, 1], metallicFactor: 0, roughnessFactor: 0.8 },
  'Steel, coated': { baseColorFactor: [0.69, 0.03, 0.02, 1], metallicFactor: 0, roughnessFactor: 0.5 },
};
const [PAINT, STEEL, BRASS, SEAL, GRIP] = Object.keys(MATERIALS);

const alongX =
  (y = 0, z = 0, side = 1) =>
  (along, a, b) => [side * along, y + a, z + side * b];
const alongY = (along, a, b) => [b, along, a];

/** An outline is `[along, radius]` points. */
const outline = (text) => text.split(',').map((point) => point.trim().split(' ').map(Number));
const tube = (from, to, inner, outer) => outline(`${from} ${inner}, ${from} ${outer}, ${to} ${outer}, ${to} ${inner}`);

/** An arc of a circle about the origin, whose points are shaded smoothly. */
const arc = (radius, half) =>
  Array.from({ length: 15 }, (_, step) => {
    const angle = half * (step / 7 - 1);
    return [radius * Math.sin(angle), radius * Math.cos(angle), step > 0];
  });

/** Turns a closed outline about an axis, and gives each triangle's corners as `[position, normal]`. Six steps make a nut. */
function lathe(points, place, steps = 48) {
  return points.flatMap((end, index) => {
    const start = points.at(index - 1);
    const corner = (point, step, middle) => {
      const turn = ([along, radius], at) =>
        place(along, radius * Math.cos((at / steps) * 2 * Math.PI), radius * Math.sin((at / steps) * 2 * Math.PI));
      const slope = end[2] ? point : [start[1] - end[1], end[0] - start[0]];
      const normal = turn(slope, steps > 6 ? step : middle).map((part, axis) => part - place(0, 0, 0)[axis]);
      return [turn(point, step % steps).map((part) => part / 1000), normal.map((part) => part / Math.hypot(...normal))];
    };
    const quad = (step) => {
      const [a, b] = [step, step + 1].map((at) => corner(start, at, step + 0.5));
      const [d, c] = [step, step + 1].map((at) => corner(end, at, step + 0.5));
      return [...(start[1] ? [a, b, c] : []), ...(end[1] ? [a, c, d] : [])];
    };
    return Array.from({ length: steps }, (_, step) => quad(step)).flat();
  });
}

const gltf = {
  asset: { version: '2.0' },
  materials: Object.entries(MATERIALS).map(([name, pbrMetallicRoughness]) => ({ name, pbrMetallicRoughness })),
  nodes: [],
  meshes: [],
  accessors: [],
};
const floats = [];

function accessor(vectors) {
  const [min, max] = [Math.min, Math.max].map((most) => [0, 1, 2].map((axis) => most(...vectors.map((each) => each[axis]))));
  const layout = { bufferView: 0, byteOffset: floats.length * 4, componentType: 5126, type: 'VEC3', count: vectors.length };
  for (const vector of vectors) floats.push(...vector);
  return gltf.accessors.push({ ...layout, min, max }) - 1;
}

function part(name, material, ...pieces) {
  const corners = pieces.flat();
  const [POSITION, NORMAL] = [0, 1].map((field) => accessor(corners.map((corner) => corner[field])));
  const primitives = [{ attributes: { POSITION, NORMAL }, material: Object.keys(MATERIALS).indexOf(material) }];
  return gltf.nodes.push({ name, mesh: gltf.meshes.push({ primitives }) - 1, extras: { Material: material } }) - 1;
}

const assembly = (name, children, extras) => gltf.nodes.push({ name, children, extras }) - 1;

function end(name, side) {
  const bolt = (_, index) => {
    const angle = ((index + 0.5) * Math.PI) / 4;
    const place = alongX(55 * Math.sin(angle), 55 * Math.cos(angle), side);
    return part(`${name} bolt ${index + 1}`, STEEL, lathe(tube(75, 82, 0, 8), place, 6), lathe(tube(82, 108, 0, 4), place, 24));
  };
  const flange = outline('42 25, 42 43, 52 43, 58 34, 82 34, 82 68, 96 68, 96 42, 99 42, 99 25');
  return assembly(name, [
    part(`${name} flange`, PAINT, lathe(flange, alongX(0, 0, side))),
    part(`${name} seat`, SEAL, lathe(outline('34 25, 29 31, 42 31, 42 25'), alongX(0, 0, side))),
    assembly(`${name} bolts`, Array.from({ length: 8 }, bolt), { Thread: 'M8', Count: 8 }),
  ]);
}

const shell = lathe([[-42, 31], ...arc(58, 0.81), ...outline('42 31, 33 31, 16 45, -16 45, -33 31')], alongX());
const lever = lathe(outline('12 0, 12 4.5, 50 4.5, 54 8, 132 8, 136 5, 136 0'), alongX(93));
const parts = [
  part('Body', PAINT, shell, lathe(outline('50 8, 50 20, 72 17, 72 22, 78 22, 78 8'), alongY)),
  part('Ball', BRASS, lathe(arc(42, 0.933), alongX())),
  assembly('Operator', [
    part('Stem', STEEL, lathe(tube(38, 102, 0, 7.5), alongY), lathe(tube(78, 85, 0, 14), alongY, 6)),
    part('Handle', GRIP, lathe(tube(87, 99, 7.5, 15), alongY), lever),
  ]),
  end('Inlet', -1),
  end('Outlet', 1),
];
const byteLength = floats.length * 4;
Object.assign(gltf, {
  scenes: [{ nodes: [assembly('Ball valve', parts, { Bore: 'DN 50', Rating: 'PN 16', Ends: 'Flanged' })] }],
  buffers: [{ uri: 'valve.bin', byteLength }],
  bufferViews: [{ buffer: 0, byteLength, byteStride: 12 }],
});

export const valve = [new File([JSON.stringify(gltf)], 'valve.gltf'), new File([Float32Array.from(floats)], 'valve.bin')];
