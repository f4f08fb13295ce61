import type { Vec2 } from '../../src/math/types.js';
import { ARROWS } from '../controls/keys.js';

/** The way that an arrow key points in pixels, which count down. Undefined for any other key, and for a shortcut. */
export function arrowOf({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): Vec2 | undefined {
  const arrow = ctrlKey || altKey || metaKey ? undefined : ARROWS[key];
  return arrow && [arrow[0], 0 - arrow[1]];
}
