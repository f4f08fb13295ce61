// A walk down a corridor in the middle of a furnished building, with the head turning. The count is of triangles.
import { createBuilding, glbOf, PAINTS, ROOM, STOREY, TRIANGLES_PER_ROOM } from '../../support/building.js';
import { heavyScene } from '../contenders/heavy.js';

function data({ count, random }) {
  const rooms = count / TRIANGLES_PER_ROOM;
  const storeys = Math.max(Math.round(Math.cbrt(rooms / 4)), 1);
  const side = Math.max(Math.round(Math.sqrt(rooms / storeys)), 2);
  const corridor = 1 + 4 * Math.floor(side / 8);
  const eye = (frame) => [ROOM + 0.2 * frame, Math.floor((storeys - 1) / 2) * STOREY + 1.6, (corridor + 0.65) * ROOM];
  const turn = (frame) => 0.25 + 0.05 * frame;
  const target = (frame) => eye(frame).map((part, axis) => part + [Math.cos(turn(frame)), -0.05, -Math.sin(turn(frame))][axis]);
  return { building: createBuilding(side, storeys, random), eye, target };
}

function d3({ root, scene }, { building }) {
  const src = new File([glbOf(building)], 'building.glb');
  return {
    mount: () => root.append(Object.assign(document.createElement('d3-model'), { src })),
    settle: async () => (await import('../../support/detail.js')).whenDetailed(scene),
  };
}

async function three({ root, camera }, { building }) {
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const { buffer } = glbOf(building);
  camera.near = 0.1;
  camera.updateProjectionMatrix();
  return { mount: async () => root.add((await new GLTFLoader().parseAsync(buffer, '')).scene) };
}

function core({ AFFINE, Geometry, packColor, ROOT, TRANSFORM }, store, { building: { parts, lamp, lamps } }) {
  const geometries = new Map();
  const lampParts = Array.from({ length: lamps.length / 3 }, (_, at) => ({
    mesh: lamp,
    position: lamps.subarray(at * 3, at * 3 + 3),
    turn: 0,
  }));
  for (const { mesh, position, turn } of [...parts, ...lampParts]) {
    const row = store.add(ROOT);
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    store.setContent(row, geometries.get(mesh) ?? geometries.set(mesh, new Geometry(mesh)).get(mesh));
    store.setLook(row, packColor(...PAINTS[mesh.paint]), 1, 0);
    store.local.set([cos, 0, -sin, 0, 1, 0, sin, 0, cos, ...position], row * AFFINE);
    store.touch(row, TRANSFORM);
  }
}

export default heavyScene({ count: 2_000_000, goal: 10, data, d3, three, core });
