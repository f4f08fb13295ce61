// The environment, the skybox and grids.
import { heightOfFov } from '../../src/camera/lens.js';
import type { Radiance } from '../../src/lights/radiance.js';
import { AFFINE, invert, transform } from '../../src/math/affine.js';
import { across, cross } from '../../src/math/vectors.js';
import type { Grid } from '../../src/scene/grid.js';
import type { Picture } from '../../src/scene/picture.js';
import { premultiplied } from '../../src/values/color.js';
import { ORDER } from '../frame.js';
import { fullscreenGlsl, toneGlsl } from './common.glsl.js';
import { type Drawn, type GlFrame, type GlPainter, setUniforms, type Stage } from './stage.js';
import * as three from './three.js';

const skyGlsl = /* glsl */ `
#include <common>
${toneGlsl}
uniform sampler2D sky;
uniform mat4 toSky;

void main() {
  // Parallel lines of sight would all meet one point of the sky.
  vec2 aside = (gl_FragCoord.xy - targetSize / 2.0) / targetSize.y * ${heightOfFov(45)};
  vec3 way = mat3(toSky) * (normalize(isOrthographic ? vec3(aside, -1) : positionAt(gl_FragCoord.xy, 0.0)) * mat3(viewMatrix));
  gl_FragColor = vec4(toSrgb(toneMapped(textureLod(sky, equirectUv(way), 0.0).rgb)), 1);
}`;

/** The sky goes under the finished picture, so that fog fades into it. */
const UNDER = { transparent: true, depthTest: false, blendSrc: three.OneMinusDstAlphaFactor, blendDst: three.OneFactor };

function textureOf(source: Picture | Radiance): three.Texture {
  const { width, height } = source;
  if ('texels' in source) {
    // three.js has the bottom row first.
    const texels = source.texels.map((_, at, all) => all[(height - 1 - Math.floor(at / width)) * width + (at % width)]);
    const texture = new three.DataTexture(texels, width, height, three.RGBFormat, three.UnsignedInt5999Type);
    return Object.assign(texture, { magFilter: three.LinearFilter });
  }
  // A bitmap cannot be flipped as it is sent, but a canvas can.
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')!.drawImage(source.source, 0, 0);
  return Object.assign(new three.Texture(canvas), { colorSpace: three.SRGBColorSpace });
}

export class Sky {
  #shown?: { source: Picture | Radiance; version: unknown; texture: three.Texture; box: Drawn };

  constructor(readonly stage: Stage) {}

  prepare({ environment: source, skybox = false, pole = [0, 1, 0] }: GlFrame): void {
    const { stage } = this;
    const version = source && 'version' in source && source.version;
    if (this.#shown && (this.#shown.source !== source || this.#shown.version !== version)) {
      stage.free(this.#shown.texture);
      stage.remove(this.#shown.box);
      stage.scene.environment = null;
      this.#shown = undefined;
    }
    if (!source) return;
    if (!this.#shown) {
      const settings = {
        mapping: three.EquirectangularReflectionMapping,
        generateMipmaps: false,
        minFilter: three.LinearFilter,
        needsUpdate: true,
      };
      const texture = (stage.scene.environment = stage.hold(
        Object.assign(textureOf(source), settings),
        source.width * source.height * 16,
      ));
      const material = stage.shader(fullscreenGlsl, skyGlsl, { sky: texture }, UNDER);
      this.#shown = { source, version, texture, box: stage.add(new three.Mesh(stage.vertices(3), material), Infinity) };
    }
    const x = across([1, 0, 0], pole) ?? [0, 1, 0];
    const turn = new three.Matrix4().makeBasis(
      new three.Vector3(...x),
      new three.Vector3(...pole),
      new three.Vector3(...cross(x, pole)),
    );
    stage.scene.environmentRotation.setFromRotationMatrix(turn);
    setUniforms(this.#shown.box.material, { toSky: turn.transpose() });
    this.#shown.box.visible = skybox;
  }
}

const gridVertex = `flat varying mat4 toOwn, toClip; ${fullscreenGlsl.replace('{', '{ toOwn = inverse(modelViewMatrix); toClip = projectionMatrix;')}`;

// Three levels of lines, each ten times as far apart as the last, which fade before they would make moiré.
const gridFragment = /* glsl */ `
flat varying mat4 toOwn, toClip;
uniform vec4 color;
uniform float first, isFixed;

void main() {
  vec3 start = positionAt(gl_FragCoord.xy, 0.0), way = -towardEye(start);
  vec3 from = (toOwn * vec4(start, 1)).xyz, along = mat3(toOwn) * way;
  float reach = -from.y / along.y;
  vec3 at = start + way * reach;
  vec2 cells = (from + along * reach).xz / first, across = dFdx(cells), up = dFdy(cells);
  vec2 perPixel = sqrt(across * across + up * up) * max(ratio, 1.0) + 1e-30;
  float zoom = log2(abs(worldPerPixel(at)) * length(along) / first * 6.0) / log2(10.0), alpha = 0.0;
  for (float level = max(ceil(zoom), 0.0), last = level + 3.0; level < last; level++) {
    vec2 spacing = pow(10.0, level) / perPixel, away = abs(fract(cells / pow(10.0, level) + 0.5) - 0.5) * spacing;
    vec2 lines = clamp((0.5 - away) * max(ratio, 1.0) + 0.5, 0.0, 1.0) * smoothstep(2.5, 8.0, spacing);
    alpha = max(alpha, max(lines.x, lines.y) * clamp((level - zoom) * mix(0.6, 3.0, isFixed), 0.0, 1.0));
  }
  if (!(reach > 0.0 && alpha > 0.0) || isCut(at)) discard;
  vec4 clip = toClip * vec4(at - way * worldPerPixel(at), 1);
  gl_FragDepth = clip.z / clip.w * 0.5 + 0.5;
  gl_FragColor = finish(color * alpha * smoothstep(0.0, 0.04, abs(normalize(along).y)), at, outline);
}`;

const inverse = new Float64Array(AFFINE);

export class Grids implements GlPainter<Grid> {
  readonly #grids = new Map<number, Drawn>();

  constructor(readonly stage: Stage) {}

  set(row: number): void {
    const { stage } = this;
    if (!this.#grids.has(row))
      this.#grids.set(
        row,
        stage.add(new three.Mesh(stage.vertices(3), stage.shader(gridVertex, gridFragment, {})), ORDER.ground),
      );
  }

  remove(row: number): void {
    this.stage.remove(this.#grids.get(row));
    this.#grids.delete(row);
  }

  prepare({ view, range }: GlFrame): void {
    const { store } = this.stage;
    for (const [row, mesh] of this.#grids) {
      const { step } = store.content[row] as Grid;
      if (!(mesh.visible = invert(inverse, store.world, row * AFFINE))) continue;
      // It is measured from a line of the coarsest level that may show, near the eye.
      const reach = 10 ** Math.ceil(Math.log10(Math.hypot(...transform(inverse, 0, view.forward, 0)) * (range / (step ?? 1))));
      const coarse = (step ?? 1) * Math.max(reach, 1) * 100;
      const [x, , z] = transform(inverse, 0, view.eye).map((part) => Math.round(part / coarse) * coarse);
      this.stage.showAs(mesh, row, [x, 0, z]);
      setUniforms(mesh.material, {
        color: premultiplied(store.colorOf(row), store.opacity[row]),
        first: step ?? reach / 1e6,
        isFixed: +!!step,
      });
    }
  }
}
