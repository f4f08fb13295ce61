// The translucent box of `highlight="box"`.
import type { Vec3 } from '../../src/math/types.js';
import { subtract } from '../../src/math/vectors.js';
import { premultiplied } from '../../src/values/color.js';
import { BLEND_OVER, type Frame, ORDER } from '../frame.js';
import { StagedBuffer } from '../memory/staged-buffer.js';
import { program } from '../program.js';

export const BOX_OPACITY = 0.3;

/** One strip of 14 corners covers a cube. */
const wgsl = /* wgsl */ `
struct Box { corners: array<vec4f, 8>, color: vec4f }

@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return toClip(box.corners[array(3, 2, 7, 6, 4, 2, 0, 3, 1, 7, 5, 4, 1, 0)[index]].xyz);
}

@fragment fn fragment() -> @location(0) vec4f { return box.color; }
`;

export function drawHoverBox(frame: Frame, corners: readonly Vec3[], color: number): void {
  const box = frame.viewport.state(
    drawHoverBox,
    () => new StagedBuffer(frame.scene.resources, 'hover box', 36, GPUBufferUsage.UNIFORM),
  );
  corners.forEach((corner, index) => box.f32.set(subtract(corner, frame.view.eye), index * 4));
  box.f32.set(premultiplied(color, BOX_OPACITY), 32);
  box.touch(0, 36);
  const bindings = { 'var<uniform> box: Box': box };
  const use = program(frame, { label: 'the hover box', wgsl, blend: BLEND_OVER, topology: 'triangle-strip', bindings });
  if (!use) return;
  frame.draw(ORDER.outlines, (pass) => {
    use(pass);
    pass.draw(14);
    frame.drawCalls++;
  });
}
