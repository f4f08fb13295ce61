// Which buttons and keys start which action.
import { readKeyword, throwInvalid, wordsOf, type Options } from './arguments.js';

const DRAGS = ['orbit', 'pan', 'slide', 'turn', 'roll', 'spin', 'zoom', 'stretch', 'advance'] as const;
const ACTIONS = [...DRAGS, 'zoom-region', 'stretch-region'] as const;

export type Action = (typeof ACTIONS)[number];
/** Moves the camera as the pointer moves. The other actions draw a rectangle first. */
export type DragAction = (typeof DRAGS)[number];

export interface Binding {
  /** `left`, `middle`, `right`, `back`, `forward`: all that are held. */
  readonly buttons: string;
  /** `shift`, `ctrl`, `alt`, `meta`: all that are held. */
  readonly keys?: string;
  readonly action: Action;
}

/** In the order of the bits of `MouseEvent.buttons`. */
const BUTTONS = ['left', 'right', 'middle', 'back', 'forward'];
const KEYS = ['shift', 'ctrl', 'alt', 'meta'] as const;

const table = (...rows: [Action, string, string?][]): Binding[] =>
  rows.map(([action, buttons, keys = '']) => ({ buttons, keys, action }));

const ORBIT = table(
  ['orbit', 'left'],
  ['pan', 'right'],
  ['pan', 'middle'],
  ['pan', 'left', 'shift'],
  ['zoom-region', 'left', 'alt'],
);

export const PRESETS = {
  orbit: ORBIT,
  cad: ORBIT,
  map: table(
    ['slide', 'left'],
    ['orbit', 'right'],
    ['slide', 'middle'],
    ['orbit', 'left', 'shift'],
    ['zoom-region', 'left', 'alt'],
  ),
  walk: table(['turn', 'left'], ['turn', 'left', 'shift'], ['pan', 'right'], ['pan', 'middle']),
  presenter: table(
    ['stretch', 'middle'],
    ['zoom', 'middle', 'shift'],
    ['pan', 'left', 'shift'],
    ['advance', 'right', 'shift'],
    ['stretch-region', 'left right'],
    ['zoom-region', 'left right', 'shift'],
    ['turn', 'right', 'alt'],
    ['roll', 'left', 'alt'],
    ['orbit', 'right', 'ctrl alt'],
    ['orbit', 'left'],
    ['spin', 'left', 'ctrl alt'],
  ),
  none: [] as Binding[],
};

export type Preset = keyof typeof PRESETS;

function bitsOf(name: string, text: unknown, words: readonly string[]): number {
  const listed = wordsOf(String(text ?? '').replaceAll('+', ' '));
  return listed.reduce((bits, word) => bits | (1 << words.indexOf(readKeyword(name, word, words))), 0);
}

/** A checked copy of a page's table. */
export function readBindings(value: unknown): Binding[] {
  if (!Array.isArray(value)) throwInvalid('bindings', 'a list of {buttons, keys, action}', value);
  return value.map((row: Options | null, index) => {
    const { buttons, keys, action } = row ?? {};
    const name = `bindings[${index}]`;
    if (!bitsOf(`${name}.buttons`, buttons, BUTTONS)) throwInvalid(`${name}.buttons`, `some of ${BUTTONS.join(', ')}`, buttons);
    bitsOf(`${name}.keys`, keys, KEYS);
    return { ...row, action: readKeyword(`${name}.action`, action, ACTIONS) } as Binding;
  });
}

/** The last binding for exactly what is held wins, so a page overrides a preset by adding to it. */
export function actionFor(bindings: readonly Binding[], held: MouseEvent, buttons = held.buttons): Action | undefined {
  const keys = KEYS.reduce((bits, key, index) => bits | (Number(held[`${key}Key`]) << index), 0);
  const matches = (row: Binding): boolean => bitsOf('', row.buttons, BUTTONS) === buttons && bitsOf('', row.keys, KEYS) === keys;
  return bindings.findLast(matches)?.action;
}
