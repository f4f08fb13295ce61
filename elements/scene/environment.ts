// Loads a scene's `environment`: a Radiance file, or any image.
import { type Radiance, readRadiance } from '../../src/lights/radiance.js';
import { messageOf } from '../../src/message.js';
import type { Picture } from '../../src/scene/picture.js';
import { announce, quote, reportError } from '../core/announce.js';
import { checkImageSize, pictureOf } from '../core/images.js';
import { lease, Shared } from '../core/shared.js';
import type { D3Scene } from '../d3-scene.js';

const IMAGE = /^#|^data:image\/(?!vnd\.radiance)|\.(jpe?g|png|webp|avif|gif|svg)($|[?#])/i;
const RADIANCE = /\.hdr($|[?#])/i;

/** A URL that may be a Radiance file. If it ends with neither `radiance` nor `error`, it is for the browser to try. */
class RadianceLoad extends Shared {
  radiance?: Radiance;
  error?: string;
  loading?: Promise<void>;
  readonly #fetching = new AbortController();

  constructor(url: string) {
    super();
    this.loading = this.#read(url)
      .catch((error) => void (this.error = messageOf(error)))
      .then(() => (this.loading = undefined));
  }

  async #read(url: string): Promise<void> {
    const response = await fetch(url, { signal: this.#fetching.signal }).catch(() => undefined);
    const bytes = new Uint8Array(response?.ok ? await response.arrayBuffer() : []);
    if (String.fromCharCode(bytes[0], bytes[1]) === '#?') {
      this.radiance = await readRadiance(bytes, checkImageSize);
    } else if (RADIANCE.test(url)) {
      if (!response) throw new Error('the request failed; a server on another origin must allow it by CORS');
      throw new Error(response.ok ? 'it is not a Radiance image' : `the server answered ${response.status}`);
    }
  }

  protected dispose(): void {
    this.#fetching.abort();
  }
}

/** Null until it has loaded, or if it fails. The scene announces either. */
export function environmentOf(scene: D3Scene): Picture | Radiance | null {
  const source = scene.values.environment;
  if (typeof source !== 'string' || IMAGE.test(source)) return pictureOf(scene, 'environment');
  const held = lease(scene, 'environment/radiance', source, () => new RadianceLoad(source));
  const { radiance, error, loading } = held.resource;
  if (loading) scene.sceneHost.track(loading);
  else if (!radiance && !error) return pictureOf(scene, 'environment');
  else if (!held.announced) {
    held.announced = true;
    if (error) reportError(scene, `environment=${quote(source)}: ${error}`);
    else announce(scene, 'd3-load');
  }
  return radiance ?? null;
}
