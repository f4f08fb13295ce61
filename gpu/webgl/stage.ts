// What one store holds in three.js, whatever the view: its objects, the uniforms that they share, and all that must be freed.
import type { View } from '../../src/camera/view.js';
import type { LabelVisibility } from '../../src/labels/visibility.js';
import { AFFINE, IDENTITY, toMatrix, transform } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import type { Vec3 } from '../../src/math/types.js';
import { dot, ORIGIN, scale, subtract } from '../../src/math/vectors.js';
import { type Cut, planesCutting } from '../../src/scene/clip.js';
import type { Content } from '../../src/scene/content.js';
import type { Store } from '../../src/scene/store.js';
import { alphaOf, premultiplied } from '../../src/values/color.js';
import { type FrameRequest, ORDER } from '../frame.js';
import { commonGlsl, cutGlsl, finishGlsl } from './common.glsl.js';
import * as three from './three.js';

export interface GlRequest extends Omit<FrameRequest, 'target'> {
  readonly target: { readonly width: number; readonly height: number };
  readonly labels: LabelVisibility;
  /** The distance to the camera's target. */
  readonly range: number;
  /** Where depth starts, which may be past the view's own near plane. */
  readonly near: number;
}

export interface GlFrame extends GlRequest {
  readonly time: number;
  /** The view that three.js draws, which is never mirrored. */
  readonly seen: View;
  /** Target pixels to a CSS pixel. */
  readonly ratio: number;
  /** As in `Frame`. */
  readonly work: Promise<unknown>[];
  animating: boolean;
}

/** Draws one kind of content, as a WebGPU `Painter` does. */
export interface GlPainter<Shown extends Content = Content> {
  set(row: number, content: Shown, bits: number): void;
  remove(row: number): void;
  prepare?(frame: GlFrame): void;
}

/** The layer of the things that have an outline. */
export const MASK = 1;
export const OVER = { blending: three.CustomBlending, blendSrc: three.OneFactor, blendDst: three.OneMinusSrcAlphaFactor };

export const UNMOVED = Float64Array.from(IDENTITY);

export type Drawn = three.Mesh<three.BufferGeometry, three.ShaderMaterial>;
type Resource = { dispose(): void };

/** The uniforms that every material has. */
const SHARED = [
  ...([
    'cssSize',
    'targetSize',
    'ratio',
    'pixelSize',
    'nearest',
    'unproject',
    'depths',
    'fogRange',
    'background',
    'isMask',
  ] as const),
  ...(['exposure', 'isNeutral', 'fades', 'ambient', 'gradient', 'key', 'pole'] as const),
];

const scratch = new Float64Array(AFFINE);

export class Stage {
  readonly scene = Object.assign(new three.Scene(), { matrixWorldAutoUpdate: false });
  /** Positions in three.js are measured from this, which is kept near enough to the eye for floats. */
  origin: Vec3 = ORIGIN;
  /** By row: the colour of the hover or keyboard highlight. */
  highlighted = new Map<number, number>();
  highlightedCopy: number | null = null;
  bytes = 0;
  readonly #uniforms = Object.fromEntries(SHARED.map((name) => [name, { value: null as unknown }]));
  readonly #held = new Map<Resource, number>();
  readonly #freed: Resource[] = [];
  readonly #planes = new Map<number, three.Plane[]>();

  constructor(
    readonly store: Store,
    readonly gl: three.WebGLRenderer,
  ) {}

  /** Counts a resource, and frees it with the stage. */
  hold<Held extends Resource>(resource: Held, bytes = 0): Held {
    this.bytes += bytes - (this.#held.get(resource) ?? 0);
    this.#held.set(resource, bytes);
    return resource;
  }

  free(...resources: (Resource | null | undefined)[]): void {
    for (const resource of resources) {
      if (!resource) continue;
      this.bytes -= this.#held.get(resource) ?? 0;
      if (this.#held.delete(resource)) this.#freed.push(resource);
    }
  }

  /** What was freed is disposed of only here, after a frame, by when whatever replaced a material shares its compiled shader. */
  sweep(): void {
    // Disposing of an instanced mesh visits every geometry, so those go first.
    for (let freed; (freed = this.#freed.splice(0)).length;)
      for (const resource of freed.sort((a, b) => +('isInstancedMesh' in a) - +('isInstancedMesh' in b))) resource.dispose();
  }

  setShared(values: Partial<Record<(typeof SHARED)[number], unknown>>): void {
    for (const [name, value] of Object.entries(values)) this.#uniforms[name].value = value;
  }

  uniformsWith(own: Record<string, unknown>): Record<string, { value: unknown }> {
    return { ...this.#uniforms, ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name, { value }])) };
  }

  /** A material of our own GLSL, which blends. */
  shader(vertex: string, fragment: string, uniforms: Record<string, unknown>, state?: three.ShaderMaterialParameters) {
    const material = new three.ShaderMaterial({
      vertexShader: commonGlsl + vertex,
      fragmentShader: `${commonGlsl}${finishGlsl}${cutGlsl}uniform vec4 outline;${fragment}`,
      uniforms: this.uniformsWith({ outline: [0, 0, 0, 0], ...uniforms }),
      ...{ ...OVER, side: three.DoubleSide, depthWrite: false, clipping: true, forceSinglePass: true, ...state },
    });
    return this.hold(material);
  }

  /** A geometry of so many vertices, which its shader works out from their numbers. */
  vertices(count: number): three.BufferGeometry {
    return this.hold(Object.assign(new three.BufferGeometry(), { drawRange: { start: 0, count } }));
  }

  add<Added extends three.Object3D>(object: Added, renderOrder: number): Added {
    this.scene.add(Object.assign(object, { renderOrder, frustumCulled: false, matrixAutoUpdate: false }));
    return object;
  }

  /** Takes out an object that has a geometry and a material of its own. */
  remove(object?: three.Mesh | three.Points): void {
    if (object) this.free(object.removeFromParent().geometry, object.material as three.Material);
  }

  /** Puts an object's origin at the point `pivot` of the space that `toWorld` leads out of. */
  place({ matrixWorld }: three.Object3D, toWorld: Float64Array, pivot: Vec3 = ORIGIN): void {
    matrixWorld.fromArray(toMatrix(toWorld)).setPosition(...subtract(transform(toWorld, 0, pivot), this.origin));
  }

  /** 0 for none. */
  outlineOf(row: number, copy?: number): number {
    const own = this.store.style[row].outline ?? 0;
    const isAnother = copy !== undefined && copy !== (this.highlightedCopy ?? copy);
    return alphaOf(own) ? own : isAnother ? 0 : (this.highlighted.get(row) ?? 0);
  }

  /** Among translucent things. Overlays lie over all else, later rows over earlier. */
  orderOf(row: number, onTop = false): number {
    return this.store.content[row]!.overlay ? ORDER.onTop + 1 + row / 2 ** 32 : onTop ? ORDER.onTop : ORDER.translucent;
  }

  /** Gives an object that has a `shader` of its own a row's place, cuts and outline. */
  showAs(object: three.Object3D & { material: three.ShaderMaterial }, row: number, pivot?: Vec3): void {
    const outline = this.outlineOf(row);
    this.place(object, this.store.contentMatrix(row, scratch), pivot);
    object.userData.row = row;
    object.layers[outline ? 'enable' : 'disable'](MASK);
    object.material.uniforms.outline.value = premultiplied(outline);
    object.material.clippingPlanes = this.planesOf(this.store.style[row].clip);
  }

  /** The list that `cut` keeps up to date. */
  planesOf(cut: Cut | null): three.Plane[] | null {
    return cut && cached(this.#planes, cut.row, () => []);
  }

  /** `range` sets how far past a plane a face may be, and yet lie in it. */
  cut({ eye }: View, range: number): void {
    for (const [row, list] of this.#planes) {
      const planes = planesCutting(this.store, row, eye).map(([x, y, z, d]) => {
        const offset = d + dot([x, y, z], subtract(eye, this.origin)) + 1e-5 * Math.max(range, Math.abs(d));
        return new three.Plane(new three.Vector3(...scale([x, y, z], -1)), offset);
      });
      list.splice(0, list.length, ...planes);
    }
  }

  destroy(): void {
    for (const resource of this.#held.keys()) this.free(resource);
    this.sweep();
  }
}

export function setUniforms({ uniforms }: three.ShaderMaterial, values: Record<string, unknown>): void {
  for (const name in values) (uniforms[name] ??= { value: null }).value = values[name];
}
