// Installs the dependencies when any is missing or out of date, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from 'node:child_process';

const npm = (command, stdio) => spawnSync(`npm ${command} --include=dev`, { shell: true, stdio }).status;

if (npm('ls', 'ignore') !== 0) process.exitCode = npm('ci --no-audit --no-fund --loglevel=warn', 'inherit') ?? 1;
