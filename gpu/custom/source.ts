// A page's material as text. It is checked in a shader of its own, so it sees none of the library's names, nor they its.
import { type CustomMaterial, MAX_PARAMS } from '../../src/scene/custom-material.js';
import type { Gpu } from '../device.js';
import { findWgslError } from '../page-wgsl.js';

const SIGNATURE = 'fn surface(s: Surface) -> Surface';
const TOKEN = /\p{XID_Continue}+|\S/gu;
const DECLARATIONS = new Set(['fn', 'const', 'override', 'var', 'struct', 'alias']);

export const surfaceStructWgsl = (name: string): string => /* wgsl */ `
struct ${name} {
  color: vec4f, emissive: vec3f, roughness: f32, metalness: f32, normal: vec3f,
  position: vec3f, local: vec3f, uv: vec2f, value: f32, time: f32, params: array<f32, ${MAX_PARAMS}>,
}`;

const checkWgsl = (source: string): string => /* wgsl */ `
diagnostic(off, derivative_uniformity);
${surfaceStructWgsl('Surface')}
@vertex fn d3_vertex() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn d3_fragment() -> @location(0) vec4f { let result: Surface = surface(Surface()); return result.color; }
${source}`;

/** Comments become spaces, so that offsets stay. In WGSL, block comments nest. */
function withoutComments(source: string): string {
  let depth = 0;
  let inLine = false;
  return source.replace(/\/\*|\*\/|[^]/g, (token, at: number) => {
    if (/[\n\r]/.test(token)) inLine = false;
    else if (!depth && source.startsWith('//', at)) inLine = true;
    if (!inLine && token === '/*') depth++;
    const kept = depth || inLine ? token.replace(/./g, ' ') : token;
    if (depth && token === '*/') depth--;
    return kept;
  });
}

/** The material, or an error that counts the lines of the page's own text. */
export async function compileMaterial(gpu: Gpu, source: string, params: Float32Array): Promise<CustomMaterial> {
  const code = withoutComments(source);
  const stages = { vertex: 'd3_vertex', fragment: 'd3_fragment', format: gpu.format };
  const spec = { label: 'a material', code: checkWgsl(code), layouts: [], ...stages };
  const callback = { signature: SIGNATURE, offset: code.search(/\bfn\s+surface\b/), call: 'd3_fragment' };
  const error = await findWgslError(gpu, spec, code, [callback]);
  if (error) throw new Error(error);
  const blends = /\.color(\.[aw]\s*[-+*/]?=[^=]|\s*=\s*vec4[^;]*,\s*0?\.\d+f?\s*\)\s*;)/.test(code);
  return { source: code, params, animated: /\.\s*time\b/.test(code), blends };
}

/** Puts `prefix` before each name that the text declares at its top level, and calls `Surface` by `surfaceName`. */
export function withPrefix(source: string, prefix: string, surfaceName: string): string {
  const tokens = [...source.matchAll(TOKEN)];
  const names = new Map([['Surface', surfaceName]]);
  /** The tokens that name a struct's member, which are in a name space of their own. */
  const members = new Set<number>();
  let depth = 0;
  let declaration = '';
  let wantsName = false;
  tokens.forEach(({ 0: token, index }, at) => {
    const [before, after] = [tokens[at - 1]?.[0], tokens[at + 1]?.[0]];
    depth += +(token === '{') - +(token === '}');
    if (before === '.' || (depth && declaration === 'struct' && after === ':')) members.add(index);
    if (!depth && DECLARATIONS.has(token)) [declaration, wantsName] = [token, true];
    // A `var` may have `<space, access>` before its name.
    else if (wantsName && !/[<,>]/.test(token) && !/[<,]/.test(before)) {
      names.set(token, prefix + token);
      wantsName = false;
    }
  });
  return source.replace(TOKEN, (token, index: number) => (members.has(index) ? token : (names.get(token) ?? token)));
}
