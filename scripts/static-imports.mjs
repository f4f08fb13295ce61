/**
 * The ids of all that a module imports at once, directly or not. It is for a plugin's `transform`, which gives the `context`.
 * @returns {Promise<Set<string>>}
 */
export async function staticImports(context, code, id) {
  const imports = context.parse(code, { lang: 'ts' }).body.flatMap((node) => ('source' in node && node.source?.value) || []);
  const reached = new Set(await Promise.all(imports.map(async (path) => (await context.resolve(path, id)).id)));
  for (const each of reached) {
    await context.load({ id: each, resolveDependencies: true });
    for (const imported of context.getModuleInfo(each).importedIds) reached.add(imported);
  }
  return reached;
}
