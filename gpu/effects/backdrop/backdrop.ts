// What is behind everything: the skybox, and the fog that fades things into it or into the background colour.
import { premultiplied } from '../../../src/values/color.js';
import { depthBinding, encodeDepthPass } from '../../depth.js';
import { BLEND_OVER, type Frame, ORDER } from '../../frame.js';
import { type Pass, Subsystem } from '../../painter.js';
import { DEPTH_FORMAT } from '../../pipelines.js';
import type { Bindings, ProgramSpec } from '../../program.js';
import { featuresOfSurfaces, planSurfaces, type SurfaceVariant } from '../../surfaces/opaque.js';
import { GLASS, MASKED } from '../../surfaces/surface.wgsl.js';
import { drawFullscreen, fillTexture } from '../fullscreen.js';
import { FOG, fogWgsl, veilWgsl } from './fog.wgsl.js';
import { Skybox } from './skybox.js';

const BLEND_VEIL: GPUBlendState = { ...BLEND_OVER, alpha: { srcFactor: 'constant', dstFactor: 'one-minus-src-alpha' } };

const GLASS_DEPTH: SurfaceVariant = {
  without: 0,
  only: GLASS,
  depthOnly: true,
  state: (features) => ({ format: null, fragment: features & MASKED ? 'shadow' : null }),
};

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
    this.#veil(frame, ORDER.surfaceDepth - 1);
  }

  /** Glass shows a picture that has its fog already, and then gets the fog that is in front of it. */
  prepare(frame: Frame): void {
    if (!frame.fog || !(featuresOfSurfaces(frame) & GLASS)) return;
    const depth = frame.viewport.target('glass depth', DEPTH_FORMAT, frame.samples);
    const draw = planSurfaces(frame, GLASS_DEPTH);
    frame.encode(ORDER.shadows, (encoder) => encodeDepthPass(encoder, 'glass depth', depth, draw));
    this.#veil(frame, ORDER.glass + 1, depthBinding(frame, 'glassDepth', depth));
  }

  #veil(frame: Frame, order: number, glass?: Bindings): void {
    const spec = { label: 'fog', wgsl: veilWgsl(!!glass), bindings: { ...depthBinding(frame), ...glass }, blend: BLEND_VEIL };
    const alpha = this.#skybox.isShown ? 1 : premultiplied(frame.request.background ?? 0)[3];
    drawFullscreen(frame, order, { ...spec, depthCompare: null, fogged: true }, [0, 0, 0, alpha]);
  }
}
