// One line for each file, with its time, and a last line that counts every test.
import { relative } from 'node:path';

const testsOf = (suite) => (suite ? [...suite.tests, ...suite.suites.flatMap(testsOf)] : []);

/** A skipped test counts as failed, and so does a file that broke outside its tests or has none. */
function count(session) {
  const tests = testsOf(session.testResults);
  const passed = tests.filter((test) => test.passed).length;
  return { passed, failed: Math.max(tests.length - passed, session.passed && tests.length ? 0 : 1) };
}

export function countReporter() {
  let sessions;
  return {
    start: (run) => {
      sessions = run.sessions;
    },
    reportTestFileResults({ logger, sessionsForTestFile: [session], testFile }) {
      const { passed, failed } = count(session);
      const seconds = session.browser.secondsOf(session.id).toFixed(1);
      logger.log(`${failed ? 'FAIL' : 'ok  '} ${relative('.', testFile)}: ${passed} of ${passed + failed} in ${seconds} s`);
    },
    stop() {
      const counts = [...sessions.all()].map(count);
      const sum = (name) => counts.reduce((total, each) => total + each[name], 0);
      console.log(`${sum('passed')} passed, ${sum('failed')} failed`);
    },
  };
}
