// What the worker of the STEP and IGES reader sends to the page. Places are in metres, with Y up.

export interface BodyMesh {
  positions: Float64Array;
  normals: Float32Array;
  indices: Uint32Array;
  /** Only if its faces differ in colour. */
  colors?: Uint8ClampedArray;
}

export interface StepNode {
  /** Counts through the nodes of all messages; -1 at the top. */
  parent: number;
  name?: string;
  id?: string;
  type?: string;
  matrix?: number[];
  properties?: object;
}

/** A mesh, and the nodes that show it. */
export interface MeshUses {
  /** Missing if it is that of the last showing, which had too many uses for one message. */
  mesh?: BodyMesh;
  uses: { node: number; color?: string; world: number[] }[];
}

export type StepMessage = { nodes: StepNode[] } | { meshUses: MeshUses[]; progress: number } | { problem: string };

export interface StepResult {
  ignored: string[];
}
