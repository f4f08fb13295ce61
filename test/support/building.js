// A furnished office building, made as exporters make them: each wall, slab, duct and plant is a mesh of its own, the furniture
// repeats a few meshes, and the lamps are instances.
import { Gltf } from './models.js';

export const [ROOM, STOREY] = [5, 3.2];
export const TRIANGLES_PER_ROOM = 7850;
const THICK = 0.2;
/** Linear, with alpha. */
export const PAINTS = {
  wall: [0.8, 0.76, 0.68, 1],
  slab: [0.4, 0.42, 0.45, 1],
  door: [0.45, 0.25, 0.1, 1],
  glass: [0.4, 0.6, 0.9, 0.3],
  duct: [0.6, 0.65, 0.7, 1],
  plant: [0.1, 0.5, 0.12, 1],
  chair: [0.7, 0.1, 0.08, 1],
  desk: [0.7, 0.5, 0.25, 1],
  lamp: [1, 0.9, 0.5, 1],
};

class Mesh {
  positions = [];
  normals = [];
  indices = [];

  constructor(paint) {
    this.paint = paint;
  }

  /** Fills the cells of a grid, given by its lines along each axis, that `isSolid` names. Only outer faces are made. */
  cells(lines, isSolid = () => true) {
    const has = (cell) => cell.every((at, axis) => at >= 0 && at < lines[axis].length - 1) && isSolid(...cell);
    const [xs, ys, zs] = lines.map((line) => [...line.keys()]);
    for (const cell of xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => [x, y, z]))).filter(has)) {
      for (let face = 0; face < 6; face++) {
        const [axis, side] = [face >> 1, face & 1];
        if (has(cell.with(axis, cell[axis] + side * 2 - 1))) continue;
        const first = this.positions.length / 3;
        for (let corner = 0; corner < 4; corner++) {
          const steps = [side, corner & 1, corner >> 1];
          this.positions.push(...cell.map((at, each) => lines[each][at + steps[(each - axis + 3) % 3]]));
          this.normals.push(...[0, 0, 0].with(axis, side * 2 - 1));
        }
        this.indices.push(...(side ? [0, 1, 2, 1, 3, 2] : [0, 2, 1, 1, 2, 3]).map((corner) => first + corner));
      }
    }
    return this;
  }

  box = (centre, size) => this.cells(centre.map((middle, axis) => [middle - size[axis] / 2, middle + size[axis] / 2]));

  /** An ellipsoid of `4 * rings * rings` triangles, whose radius ripples by the share `ripple`. */
  blob(centre, radii, rings, ripple = 0) {
    const first = this.positions.length / 3;
    const around = rings * 2 + 1;
    for (let vertex = 0; vertex < (rings + 1) * around; vertex++) {
      const [ring, step] = [Math.floor(vertex / around), vertex % around];
      const [down, turn] = [(Math.PI * ring) / rings, (Math.PI * step) / rings];
      const way = [Math.sin(down) * Math.cos(turn), Math.cos(down), Math.sin(down) * Math.sin(turn)];
      const scale = 1 + ripple * Math.sin(turn * 5) * Math.sin(down * 6);
      const length = Math.hypot(way[0] / radii[0], way[1] / radii[1], way[2] / radii[2]);
      for (let axis = 0; axis < 3; axis++) {
        this.positions.push(centre[axis] + way[axis] * radii[axis] * scale);
        this.normals.push(way[axis] / radii[axis] / length);
      }
      const at = first + vertex;
      if (ring < rings && step < rings * 2) this.indices.push(at, at + 1, at + around, at + 1, at + around + 1, at + around);
    }
    return this;
  }

  done() {
    const { paint, positions, normals, indices } = this;
    return {
      paint,
      positions: new Float32Array(positions),
      normals: new Float32Array(normals),
      indices: new Uint32Array(indices),
    };
  }
}

function onLegs(mesh, x, z, height) {
  for (let leg = 0; leg < 4; leg++) mesh.box([leg & 1 ? x : -x, height / 2, leg & 2 ? z : -z], [0.04, height, 0.04]);
  return mesh;
}

/**
 * `side` by `side` rooms on each storey, from the origin along +X and +Z. Every fourth row is a corridor along X, the second first.
 * `parts` each have a mesh, a position and a turn about Y, in radians. `lamps` are the positions of `lamp`.
 */
export function createBuilding(side, storeys, random) {
  const parts = [];
  const lamps = [];
  const add = (mesh, position, turn = 0) => parts.push({ mesh, position, turn });
  const seat = new Mesh('chair').blob([0, 0.45, 0], [0.25, 0.05, 0.25], 12).blob([0, 0.8, 0.24], [0.24, 0.25, 0.04], 12);
  const chair = onLegs(seat, 0.17, 0.17, 0.45).done();
  const desk = onLegs(new Mesh('desk').box([0, 0.74, 0], [1.8, 0.04, 0.9]), 0.85, 0.4, 0.72).done();
  const door = new Mesh('door').box([0.5, 1.05, 0], [0.99, 2.09, 0.04]).done();
  const pane = new Mesh('glass').box([ROOM / 2, 1.7, 0], [3, 1.4, 0.02]).done();

  function addWall([x, y, z], turn, isOuter) {
    const start = 0.5 + 3 * random();
    const across = isOuter ? [0, 1, 4, ROOM] : [0, start, start + 1, ROOM];
    const [up, open] = isOuter ? [[0, 1, 2.4, STOREY - THICK], 1] : [[0, 2.1, STOREY - THICK], 0];
    const wall = new Mesh('wall').cells([across, up, [-THICK / 2, THICK / 2]], (column, row) => column !== 1 || row !== open);
    add(wall.done(), [x, y, z], turn);
    if (isOuter) add(pane, [x, y, z], turn);
    else add(door, [x + start * Math.cos(turn), y, z - start * Math.sin(turn)], turn + (random() < 0.5 ? 0 : 1.3));
  }

  function furnish([x, y, z], isCorridor) {
    const [deskX, deskZ] = [x + 1.8 + 1.4 * random(), z + (isCorridor ? 1.3 : 1.8 + 1.4 * random())];
    add(desk, [deskX, y, deskZ]);
    for (const offset of [-0.6, 0, 0.6]) add(chair, [deskX + offset, y, deskZ + 0.7], random() - 0.5);
    const plant = new Mesh('plant').blob([0, 0.7, 0], [0.3, 0.5 + 0.2 * random(), 0.3], 26, 0.1 + 0.1 * random());
    add(plant.done(), [x + 0.7 + 3.6 * random(), y, z + 4.4]);
    add(new Mesh('duct').blob([0, 0, 0], [2 + 0.4 * random(), 0.1, 0.1], 13).done(), [x + ROOM / 2, y + 2.8, z + 1]);
    lamps.push(x + 1.5, y + 2.8, z + 2.5, x + 3.5, y + 2.8, z + 2.5);
  }

  const width = side * ROOM;
  for (let storey = 0; storey <= storeys; storey++) {
    const y = storey * STOREY;
    add(new Mesh('slab').box([width / 2, -THICK / 2, width / 2], [width + THICK, THICK, width + THICK]).done(), [0, y, 0]);
    for (let cell = 0; storey < storeys && cell < (side + 1) ** 2; cell++) {
      const [column, row] = [cell % (side + 1), Math.floor(cell / (side + 1))];
      const corner = [column * ROOM, y, row * ROOM];
      const isCorridor = row % 4 === 1;
      if (column < side) addWall(corner, 0, row % side === 0);
      if (row < side && (column % side === 0 || !isCorridor)) addWall(corner, -Math.PI / 2, column % side === 0);
      if (column < side && row < side) furnish(corner, isCorridor);
    }
  }
  return { parts, lamps: new Float32Array(lamps), lamp: new Mesh('lamp').blob([0, 0, 0], [0.2, 0.1, 0.2], 10).done() };
}

export function glbOf({ parts, lamp, lamps }) {
  const gltf = new Gltf();
  const materials = {};
  for (const [name, baseColorFactor] of Object.entries(PAINTS)) {
    const pbrMetallicRoughness = { baseColorFactor, metallicFactor: 0 };
    materials[name] = gltf.add('materials', { pbrMetallicRoughness, alphaMode: baseColorFactor[3] < 1 ? 'BLEND' : 'OPAQUE' });
  }
  const meshes = new Map();
  const meshOf = (mesh) => meshes.get(mesh) ?? meshes.set(mesh, gltf.mesh(mesh, { material: materials[mesh.paint] })).get(mesh);
  for (const { mesh, position, turn } of parts)
    gltf.node({ mesh: meshOf(mesh), translation: position, rotation: [0, Math.sin(turn / 2), 0, Math.cos(turn / 2)] });
  gltf.json.extensionsUsed = ['EXT_mesh_gpu_instancing'];
  gltf.node({
    mesh: meshOf(lamp),
    extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: gltf.accessor(lamps, 3) } } },
  });
  return gltf.glb();
}
