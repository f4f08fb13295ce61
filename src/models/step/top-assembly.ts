// Finds, among STEP files that were chosen together, the assembly that the others are parts of.
import { extensionOf, isMetadata, pathOf } from '../chosen-files.js';
import { bareText } from '../exchange-file.js';
import { unescapeString } from './strings.js';

/** An assembly's own file holds no geometry, and so is small. */
const HEAD_BYTES = 2 ** 22;
const FILE_NAME = /'([^']{1,500}\.ste?p)'/gi;

const isStepFile = (file: Blob): boolean => /^ste?p$/.test(extensionOf(pathOf(file))) && !isMetadata(file);
const keyOf = (path: string): string => path.split(/[/\\]/).at(-1)!.normalize().toLowerCase();

/** Gives `first` if it is no STEP file, or if no file names another. */
export async function topAssembly(files: readonly Blob[], first: Blob): Promise<Blob> {
  if (files.length < 2 || !isStepFile(first)) return first;
  const [assemblies, parts] = [[] as Blob[], new Set<string>()];
  for (const file of files.filter(isStepFile)) {
    const text = await file.slice(0, HEAD_BYTES).text();
    if (!/DOCUMENT/i.test(text)) continue;
    // The header has the name that the file was saved under.
    const names = [...bareText(text.slice(text.search(/ENDSEC/i))).matchAll(FILE_NAME)].map(([, name]) =>
      keyOf(unescapeString(name)),
    );
    const others = names.filter((name) => name !== keyOf(pathOf(file)));
    if (others.length) assemblies.push(file);
    for (const name of others) parts.add(name);
  }
  return assemblies.find((file) => !parts.has(keyOf(pathOf(file)))) ?? first;
}
