import { cached } from '../math/arrays.js';
import type { Vec2, Vec3 } from '../math/types.js';
import { clamp } from '../math/vectors.js';
import { messageOf } from '../message.js';
import { readImage } from './images.js';
import { applyOpacityMap } from './opacity-map.js';
import { Scanner } from './scanner.js';
import { PLAIN_TEXTURE } from './texture.js';
import type { Material, ModelTexture, ReadContext } from './types.js';

/** A material's lines, by their first word in lower case. */
type Statements = Map<string, string>;

// A map's options come before its file name, which may hold spaces.
const OPTION =
  /^-(?:([ost]|mm|bm|boost|texres)((?:\s+[-+]?[\d.,]+(?:e[-+]?\d+)?(?=\s))+)|(blend[uv]|cc|clamp|imfchan|type)\s+(\S+))\s+/i;

const numbersIn = (text = ''): number[] =>
  text
    .split('#')[0]
    .trim()
    .split(/\s+/)
    .map((word) => parseFloat(word.replace(',', '.')));
const unit = (value: number): number | undefined => (Number.isNaN(value) ? undefined : clamp(value, 0, 1));

function colorIn(text?: string): Vec3 | undefined {
  const [red, green = red, blue = red] = numbersIn(text).map(unit);
  return red === undefined ? undefined : [red, green!, blue!];
}

async function readLibrary(name: string, found: Map<string, Statements>, { open, slices }: ReadContext): Promise<void> {
  const text = new Scanner(await open(name));
  let statements: Statements | undefined;
  await text.lines(slices, () => {
    const key = text.word().toLowerCase();
    if (key === 'newmtl') found.set(text.rest(), (statements = new Map()));
    else statements?.set(key, text.rest());
  });
}

/** Reads an OBJ's material libraries, and the images of the materials that it uses. */
export async function readMaterials(libraries: Set<string>, used: Set<string>, context: ReadContext) {
  const found = new Map<string, Statements>();
  // One line may list several libraries, and one name may hold spaces.
  for (const name of [...libraries].flatMap((line) => line.split(/(?<=\.mtl"?)\s+/i)).filter((line) => /^[^#]/.test(line))) {
    await readLibrary(name.replace(/^"(.*)"$/, '$1'), found, context).catch((error) =>
      context.report(`the material library "${name}" is left out: ${messageOf(error)}`),
    );
  }

  const files = new Map<string, number>();
  const textureIn = (text?: string): ModelTexture | undefined => {
    if (!text) return undefined;
    const options = new Map<string, string>();
    for (let option; (option = OPTION.exec(text)); text = text.slice(option[0].length)) {
      options.set((option[1] ?? option[3]).toLowerCase(), option[2] ?? option[4]);
    }
    const pair = (name: string, fallback: number): Vec2 => {
      const [u, v = fallback] = numbersIn(options.get(name) ?? `${fallback}`);
      return [u, v];
    };
    const file = text.replace(/^"(.*)"$/, '$1');
    const image = cached(files, file, () => files.size);
    const [offset, scale] = [pair('o', 0), pair('s', 1)];
    const wrap = options.get('clamp') === 'on' ? 'clamp-to-edge' : 'repeat';
    // MTL measures v from the bottom of the image.
    return { ...PLAIN_TEXTURE, image, wrap: [wrap, wrap], scale, offset: [offset[0], 1 - scale[1] - offset[1]] };
  };

  const materials = new Map<string, Material>();
  const opacityMaps = new Map<Material, ModelTexture | undefined>();
  for (const [name, statements] of found) {
    if (!used.has(name)) continue;
    const number = (key: string): number => numbersIn(statements.get(key))[0];
    const map = textureIn(statements.get('map_kd'));
    const diffuse = colorIn(statements.get('kd'));
    // Exporters write `Kd 0 0 0` beside a map, and `Tr 1` for opaque, and mean neither black nor invisible.
    const color = map && !diffuse?.some(Boolean) ? undefined : diffuse;
    const alpha = unit(number('d')) ?? (unit(1 - number('tr')) || 1);
    const emissiveMap = textureIn(statements.get('map_ke'));
    materials.set(name, {
      map,
      emissiveMap,
      color: [...(color ?? [1, 1, 1]), alpha],
      alphaMode: alpha < 1 ? 'BLEND' : 'OPAQUE',
      alphaCutoff: 0.5,
      emissive: colorIn(statements.get('ke')) ?? (emissiveMap && [1, 1, 1]),
      // The usual match of a Blinn-Phong exponent to GGX (Walter et al. 2007).
      roughness:
        unit(number('pr')) ??
        (colorIn(statements.get('ks'))?.every((part) => !part) ? 1 : unit((2 / (number('ns') + 2)) ** 0.25)),
      metalness: unit(number('pm')),
      normalMap: textureIn(statements.get('norm')),
    });
    opacityMaps.set(materials.get(name)!, textureIn(statements.get('map_d')));
  }
  const images = await Promise.all([...files.keys()].map((file) => readImage(file, () => context.open(file), context)));
  const merged = new Map<string, Promise<{ image: number; cutout: boolean } | void>>();
  for (const [material, opacityMap] of opacityMaps) {
    const { name, data } = images[opacityMap?.image ?? -1] ?? {};
    if (!opacityMap || !data) continue;
    const { map } = material;
    const result = await cached(merged, `${map?.image} ${opacityMap.image}`, () =>
      applyOpacityMap(map && images[map.image].data, data, context.slices).then(
        ({ data, cutout }) => ({ image: images.push({ name, data }) - 1, cutout }),
        (error) => context.report(`the texture "${name}" is left out: ${messageOf(error)}`),
      ),
    );
    if (!result) continue;
    material.map = { ...(map ?? opacityMap), image: result.image };
    if (material.alphaMode === 'OPAQUE') material.alphaMode = result.cutout ? 'MASK' : 'BLEND';
  }
  // An image that only went into another need not be kept decoded.
  const shown = new Set(
    [...materials.values()].flatMap((each) => [each.map, each.emissiveMap, each.normalMap].map((map) => map?.image)),
  );
  return { materials, images: images.map((image, index) => (shown.has(index) ? image : { name: image.name })) };
}
