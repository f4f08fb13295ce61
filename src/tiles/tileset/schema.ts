// The parts of a tileset's JSON that are read, as the 3D Tiles specification names them.

export interface BoundingVolume {
  /** A centre, and three half axes. */
  box?: number[];
  /** West, south, east and north in radians, then the least and greatest height. */
  region?: number[];
  sphere?: number[];
}

/** Before 1.0, `uri` was `url`. */
export type ContentJson = { uri?: string; url?: string };

export interface ImplicitTiling {
  subdivisionScheme: 'QUADTREE' | 'OCTREE';
  subtreeLevels: number;
  availableLevels?: number;
  /** In the extension for 1.0. */
  maximumLevel?: number;
  subtrees: { uri: string };
}

export interface TileJson {
  boundingVolume: BoundingVolume;
  viewerRequestVolume?: BoundingVolume;
  geometricError?: number;
  refine?: string;
  transform?: number[];
  content?: ContentJson;
  contents?: ContentJson[];
  children?: TileJson[];
  implicitTiling?: ImplicitTiling;
  extensions?: {
    '3DTILES_implicit_tiling'?: ImplicitTiling;
    '3DTILES_multiple_contents'?: { contents?: ContentJson[]; content?: ContentJson[] };
  };
}

export interface TilesetJson {
  asset?: { version?: string; gltfUpAxis?: string };
  root?: TileJson;
  extensionsRequired?: string[];
}

export function urisOf({ content, contents, extensions }: TileJson): string[] {
  const several = extensions?.['3DTILES_multiple_contents'];
  return (contents ?? several?.contents ?? several?.content ?? [content]).flatMap((each) => each?.uri || each?.url || []);
}
