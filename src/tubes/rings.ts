// Writes rings of vertices, and joins each to the one before it.
import type { Vec3 } from '../math/types.js';

export interface Ring {
  readonly centre: Vec3;
  /** A right-handed frame: two units across the tube, and one along it. */
  readonly u: Vec3;
  readonly v: Vec3;
  readonly tangent: Vec3;
  readonly radius: number;
  /** The part of its normals that is along the tangent. */
  readonly lean: number;
  /** Its u coordinate. */
  readonly along: number;
  /** Its colour or value is `share` of the way from that of one of the path's points to that of another. */
  readonly from: number;
  readonly to: number;
  readonly share: number;
  /** In a corner: a vertex that is further `inward` than `limit` moves by `pull` for each unit that it is. */
  readonly crease: { readonly inward: Vec3; readonly limit: number; readonly pull: Vec3; readonly bothWays: boolean } | undefined;
}

export class RingWriter {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
  /** For each ring: `from`, `to` and `share`. */
  readonly sources: Float32Array;
  /** How many rings it has written. */
  count = 0;
  readonly #indices: Uint32Array;
  #indexCount: number;
  #flatIndexCount = 0;
  #lastRadius = 0;
  #lastLean = 0;
  readonly #cosines: number[] = [];
  readonly #sines: number[] = [];

  /** A ring has one vertex more than `sides`, for the seam of its uvs. The triangles of so many flat `ends` come first. */
  constructor(
    rings: number,
    readonly sides: number,
    ends: number,
  ) {
    this.#indexCount = ends * sides * 3;
    const vertices = rings * (sides + 1);
    // One buffer costs less to make than five.
    const floats = new Float32Array(vertices * 8 + rings * 3 + rings * sides * 6);
    this.positions = floats.subarray(0, vertices * 3);
    this.normals = floats.subarray(vertices * 3, vertices * 6);
    this.uvs = floats.subarray(vertices * 6, vertices * 8);
    this.sources = floats.subarray(vertices * 8, vertices * 8 + rings * 3);
    this.#indices = new Uint32Array(floats.buffer, (vertices * 8 + rings * 3) * 4);
    for (let side = 0; side <= sides; side++) {
      this.#cosines.push(Math.cos((2 * Math.PI * (side % sides)) / sides));
      this.#sines.push(Math.sin((2 * Math.PI * (side % sides)) / sides));
    }
  }

  get indices(): Uint32Array {
    return this.#indices.subarray(0, this.#indexCount);
  }

  /** Triangles with no area are left out, so a ring may repeat the last one with other normals, or be a single point. */
  add({ centre, u, v, tangent, radius, lean, along, from, to, share, crease }: Ring, joined = true): void {
    const { positions, normals, uvs, sides, sources } = this;
    const indices = this.#indices;
    const width = sides + 1;
    const outward = Math.sqrt(1 - lean * lean);
    const wasOpen = this.#lastRadius > 0;
    const flat = Math.abs(lean) === 1 && lean === this.#lastLean;
    let next = flat ? this.#flatIndexCount : this.#indexCount;
    let lastMoved = false;
    for (let side = 0, vertex = this.count * width; side < width; side++, vertex++) {
      const cos = this.#cosines[side],
        sin = this.#sines[side];
      const dx = u[0] * cos + v[0] * sin,
        dy = u[1] * cos + v[1] * sin,
        dz = u[2] * cos + v[2] * sin;
      let x = centre[0] + dx * radius,
        y = centre[1] + dy * radius,
        z = centre[2] + dz * radius;
      if (crease) {
        const { inward, pull } = crease;
        const past = (dx * inward[0] + dy * inward[1] + dz * inward[2]) * radius - crease.limit;
        if (past > 0 || crease.bothWays) {
          x += pull[0] * past;
          y += pull[1] * past;
          z += pull[2] * past;
        }
      }
      const at = vertex * 3,
        before = at - width * 3;
      const moved =
        !joined ||
        Math.abs(Math.fround(x) - positions[before]) +
          Math.abs(Math.fround(y) - positions[before + 1]) +
          Math.abs(Math.fround(z) - positions[before + 2]) >
          radius * 1e-4;
      positions[at] = moved ? x : positions[before];
      positions[at + 1] = moved ? y : positions[before + 1];
      positions[at + 2] = moved ? z : positions[before + 2];
      normals[at] = dx * outward + tangent[0] * lean;
      normals[at + 1] = dy * outward + tangent[1] * lean;
      normals[at + 2] = dz * outward + tangent[2] * lean;
      uvs[vertex * 2] = along;
      uvs[vertex * 2 + 1] = side / sides;
      if (joined && side && wasOpen && moved) {
        indices[next++] = vertex - width - 1;
        indices[next++] = vertex - width;
        indices[next++] = vertex;
      }
      if (joined && side && radius && lastMoved) {
        indices[next++] = vertex - width - 1;
        indices[next++] = vertex;
        indices[next++] = vertex - 1;
      }
      lastMoved = moved;
    }
    sources[this.count * 3] = from;
    sources[this.count * 3 + 1] = to;
    sources[this.count++ * 3 + 2] = share;
    if (flat) this.#flatIndexCount = next;
    else this.#indexCount = next;
    this.#lastLean = lean;
    this.#lastRadius = radius;
  }

  /** Closes a loop: puts the last ring exactly on an earlier one, which it meets turned by so many sides. */
  weldTo(ring: number, turn: number): void {
    const { positions, sides } = this;
    for (let side = 0; side <= sides; side++) {
      const from = (ring * (sides + 1) + ((side + turn + sides) % sides)) * 3;
      const last = ((this.count - 1) * (sides + 1) + side) * 3;
      const old = positions.slice(last, last + 3);
      // In a crease, the rings before it may share the vertex.
      for (let at = last; old.every((part, axis) => part === positions[at + axis]); at -= (sides + 1) * 3)
        positions.copyWithin(at, from, from + 3);
    }
  }
}
