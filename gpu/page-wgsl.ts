// Errors in a page's own WGSL.
import type { Gpu } from './device.js';
import type { ComputeSpec, RenderSpec } from './pipelines.js';

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** A function that the page may define, and that the library's part of the shader calls. */
export interface Callback {
  readonly signature: string;
  /** Where the page's text defines it, or -1. */
  readonly offset: number;
  /** Text that only the line of its call has. */
  readonly call: string;
}

/** What is wrong with `source`, by its own lines; undefined if it compiles. The spec's code must end with it. */
export async function findWgslError(
  gpu: Gpu,
  spec: RenderSpec | ComputeSpec,
  source: string,
  callbacks: Callback[],
): Promise<string | undefined> {
  const { code } = spec;
  const compilation = gpu.pipelines.get(spec);
  gpu.pipelines.forget(code);
  const [{ messages }] = await Promise.all([compilation.module.getCompilationInfo(), compilation.done]);
  const error = messages.find(({ type }) => type === 'error');
  const defined = callbacks.filter(({ offset }) => offset >= 0);
  const line = error ? error.lineNum - lineAt(code, code.length - source.length) + 1 : 0;
  if (line > 0) return `WGSL line ${line}: ${error!.message.trim()}`;
  if (!defined.length) return `WGSL: expected ${callbacks.map(({ signature }) => signature).join(' or ')}`;
  if (!error) return compilation.error && `WGSL: ${compilation.error}`;
  // The library's call is where a wrong signature shows.
  const called = defined.find(({ call }) => code.split('\n')[error.lineNum - 1]?.includes(call));
  if (!called) return `WGSL: ${error.message}`;
  return `WGSL line ${lineAt(source, called.offset)}: expected ${called.signature}: ${error.message}`;
}
