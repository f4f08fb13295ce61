// Paints clouds, with the colours of their values worked out here.
import type { PointCloud } from '../../src/points/cloud.js';
import { MAX_FITTED_RADIUS, MIN_FITTED_RADIUS, SYMBOLS } from '../../src/points/symbols.js';
import { CONTENT, LOOK } from '../../src/scene/changes.js';
import { viewTest } from '../../src/scene/measure.js';
import { alphaOf, unpackColor, WHITE } from '../../src/values/color.js';
import { amountOf, inPixels } from '../../src/values/kinds.js';
import { ORDER } from '../frame.js';
import { type GlFrame, type GlPainter, setUniforms, type Stage } from './stage.js';
import * as three from './three.js';

const shared = 'flat varying vec4 ink; flat varying vec3 centre; flat varying float radius;';

const vertex = /* glsl */ `
${shared}
attribute vec4 tint;
attribute float size;
uniform vec4 color;
// In pixels and in units; then the least and the greatest radius, in pixels.
uniform vec4 sizing;

void main() {
  centre = (modelViewMatrix * vec4(position, 1)).xyz;
  float scale = max(length(modelViewMatrix[0].xyz), max(length(modelViewMatrix[1].xyz), length(modelViewMatrix[2].xyz)));
  float pixels = clamp(size / 2.0 * (sizing.x + sizing.y * scale / worldPerPixel(centre)), sizing.z, sizing.w);
  radius = max(pixels * ratio, 0.71);
  ink = color * tint;
  // It has the depth of its front, were it a ball, so that it shows whole on a surface that it lies on.
  gl_Position = size > 0.0 && ink.a > 0.0 ? projectionMatrix * vec4(centre + towardEye(centre) * pixels * worldPerPixel(centre), 1) : NOWHERE;
  gl_PointSize = radius * 2.32 + 1.0;
}`;

const fragment = /* glsl */ `
${shared}
uniform int symbol;
uniform bool isScan;

void main() {
  vec2 at = (gl_PointCoord - 0.5) * vec2(1, -1) * (2.32 + 1.0 / radius), far = abs(at);
  float box = max(far.x, far.y);
  // As \`symbolGauge\`, for each of ${SYMBOLS.join(', ')}.
  float gauge = float[](length(at), box, far.x + far.y, max(-1.732 * at.y, 1.5 * far.x + 0.866 * at.y), max(box, 3.0 * min(far.x, far.y)), length(at))[symbol];
  float cover = isScan ? step(gauge, 1.0) : clamp(0.5 + (1.0 - gauge) * radius, 0.0, 1.0);
  if (cover < 0.3 || isCut(centre)) discard;
  float facing = max(dot(vec3(at, sqrt(max(1.0 - dot(at, at), 0.0))), vec3(-0.35, 0.45, 0.822)), 0.0);
  vec3 color = symbol == ${SYMBOLS.indexOf('sphere')} ? mix(ink.rgb * (0.45 + 0.55 * facing), vec3(1), 0.35 * pow(facing, 40.0)) : ink.rgb;
  gl_FragColor = finish(premultiplied(vec4(color, ink.a)) * cover, centre, outline);
}`;

type Drawn = three.Points<three.BufferGeometry, three.ShaderMaterial>;

export class Points implements GlPainter<PointCloud> {
  readonly #items = new Map<number, { cloud: PointCloud; drawn: Drawn; colors: Uint32Array }>();

  constructor(readonly stage: Stage) {}

  #make(cloud: PointCloud) {
    const { positions, pivot, look, symbol, isScan } = cloud;
    const { length, first, end, origin } = positions;
    const places = new Float32Array(length * 3);
    const sizes = Float32Array.from(look.sizes?.toArray() ?? new Float32Array(length).fill(1));
    const colors = look.colors?.toArray() ?? new Uint32Array(length);
    positions.forEach(first, end, (items, start) => {
      for (let at = 0, to = (start - first) * 3; at < items.length; at++, to++) {
        // A shader cannot be trusted with NaN, so a gap has no size.
        if (Number.isNaN(items[at])) sizes[Math.floor(to / 3)] = 0;
        else places[to] = items[at] + origin[at % 3] - pivot[at % 3];
      }
    });
    const geometry = new three.BufferGeometry()
      .setAttribute('position', new three.BufferAttribute(places, 3))
      .setAttribute('size', new three.BufferAttribute(sizes, 1))
      .setAttribute('tint', new three.BufferAttribute(new Uint8Array(colors.buffer), 4, true));
    const material = this.stage.shader(vertex, fragment, { symbol: SYMBOLS.indexOf(symbol), isScan });
    if (!look.colors) colors.fill(WHITE);
    return { cloud, colors, drawn: this.stage.add(new three.Points(this.stage.hold(geometry, length * 20), material), 0) };
  }

  set(row: number, cloud: PointCloud, bits: number): void {
    const { store } = this.stage;
    if (this.#items.get(row)?.cloud !== cloud) this.remove(row);
    if (!cloud.bounds) return;
    if (!this.#items.has(row)) this.#items.set(row, this.#make(cloud));
    const { drawn, colors } = this.#items.get(row)!;
    const { look, values, isScan, positions } = cloud;
    const style = store.style[row];
    const colormap = values && store.mapping.colormapOf(row);
    if (colormap && bits & (LOOK | CONTENT)) {
      for (let point = 0; point < colors.length; point++) {
        const value = cloud.valueAt(positions.first + point)!;
        colors[point] = Number.isNaN(value) && !colormap.showsUnknown ? 0 : colormap.colorOf(value);
      }
      drawn.geometry.attributes.tint.needsUpdate = true;
    }
    const color = colormap || (look.colors && !isScan) ? WHITE : store.colorOf(row);
    const [fitted, size] = [cloud.fittedSizeIn?.(style), cloud.sizeIn(style)];
    const amount = look.sizes ? 1 : amountOf(size);
    const sizing = fitted
      ? [0, fitted, MIN_FITTED_RADIUS, MAX_FITTED_RADIUS]
      : inPixels(size)
        ? [amount, 0, 0, 1e9]
        : [0, amount, 0, 1e9];
    const alpha = alphaOf(color) * store.opacity[row];
    const transparent = alpha < 1 || cloud.translucent || !!colormap?.translucent;
    setUniforms(drawn.material, { color: unpackColor(color).with(3, alpha), sizing });
    Object.assign(drawn.material, { transparent, depthWrite: !transparent });
    drawn.renderOrder = transparent ? ORDER.translucent : isScan && !style.noDecals ? ORDER.opaque : ORDER.unlit;
    this.stage.showAs(drawn, row, cloud.pivot);
  }

  remove(row: number): void {
    this.stage.remove(this.#items.get(row)?.drawn);
    this.#items.delete(row);
  }

  prepare({ view }: GlFrame): void {
    const inView = viewTest(this.stage.store, view);
    for (const [row, { drawn }] of this.#items) drawn.visible = inView(row);
  }
}
