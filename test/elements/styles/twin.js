// A scene and an <svg> of the same tree. Rules give both `--d3-color` and `fill`, so the browser says what each shape must show.
import { expect } from 'chai';
import { fixedColor } from '../../../elements/core/colors.ts';
import { HIDDEN } from '../../../src/scene/store.ts';
import { BLACK, WHITE } from '../../../src/values/color.ts';

const SVG = 'http://www.w3.org/2000/svg';

/** The declarations that colour both twins. */
export const paint = (color) => `--d3-color: ${color}; fill: ${color};`;

/** What a shape shows: a packed colour, or `hidden`. */
export function shownBy(shape) {
  const store = shape.sceneHost.flush();
  return store.flags[shape.storeRow] & HIDDEN ? 'hidden' : store.colorOf(shape.storeRow);
}

function shownByTwin(rect) {
  for (let above = rect; above.localName !== 'svg'; above = above.parentNode) {
    if (getComputedStyle(above).display === 'none') return 'hidden';
  }
  // With no colour, SVG is black and a shape is white. No test paints with either.
  const color = fixedColor(getComputedStyle(rect).fill);
  return color === BLACK ? WHITE : color;
}

export class Twins {
  /** Each is a node and its twin. The first is the scene and the <svg>. */
  pairs = [];

  constructor(parent) {
    const roots = [document.createElement('d3-scene'), document.createElementNS(SVG, 'svg')];
    for (const root of roots) parent.appendChild(document.createElement('div')).append(root);
    // With no height it draws nothing, which these tests do not need.
    roots[0].style.height = '0';
    this.pairs.push(roots);
  }

  get scene() {
    return this.pairs[0][0];
  }

  /** `kind` is `group` or `shape`, and is also an attribute of both, for selectors. */
  add(kind, parent = this.pairs[0], className = '') {
    const [tag, twinTag] = kind === 'group' ? ['d3-group', 'g'] : ['d3-box', 'rect'];
    const pair = [document.createElement(tag), document.createElementNS(SVG, twinTag)];
    pair.forEach((element, side) => {
      element.setAttribute('data-kind', kind);
      element.setAttribute('class', className);
      parent[side].append(element);
    });
    this.pairs.push(pair);
    return pair;
  }

  get shapes() {
    return this.pairs.filter(([node]) => node.localName === 'd3-box' && node.isConnected);
  }

  expectAlike(message) {
    const { shapes } = this;
    expect(
      shapes.map(([shape]) => shownBy(shape)),
      message,
    ).to.deep.equal(shapes.map(([, rect]) => shownByTwin(rect)));
  }
}
