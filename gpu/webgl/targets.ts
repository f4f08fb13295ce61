// What one view is drawn into, and how that reaches the canvas: with outlines over it, and mirrored if its camera is.
import type { Vec3 } from '../../src/math/types.js';
import { add, scale, subtract } from '../../src/math/vectors.js';
import type { Highlight } from '../../src/picking/highlight.js';
import { premultiplied } from '../../src/values/color.js';
import { ORDER } from '../frame.js';
import { BOX_OPACITY } from '../outlines/hover-box.js';
import { OUTLINE_WIDTH } from '../outlines/outlines.wgsl.js';
import { cubeGlsl, fullscreenGlsl } from './common.glsl.js';
import { type Drawn, type GlFrame, setUniforms, type Stage } from './stage.js';
import * as three from './three.js';

// An outline is the mask, dilated, less the mask itself.
const presentGlsl = /* glsl */ `
uniform sampler2D picture, mask;
uniform bool isMirrored, hasOutlines;

void main() {
  vec2 uv = gl_FragCoord.xy / targetSize;
  if (isMirrored) uv.x = 1.0 - uv.x;
  vec4 rim = vec4(0);
  for (int tap = 0; hasOutlines && tap < 24; tap++) {
    float angle = float(tap) * (tap < 16 ? 0.3927 : 0.7854), radius = ${OUTLINE_WIDTH}.0 * (tap < 16 ? 1.0 : 0.5);
    vec4 found = textureLod(mask, uv + vec2(cos(angle), sin(angle)) * radius / cssSize, 0.0);
    if (found.a > rim.a) rim = found;
  }
  if (rim.a > 0.0) rim *= max(1.0 - textureLod(mask, uv, 0.0).a / rim.a, 0.0);
  gl_FragColor = rim + textureLod(picture, uv, 0.0) * (1.0 - rim.a);
}`;

export class Targets {
  readonly picture: three.WebGLRenderTarget;
  #depths?: three.WebGLRenderTarget;
  #mask?: three.WebGLRenderTarget;

  constructor(
    readonly stage: Stage,
    readonly width: number,
    readonly height: number,
    readonly samples: number,
  ) {
    this.picture = this.#create(
      { samples: samples > 1 ? samples : 0, stencilBuffer: true, resolveDepthBuffer: false },
      samples * 8 + 4,
    );
  }

  #create(options: ConstructorParameters<typeof three.WebGLRenderTarget>[2], bytes: number): three.WebGLRenderTarget {
    return this.stage.hold(new three.WebGLRenderTarget(this.width, this.height, options), this.width * this.height * bytes);
  }

  get mask(): three.WebGLRenderTarget {
    return (this.#mask ??= this.#create({ samples: this.picture.samples, depthBuffer: false }, this.samples * 4 + 4));
  }

  /** Call it while the picture is being drawn. Projectors then read its depth as it stands. */
  copyDepths(): void {
    const { gl: renderer } = this.stage;
    const gl = renderer.getContext() as WebGL2RenderingContext;
    const { width, height } = this;
    const depthTexture = (): three.DepthTexture =>
      Object.assign(new three.DepthTexture(width, height, three.UnsignedInt248Type), { format: three.DepthStencilFormat });
    this.#depths ??= this.#create({ stencilBuffer: true, depthTexture: depthTexture() }, 8);
    const picture = gl.getParameter(gl.FRAMEBUFFER_BINDING);
    renderer.setRenderTarget(this.#depths);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, picture);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.DEPTH_BUFFER_BIT, gl.NEAREST);
    renderer.setRenderTarget(this.picture);
    this.stage.setShared({ depths: this.#depths.depthTexture });
  }

  destroy(): void {
    this.stage.free(this.picture, this.#depths, this.#mask);
  }
}

export function createPresenter(stage: Stage): Drawn {
  const material = stage.shader(fullscreenGlsl, presentGlsl, {}, { blending: three.NoBlending, depthTest: false });
  return Object.assign(new three.Mesh(stage.vertices(3), material), { frustumCulled: false });
}

/** The translucent box of `highlight="box"`. */
export class HoverBox {
  #mesh?: Drawn;

  constructor(readonly stage: Stage) {}

  prepare({ highlight }: GlFrame): void {
    const { stage } = this;
    const { box, color }: Partial<Highlight> = highlight ?? {};
    if (this.#mesh) this.#mesh.visible = !!box;
    if (!box) return;
    const vertex = `${cubeGlsl}void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(cubeSide(gl_VertexID), 1); }`;
    const material = (): three.ShaderMaterial =>
      stage.shader(vertex, 'void main() { gl_FragColor = outline; }', {}, { transparent: true });
    this.#mesh ??= stage.add(new three.Mesh(stage.vertices(36), material()), ORDER.outlines);
    const axes = [1, 2, 4].flatMap((corner): Vec3 => scale(subtract(box[corner], box[0]), 0.5));
    stage.place(this.#mesh, Float64Array.of(...axes, ...scale(add(box[0], box[7]), 0.5)));
    setUniforms(this.#mesh.material, { outline: premultiplied(color!, BOX_OPACITY) });
  }
}
