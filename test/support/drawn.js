// What a frame really sends to the rasteriser, including the draws that only the GPU knows the size of.
import { pixelsOfImage } from './pixels.js';

/** The words of a storage buffer that cannot be copied from. */
export async function readBuffer(device, buffer) {
  const code = `@group(0) @binding(0) var<storage> source: array<u32>; @group(0) @binding(1) var<storage, read_write> copy: array<u32>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { copy[id.x] = source[id.x]; }`;
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }) } });
  const { size } = buffer;
  const copy = device.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const readable = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const entries = [buffer, copy].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(size / 4);
  pass.end();
  encoder.copyBufferToBuffer(copy, 0, readable, 0, size);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(GPUMapMode.READ);
  return new Uint32Array(readable.getMappedRange());
}

/** Draws one frame of a scene that has drawn before, and gives its pixels and the triangles of all its passes. */
export async function drawnBy(scene) {
  const { gpu, resources } = scene.frameLoop.renderer;
  let corners = 0;
  const indirect = new Map();
  const direct = (count, instances = 1) => (corners += count * instances);
  const deferred = (buffer, offset) => indirect.set(buffer, [...(indirect.get(buffer) ?? []), offset / 4]);
  const hooks = { draw: direct, drawIndexed: direct, drawIndirect: deferred, drawIndexedIndirect: deferred };
  const restorers = [GPURenderPassEncoder, GPURenderBundleEncoder].flatMap(({ prototype }) =>
    Object.entries(hooks).map(([name, hook]) => {
      const original = prototype[name];
      prototype[name] = function (...given) {
        hook(...given);
        original.apply(this, given);
      };
      return () => (prototype[name] = original);
    }),
  );
  // This has the render bundles recorded again.
  resources.epoch++;
  let pixels;
  scene.addEventListener('d3-render', () => (pixels = pixelsOfImage(scene.sceneView.canvas)), { once: true });
  scene.requestFrame();
  await scene.whenRendered().finally(() => restorers.forEach((restore) => restore()));
  for (const [buffer, starts] of indirect) {
    const words = await readBuffer(gpu.device, buffer);
    for (const start of starts) direct(words[start], words[start + 1]);
  }
  return { pixels, triangles: corners / 3 };
}
