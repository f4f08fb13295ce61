// What every reader gives, whatever the format.
import type { GLTF } from '@gltf-transform/core';
import type { Light } from '../lights/light.js';
import type { Vec2, Vec3, Vec4 } from '../math/types.js';
import type { PointLook } from '../points/cloud.js';
import type { Content } from '../scene/content.js';
import type { CompressedImage } from '../scene/picture.js';
import type { Slices } from '../slices.js';

export type Bytes = Uint8Array<ArrayBuffer>;
export type Wrap = 'repeat' | 'clamp-to-edge' | 'mirror-repeat';

export interface ModelTexture {
  /** An index into `Model.images`. */
  image: number;
  /** 0 for a primitive's `uvs`, and 1 for its `uvs2`. */
  uvSet: number;
  wrap: readonly [Wrap, Wrap];
  nearest: boolean;
  offset: Vec2;
  /** Radians. */
  rotation: number;
  scale: Vec2;
}

/** The names of the maps that multiply the factors of `Layers`. `glossiness` multiplies 1 − roughness. */
export type LayerMap =
  | `specular${'' | 'Color'}`
  | `clearcoat${'' | 'Roughness' | 'Normal'}`
  | `sheen${'Color' | 'Roughness'}`
  | 'glossiness'
  | 'iridescence'
  | 'filmThickness'
  | 'anisotropy'
  | 'transmission'
  | 'thickness';

/** What glTF's KHR_materials extensions add to a material. Colours are linear. */
export interface Layers {
  /** 0 for a surface that reflects all of its `specularColor`. */
  ior: number;
  specular: number;
  specularColor: Vec3;
  clearcoat: number;
  clearcoatRoughness: number;
  clearcoatNormalScale: number;
  sheenColor: Vec3;
  sheenRoughness: number;
  iridescence: number;
  iridescenceIor: number;
  /** The least and the greatest, in nanometres. */
  filmThickness: Vec2;
  anisotropy: number;
  /** Radians. */
  anisotropyRotation: number;
  transmission: number;
  /** In the mesh's own units; 0 for a thin wall. */
  thickness: number;
  attenuationColor: Vec3;
  /** In world units. */
  attenuationDistance: number;
  dispersion: number;
  maps: Partial<Record<LayerMap, ModelTexture>>;
}

/** glTF's metallic-roughness material. Colours are sRGB, as in CSS. What is left out is the page's to set. */
export interface Material {
  color?: Vec4;
  metalness?: number;
  roughness?: number;
  emissive?: Vec3;
  unlit?: boolean;
  doubleSided?: boolean;
  alphaMode?: 'OPAQUE' | 'MASK' | 'BLEND';
  alphaCutoff?: number;
  normalScale?: number;
  occlusionStrength?: number;
  map?: ModelTexture;
  metalRoughMap?: ModelTexture;
  normalMap?: ModelTexture;
  occlusionMap?: ModelTexture;
  emissiveMap?: ModelTexture;
  layers?: Layers;
}

export interface MorphTarget {
  positions?: Float32Array;
  normals?: Float32Array;
  tangents?: Float32Array;
}

/** Four of the joints that move each vertex. */
export type Influences = { joints: Float32Array; weights: Float32Array };

/** The things in the world that a tile's vertices or instances stand for. */
export interface Features {
  /** One for each vertex or instance. Default: its own number. */
  ids?: Float32Array;
  propertiesOf(id: number): Record<string, unknown> | undefined;
}

export interface Primitive {
  topology: 'triangles' | 'lines' | 'points';
  /** What `positions` are measured from, so that survey coordinates keep their digits. */
  origin: Vec3;
  positions: Float32Array;
  normals?: Float32Array;
  /** From the image's top left. */
  uvs?: Float32Array;
  uvs2?: Float32Array;
  /** x, y, z and handedness. Only with normals, and where a normal map needs them. */
  tangents?: Float32Array;
  /** sRGB and alpha. */
  colors?: Uint8ClampedArray;
  indices?: Uint32Array;
  material?: Material;
  /** By index into `Model.variants`: the material that takes the place of `material`. */
  variants?: Map<number, Material>;
  influences?: Influences[];
  targets?: MorphTarget[];
  /** Of a laser scan, as in `PointLook`. Such a primitive is no longer than `split` would leave it. */
  readings?: Uint32Array;
  spacing?: number;
  ranges?: PointLook['ranges'];
  features?: Features;
  /** What to show, where it has more than these lists say: a mesh with values. It fits one GPU buffer. */
  content?: Content;
}

export interface Pose {
  translation: Vec3;
  rotation: Vec4;
  scale: Vec3;
  /** Of the morph targets. */
  weights: readonly number[];
}

export interface Skin {
  /** Indices into `Model.nodes`; -1 for a joint outside the scene. */
  joints: number[];
  inverseBinds?: Float32Array;
}

export interface Instances {
  count: number;
  translations?: Float32Array;
  rotations?: Float32Array;
  scales?: Float32Array;
  features?: Features;
}

export interface ModelNode extends Pose {
  name: string;
  id?: string;
  type?: string;
  /** JSON, or a function that gives it. */
  properties?: unknown;
  /** An index into `Model.nodes`, before this node's own; -1 at the top. */
  parent: number;
  /** Stands instead of the pose, unless a clip moves the node. */
  matrix?: readonly number[];
  primitives: Primitive[];
  /** Takes the place of its primitives' own, so that nodes of different colours can share them. */
  material?: Material;
  /** Its primitives are drawn only while a `<d3-part>` stands for it, or for the node that it is a piece of. */
  onRequest?: boolean;
  /** Of it and all below it. */
  visibility?: { visible: boolean };
  light?: Light;
  skin?: Skin;
  instances?: Instances;
}

export interface Keyframes {
  interpolation: 'STEP' | 'LINEAR' | 'CUBICSPLINE';
  times: Float32Array;
  values: Float32Array;
}

export interface Channel extends Keyframes {
  node: number;
  path: keyof Pose;
  /** The one weight that it moves, where it does not move them all. */
  first?: number;
}

/** A material, a light or a node's visibility. A clip changes a copy of its JSON and reads that again, so every field can be animated. */
export interface Animatable<T extends object = object> {
  readonly rest: T;
  readonly json: object;
  read(json: object): T;
}

export interface PropertyChannel extends Keyframes {
  subject: Animatable;
  /** The path to a number, or a list of them, in the subject's JSON. */
  keys: string[];
}

export interface Clip {
  name: string;
  /** Seconds. */
  duration: number;
  channels: Channel[];
  properties: PropertyChannel[];
}

export interface Pixels {
  width: number;
  height: number;
  rgba: Bytes;
  /** The image at its full size, where `rgba` is only a small mip level. */
  compressed?: CompressedImage;
}

export interface ModelImage {
  name: string;
  /** A file that the browser decodes, or pixels; missing if it could not be read. */
  data?: Blob | Pixels;
}

export interface Model {
  /** Depth first, so that a subtree is one run of nodes. */
  nodes: ModelNode[];
  images: ModelImage[];
  clips: Clip[];
  /** The names of its sets of materials. */
  variants?: string[];
  /** What the file uses and the reader leaves out. */
  ignored?: string[];
  /** For a node's type, those that it is a kind of. */
  supertypes?: Map<string, string[]>;
}

/** Reads bytes that a model names: a buffer, an image or a material library. */
export type OpenFile = (reference: string) => Promise<Bytes>;

/** What tiles add to glTF. Its types are from a package that users do not have. @internal */
export interface GltfPlugin {
  /** Sees the JSON before it is checked, and may change it. */
  prepare(json: GLTF.IGLTF): void;
  /** Of a primitive or an instanced node, which has these attributes. `accessor` holds the ids. */
  featuresOf(
    holder: GLTF.IProperty,
    attributes: Record<string, number>,
    json: GLTF.IGLTF,
    views: Uint8Array[],
  ): (Pick<Features, 'propertiesOf'> & { accessor?: number }) | undefined;
}

export interface ReadContext {
  /** @internal */
  plugin?: GltfPlugin;
  open: OpenFile;
  slices: Slices;
  /** The WebGPU features of the device, which say what formats a texture may stay compressed in. */
  gpuFeatures?(): Promise<string[]>;
  /** Says how much has been read, from 0 to 1. */
  progress?(fraction: number): void;
  /** Reports a fault that the model can be drawn without, such as a missing texture. */
  report(message: string): void;
}
