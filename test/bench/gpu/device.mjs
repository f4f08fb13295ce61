// Gives Node a browser's WebGPU, from Dawn, and times each pass on the GPU itself.
import { create, globals } from 'webgpu';

const MAX_PASSES = 1024;

const NO_ADAPTER = `No graphics adapter was found. Linux needs a Vulkan driver and libvulkan.so.1. To use Chromium's software driver:
  VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json npm run bench:gpu`;

/** Sets `navigator.gpu`, whose devices then have timestamps. Returns the adapter's name. */
export async function provideWebGpu() {
  Object.assign(globalThis, globals);
  const gpu = create(['disable-dawn-features=timestamp_quantization']);
  const requestAdapter = gpu.requestAdapter.bind(gpu, { powerPreference: 'high-performance' });
  const adapter = await requestAdapter();
  if (!adapter) throw new Error(NO_ADAPTER);
  const name = `${adapter.info.device}, ${adapter.info.description}`;
  if (!adapter.features.has('timestamp-query')) throw new Error(`${name} has no timestamp queries.`);
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = function ({ requiredFeatures, ...rest }) {
    return requestDevice.call(this, { ...rest, requiredFeatures: [...requiredFeatures, 'timestamp-query'] });
  };
  const value = { gpu: { requestAdapter, getPreferredCanvasFormat: () => gpu.getPreferredCanvasFormat() } };
  Object.defineProperty(globalThis, 'navigator', { value });
  return name;
}

/** The bytes that `copy(encoder, buffer)` puts in a buffer. */
async function read(device, size, copy) {
  const buffer = device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  copy(encoder, buffer);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = buffer.getMappedRange().slice(0);
  buffer.destroy();
  return bytes;
}

/** A texture's pixels, as RGBA. */
export async function readPixels(device, texture) {
  const { width, height, format } = texture;
  const bytesPerRow = Math.ceil(width / 64) * 256;
  const copy = (encoder, buffer) => encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  const padded = new Uint8Array(await read(device, bytesPerRow * height, copy));
  const pixels = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) pixels.set(padded.subarray(y * bytesPerRow, y * bytesPerRow + width * 4), y * width * 4);
  if (format.startsWith('bgra'))
    for (let at = 0; at < pixels.length; at += 4) [pixels[at], pixels[at + 2]] = [pixels[at + 2], pixels[at]];
  return pixels;
}

/** Gives `time(draw)`: the ms from the start of the first pass that `draw` encodes to the end of the last, and the ms by label. */
export function passTimer(device) {
  const querySet = device.createQuerySet({ type: 'timestamp', count: MAX_PASSES * 2 });
  const resolved = device.createBuffer({ size: MAX_PASSES * 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
  let labels;
  for (const name of ['beginRenderPass', 'beginComputePass']) {
    const begin = GPUCommandEncoder.prototype[name];
    GPUCommandEncoder.prototype[name] = function (descriptor = {}) {
      if (!labels) return begin.call(this, descriptor);
      const at = 2 * (labels.push(descriptor.label ?? '') - 1);
      const timestampWrites = { querySet, beginningOfPassWriteIndex: at, endOfPassWriteIndex: at + 1 };
      return begin.call(this, { ...descriptor, timestampWrites });
    };
  }
  return async (draw) => {
    const timed = (labels = []);
    draw();
    labels = undefined;
    const bytes = await read(device, timed.length * 16, (encoder, buffer) => {
      encoder.resolveQuerySet(querySet, 0, timed.length * 2, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, buffer, 0, buffer.size);
    });
    const ticks = new BigInt64Array(bytes);
    const ms = Array.from(ticks, (tick) => Number(tick - ticks[0]) / 1e6);
    const passes = {};
    timed.forEach((label, at) => (passes[label] = (passes[label] ?? 0) + ms[at * 2 + 1] - ms[at * 2]));
    return { gpu: Math.max(...ms) - Math.min(...ms), passes };
  };
}
