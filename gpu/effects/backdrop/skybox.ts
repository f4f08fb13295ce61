// Draws the environment as the background, from a copy at its full size.
import { heightOfFov } from '../../../src/camera/lens.js';
import { fullscreenWgsl } from '../../common.wgsl.js';
import { EnvironmentPass } from '../../environment/environment.js';
import { panoramaWgsl } from '../../environment/environment.wgsl.js';
import type { Frame } from '../../frame.js';
import { LIGHTING } from '../../lighting/lighting.wgsl.js';
import { toneMappingWgsl } from '../../lighting/tone-mapping.wgsl.js';
import { Subsystem } from '../../painter.js';
import type { ProgramSpec } from '../../program.js';
import { blitter, makeMipmaps } from '../../textures/blit.js';

/** Parallel lines of sight would all meet one point of the sky, so an orthographic view sees it through a lens of this angle. */
const ORTHOGRAPHIC_FOV = 45;

const wgsl = /* wgsl */ `
${fullscreenWgsl}
${LIGHTING.wgsl}
@group(0) @binding(4) var<uniform> lighting: Lighting;
${panoramaWgsl}
${toneMappingWgsl}

@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
  let aside = mix(skyWindow.xw, skyWindow.yz, in.uv);
  let uv = panoramaUv(normalize(frame.forward + mat2x3f(frame.right, frame.up) * aside));
  // Across the seam, u jumps by a whole turn.
  let slopes = vec4f(dpdx(uv), dpdy(uv)) - round(vec4f(dpdx(uv), dpdy(uv)));
  // Toward the poles u changes ever faster, which must not blur v.
  let scale = vec2f(sin(uv.y * PI), 1.0);
  let light = textureSampleGrad(sky, skySampler, uv, slopes.xy * scale, slopes.zw * scale).rgb;
  return vec4f(toSrgb(toneMapped(light)), 1.0);
}
`;

export class Skybox extends Subsystem {
  readonly #window = this.createBuffer('skybox', 4, GPUBufferUsage.UNIFORM);
  #uploaded?: { source: object; version: number; texture: GPUTexture; view: GPUTextureView };

  get isShown(): boolean {
    return !!this.#uploaded;
  }

  /** Undefined if the frame has no skybox. */
  programFor(frame: Frame): ProgramSpec | undefined {
    const sky = this.#viewFor(frame);
    if (!sky) return;
    const { left, right, bottom, top } = frame.view.window;
    const { window: whole, orthographic } = frame.request.wholeView ?? frame.view;
    const [x, y] = orthographic ? [(whole.left + whole.right) / 2, (whole.bottom + whole.top) / 2] : [0, 0];
    const scale = orthographic ? heightOfFov(ORTHOGRAPHIC_FOV) / (whole.top - whole.bottom) : 1;
    this.#window.f32.set([left - x, right - x, bottom - y, top - y].map((side) => side * scale));
    this.#window.touch(0, 4);
    const bindings = {
      'var<uniform> skyWindow: vec4f': this.#window,
      'var sky: texture_2d<f32>': sky,
      'var skySampler: sampler': this.scene.samplers.panoramic,
    };
    return { label: 'the skybox', wgsl, bindings };
  }

  #viewFor(frame: Frame): GPUTextureView | undefined {
    const { resources } = this.scene;
    const source = frame.request.skybox ? frame.request.environment : undefined;
    const version = source && 'version' in source ? source.version : 0;
    if (this.#uploaded && (this.#uploaded.source !== source || this.#uploaded.version !== version)) {
      resources.release(this.#uploaded.texture);
      this.#uploaded = undefined;
    }
    if (!source || this.#uploaded) return this.#uploaded?.view;
    const copy = 'texels' in source ? undefined : blitter(frame, 'rgba8unorm-srgb');
    if (frame.compiling.length) return;
    const texture = this.scene.shared(EnvironmentPass).upload(source);
    if (copy) resources.submit((encoder) => makeMipmaps(copy, encoder, texture));
    return (this.#uploaded = { source, version, texture, view: texture.createView() }).view;
  }
}
