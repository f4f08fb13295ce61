// Steps that run a program once for each pixel. Its WGSL includes `fullscreenWgsl`.
import type { Frame } from '../frame.js';
import { program, type ProgramSpec } from '../program.js';

/** Over the picture. With `depthCompare: null` it may read the depth attachment. */
export function drawFullscreen(frame: Frame, order: number, spec: ProgramSpec, blendConstant?: GPUColor): void {
  const use = program(frame, spec);
  if (!use) return;
  const draw = (pass: GPURenderPassEncoder): void => {
    use(pass);
    if (blendConstant) pass.setBlendConstant(blendConstant);
    pass.draw(3);
  };
  frame.draw(order, draw, spec.depthCompare === null ? null : frame.depth);
}

/** Into a texture of one sample. */
export function fillTexture(frame: Frame, order: number, view: GPUTextureView, spec: ProgramSpec): void {
  const use = program(frame, { ...spec, samples: 1, depthCompare: null });
  if (!use) return;
  frame.encode(order, (encoder) => {
    const pass = encoder.beginRenderPass({ label: spec.label, colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setBindGroup(0, frame.sceneGroup());
    use(pass);
    pass.draw(3);
    pass.end();
  });
}
