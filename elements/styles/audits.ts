// The CSSOM, and states that a script sets, change with no notice. A timer looks for such changes while a scene can be seen.
import type { SceneHost } from '../core/host.js';

const GLANCE_MS = 250;
/** A scene that nothing styles has its rules looked into only this seldom. */
const GLANCES_PER_AUDIT = 8;

/** Until the signal aborts. */
export function auditWhileSeen(host: SceneHost, signal: AbortSignal): void {
  const { window } = host;
  let [timer, glances] = [0, 0];
  const look = (): void => (++glances % GLANCES_PER_AUDIT ? host.cascade.glance() : host.cascade.audit());
  const follow = (): void => {
    const isSeen = !signal.aborted && host.onScreen && !window.document.hidden;
    if (isSeen === !!timer) return;
    window.clearInterval(timer);
    timer = isSeen ? window.setInterval(look, GLANCE_MS) : 0;
    if (isSeen) host.cascade.audit();
  };
  window.document.addEventListener('visibilitychange', follow, { signal });
  host.onVisibility.add(follow);
  signal.addEventListener('abort', () => {
    host.onVisibility.delete(follow);
    follow();
  });
}
