import { HEIGHT, nextFrame, WIDTH } from './common.js';

/** A WebGPU canvas that is only cleared: the least that any frame can cost. */
export async function clearOnly({ stage }) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const canvas = stage.appendChild(Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT }));
  const context = canvas.getContext('webgpu');
  context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
  async function draw() {
    await nextFrame();
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] }).end();
    device.queue.submit([encoder.finish()]);
  }
  return { draw, mount() {}, orbit() {}, changeOne() {} };
}
