// Large packages that only a benchmark needs are fetched on first use, so that they slow nobody's install.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PEERS = join(homedir(), '.cache', 'd3-scene-bench');

/** The folder of a package such as `aframe@1.8.0`. It is unpacked, not installed: only its built files are needed. */
export function unpacked(spec) {
  const folder = join(PEERS, spec.replace('/', '-'));
  if (!existsSync(folder)) {
    mkdirSync(PEERS, { recursive: true });
    const cwd = mkdtempSync(`${folder}-`);
    const archive = execFileSync('npm', ['pack', '--loglevel=error', spec], { cwd, encoding: 'utf8' }).trim();
    execFileSync('tar', ['xzf', archive], { cwd });
    renameSync(join(cwd, 'package'), folder);
    rmSync(cwd, { recursive: true });
  }
  return folder;
}
