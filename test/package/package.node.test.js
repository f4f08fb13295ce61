// The library as a user gets it: packed, installed elsewhere, bundled, typed and driven from each framework.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import vue from '@vitejs/plugin-vue';
import { decode } from 'fast-png';
import { publint } from 'publint';
import ts from 'typescript';
import { build, createServer, preview } from 'vite';
import { lastingContext, launch } from '../../scripts/chromium.mjs';
import { formatEntries, tags } from '../../scripts/names.mjs';
import { describeElements } from '../../scripts/package/describe.mjs';
import { referenceOf } from '../../scripts/package/reference.mjs';
import { open, watchedPage, whenDrawn } from '../../scripts/page.mjs';
import { libraryFiles, READERS } from '../../scripts/readers.mjs';
import { listen, ROOT } from '../../scripts/serve.mjs';
import { EVERY_KIND } from '../support/kinds.js';
import { createConsumer, run } from './consumer.js';

const FRAMEWORKS = ['react', 'vue', 'svelte', 'lit'];
const LOOPBACK = { host: '127.0.0.1', port: 0 };
/** Lit's development build logs a warning. */
const resolve = { conditions: ['module', 'browser', 'production'] };
const READER_FILE = /web-ifc|occt|\/(ifc|step)(-[\w-]{8})?\.js/;
const kilobytes = (code) => gzipSync(code, { level: 9 }).length / 1000;

describe('the package', { timeout: 300_000 }, () => {
  let root, installed, manifest, browser, context;
  const read = (path) => readFileSync(join(installed, path), 'utf8');
  const vite = (more) => ({ root, configFile: false, logLevel: 'error', server: LOOPBACK, preview: LOOPBACK, ...more });

  before(async () => {
    ({ root, installed, manifest } = await createConsumer());
    browser = await launch();
    context = await lastingContext(browser, { viewport: { width: 240, height: 240 } });
  });
  after(() => browser?.close());

  async function visit(url, check) {
    const { page, problems } = await watchedPage(context, 'http://127.0.0.1');
    await page.route('**/favicon.ico', (route) => route.fulfill({ status: 204 }));
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    try {
      await open(page, url);
      await check(page, requests);
    } finally {
      await page.close();
      assert.deepEqual(problems, []);
    }
  }

  const drawnTriangles = (page) => page.locator('d3-scene').evaluate((scene) => scene.stats.triangles);

  /** Gives the first model another file. */
  const openFile = (page, src) =>
    page
      .locator('d3-model')
      .first()
      .evaluate(async (model, src) => {
        const errors = [];
        model.addEventListener('d3-error', (event) => errors.push(event.preventDefault() ?? event.detail.message));
        model.src = src;
        await model.scene.whenRendered();
        return { errors, part: model.parts.at(-1), triangles: model.scene.stats.triangles };
      }, src);

  /** For a page that shows one model, of another format. */
  async function useLargeReaders(page, requests) {
    const fetched = () => requests.splice(0).filter((url) => READER_FILE.test(url) && !url.includes('format'));
    assert.deepEqual(fetched(), []);
    for (const [src, part, other] of [
      ['/box.stp', 'Box', /ifc/],
      ['/house.ifc', 'Wall', /occt|step/],
    ]) {
      assert.deepEqual(await openFile(page, src), { errors: [], part, triangles: 12 });
      const urls = fetched().join();
      assert.match(urls, /\.wasm/);
      assert.doesNotMatch(urls, other);
    }
  }

  /** What the manual gives for IFC and STEP: with the library on the page's origin, and on `cdn`. */
  function readersPolicy(cdn) {
    const manual = readFileSync(join(ROOT, 'docs/engineering-files.md'), 'utf8');
    const policies = manual.match(/(?<=^Content-Security-Policy: ).*/gm);
    return cdn ? policies[1].replaceAll('https://cdn.example', new URL(cdn).origin) : policies[0];
  }

  it('passes publint', async () => {
    assert.deepEqual((await publint({ pkgDir: installed, pack: false })).messages, []);
  });

  it('imports in plain Node, and leaves no named globals but those of Lit', async () => {
    const entries = [
      ...Object.keys(manifest.exports).filter((entry) => !/\*|json/.test(entry)),
      ...tags().map((tag) => `./${tag}`),
      ...formatEntries().map((name) => `./formats/${name}`),
    ];
    const script = `await import('lit');
      const before = Object.getOwnPropertyNames(globalThis);
      for (const entry of ${JSON.stringify(entries)}) await import('d3-scene-elements' + entry.slice(1));
      console.log(JSON.stringify(Object.getOwnPropertyNames(globalThis).filter((name) => !before.includes(name))));`;
    assert.equal((await run(process.execPath, ['--input-type=module', '-e', script], { cwd: root })).stdout.trim(), '[]');
  });

  it("draws the README's page, with translucency and outlines, from one request of under 175 kB gzipped", async (test) => {
    const [, markup] = /```html\n(.*?)```/s.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'));
    const more = '<d3-sphere position="-3 1 0" opacity="0.5" outline="blue"></d3-sphere>';
    writeFileSync(join(installed, 'index.html'), `<!doctype html>${markup.replace('</d3-scene>', `${more}$&`)}`);
    const server = await preview(vite({ build: { outDir: installed } }));
    test.after(() => server.close());
    await visit(server.resolvedUrls.local[0], async (page) => {
      await page.mouse.move(120, 66);
      await whenDrawn(page);
      assert.ok((await drawnTriangles(page)) > 100);
      const requested = await page.evaluate(() =>
        performance.getEntriesByType('resource').map(({ name }) => name.split('/').at(-1)),
      );
      assert.deepEqual(
        requested.filter((name) => name !== 'favicon.ico'),
        ['d3-scene.js'],
      );
    });
    const size = kilobytes(read('dist/d3-scene.js'));
    test.diagnostic(`${size} kB`);
    assert.ok(size < 175, `${size} kB`);
  });

  it("ships the large readers' libraries unchanged, and lists every reader's licence", () => {
    for (const [path, original] of Object.values(READERS).flatMap(libraryFiles))
      assert.ok(readFileSync(join(installed, 'dist', path)).equals(readFileSync(original)), path);
    const listed = read('dist/licenses.md');
    for (const heading of [
      /web-ifc .*MPL-2.0/,
      /occt-import-js .*LGPL-2.1/,
      /fflate .*MIT/,
      /saxes .*ISC/,
      /.*laz-perf.*Apache-2.0/,
    ])
      assert.match(listed, new RegExp(`^## ${heading.source}`, 'm'));
  });

  it('describes every tag to editors, and has an up-to-date reference', async () => {
    const description = await describeElements();
    assert.deepEqual(
      JSON.parse(read(manifest.customElements)).modules.map(({ declarations }) => declarations[0].tagName),
      tags(),
    );
    assert.deepEqual(
      JSON.parse(read('dist/html-custom-data.json')).tags.map(({ name }) => name),
      tags(),
    );
    assert.deepEqual(
      JSON.parse(read('dist/css-custom-data.json')).properties.map(({ name }) => name),
      description.cssProperties.map(({ name }) => name),
    );
    assert.deepEqual(
      description.elements.filter(({ doc }) => !doc),
      [],
    );
    assert.equal(readFileSync(join(ROOT, 'docs/reference.md'), 'utf8'), referenceOf(description), 'Run `npm run docs`.');
  });

  const checkers = {
    react: ['wrong.tsx', 'tsc', ['-p', 'react'], /^(\S+?)\((\d+),/gm],
    vue: ['Wrong.vue', 'vue-tsc', ['-p', 'vue'], /^(\S+?)\((\d+),/gm],
    svelte: [
      'Wrong.svelte',
      'svelte-check',
      ['--tsconfig', 'svelte/tsconfig.json', '--output', 'machine'],
      /ERROR "(.+?)" (\d+):/g,
    ],
  };
  for (const [name, [file, program, options, place]] of Object.entries(checkers)) {
    it(`compiles a ${name} app, and none of its wrong values`, async () => {
      const include = name === 'react' ? ['.', '../lit'] : [`*.${name}`];
      // One check also reads our declaration files themselves.
      const compilerOptions = { skipLibCheck: name !== 'react' };
      writeFileSync(
        join(root, name, 'tsconfig.json'),
        JSON.stringify({ extends: '../tsconfig.json', include, exclude: ['*.test.tsx'], compilerOptions }),
      );
      const { stdout } = await run(join(ROOT, 'node_modules/.bin', program), options, { cwd: root }).catch((failure) => failure);
      const lines = readFileSync(join(root, name, file), 'utf8').split('\n');
      const expected = lines.flatMap((line, at) => (/(\/\/|<!--) wrong/.test(line) ? `${name}/${file}:${at + 1}` : []));
      const found = new Set([...stdout.matchAll(place)].map(([, path, line]) => `${path}:${line}`));
      assert.deepEqual([...found], expected, stdout);
    });
  }

  it("type-checks the tags and scripts of the manual's HTML", async () => {
    const config = { extends: '../tsconfig.json', include: ['.', '../react/*.test.tsx'], compilerOptions: { strict: false } };
    writeFileSync(join(root, 'manual/tsconfig.json'), JSON.stringify(config));
    const snippets = readdirSync(join(root, 'manual')).map((name) => readFileSync(join(root, 'manual', name), 'utf8'));
    assert.deepEqual(
      tags().filter((tag) => !snippets.some((code) => code.includes(`<${tag} `))),
      [],
      'Tags that no snippet shows.',
    );
    const { stdout } = await run(join(ROOT, 'node_modules/.bin/tsc'), ['-p', 'manual'], { cwd: root }).catch(
      (failure) => failure,
    );
    assert.equal(stdout, '');
  });

  for (const environment of ['jsdom', 'happy-dom']) {
    it(`is tested under vitest in ${environment}, with no mock and no log`, async () => {
      writeFileSync(join(root, 'react/every-kind.html'), EVERY_KIND);
      const options = [
        'run',
        '--dir',
        'react',
        '--environment',
        environment,
        '--reporter',
        'default',
        '--no-color',
        '--no-cache',
      ];
      // Vite's builds leave this process set to production.
      const env = { ...process.env, NODE_ENV: 'test' };
      const vitest = run(join(ROOT, 'node_modules/.bin/vitest'), options, { cwd: root, env });
      const { stdout, stderr } = await vitest.catch((failure) => failure);
      assert.equal(stderr.slice(0, 2000), '');
      assert.match(stdout, /Tests +3 passed \(3\)/);
      assert.doesNotMatch(stdout, /stdout/);
    });
  }

  it('types only public members', () => {
    const program = ts.createProgram([join(installed, manifest.exports['.'].types)], {
      module: ts.ModuleKind.Preserve,
      skipLibCheck: true,
    });
    const checker = program.getTypeChecker();
    const entry = checker.getSymbolAtLocation(program.getSourceFile(program.getRootFileNames()[0]));
    const classes = checker.getExportsOfModule(entry).filter(({ name }) => name.startsWith('D3'));
    const manifestMembers = JSON.parse(read(manifest.customElements)).modules.flatMap(
      ({ declarations }) => declarations[0].members,
    );
    const allowed = new Set([
      ...manifestMembers.map(({ name }) => name),
      'geometry',
      'setPointerCapture',
      'releasePointerCapture',
      'hasPointerCapture',
    ]);
    const isOurs = ({ declarations = [] }) => declarations.every((each) => each.getSourceFile().fileName.startsWith(installed));
    const others = classes.flatMap((symbol) =>
      checker
        .getDeclaredTypeOfSymbol(checker.getAliasedSymbol(symbol))
        .getProperties()
        .filter((member) => isOurs(member) && !allowed.has(member.name) && !/Callback$|#private/.test(member.name))
        .map(({ name }) => name),
    );
    assert.ok(classes.length > tags().length);
    assert.deepEqual([...new Set(others)], []);
  });

  it("draws Draco, STEP and IFC models under Vite's dev server, with no configuration", async (test) => {
    const server = await (await createServer(vite({ root: join(root, 'readers'), publicDir: '../public', resolve }))).listen();
    test.after(() => server.close());
    await visit(server.resolvedUrls.local[0], async (page, requests) => {
      assert.equal(await drawnTriangles(page), 1);
      await useLargeReaders(page, requests);
    });
  });

  it("reads STEP and IFC in a bundle that imports them, under the manual's policy", async (test) => {
    const options = { root: join(root, 'readers'), publicDir: '../public' };
    await build(vite({ ...options, resolve }));
    const server = await preview(
      vite({ ...options, preview: { ...LOOPBACK, headers: { 'content-security-policy': readersPolicy() } } }),
    );
    test.after(() => server.close());
    await visit(server.resolvedUrls.local[0], useLargeReaders);
  });

  describe('built with Vite', () => {
    let server, url;

    before(async () => {
      const input = [...FRAMEWORKS, 'model'].map((name) => join(root, name, 'index.html'));
      const plugins = [
        vue({ template: { compilerOptions: { isCustomElement: (tag) => tag.startsWith('d3-') } } }),
        svelte({ configFile: false }),
      ];
      // React's development build is wanted, since it reports a mismatch in hydration.
      await build(
        vite({ plugins, resolve, define: { 'process.env.NODE_ENV': '"development"' }, build: { rolldownOptions: { input } } }),
      );
      server = await preview(vite());
      [url] = server.resolvedUrls.local;
    });
    after(() => server?.close());

    it('draws a Draco model, though each late chunk fails once', async (test) => {
      const page = await context.newPage();
      test.after(() => page.close());
      const failed = [];
      await page.route(
        /\/(open|draco)-[\w-]+\.js$/,
        (route) => failed.push(route.request().url()) && route.fulfill({ status: 503 }),
      );
      await open(page, `${url}model/`);
      assert.deepEqual([await drawnTriangles(page), new Set(failed).size], [1, 2]);
    });

    it('ships neither large reader, and names the import that would', async () => {
      const shipped = readdirSync(join(root, 'dist/assets')).map((name) => `/${name}`);
      assert.doesNotMatch(shipped.join(), READER_FILE);
      await visit(`${url}model/`, async (page) => {
        assert.match(`${(await openFile(page, '/box.stp')).errors}`, /add import 'd3-scene-elements\/formats\/step'/);
        assert.match(`${(await openFile(page, '/house.ifc')).errors}`, /add import 'd3-scene-elements\/formats\/ifc'/);
      });
    });

    async function useApp(page) {
      const scene = page.locator('d3-scene');
      const pixel = (x, y) => [100 + x * 20, 100 - y * 20];
      const shows = async (status, ids) => {
        await page.locator('output', { hasText: status }).waitFor();
        await whenDrawn(page);
        const places = [pixel(-3, 0), pixel(0, 0), pixel(3, 0), pixel(0, 3), pixel(0, -3)];
        assert.deepEqual(await scene.evaluate((own, all) => all.map((at) => own.pick(...at)?.element.id ?? ''), places), ids);
      };
      await shows(/^\s*0$/, ['red', 'lime', 'blue', '', 'house']);
      await page.mouse.move(...pixel(3, 0));
      await shows('blue 0', ['red', 'lime', 'blue', 'mark', 'house']);
      await page.mouse.click(...pixel(3, 0));
      await shows('lime 1', ['blue', 'red', 'lime', 'mark', 'house']);
      await page.mouse.move(...pixel(4.5, 4.5));
      await shows(/^\s*1$/, ['blue', 'red', 'lime', '', 'house']);
      const { data } = decode(await page.screenshot({ clip: { x: 40, y: 100, width: 1, height: 1 } }));
      assert.deepEqual([...data.subarray(0, 3)], [0, 0, 255]);
      // In Vue and Svelte the house is red by its attribute, and teal by scoped styles and a CSS module.
      const [red, green] = decode(await page.screenshot({ clip: { x: 100, y: 160, width: 1, height: 1 } })).data;
      assert.ok(green > red + 30, `${red} ${green}`);
    }

    for (const name of FRAMEWORKS) it(`runs a ${name} app`, () => visit(`${url}${name}/`, useApp));

    it('hydrates a React app that a server rendered', async () => {
      await build(vite({ build: { ssr: 'react/App.tsx', outDir: 'server' } }));
      const script = `import { createElement } from 'react'; import { renderToString } from 'react-dom/server';
        import { App } from './server/App.js'; process.stdout.write(renderToString(createElement(App)));`;
      const { stdout: markup } = await run(process.execPath, ['--input-type=module', '-e', script], { cwd: root });
      assert.match(markup, /<d3-box id="red"/);
      const page = readFileSync(join(root, 'dist/react/index.html'), 'utf8');
      writeFileSync(join(root, 'dist/react/rendered.html'), page.replace('<main id="app">', `$&${markup}`));
      await visit(`${url}react/rendered.html`, useApp);
    });
  });

  it('bundles single tags without the others', async (test) => {
    const { output } = await build(vite({ root: join(root, 'small') }));
    const scripts = output.filter(({ type }) => type === 'chunk');
    const size = kilobytes(scripts[0].code);
    test.diagnostic(`${size} kB`);
    assert.deepEqual(scripts[0].imports, [], 'the other chunks load late');
    for (const { code } of scripts) assert.doesNotMatch(code, /d3-(decal|text|model|particles|terrain)["'`]/);
    const server = await preview(vite({ root: join(root, 'small') }));
    test.after(() => server.close());
    await visit(server.resolvedUrls.local[0], async (page) => assert.equal(await drawnTriangles(page), 12));
  });

  it('draws the same when a bundler has defined some tags, and then the script tag the rest', async (test) => {
    const folder = join(root, 'twice');
    const bundles = {
      none: [],
      scene: ['scene', 'model'],
      shapes: ['box', 'line', 'instances', 'text', 'html', 'part', 'terrain', 'light'],
    };
    cpSync(join(installed, 'dist'), join(folder, 'public'), { recursive: true, filter: (path) => !/\/(lib|types)$/.test(path) });
    const scene = `<d3-scene no-antialias style="width: 220px; height: 220px"><d3-camera position="0 2 14" target="0 0 0"></d3-camera>${EVERY_KIND}</d3-scene>`;
    for (const [name, names] of Object.entries(bundles)) {
      const imports = names.map((tag) => `import 'd3-scene-elements/d3-${tag}';`).join('');
      const script = `${imports} const url = '/d3-scene.js'; await import(/* @vite-ignore */ url);`;
      writeFileSync(join(folder, `${name}.html`), `<!doctype html><script type="module">${script}</script>${scene}`);
    }
    const input = Object.keys(bundles).map((name) => join(folder, `${name}.html`));
    await build(vite({ root: folder, resolve, build: { rolldownOptions: { input } } }));
    const server = await preview(vite({ root: folder }));
    test.after(() => server.close());
    const seen = {};
    for (const name of Object.keys(bundles)) {
      await visit(`${server.resolvedUrls.local[0]}${name}.html`, async (page) => {
        await page.locator('d3-particles').evaluate((particles) => particles.advance(1));
        await whenDrawn(page);
        const picks = await page
          .locator('d3-scene')
          .evaluate((scene) =>
            Array.from({ length: 44 * 44 }, (_, at) => scene.pick((at % 44) * 5, Math.floor(at / 44) * 5)).map(
              (hit) => hit && `${hit.element.localName} ${hit.index} ${hit.part}`,
            ),
          );
        const { data } = decode(await page.screenshot({ timeout: 120_000 }));
        seen[name] = { picks, data };
        const wrong = picks.flatMap((pick, at) => (pick === seen.none.picks[at] ? [] : `${pick} for ${seen.none.picks[at]}`));
        assert.deepEqual([...new Set(wrong)], [], name);
        assert.equal(data.filter((byte, at) => Math.abs(byte - seen.none.data[at]) > 2).length, 0, name);
      });
    }
  });

  it('decodes models under a strict policy, in a worker', async (test) => {
    const outDir = join(installed, 'dist');
    writeFileSync(join(outDir, 'heavy.glb'), readFileSync(join(root, 'public/heavy.glb')));
    writeFileSync(join(outDir, 'draco.glb'), readFileSync(join(root, 'public/draco.glb')));
    writeFileSync(
      join(outDir, 'index.html'),
      '<!doctype html><script type="module" src="d3-scene.js"></script><d3-scene></d3-scene>',
    );
    const headers = { 'content-security-policy': "default-src 'self' 'wasm-unsafe-eval'; require-trusted-types-for 'script'" };
    const server = await preview(vite({ build: { outDir }, preview: { ...LOOPBACK, headers } }));
    test.after(() => server.close());
    await visit(server.resolvedUrls.local[0], async (page) => {
      const workers = [];
      page.on('worker', (worker) => workers.push(/(\w+)-[\w-]{8}\.js$/.exec(worker.url())[1]));
      await page.locator('d3-scene').evaluate((scene) => {
        for (const src of ['heavy.glb', 'draco.glb']) scene.append(Object.assign(document.createElement('d3-model'), { src }));
      });
      await whenDrawn(page);
      assert.deepEqual([await drawnTriangles(page), workers.sort()], [3, ['basis']]);
    });
  });

  it('works from one script tag on another origin, and loaded twice', async (test) => {
    const servers = await Promise.all(
      [installed, join(root, 'public')].map((outDir) =>
        preview(vite({ build: { outDir }, preview: { ...LOOPBACK, cors: true } })),
      ),
    );
    test.after(() => Promise.all(servers.map((server) => server.close())));
    const [cdn, site] = servers.map((server) => server.resolvedUrls.local[0]);
    const scripts = ['', '?again'].map((query) => `<script type="module" src="${cdn}dist/d3-scene.js${query}"></script>`);
    for (const count of [1, 2]) {
      const scene = '<d3-scene><d3-model src="draco.glb"></d3-model><d3-box></d3-box></d3-scene>';
      writeFileSync(join(root, 'public/index.html'), `<!doctype html>${scripts.slice(0, count).join('')}${scene}`);
      await visit(site, async (page) => {
        assert.equal(await drawnTriangles(page), 13);
        if (count > 1) return;
        const answers = await page.locator('d3-model').evaluate(async (model) => {
          let messages = 0;
          globalThis.Worker = class extends Worker {
            heard = this.addEventListener('message', () => messages++);
          };
          model.src = 'heavy.glb';
          await model.scene.whenRendered();
          return messages;
        });
        // The worker says that it listens, and then gives the texture.
        assert.deepEqual([answers, await drawnTriangles(page)], [2, 14]);
      });
    }
  });

  it("reads STEP and IFC from a CDN, under the manual's policy, and names what a stricter one lacks", async (test) => {
    const cdn = await preview(vite({ build: { outDir: installed }, preview: { ...LOOPBACK, cors: true } }));
    const [library] = cdn.resolvedUrls.local;
    const script = `<script type="module" src="${library}dist/d3-scene.js"></script>`;
    const site = await listen(({ url }, response) => {
      const { pathname, searchParams } = new URL(url, library);
      if (pathname === '/favicon.ico') return response.writeHead(204).end();
      if (pathname !== '/') return response.end(readFileSync(join(root, 'public', pathname)));
      const policy = readersPolicy(library).replace(new RegExp(searchParams.get('without') ?? ''), '');
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy })
        .end(`<!doctype html>${script}<d3-scene><d3-model src="draco.glb"></d3-model></d3-scene>`);
    });
    const page = await context.newPage();
    test.after(() => Promise.all([page.close(), cdn.close(), site.close()]));
    await visit(site.url, useLargeReaders);

    for (const [without, src, error] of [
      ['worker-src.*?;', '/house.ifc', /readers.ifc.js did not start.* worker-src blob:/],
      ['connect-src.*?;', '/house.ifc', /web-ifc.wasm did not start.* connect-src/],
      ["'wasm-unsafe-eval'", '/box.stp', /occt-import-js.wasm did not start.* 'wasm-unsafe-eval'/],
    ]) {
      await page.goto(`${site.url}/?${new URLSearchParams({ without })}`);
      assert.match(`${(await openFile(page, src)).errors}`, error);
    }
  });
});
