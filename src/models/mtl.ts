import { cached } from '../math/arrays.js';
import type { Vec2, Vec3 } from '../math/types.js';
import { messageOf } from '../message.js';
import { readImage } from './images.js';
import { Scanner } from './scanner.js';
import { PLAIN_TEXTURE } from './texture.js';
import type { Material, ModelImage, ModelTexture, ReadContext } from './types.js';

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
const unit = (value: number): number | undefined => (Number.isNaN(value) ? undefined : Math.min(1, Math.max(0, value)));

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
export async function readMaterials(
  libraries: Set<string>,
  used: Set<string>,
  context: ReadContext,
): Promise<{ materials: Map<string, Material>; images: ModelImage[] }> {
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
      alphaMode: alpha < 1 ? 'BLEND' : statements.has('map_d') ? 'MASK' : 'OPAQUE',
      alphaCutoff: 0.5,
      emissive: colorIn(statements.get('ke')) ?? (emissiveMap && [1, 1, 1]),
      // The usual match of a Blinn-Phong exponent to GGX (Walter et al. 2007).
      roughness:
        unit(number('pr')) ??
        (colorIn(statements.get('ks'))?.every((part) => !part) ? 1 : unit((2 / (number('ns') + 2)) ** 0.25)),
      metalness: unit(number('pm')),
      normalMap: textureIn(statements.get('norm')),
    });
  }
  const images = await Promise.all([...files.keys()].map((file) => readImage(file, () => context.open(file), context)));
  return { materials, images };
}
