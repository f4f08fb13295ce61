// A Vite plugin that makes each published Emscripten decoder one ES module, with its WebAssembly inside.
// A file beside it would have to be found again by every bundler, CDN and content security policy; an import just works.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const PREFIX = 'virtual:decoder/';

const DECODERS = {
  draco: {
    credit: 'Draco, copyright Google LLC',
    script: 'draco3d/draco_decoder_nodejs.js',
    wasm: 'draco3d/draco_decoder.wasm',
    factory: 'DracoDecoderModule',
    edits: [],
  },
  laz: {
    credit: 'laz-perf, copyright Hobu, Inc.',
    script: 'laz-perf/lib/web/laz-perf.js',
    wasm: 'laz-perf/lib/web/laz-perf.wasm',
    factory: 'createLazPerf',
    edits: [],
  },
  // Binomial publishes no package; three.js carries its build of the transcoder.
  basis: {
    credit: 'Basis Universal, copyright Binomial LLC',
    script: 'three/examples/jsm/libs/basis/basis_transcoder.js',
    wasm: 'three/examples/jsm/libs/basis/basis_transcoder.wasm',
    factory: 'BASIS',
    // See src/models/decoders/embind.ts.
    edits: [
      [
        'newFunc(Function,args)(...closureArgs)',
        'Module.callIn(argTypes,isClassMethodFunc,cppInvokerFunc,cppTargetFunc,runDestructors)',
      ],
      ['newFunc(Function,params)(...args)', 'Module.callOut(types,retType,kind,emval_returnValue)'],
    ],
  },
};

const read = (name, encoding) => readFileSync(createRequire(import.meta.url).resolve(name), encoding);

function moduleOf({ script, wasm, factory, edits }) {
  const edited = edits.reduce(
    (code, [from, to]) => {
      if (!code.includes(from)) throw new Error(`${script} has changed: it no longer holds ${from}`);
      return code.replace(from, to);
    },
    read(script, 'utf8'),
  );
  // The decoders look for Node and CommonJS, and a bundler would follow them there.
  const browserOnly = edited.replace(/\brequire\("[\w:]+"\)/g, 'undefined').replace(/\bmodule\.exports\b/g, '({})._');
  return `const [process, exports, module, define] = [];
    ${browserOnly}
    export default async function start(options) {
      const text = atob('${read(wasm, 'base64')}');
      const wasmBinary = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) wasmBinary[i] = text.charCodeAt(i);
      return ${factory}({ wasmBinary, print() {}, printErr() {}, ...options });
    }`;
}

/** Their packages carry no licence file for the bundler to collect. TypeScript's holds the same text. */
export const decoderLicenses = () =>
  `## ${Object.values(DECODERS)
    .map(({ credit }) => credit)
    .join('; ')} (Apache-2.0)\n\n${read('typescript/LICENSE.txt', 'utf8')}`;

export const decoders = () => ({
  name: 'decoders',
  resolveId: (id) => (id.startsWith(PREFIX) ? `\0${id}` : undefined),
  load: (id) =>
    id.startsWith(`\0${PREFIX}`) ? { code: moduleOf(DECODERS[id.slice(PREFIX.length + 1)]), map: { mappings: '' } } : undefined,
});
