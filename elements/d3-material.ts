import { acquireGpu } from '../gpu/device.js';
import { type CustomMaterial, MAX_PARAMS } from '../src/scene/custom-material.js';
import { STYLE } from '../src/scene/changes.js';
import { type Kind, text } from '../src/values/kinds.js';
import { readNumbers } from '../src/values/numbers.js';
import { reportError } from './core/announce.js';
import { attributed, define, withAttributes } from './core/attributes.js';
import { shaderCode } from './core/late-features.js';
import { lease, type LeaseHolder, SharedResource } from './core/leases.js';
import { BaseElement } from './core/node.js';
import { wgslOf } from './core/wgsl.js';

const params: Kind<readonly number[]> = {
  type: 'list',
  expected: `up to ${MAX_PARAMS} numbers`,
  read(value) {
    const numbers = readNumbers(value, { most: MAX_PARAMS });
    return numbers && numbers.length <= MAX_PARAMS ? numbers : undefined;
  },
};

const attributes = {
  params: { kind: params, doc: `Up to ${MAX_PARAMS} numbers, which its WGSL reads as \`params\`. The rest are 0.` },
  wgsl: { kind: text, doc: 'Its WGSL, in place of a `<script type="text/wgsl">` child.' },
};

/** One text, compiled. The shapes that use it hold leases, so their scenes wait for it and hear when it changes. */
class Compilation extends SharedResource {
  material: CustomMaterial | null = null;
  #source?: string;

  /** The old material stays until the new text has compiled, or failed to. */
  async update(element: D3Material, source: string, params: Float32Array): Promise<void> {
    if (source === this.#source) return;
    this.#source = source;
    this.loading = true;
    this.changed();
    // Without a device, the scene says why.
    const gpu = await acquireGpu().catch(() => undefined);
    const compiled = gpu && source ? shaderCode.module!.compileMaterial(gpu, source, params) : Promise.resolve(null);
    const material = await compiled.catch((error) => (source === this.#source && reportError(element, error)) || null);
    if (source !== this.#source) return;
    this.material = material;
    this.loading = false;
    this.changed();
  }

  protected dispose(): void {}
}

/** WGSL that changes the surfaces that name it in `material`. It may be anywhere in their document or shadow root. */
export class D3Material extends withAttributes(attributed(BaseElement), attributes) {
  readonly #params = new Float32Array(MAX_PARAMS);
  readonly #compilation = new Compilation();
  readonly #observer = new MutationObserver(() => this.#compile());

  /** What a shape draws with. It is invalidated when that changes. @internal */
  materialFor(holder: LeaseHolder): CustomMaterial | null {
    if (!shaderCode.use(holder, STYLE)) return null;
    this.#observer.observe(this, { childList: true, characterData: true, subtree: true });
    void this.#compilation.update(this, wgslOf(this), this.#params);
    return lease(holder, 'material code', this, () => this.#compilation, STYLE).resource.material;
  }

  #compile(): void {
    if (this.#compilation.leases.size) void this.#compilation.update(this, wgslOf(this), this.#params);
  }

  /** @internal */
  override invalidate(_: number, name?: string): void {
    if (name !== 'params') return this.#compile();
    this.#params.fill(0).set(this.parsed.params ?? []);
    for (const { host } of this.#compilation.leases) host.requestFrame();
  }
}

define('d3-material', D3Material);
