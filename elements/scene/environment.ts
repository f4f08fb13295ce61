import { type Radiance, readRadiance } from '../../src/lights/radiance.js';
import { checkImageSize, type Decoder } from '../core/images.js';

const IMAGE = /^data:image\/(?!vnd\.radiance)|\.(jpe?g|png|webp|avif|gif|svg)($|[?#])/i;
const RADIANCE = /\.hdr($|[?#])/i;

/** A scene's `environment` may be a Radiance file, whatever its name. */
export const decodeRadiance: Decoder<Radiance> = async (url, signal) => {
  if (IMAGE.test(url)) return undefined;
  const response = await fetch(url, { signal }).catch(() => undefined);
  const bytes = new Uint8Array(response?.ok ? await response.arrayBuffer() : []);
  if (String.fromCharCode(bytes[0], bytes[1]) === '#?') return readRadiance(bytes, checkImageSize);
  if (!RADIANCE.test(url)) return undefined;
  if (!response) throw new Error('the request failed; a server on another origin must allow it by CORS');
  throw new Error(response.ok ? 'it is not a Radiance image' : `the server answered ${response.status}`);
};
