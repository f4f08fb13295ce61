// Turns a frame's steps into as few render passes as it can, since a tiled GPU pays for each store and load of a target.
import { premultiplied } from '../src/values/color.js';
import { type Frame, ORDER, type Step } from './frame.js';

export function encodeFrame(frame: Frame, encoder: GPUCommandEncoder): void {
  const { effects, compiling } = frame;
  // Passes that come before the opaque surfaces may borrow the colour attachment, so they precede every draw into it.
  const steps: Step[] = [];
  for (const step of frame.steps.toSorted((a, b) => a.order - b.order)) {
    if ('draw' in step || step.order >= ORDER.opaque) steps.push(step);
    else if (!compiling.length || step.order <= ORDER.simulate) step.encode(encoder);
  }
  if (compiling.length) return;
  const output = frame.request.target.createView();
  encodePicture(frame, encoder, steps, effects[0]?.input ?? output);
  effects.forEach(({ draw }, index) => {
    const view = effects[index + 1]?.input ?? output;
    const pass = encoder.beginRenderPass({ label: 'effect', colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setBindGroup(0, frame.sceneGroup());
    draw(pass);
    pass.end();
  });
}

function encodePicture(frame: Frame, encoder: GPUCommandEncoder, steps: Step[], output: GPUTextureView): void {
  const clear: Step = { order: ORDER.opaque, depth: frame.depth, draw() {} };
  const multisampled = frame.samples > 1;
  steps.unshift(clear);
  if (multisampled && frame.effects.length && frame.resolvedBorrowed) steps.push({ order: Infinity, depth: null, draw() {} });
  const sceneGroup = frame.sceneGroup();
  const view = multisampled ? frame.color : output;
  const clearValue = premultiplied(frame.request.background ?? 0);

  for (let first; (first = steps.shift());) {
    if ('encode' in first) {
      first.encode(encoder);
      continue;
    }
    const { depth } = first;
    const end = steps.findIndex((step) => 'encode' in step || step.depth !== depth);
    const merged = [first, ...steps.splice(0, end < 0 ? steps.length : end)];
    const resolveTarget = multisampled && steps.every((step) => 'encode' in step) ? output : undefined;
    const loadOp = first === clear ? 'clear' : 'load';
    const depthLoadOp = depth === frame.depth ? loadOp : 'clear';
    const depthStoreOp = depth === frame.depth && steps.length + frame.effects.length > 0 ? 'store' : 'discard';
    const pass = encoder.beginRenderPass({
      label: `step ${first.order}`,
      colorAttachments: [{ view, resolveTarget, clearValue, loadOp, storeOp: resolveTarget ? 'discard' : 'store' }],
      // Never read-only: WebKit does not keep the contents of such an attachment.
      depthStencilAttachment: depth ? { view: depth, depthClearValue: 0, depthLoadOp, depthStoreOp } : undefined,
    });
    for (const step of merged) {
      pass.setBindGroup(0, sceneGroup);
      if ('draw' in step) step.draw(pass);
    }
    pass.end();
  }
}
