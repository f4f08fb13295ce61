// What is behind everything: the skybox, and the fog that fades things into it or into the background colour.
import { premultiplied } from '../../../src/values/color.js';
import { depthBinding } from '../../depth.js';
import { BLEND_OVER, type Frame, ORDER } from '../../frame.js';
import { type Pass, Subsystem } from '../../painter.js';
import type { ProgramSpec } from '../../program.js';
import { drawFullscreen, fillTexture } from '../fullscreen.js';
import { FOG, fogWgsl, veilWgsl } from './fog.wgsl.js';
import { Skybox } from './skybox.js';

const BLEND_VEIL: GPUBlendState = { ...BLEND_OVER, alpha: { srcFactor: 'constant', dstFactor: 'one-minus-src-alpha' } };

export class BackdropPass extends Subsystem implements Pass {
  static readonly id = 'BackdropPass';
  readonly #skybox = new Skybox(this.scene);
  readonly #fog = this.createBuffer('fog', FOG.words, GPUBufferUsage.UNIFORM);

  begin(frame: Frame): void {
    const sky = this.#skybox.programFor(frame);
    // Its triangle is at the far plane, so only empty samples pass the depth test.
    if (sky) drawFullscreen(frame, ORDER.opaque + 1, { ...sky, depthWrite: false });
    if (frame.request.fog) this.#addFog(frame, frame.request.fog, sky);
  }

  /** One step veils all that is opaque by its depth. Lines and translucent things come later, and call `fogged`. */
  #addFog(frame: Frame, [near, far]: readonly number[], sky?: ProgramSpec): void {
    const background = premultiplied(frame.request.background ?? 0);
    FOG.write(this.#fog, 0, { background, near, far });
    const view = sky && frame.viewport.target('sky', this.scene.gpu.format, 1);
    if (view) fillTexture(frame, ORDER.opaque - 1, view, sky);
    const bindings = { 'var<uniform> fog: Fog': this.#fog, ...(view && { 'var fogSky: texture_2d<f32>': view }) };
    frame.fog = { wgsl: fogWgsl(!!view), bindings };
    const veil = { label: 'fog', wgsl: veilWgsl, bindings: depthBinding(frame), blend: BLEND_VEIL, depthCompare: null };
    drawFullscreen(frame, ORDER.surfaceDepth - 1, { ...veil, fogged: true }, [0, 0, 0, sky ? 1 : background[3]]);
  }
}
