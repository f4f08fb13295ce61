// Turns a frame's steps into as few render passes as it can, since a tiled GPU pays for each store and load of a target.
import { premultiplied } from '../src/values/color.js';
import { type Frame, ORDER, type Step } from './frame.js';

export function encodeFrame(frame: Frame, encoder: GPUCommandEncoder): void {
  if (frame.compiling.length) {
    for (const step of frame.steps) if ('encode' in step && step.order <= ORDER.simulate) step.encode(encoder);
    return;
  }
  const { effects } = frame;
  const output = frame.request.target.createView();
  encodePicture(frame, encoder, effects[0]?.input ?? output);
  effects.forEach(({ draw }, index) => {
    const view = effects[index + 1]?.input ?? output;
    const pass = encoder.beginRenderPass({ label: 'effect', colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setBindGroup(0, frame.sceneGroup());
    draw(pass);
    pass.end();
  });
}

function encodePicture(frame: Frame, encoder: GPUCommandEncoder, output: GPUTextureView): void {
  const clear: Step = { order: ORDER.opaque, depth: frame.depth, draw() {} };
  const steps = [clear, ...frame.steps].sort((a, b) => a.order - b.order);
  const multisampled = frame.samples > 1;
  if (multisampled && frame.effects.length && frame.resolvedBorrowed) steps.push({ order: Infinity, depth: null, draw() {} });
  const sceneGroup = frame.sceneGroup();

  while (steps.length) {
    const [first] = steps;
    if ('encode' in first) {
      steps.shift();
      first.encode(encoder);
      continue;
    }
    const { depth } = first;
    const end = steps.findIndex((step) => 'encode' in step || step.depth !== depth);
    const merged = steps.splice(0, end < 0 ? steps.length : end);
    const resolves = multisampled && steps.every((step) => 'encode' in step);
    const keepsDepth = depth === frame.depth && steps.length + frame.effects.length > 0;
    const loadOp = first === clear ? 'clear' : 'load';
    const pass = encoder.beginRenderPass({
      label: `step ${first.order}`,
      colorAttachments: [
        {
          view: multisampled ? frame.color : output,
          resolveTarget: resolves ? output : undefined,
          clearValue: premultiplied(frame.request.background ?? 0),
          loadOp,
          storeOp: resolves ? 'discard' : 'store',
        },
      ],
      // Never read-only: WebKit does not keep the contents of such an attachment.
      depthStencilAttachment: depth
        ? {
            view: depth,
            depthClearValue: 0,
            depthLoadOp: depth === frame.depth ? loadOp : 'clear',
            depthStoreOp: keepsDepth ? 'store' : 'discard',
          }
        : undefined,
    });
    for (const step of merged) {
      pass.setBindGroup(0, sceneGroup);
      if ('draw' in step) step.draw(pass);
    }
    pass.end();
  }
}
