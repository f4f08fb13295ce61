// What a property of 3MF's materials extension makes a corner of a triangle look like.
import { cached } from '../../math/arrays.js';
import type { Vec2 } from '../../math/types.js';
import { BLACK, packColor, unpackColor, WHITE } from '../../values/color.js';
import type { ModelDocument, Resource } from './document.js';

/** Colours are packed. */
export interface Look {
  /** It multiplies any texture. */
  readonly color: number;
  readonly texture?: Resource;
  /** From the image's top left. */
  readonly uv?: Vec2;
  /** What shows through the texture. Default: the object's colour. */
  readonly under?: number;
}

/** Undefined unless it is `#RRGGBB` or `#RRGGBBAA`. */
export function hexColor(text: unknown): number | undefined {
  const [, ...parts] = /^\s*#(..)(..)(..)(..)?\s*$/.exec(String(text)) ?? [];
  const [r, g, b, a] = parts.map((part = 'ff') => Number(`0x${part}`) / 255);
  return r + g + b + a >= 0 ? packColor(r, g, b, a) : undefined;
}

const numbersOf = (text = ''): number[] => text.match(/\S+/g)?.map(Number) ?? [];

const byChannel = (part: (channel: number) => number): number => packColor(part(0), part(1), part(2), part(3));
const combine = (a: number, b: number, part: (a: number, b: number) => number): number =>
  byChannel((channel) => part(unpackColor(a)[channel], unpackColor(b)[channel]));

export class Looks {
  readonly #known = new Map<Resource, Look[]>();

  constructor(readonly document: ModelDocument) {}

  /** Throws if the file has no such property. */
  of(pid: number, index: number): Look {
    const looks = cached(this.#known, this.#resource(pid), () => []);
    if (looks[index]) return looks[index];
    const look = this.#layer(pid, index, ['compositematerials', 'multiproperties']);
    // Some exporters write an alpha of 0 for no transparency, and nobody prints an unseen part.
    return (looks[index] = look.color >>> 24 ? look : { ...look, color: (look.color | BLACK) >>> 0 });
  }

  #resource(id: number): Resource {
    const resource = this.document.resources.get(id);
    if (!resource) throw new Error(`there is no resource ${id}`);
    return resource;
  }

  /** `compounds` are the kinds that may refer to others here, so that none can refer to itself. */
  #layer(pid: number, index: number, compounds: readonly string[]): Look {
    const { kind, attributes, items } = this.#resource(pid);
    const item = items[index];
    if (!item) throw new Error(`<${kind} id="${pid}"> has no entry ${index}`);
    if (kind === 'texture2dgroup')
      return {
        color: WHITE,
        texture: this.#resource(Number(attributes.texid)),
        uv: [Number(item.u) || 0, 1 - (Number(item.v) || 0)],
      };
    if (kind === 'basematerials' || kind === 'colorgroup') {
      const text = item.displaycolor ?? item.color ?? '#FFFFFF';
      const color = hexColor(text);
      if (color === undefined) throw new Error(`it has the colour "${text}"; expected #RRGGBB or #RRGGBBAA`);
      return { color };
    }
    if (!compounds.includes(kind)) throw new Error(`<${kind} id="${pid}"> cannot be used there`);
    if (kind === 'compositematerials') {
      const bases = numbersOf(attributes.matindices).map((base) => this.#layer(Number(attributes.matid), base, []).color);
      return { color: blend(bases, numbersOf(item.values)) };
    }
    const [indices, methods] = [numbersOf(item.pindices), attributes.blendmethods?.match(/\S+/g)];
    const layers = numbersOf(attributes.pids).map((layer, at) => this.#layer(layer, indices[at] ?? 0, ['compositematerials']));
    if (!layers.length) throw new Error(`<${kind} id="${pid}"> has no pids`);
    return layers.reduce((below, above, at) => this.#stack(below, above, methods?.[at - 1] === 'multiply'));
  }

  /** A surface has one texture, so a layer over that can only tint it or hide it. */
  #stack(below: Look, above: Look, multiplies: boolean): Look {
    const alpha = unpackColor(above.color)[3];
    if (below.texture && (above.texture || !(multiplies || alpha % 1 === 0))) this.document.ignored.add('layers over a texture');
    if (multiplies) return { under: WHITE, ...below, ...above, color: combine(below.color, above.color, (a, b) => a * b) };
    if (above.texture) return { ...above, under: below.texture ? below.under : below.color };
    if (below.texture) return alpha < 0.5 ? below : above;
    return { color: combine(below.color, (above.color | BLACK) >>> 0, (a, b) => a + (b - a) * alpha) };
  }
}

/** Shares that are all 0 count alike. */
function blend(colors: number[], shares: number[]): number {
  const total = colors.reduce((sum, _, at) => sum + (shares[at] || 0), 0);
  const weightOf = (at: number): number => (total ? (shares[at] || 0) / total : 1 / colors.length);
  return byChannel((channel) => colors.reduce((sum, color, at) => sum + unpackColor(color)[channel] * weightOf(at), 0));
}
