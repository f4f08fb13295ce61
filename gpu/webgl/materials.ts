// Styles as three.js's materials.
import type { Colormap } from '../../src/data/colormap.js';
import { MAX_LEVELS } from '../../src/data/contours.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { cycles } from '../../src/math/clock.js';
import type { Vec3 } from '../../src/math/types.js';
import type { LayerMap, Layers } from '../../src/models/types.js';
import type { Content } from '../../src/scene/content.js';
import type { Style } from '../../src/scene/style.js';
import { lightOf, premultiplied, toLinear } from '../../src/values/color.js';
import { contourWords } from '../colormaps/contours.js';
import { memoize } from '../memoize.js';
import { Pool } from '../memory/pool.js';
import { idOf } from '../surfaces/materials.js';
import { textureOfMap } from '../textures/map-texture.js';
import { patch } from './materials.glsl.js';
import { type GlFrame, OVER, type Stage } from './stage.js';
import type { Textures } from './textures.js';
import * as three from './three.js';

/** All that decides how a surface is drawn, but for its colour. */
export interface Look {
  readonly style: Style;
  readonly mesh: Geometry;
  /** `mixed` is for copies of which some are translucent. */
  readonly mode: 'solid' | 'blended' | 'mixed' | 'ghost';
  readonly colormap?: Colormap;
  readonly outline: number;
  /** A row of copies has a material of its own, in which it sets its outline, so that a hover does not send them all again. */
  readonly owner?: number;
}

/** three.js's names for the maps of a `SurfaceMaterial`. */
const MAPS = [['map'], ['roughnessMap', 'metalnessMap'], ['normalMap'], ['aoMap'], ['emissiveMap']];
const LAYER_MAPS: Partial<Record<LayerMap, string>> = { specular: 'specularIntensity', filmThickness: 'iridescenceThickness' };
const COLOR_MAPS = /^map$|^emissive|Color/;
/** Glass is only blended: this is how much of what is behind it shows. */
const CLEARNESS = 0.75;

const colorOf = ([r, g, b]: ArrayLike<number> & Iterable<number>): three.Color => new three.Color(r, g, b);

const styleKey = memoize(
  ({ map, material, mapRepeat, roughness, metalness, emissive, unlit, doubleSided, clip }: Style) =>
    `${idOf(map)} ${idOf(material)} ${[mapRepeat, roughness, metalness, emissive, unlit, doubleSided, clip?.row]}`,
);

export function keyOf({ style, mesh, mode, colormap, outline, owner }: Look): string {
  const isOwn = style.map || mesh.values || mesh.contours || mesh.flow || mesh.overlay;
  const ofMesh = isOwn ? idOf(mesh) : [!mesh.normals, !mesh.colors, !(mesh as Content).backdrop];
  return `${styleKey(style)} ${ofMesh} ${mode} ${idOf(colormap)} ${outline} ${owner}`;
}

function layered(layers: Layers): three.MeshPhysicalMaterial {
  const { ior, specular, clearcoat, clearcoatRoughness, sheenRoughness, iridescence } = layers;
  return new three.MeshPhysicalMaterial({
    ...{ clearcoat, clearcoatRoughness, sheenRoughness, iridescence },
    ior: ior || 1000,
    specularIntensity: specular,
    specularColor: colorOf(layers.specularColor),
    sheen: +layers.sheenColor.some(Boolean),
    sheenColor: colorOf(layers.sheenColor),
    iridescenceIOR: layers.iridescenceIor,
    iridescenceThicknessMinimum: layers.filmThickness[0],
    iridescenceThicknessMaximum: layers.filmThickness[1],
    clearcoatNormalScale: new three.Vector2(layers.clearcoatNormalScale, -layers.clearcoatNormalScale),
  });
}

export class Materials {
  #wanted!: Look;
  readonly #pool = new Pool<string, three.Material>(
    () => this.stage.hold(this.#make(this.#wanted)),
    (material) => this.stage.free(material),
  );
  /** What each frame does for materials that follow a colormap or the clock. */
  readonly #updates = new Map<three.Material, (frame: GlFrame) => void>();

  constructor(
    readonly stage: Stage,
    readonly textures: Textures,
  ) {}

  acquire(key: string, look: Look): three.Material {
    this.#wanted = look;
    return this.#pool.acquire(key);
  }

  release(key: string): void {
    this.#pool.release(key);
  }

  prepare(frame: GlFrame): void {
    for (const update of this.#updates.values()) update(frame);
  }

  #shaded({ style, mesh }: Look): three.Material {
    const { material: own, roughness, metalness, unlit } = style;
    const { color = [1, 1, 1, 1], emissive = [0, 0, 0], normalScale = 1, occlusionStrength = 1, layers } = own ?? {};
    const material = unlit ? new three.MeshBasicMaterial() : layers ? layered(layers) : new three.MeshStandardMaterial();
    const glow = lightOf(style.emissive).map((part, at) => part + toLinear(emissive[at]));
    Object.assign(material, {
      roughness,
      metalness,
      color: colorOf(color.map((part, at) => toLinear(part) * (layers?.thickness ? layers.attenuationColor[at] : 1))),
      aoMapIntensity: unlit ? 0 : occlusionStrength,
    });
    // Tangents are found at each pixel, with v running down.
    if (!unlit) Object.assign(material, { emissive: colorOf(glow), normalScale: new three.Vector2(normalScale, -normalScale) });
    material.opacity = color[3] * (1 - CLEARNESS * (layers?.transmission ?? 0));
    material.userData = { glow };
    const base = style.map ? textureOfMap(style, mesh) : own?.textures[0];
    const maps = [
      ...MAPS.flatMap((names, slot) => names.map((name) => [name, slot ? own?.textures[slot] : base] as const)),
      ...Object.entries(own?.layerTextures ?? {}).map(
        ([name, map]) => [`${LAYER_MAPS[name as LayerMap] ?? name}Map`, map] as const,
      ),
    ];
    for (const [name, map] of maps)
      if (map && name in material) Object.assign(material, { [name]: this.textures.take(map, COLOR_MAPS.test(name), material) });
    if (own?.alphaMode === 'MASK') material.alphaTest = own.alphaCutoff ?? 0.5;
    return material;
  }

  #make(look: Look): three.Material {
    const { style, mesh, mode, colormap, outline } = look;
    const { values, contours, flow, overlay = false } = mesh;
    const material = mode === 'ghost' ? new three.MeshBasicMaterial() : this.#shaded(look);
    const switches = {
      SOLID: mode === 'solid',
      OVERLAY: overlay,
      GLASS: mode !== 'ghost' && !style.unlit && !!style.material?.layers?.transmission,
      COLORMAPPED: !!values,
      CONTOURED: !!contours,
      FLOWS: !!flow,
      USE_UV: !!flow,
    };
    Object.assign(material, {
      ...(mode !== 'solid' && { ...OVER, transparent: true, depthWrite: mode === 'mixed', depthTest: !overlay }),
      // However many ghosts a pixel has, it is veiled once.
      ...(mode === 'ghost' && {
        stencilWrite: true,
        stencilRef: 1,
        stencilFunc: three.NotEqualStencilFunc,
        stencilZPass: three.ReplaceStencilOp,
      }),
      // What stands on a map at its level shows.
      ...((mesh as Content).backdrop && {
        polygonOffset: true,
        polygonOffsetFactor: mode === 'solid' ? 1 : 0.5,
        polygonOffsetUnits: 4,
      }),
      side: style.doubleSided || mode === 'ghost' ? three.DoubleSide : three.FrontSide,
      flatShading: !mesh.normals,
      vertexColors: !!mesh.colors && mode !== 'ghost',
      clippingPlanes: this.stage.planesOf(style.clip),
      clipShadows: true,
      shadowSide: three.DoubleSide,
      defines: { ...material.defines, ...Object.fromEntries(Object.entries(switches).map(([name, on]) => [name, on && ''])) },
    });
    const { origin = 0 } = values ?? contours?.values ?? {};
    const levels = new Float32Array(MAX_LEVELS + 3);
    if (contours) levels.set(contourWords(contours.at, origin));
    const glow: Vec3 = material.userData.glow ?? [0, 0, 0];
    const blank = { palette: null, scale: [0, 0, 0, 0], isLog: false, isCategorical: false, flow: [0, 0] };
    const uniforms = this.stage.uniformsWith({ ...blank, levels, glow, outline: premultiplied(outline), outlinedCopy: -1 });
    // Every face casts a shadow, from a little behind itself.
    const caster = new three.MeshDepthMaterial({ polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 4 });
    material.userData = { uniforms, caster };
    material.addEventListener('dispose', () => caster.dispose());
    material.onBeforeCompile = (shader) => {
      patch(shader);
      Object.assign(shader.uniforms, uniforms);
    };
    if (!flow && !values) return material;

    let shown: Uint32Array | undefined;
    let unknown: number | undefined;
    this.#updates.set(material, (frame) => {
      if (flow) uniforms.flow.value = [Math.sign(flow[0]), cycles(flow[0], frame.time) + flow[1]];
      frame.animating ||= !!flow;
      if (!values || !colormap) return;
      const { palette, scale, settings, categorical } = colormap;
      uniforms.scale.value = [origin, scale.pivot - origin, scale.below, scale.above];
      [uniforms.isLog.value, uniforms.isCategorical.value] = [settings.log, categorical];
      if (shown === palette && unknown === colormap.unknown) return;
      const texels = new Uint8Array(Uint32Array.of(...(shown = palette), (unknown = colormap.unknown)).buffer);
      this.stage.free(uniforms.palette.value as three.Texture);
      uniforms.palette.value = this.stage.hold(
        Object.assign(new three.DataTexture(texels, palette.length + 1), { needsUpdate: true }),
      );
    });
    material.addEventListener('dispose', () => {
      this.#updates.delete(material);
      this.stage.free(uniforms.palette.value as three.Texture);
    });
    return material;
  }
}
