// A build plugin that puts like code side by side in the entry. gzip looks back only 32 kB, so shaders that lie scattered among the
// scripts, in the order of their imports, share little; this saves about 3%.
import MagicString from 'magic-string';
import { staticImports } from './static-imports.mjs';

/** Their modules have no cycles and no effects, so any order that follows their imports runs the same. */
const GROUPS = [/^src\//, /^gpu\/.*\.wgsl\.ts$/, /^gpu\//];

/** @returns {import('vite').Plugin} */
export const moduleOrder = (/** @type {string} */ root, /** @type {string} */ entry) => ({
  name: 'module-order',
  async transform(code, id) {
    if (id !== root + entry) return;
    const sorted = [...(await staticImports(this, code, id))].sort();
    const ordered = GROUPS.flatMap((group) => sorted.filter((each) => group.test(each.replace(root, ''))));
    const edited = new MagicString(code).prepend(ordered.map((each) => `import ${JSON.stringify(each)};`).join(''));
    return { code: edited.toString(), map: edited.generateMap() };
  },
});
