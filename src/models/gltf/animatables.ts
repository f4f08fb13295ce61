// A glTF's materials, lights and node visibility. Each is read once, and kept with its JSON for the clips that point at it.
import type { GLTF } from '@gltf-transform/core';
import type { Light } from '../../lights/light.js';
import { cached } from '../../math/arrays.js';
import type { Animatable, ModelNode } from '../types.js';
import { item } from './check.js';
import { type GltfLight, readLight } from './lights.js';
import { type GltfMaterial, readMaterial } from './materials.js';

/** A clip writes 0 for false. */
const readVisibility = ({ visible = true }: { visible?: boolean | number }): { visible: boolean } => ({ visible: !!visible });

/** A clip keeps this for as long as the model lives, so it holds no more of the document than it needs. */
function materialReader({ asset, textures, samplers }: GLTF.IGLTF): Animatable['read'] {
  return (material) => readMaterial({ asset, textures, samplers, materials: [material] }, 0, () => undefined).material;
}

export class Animatables {
  readonly #byPointer = new Map<string, Animatable>();
  readonly #materials = new Map<number, GltfMaterial>();

  constructor(
    readonly json: GLTF.IGLTF,
    readonly report: (problem: string) => void,
  ) {}

  /** By its JSON pointer, if the scene uses it. */
  at(pointer: string): Animatable | undefined {
    return this.#byPointer.get(pointer);
  }

  material(index: number): GltfMaterial {
    const { json } = this;
    return cached(this.#materials, index, () => {
      const look = readMaterial(json, index, this.report);
      this.#byPointer.set(`/materials/${index}`, {
        rest: look.material,
        json: json.materials![index],
        read: materialReader(json),
      });
      return look;
    });
  }

  lightOf({ extensions }: GLTF.INode): Light | undefined {
    const own = extensions?.KHR_lights_punctual as { light: number } | undefined;
    if (!own) return undefined;
    const { lights } = (this.json.extensions?.KHR_lights_punctual ?? {}) as { lights?: GltfLight[] };
    return this.#read(`/extensions/KHR_lights_punctual/lights/${own.light}`, item(lights, own.light, 'light'), readLight);
  }

  visibilityOf({ extensions }: GLTF.INode, index: number): ModelNode['visibility'] {
    const own = extensions?.KHR_node_visibility as object | undefined;
    return own && this.#read(`/nodes/${index}/extensions/KHR_node_visibility`, own, readVisibility);
  }

  #read<Json extends object, T extends object>(pointer: string, json: Json, read: (json: Json) => T): T {
    return cached(this.#byPointer, pointer, () => ({ rest: read(json), json, read })).rest as T;
  }
}
