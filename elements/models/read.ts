// Finds the format of a model's file, and runs its reader.
import ifcFiles from 'virtual:reader/ifc?unasked';
import stepFiles from 'virtual:reader/step?unasked';
import { abortable } from '../../src/lazy-import.js';
import { unshared } from '../../src/math/arrays.js';
import { messageOf } from '../../src/message.js';
import { fileByExtension, isMetadata, mainFile, pathOf } from '../../src/models/chosen-files.js';
import type { ModelFiles } from '../../src/models/files.js';
import { abridged } from '../../src/models/limits.js';
import { READERS, whyUnread } from '../../src/models/readers.js';
import { topAssembly } from '../../src/models/step/top-assembly.js';
import type { Bytes, Model, ReadContext } from '../../src/models/types.js';
import { quote } from '../core/announce.js';
import { NodeReader } from './format-nodes.js';
import { defineFormat, type Format, type FormatContext, type FormatResult, formats } from './formats.js';
import { ifc } from './ifc.js';
import { largeFormat } from './large-readers.js';
import { step } from './step.js';

const TIMEOUT_MS = 60_000;
/** A longer delay overflows, and the timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** How much of each file `detect` sees, when the model is being chosen among several. */
const HEAD_BYTES = 65_536;

/** Where a model goes while it is being read. */
export interface ReadListener {
  progress(fraction: number): void;
  show(batch: Model): Promise<void>;
}

/** What the library's own readers return: a `Model` has skins, clips and materials, which `FormatNode`s cannot say. */
class OwnResult implements FormatResult {
  readonly nodes = [];
  constructor(readonly model: Model) {}
}

/** The library's own readers share the load's slices and device. */
const ownContexts = new WeakMap<FormatContext, ReadContext>();

const ownFormats = new Set(
  READERS.map(({ name, detect, read }): Format => ({
    name,
    detect,
    read: async (bytes, context) => new OwnResult(await read(bytes, ownContexts.get(context)!)),
    // They are defined with the first model, which is after a page's own formats.
    fallback: true,
    timeout: Infinity,
  })),
);
const largeFormats = [largeFormat(ifc, ifcFiles), largeFormat(step, stepFiles)].map((format): Format => ({
  ...format,
  fallback: true,
}));
// The large formats' tests are surer than some of the others': an IGES file may start with "solid".
const libraryFormats = new Set([...largeFormats, ...ownFormats]);
libraryFormats.forEach(defineFormat);

/** A page's fallback is asked after the library's own formats, though it may have been defined before them. */
const isLastResort = (format: Format): boolean => !!format.fallback && !libraryFormats.has(format);

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function detects(format: Format, bytes: Bytes, path: string, onFault?: (fault: string) => void): boolean {
  try {
    const answer: unknown = format.detect(bytes, baseName(path));
    if (!(answer instanceof Promise)) return !!answer;
    answer.catch(() => undefined);
    throw new Error('it returned a promise; expected true or false');
  } catch (error) {
    onFault?.(`detect() of the format ${quote(format.name)} failed: ${messageOf(error)}`);
    return false;
  }
}

async function firstModel(files: readonly Blob[]): Promise<Blob> {
  const hasOwn = !!fileByExtension(files);
  const added = formats.filter((format) => !ownFormats.has(format) && !(format.fallback && hasOwn));
  for (const file of added.length && files.length > 1 ? files.filter((each) => !isMetadata(each)) : []) {
    const head = new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer());
    if (added.some((format) => detects(format, head, pathOf(file)))) return file;
  }
  return mainFile(files);
}

/** The model among the files that a user gave. */
export const chooseFile = async (files: readonly Blob[]): Promise<Blob> => topAssembly(files, await firstModel(files));

function formatOf({ bytes, name }: ModelFiles, report: (problem: string) => void): Format {
  if (!bytes.length) throw new Error('it is empty');
  const faults: string[] = [];
  const asked = formats.toSorted((a, b) => +isLastResort(a) - +isLastResort(b));
  const format = asked.find((each) => detects(each, bytes, name, (fault) => faults.push(fault)));
  if (!format) throw new Error(faults[0] ?? whyUnread(bytes));
  for (const fault of faults) report(fault);
  return format;
}

/** Calls `onSilence` when `ms` have passed since the last sign of life, with nothing being waited for. */
function watchdog(ms: number, onSilence: () => void) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let waits = 0;
  const feed = (): void => {
    clearTimeout(timer);
    if (!waits && ms <= LONGEST_TIMER_MS) timer = setTimeout(onSilence, ms);
  };
  const pause = (): void => {
    waits++;
    feed();
  };
  const during = <T>(work: Promise<T>): Promise<T> => {
    pause();
    return work.finally(() => {
      waits--;
      feed();
    });
  };
  feed();
  return { feed, during, stop: pause };
}

async function runReader(format: Format, files: ModelFiles, own: ReadContext, listener?: ReadListener): Promise<Model> {
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(own.slices.signal ? [own.slices.signal] : [])]);
  const { timeout = TIMEOUT_MS } = format;
  const silence = watchdog(timeout, () => failure.abort(new Error(`it gave no sign of progress for ${timeout / 1000} s`)));
  const nodeReader = new NodeReader(own);
  const reports: string[] = [];
  let shown = Promise.resolve();
  let reading = true;
  const context: FormatContext = {
    signal,
    fileName: baseName(files.name),
    open: (path) =>
      silence.during(files.open(path)).then(unshared, (cause) => {
        throw new Error(`the file ${quote(path)} cannot be read: ${messageOf(cause)}`, { cause });
      }),
    progress(fraction) {
      silence.feed();
      if (reading && fraction >= 0) listener?.progress(Math.min(fraction, 1));
    },
    report(message) {
      silence.feed();
      reports.push(messageOf(message));
    },
    show(nodes) {
      // A reader may empty its list and fill it again.
      const batch = Array.isArray(nodes) ? [...nodes] : nodes;
      const add = async (): Promise<unknown> => reading && listener?.show(await nodeReader.readPreview(batch));
      return (shown = silence.during(shown.then(add)).then(undefined, (error) => failure.abort(error)) as Promise<void>);
    },
  };
  ownContexts.set(context, { ...own, progress: context.progress });

  try {
    // A page's reader may hand `bytes.buffer` to a library, and a download of unknown size leaves room to spare in it.
    const bytes = ownFormats.has(format) ? files.bytes : unshared(files.bytes);
    const result = await abortable(Promise.resolve(format.read(bytes, context)), signal);
    if (result instanceof OwnResult) return result.model;
    reading = false;
    await shown;
    signal.throwIfAborted();
    silence.stop();
    const model = await nodeReader.readResult(result, (problem) => reports.push(problem));
    if (reports.length && !model.nodes.some((node) => node.primitives.length)) throw new Error(reports[0]);
    for (const problem of abridged(reports)) own.report(problem);
    return model;
  } catch (cause) {
    reading = false;
    failure.abort(cause);
    await shown;
    if (ownFormats.has(format)) throw cause;
    throw new Error(`it cannot be read as ${format.name}: ${messageOf(cause)}`, { cause });
  } finally {
    silence.stop();
  }
}

export async function readModel(files: ModelFiles, context: ReadContext, listener?: ReadListener): Promise<Model> {
  const model = await runReader(formatOf(files, context.report), files, context, listener);
  for (const node of model.nodes)
    node.primitives = node.primitives.filter(({ indices, positions }) => (indices ?? positions).length);
  if (!model.nodes.some((node) => node.primitives.length)) throw new Error('it holds nothing to draw');
  return model;
}
