import { defaultReporter } from '@web/test-runner';
import { listen, sourceHandler } from './scripts/serve.mjs';
import { createLauncher } from './test/support/runner/launcher.mjs';
import { countReporter } from './test/support/runner/reporter.mjs';
import { unanswered } from './test/support/runner/unanswered.mjs';

// The runner's own search starts at 8000, where two runs started together collide.
const probe = await listen();
await probe.close();

// A file runs in a lane. There is one, and another for each message from scripts/test.mjs.
const launcher = createLauncher();
launcher.addLane();
process.on('message', launcher.addLane);

let sources;
const isRunners = (path) => path === '/' || path.startsWith('/__w') || path.includes('/@web/test-runner-mocha/');

export default {
  files: ['test/**/*.test.js', '!**/*.node.test.js', '!**/node_modules/**', '!test/package/app/**'],
  hostname: '127.0.0.1',
  port: probe.port,
  concurrency: 4,
  browsers: [launcher],
  // Vite serves the sources, so that tests, demos and the build all resolve an import the same way.
  plugins: [
    {
      name: 'vite',
      serverStart: async () => {
        sources = await sourceHandler();
      },
      serverStop: () => sources.close(),
    },
  ],
  middleware: [
    unanswered,
    (context, next) => {
      if (isRunners(context.path)) return next();
      context.respond = false;
      context.res.statusCode = 200;
      return sources.handle(context.req, context.res);
    },
  ],
  testRunnerHtml: (framework) => `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Test</title></head>
    <body style="margin: 0"><script type="module" src="/test/support/setup.js"></script>
    <script type="module" src="${framework}"></script></body></html>`,
  // Shaders compile slowly in software, more so on a busy machine.
  testFramework: { config: { timeout: 60_000 } },
  // That includes the wait for a lane.
  browserStartTimeout: 1_800_000,
  testsStartTimeout: 120_000,
  testsFinishTimeout: 600_000,
  // The launcher prints the console: the runner's own logging repeats each uncaught error as a console.error.
  browserLogs: false,
  staticLogging: true,
  reporters: [defaultReporter({ reportTestProgress: false }), countReporter()],
};
