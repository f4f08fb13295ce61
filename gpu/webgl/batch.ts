// One instanced draw of a mesh, and another of its edges.
import { withRoom } from '../../src/math/arrays.js';
import type { Vec3 } from '../../src/math/types.js';
import { alphaOf } from '../../src/values/color.js';
import type { Stage } from './stage.js';
import * as three from './three.js';

/** With more instances, finding the sphere round them would cost more than it saves. */
const MAX_CULLED = 64;

export class Batch {
  /** The surface comes first. */
  readonly meshes: three.InstancedMesh<three.BufferGeometry, three.Material>[] = [];
  /** The row of each instance, where they are rows. */
  readonly rows: number[] = [];
  count = 0;
  #matrices = new Float32Array(16);
  #colors = new Float32Array(3);

  /** `changed` lists it until it is sent. */
  constructor(
    readonly stage: Stage,
    readonly changed: Set<Batch>,
  ) {}

  add(
    geometry: three.BufferGeometry,
    material: three.Material,
    renderOrder: number,
  ): three.InstancedMesh<three.BufferGeometry, three.Material> {
    const mesh = this.stage.add(this.stage.hold(new three.InstancedMesh(geometry, material, 0)), renderOrder);
    if (this.meshes.push(mesh) > 1) mesh.matrixWorld = this.meshes[0].matrixWorld;
    this.changed.add(this);
    return mesh;
  }

  resize(count: number): void {
    this.count = count;
    this.#matrices = withRoom(this.#matrices, count * 16);
    this.#colors = withRoom(this.#colors, count * 3);
    this.changed.add(this);
  }

  /** `toOuter` with its origin at `centre`, measured from `origin`. With a `hand` of −1, the batch's own transform mirrors it back. */
  place(slot: number, toOuter: Float64Array, centre: Vec3, origin: Vec3, hand = 1): void {
    const out = this.#matrices;
    for (let axis = 0, at = slot * 16; axis < 3; axis++, at++) {
      const sign = axis ? 1 : hand;
      const x = toOuter[axis],
        y = toOuter[axis + 3],
        z = toOuter[axis + 6];
      out[at] = x * sign;
      out[at + 4] = y * sign;
      out[at + 8] = z * sign;
      out[at + 12] = (x * centre[0] + y * centre[1] + z * centre[2] + toOuter[axis + 9] - origin[axis]) * sign;
    }
    out[slot * 16 + 15] = 1;
    this.changed.add(this);
  }

  paint(slot: number, color: number, opacity: number): void {
    this.#colors[slot * 3] = color & 0xffffff;
    this.#colors[slot * 3 + 1] = alphaOf(color) * opacity;
    this.#colors[slot * 3 + 2] = opacity;
    this.changed.add(this);
  }

  /** Puts the last instance in a slot's place. */
  drop(slot: number): void {
    const last = this.count - 1;
    this.#matrices.copyWithin(slot * 16, last * 16, last * 16 + 16);
    this.#colors.copyWithin(slot * 3, last * 3, last * 3 + 3);
    this.rows[slot] = this.rows[last];
    this.rows.pop();
    this.resize(last);
  }

  send(): void {
    const [surface] = this.meshes;
    if (surface.instanceMatrix.array !== this.#matrices) {
      for (const mesh of this.meshes) mesh.dispose();
      surface.instanceMatrix = new three.InstancedBufferAttribute(this.#matrices, 16);
      surface.instanceColor = new three.InstancedBufferAttribute(this.#colors, 3);
      this.stage.hold(surface, this.#matrices.byteLength + this.#colors.byteLength);
    }
    const { instanceMatrix, instanceColor } = surface;
    instanceMatrix.needsUpdate = instanceColor!.needsUpdate = true;
    for (const mesh of this.meshes) Object.assign(mesh, { instanceMatrix, instanceColor, count: this.count });
    surface.frustumCulled = this.count <= MAX_CULLED && surface.material.depthTest;
    if (surface.frustumCulled) surface.computeBoundingSphere();
    // three.js sorts by a mesh's sphere, and would work it out from every instance.
    for (const mesh of this.meshes) mesh.boundingSphere = surface.boundingSphere ??= surface.geometry.boundingSphere!.clone();
  }

  destroy(): void {
    this.changed.delete(this);
    for (const mesh of this.meshes) this.stage.free(mesh.removeFromParent());
  }
}
