// Paints text, billboards and their copies in one draw. Each frame poses them all, and sorts them from far to near.
import { worldPerPixel } from '../../src/camera/view.js';
import type { Repeated } from '../../src/instances/repeated.js';
import { type Billboard, cellAt } from '../../src/labels/billboard.js';
import { along, pose, poseLabel } from '../../src/labels/facing.js';
import { outward, sideOf } from '../../src/labels/text-tiles.js';
import type { TextLabel } from '../../src/labels/text.js';
import { CASTS_PER_FRAME } from '../../src/labels/visibility.js';
import { AFFINE, originOf } from '../../src/math/affine.js';
import { withRoom } from '../../src/math/arrays.js';
import type { Vec4 } from '../../src/math/types.js';
import { subtract } from '../../src/math/vectors.js';
import { isClipped } from '../../src/scene/clip.js';
import type { Content } from '../../src/scene/content.js';
import { viewTest } from '../../src/scene/measure.js';
import { alphaOf, WHITE } from '../../src/values/color.js';
import { ORDER } from '../frame.js';
import { Atlas, LARGEST_SPRITE } from './atlas.js';
import { copyColors } from './colors.js';
import { type Drawn, type GlFrame, type GlPainter, MASK, setUniforms, type Stage } from './stage.js';
import * as three from './three.js';

type Shown = Billboard | TextLabel | Repeated<Billboard>;

/** Each is four floats of a quad. */
const FIELDS = ['corner', 'right', 'down', 'texels', 'colors'];
const QUAD = FIELDS.length * 4;
/** In place of how far a quad is drawn toward the eye. */
const OVER_ALL = -1;
const LARGEST_PICTURE = 1024;

const shared = 'varying vec2 texel; varying vec3 at; flat varying vec4 sprite, ink, rim; flat varying float isBox;';

// The fourth parts of the first three fields are how far it is drawn toward the eye, whether it snaps to pixels, and whether it adds
// light (1) or is text (-1), whose outline goes round its box.
const vertex = /* glsl */ `
${shared}
attribute vec4 ${FIELDS};

void main() {
  vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  at = mat3(modelViewMatrix) * (corner.xyz + right.xyz * side.x + down.xyz * side.y);
  gl_Position = projectionMatrix * vec4(at + towardEye(at) * max(corner.w, 0.0), 1);
  if (corner.w < 0.0) gl_Position.z = -0.999999 * gl_Position.w;
  vec2 pixel = floor((gl_Position.xy / gl_Position.w * vec2(0.5, -0.5) + 0.5) * targetSize + 0.51);
  if (right.w > 0.0) gl_Position = vec4((pixel / targetSize - 0.5) * vec2(2, -2), gl_Position.z / gl_Position.w, 1);
  texel = mix(texels.xy, texels.zw, side);
  sprite = texels + vec4(0.5, 0.5, -0.5, -0.5);
  ink = vec4(unpackRgb(colors.x), down.w < 1.0) * colors.y;
  isBox = float(isMask && down.w < 0.0);
  rim = premultiplied(vec4(unpackRgb(colors.z), colors.w));
  if (isMask && rim.a == 0.0) gl_Position = NOWHERE;
}`;

const fragment = /* glsl */ `
${shared}
uniform sampler2D atlas;
void main() { gl_FragColor = finish(texture(atlas, clamp(texel, sprite.xy, sprite.zw) / vec2(textureSize(atlas, 0))) * ink + isBox, at, rim); }`;

const outer = new Float64Array(AFFINE);

export class Labels implements GlPainter<Shown> {
  readonly #rows = new Map<number, Shown>();
  #drawn?: { readonly atlas: Atlas; readonly mesh: Drawn };
  #quads = new Float32Array(0);
  #sorted = new Float32Array(0);
  /** For each quad: its layer, its depth and its row. */
  #ranks: [number, number, number, at: number][] = [];

  /** How many there were when the atlas was last full. */
  #crowd = 0;

  constructor(readonly stage: Stage) {}

  set(row: number, shown: Shown): void {
    this.#rows.set(row, shown);
  }

  remove(row: number): void {
    this.#rows.delete(row);
  }

  /** A large picture may have crowded the atlas. */
  forget(): void {
    if (this.#drawn && this.#drawn.atlas.fineness < 1) this.#drawn.atlas.restore();
  }

  /** Texels to a unit of the posed label's space. */
  #densityOf({ look }: Billboard | TextLabel, { view, ratio }: GlFrame, snaps: boolean): number {
    if (look.pixels) return look.unit * ratio * (snaps ? 1 : 2);
    const depth = Math.max(along(view.forward, look.width / 2, look.height / 2), view.near);
    return 2 ** Math.ceil(Math.log2((Math.hypot(...pose.right) * ratio) / worldPerPixel(view, depth)));
  }

  #addQuad(row: number, label: Billboard | TextLabel, frame: GlFrame, color: number, copy?: number): void {
    const { atlas } = this.#drawn!;
    const { look } = label;
    const { view, time } = frame;
    const snaps = look.pixels && look.facing === 'screen' && !look.angle;
    let density = this.#densityOf(label, frame, snaps) * atlas.fineness;
    let area: Vec4 = [0, 0, look.width, look.height];
    let texels: number[];
    if ('area' in label) {
      density = Math.min(density, (LARGEST_SPRITE - 2) / sideOf(label.area));
      const sides = outward(label.area, density);
      const sprite = sides[2] > sides[0] && sides[3] > sides[1] && atlas.text(label, density, sides);
      if (!sprite) return;
      area = sides.map((side) => side / density) as unknown as Vec4;
      texels = [sprite.x, sprite.y, sprite.x + sprite.width, sprite.y + sprite.height];
    } else {
      const { picture, sheet, fps } = label.look;
      const [width, height] = [look.width, look.height].map((side, axis) => {
        const most = Math.min(picture?.[axis ? 'height' : 'width'] ?? 1, LARGEST_PICTURE) / sheet[axis];
        return Math.max(Math.round(Math.min(side * density, most)), 1);
      });
      const sprite = atlas.picture(picture, width * sheet[0], height * sheet[1]);
      if (!sprite) return;
      const cell = cellAt(label.look, time);
      const [x, y] = [sprite.x + (cell % sheet[0]) * width, sprite.y + Math.floor(cell / sheet[0]) * height];
      texels = [x, y, x + width, y + height];
      frame.animating ||= fps > 0;
    }
    const depth = along(view.forward, look.anchor[0] * look.width, look.anchor[1] * look.height);
    // No ray tests the anchor of a copy, so it is tested at each pixel, from in front of what it stands on.
    const isTested = look.occlude === 'pixel' || (copy !== undefined && look.occlude === 'anchor');
    const lift = look.occlude === 'pixel' ? worldPerPixel(view, depth) * 0.2 : Math.hypot(...pose.down) * look.height;
    const outline = this.stage.outlineOf(row, copy);
    const at = this.#ranks.length * QUAD;
    const quads = (this.#quads = withRoom(this.#quads, at + QUAD));
    for (let axis = 0; axis < 3; axis++) {
      quads[at + axis] = pose.corner[axis] + pose.right[axis] * area[0] + pose.down[axis] * area[1];
      quads[at + 4 + axis] = pose.right[axis] * (area[2] - area[0]);
      quads[at + 8 + axis] = pose.down[axis] * (area[3] - area[1]);
    }
    quads[at + 3] = isTested && !look.fixed ? lift : OVER_ALL;
    quads[at + 7] = +snaps;
    quads[at + 11] = 'additive' in look ? +look.additive : -1;
    quads.set(texels, at + 12);
    quads.set([color & 0xffffff, alphaOf(color) * this.stage.store.opacity[row], outline & 0xffffff, alphaOf(outline)], at + 16);
    this.#ranks.push([(label as Content).overlay ? 2 : +(look.occlude === 'none'), Math.fround(depth), row, at]);
  }

  #addAll(frame: GlFrame): void {
    const { store } = this.stage;
    const { view, labels } = frame;
    const inView = viewTest(store, view);
    this.#ranks = [];
    for (const [row, shown] of this.#rows) {
      if (labels.hidden[row] || !store.opacity[row] || !((shown as Content).overlay || inView(row))) continue;
      const isCut = (m: Float64Array, at: number): boolean => isClipped(store, row, originOf(m, at));
      if (!('one' in shown)) {
        if ((shown.look.fixed || !isCut(store.world, row * AFFINE)) && shown.pose(store, view, row))
          this.#addQuad(row, shown, frame, 'area' in shown ? WHITE : store.colorOf(row));
        continue;
      }
      const { one, copies } = shown;
      const colorAt = copyColors(store, row, copies);
      store.contentMatrix(row, outer);
      for (let copy = 0; copy < copies.count; copy++) {
        const place = shown.place(copy, outer);
        if (Number.isNaN(place[9]) || isCut(place, 0) || !poseLabel(one.look, view, place, 0, one.twist(store, row))) continue;
        this.#addQuad(row, one, frame, colorAt(copy), copy);
      }
    }
  }

  prepare(frame: GlFrame): void {
    const { stage } = this;
    const { labels, view } = frame;
    if (!this.#rows.size) {
      stage.remove(this.#drawn?.mesh);
      stage.free(this.#drawn?.atlas.texture);
      return void (this.#drawn = undefined);
    }
    labels.time = frame.time;
    labels.update(frame.wholeView ?? view, frame.final ? Infinity : CASTS_PER_FRAME);
    frame.animating ||= labels.unsettled;
    const { atlas, mesh } = (this.#drawn ??= {
      atlas: new Atlas(stage),
      mesh: stage.add(
        new three.Mesh(stage.vertices(0), stage.shader(vertex, fragment, { atlas: null }, { transparent: true })),
        ORDER.onTop + 2,
      ),
    });
    // Labels that were made coarse to fit are tried in full again whenever fewer are in view.
    if (atlas.fineness < 1 && this.#ranks.length < this.#crowd / 2) atlas.restore();
    this.#addAll(frame);
    for (let attempt = 0; atlas.isFull; attempt++) {
      atlas[attempt ? 'grow' : 'clear']();
      this.#addAll(frame);
      this.#crowd = this.#ranks.length;
    }
    const isText = (row: number): number => +(this.#rows.get(row)!.kind === 'text');
    const byTie = (a: number, b: number): number => isText(a) - isText(b) || stage.store.order.compare(a, b) || a - b;
    this.#ranks.sort((a, b) => a[0] - b[0] || (a[0] === 2 ? a[2] - b[2] : b[1] - a[1] || byTie(a[2], b[2])));
    this.#send(mesh);
    setUniforms(mesh.material, { atlas: atlas.texture });
    mesh.matrixWorld.setPosition(...subtract(view.eye, stage.origin));
    mesh.layers[this.#ranks.some(([, , , at]) => this.#quads[at + 19]) ? 'enable' : 'disable'](MASK);
  }

  #send(mesh: Drawn): void {
    if (this.#sorted.length !== this.#quads.length || !mesh.geometry.index) {
      this.#sorted = new Float32Array(this.#quads.length);
      this.stage.free(mesh.geometry);
      const buffer = new three.InstancedInterleavedBuffer(this.#sorted, QUAD);
      mesh.geometry = this.stage.hold(new three.InstancedBufferGeometry().setIndex([0, 2, 1, 1, 2, 3]), this.#sorted.byteLength);
      FIELDS.forEach((name, at) => mesh.geometry.setAttribute(name, new three.InterleavedBufferAttribute(buffer, 4, at * 4)));
    }
    this.#ranks.forEach(([, , , at], slot) => this.#sorted.set(this.#quads.subarray(at, at + QUAD), slot * QUAD));
    (mesh.geometry as three.InstancedBufferGeometry).instanceCount = this.#ranks.length;
    mesh.geometry.attributes.corner.needsUpdate = true;
  }
}
