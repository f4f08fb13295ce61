// What one instance of a model shows apart from its pose: its variant, its lights, and the values that a clip has changed.
import { cached } from '../math/arrays.js';
import { sample, writeProperty } from './animate.js';
import type { AssetNode } from './asset.js';
import type { Animatable, Clip, Material, Primitive, PropertyChannel } from './types.js';

/** An instance's own copy of something that its clip changes. */
interface Animated {
  readonly json: object;
  /** Each with its last value. */
  readonly channels: [PropertyChannel, number[]][];
  /** The nodes that show it. */
  readonly nodes: Set<number>;
  value: object;
}

const sampled: number[] = [];

export class Appearance {
  /** An index into the model's variants, or -1. */
  variant = -1;
  lights = true;
  #clip?: Clip;
  /** By the value at rest. */
  readonly #animated = new Map<object, Animated>();

  constructor(readonly nodes: readonly AssetNode[]) {}

  /** A material, light or visibility as the clip has it now. */
  current<T extends object | undefined>(rest: T): T {
    return ((rest && this.#animated.get(rest)?.value) ?? rest) as T;
  }

  materialOf({ material, variants }: Primitive): Material | undefined {
    return this.current(variants?.get(this.variant) ?? material);
  }

  /** Goes to a moment of a clip, or to rest. Returns the nodes that look different for it. */
  seek(clip: Clip | undefined, time: number): Set<number> {
    const changed = new Set<number>();
    if (clip !== this.#clip) {
      for (const { nodes } of this.#animated.values()) for (const node of nodes) changed.add(node);
      this.#bind((this.#clip = clip));
    }
    for (const animated of this.#animated.values()) {
      let subject: Animatable | undefined;
      for (const [channel, last] of animated.channels) {
        sampled.length = 0;
        sample(channel, time, sampled);
        if (sampled.every((part, at) => part === last[at]) || !sampled.every(Number.isFinite)) continue;
        last.splice(0, last.length, ...sampled);
        writeProperty(animated.json, channel.keys, last);
        subject = channel.subject;
      }
      if (!subject) continue;
      animated.value = subject.read(animated.json);
      for (const node of animated.nodes) changed.add(node);
    }
    return changed;
  }

  #bind(clip: Clip | undefined): void {
    this.#animated.clear();
    if (!clip?.properties.length) return;
    for (const channel of clip.properties) {
      const { rest, json } = channel.subject;
      const start = (): Animated => ({ json: structuredClone(json), channels: [], nodes: new Set(), value: rest });
      cached(this.#animated, rest, start).channels.push([channel, []]);
    }
    this.nodes.forEach(({ submeshes, light, visibility }, node) => {
      const materials = submeshes.flatMap(({ primitive }) => [primitive.material, ...(primitive.variants?.values() ?? [])]);
      for (const rest of [light, visibility, ...materials]) if (rest) this.#animated.get(rest)?.nodes.add(node);
    });
  }
}
