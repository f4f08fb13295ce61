// Bind group layouts as plain data, which needs no device.

/** Bindings are numbered in order. A buffer with a `minBindingSize` is bound at that size. */
export type Layout = readonly LayoutEntry[];
export type LayoutEntry = Omit<GPUBindGroupLayoutEntry, 'binding'>;

/** A resource, or something that holds one and may replace it until the frame is encoded. */
export type Bindable =
  GPUBuffer | GPUTextureView | GPUSampler | { readonly buffer: GPUBuffer } | { readonly view: GPUTextureView };

// GPUShaderStage, which does not exist on a server.
export const VERTEX = 1;
export const FRAGMENT = 2;
export const COMPUTE = 4;

// GPUTextureUsage, likewise.
export const [COPY_SRC, COPY_DST, SAMPLED, ATTACHMENT] = [1, 2, 4, 16];

export const uniformEntry = (visibility: number): LayoutEntry => ({ visibility, buffer: {} });
export const dynamicEntry = (visibility: number, minBindingSize: number): LayoutEntry => ({
  visibility,
  buffer: { hasDynamicOffset: true, minBindingSize },
});
export const readEntry = (visibility: number): LayoutEntry => ({ visibility, buffer: { type: 'read-only-storage' } });
export const WRITE_ENTRY: LayoutEntry = { visibility: COMPUTE, buffer: { type: 'storage' } };
const TEXTURE_ARRAY_ENTRY: LayoutEntry = { visibility: FRAGMENT, texture: { viewDimension: '2d-array' } };
export const SAMPLER_ENTRY: LayoutEntry = { visibility: FRAGMENT, sampler: {} };
export const COLORMAPS_ENTRY: LayoutEntry = { visibility: VERTEX | FRAGMENT | COMPUTE, texture: { sampleType: 'uint' } };

/** Group 0 of every pipeline that draws content, in the order of `Frame.sceneGroup`. */
export const SCENE_LAYOUT: Layout = [
  uniformEntry(VERTEX | FRAGMENT | COMPUTE),
  readEntry(VERTEX | FRAGMENT | COMPUTE),
  readEntry(FRAGMENT),
  readEntry(VERTEX | FRAGMENT | COMPUTE),
  uniformEntry(FRAGMENT),
  readEntry(FRAGMENT),
  uniformEntry(FRAGMENT),
  { visibility: FRAGMENT, texture: { sampleType: 'depth', viewDimension: '2d-array' } },
  { visibility: FRAGMENT, sampler: { type: 'comparison' } },
  TEXTURE_ARRAY_ENTRY,
  SAMPLER_ENTRY,
  COLORMAPS_ENTRY,
  TEXTURE_ARRAY_ENTRY,
];

/** A material's five maps have a texture and a sampler each. The maps of its layers share those, and two more. */
export const MAP_UNITS = 7;

/** Group 1 of every pipeline that draws content: see `drawDataWgsl`. The textures and samplers of a `TextureSet` end it. */
export const DRAW_DATA_LAYOUT: Layout = [
  readEntry(VERTEX | FRAGMENT),
  SAMPLER_ENTRY,
  SAMPLER_ENTRY,
  ...Array.from({ length: MAP_UNITS }, () => [TEXTURE_ARRAY_ENTRY, SAMPLER_ENTRY]).flat(),
];

/** The entry for a WGSL declaration of a buffer, a 2D texture or a sampler, such as `var<uniform> tint: vec4f`. */
export function entryFor(declaration: string, visibility = VERTEX | FRAGMENT): LayoutEntry {
  if (declaration.includes('read_write')) return { ...WRITE_ENTRY, visibility: FRAGMENT };
  if (declaration.startsWith('var<uniform')) return uniformEntry(visibility);
  if (declaration.startsWith('var<storage')) return readEntry(visibility);
  const type = declaration.split(':')[1];
  if (type.includes('sampler')) return SAMPLER_ENTRY;
  const sampleType = type.includes('depth') ? 'depth' : type.includes('u32') ? 'uint' : 'float';
  return { visibility, texture: { sampleType, multisampled: type.includes('multi') } };
}
