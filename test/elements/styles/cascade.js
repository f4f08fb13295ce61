import { expect } from 'chai';
import fc from 'fast-check';
import { afterTest, emulateMedia, frameUntil } from '../../support/browser.js';
import { BLUE, RED } from '../../support/colors.js';
import { fixture } from '../../support/scene.js';
import { paint, shownBy, Twins } from './twin.js';

const [red, blue, white] = [RED, BLUE, [255, 255, 255, 255]].map((bytes) => new Uint32Array(Uint8Array.from(bytes).buffer)[0]);

const word = fc.constantFrom('a', 'b', 'c');
const color = fc.constantFrom('red', '#0f0', 'rgb(0 0 255)', 'teal', 'var(--x, gold)', 'var(--y, navy)');
const compound = fc.oneof(
  word.map((name) => `.${name}`),
  word.map((name) => `[data-state=${name}]`),
  word.map((name) => `[data-kind=shape]:not(.${name})`),
  word.map((name) => `[data-kind=group]:has(> .${name})`),
  fc.constantFrom('[data-kind]', '[data-kind]:nth-child(odd)', '[data-kind]:last-child', '.a.b'),
);
const selector = fc.oneof(
  compound,
  fc.tuple(compound, fc.constantFrom(' ', '>', '+', '~'), compound).map((parts) => parts.join('')),
);
const declaration = fc.oneof(
  { weight: 5, arbitrary: color.map(paint) },
  fc.constant('--d3-color: plum !important; fill: plum !important;'),
  fc.constantFrom('--x: pink;', '--y: olive;', '--x: var(--y, tan);'),
  fc.constantFrom('display: none;', 'display: inline;'),
);
const plainRule = fc.tuple(selector, declaration).map(([where, what]) => `${where} { ${what} }`);
const rule = fc.oneof(
  { weight: 4, arbitrary: plainRule },
  fc
    .tuple(fc.constantFrom('@layer low', '@media (width > 1px)', '@media print', '@scope (.b)', '.c'), plainRule)
    .map(([outer, inner]) => `${outer} { ${inner} }`),
);
const edit = fc.record({
  action: fc.constantFrom(
    'class',
    'class',
    'class',
    'state',
    'attribute',
    'inline',
    'add',
    'add',
    'move',
    'remove',
    'theme',
    'rule',
  ),
  at: fc.nat(),
  to: fc.nat(),
  word,
  color,
  declaration,
  rule,
});

function apply(twins, container, sheet, { action, at, to, word, color, declaration, rule }) {
  const pairs = twins.pairs.filter(([node]) => node.isConnected);
  const groups = pairs.filter(([node]) => node.localName !== 'd3-box');
  const [pair, parent] = [pairs[1 + (at % (pairs.length - 1))], groups[to % groups.length]];
  if (action === 'theme') container.classList.toggle(word);
  else if (action === 'rule') sheet.insertRule(rule, at % (sheet.cssRules.length + 1));
  else if (action === 'add' || !pair) twins.add(at % 3 ? 'shape' : 'group', parent, word);
  else
    pair.forEach((element, side) => {
      if (action === 'class') element.classList.toggle(word);
      else if (action === 'state') element.dataset.state = word;
      else if (action === 'attribute') element.setAttribute(side ? 'fill' : 'color', color);
      else if (action === 'inline') element.style.cssText = to % 4 && !declaration.includes('inline') ? declaration : '';
      else if (action === 'remove') element.remove();
      else if (!element.contains(parent[side])) parent[side].prepend(element);
    });
}

/** Twins with one shape of class `a`, in a group, and one with no class. */
function twinsIn(parent = fixture()) {
  const twins = new Twins(parent);
  const [shape] = twins.add('shape', twins.add('group'), 'a');
  twins.add('shape');
  return [twins, shape];
}

function sheetOf(text) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return sheet;
}

/** Waits, without asking the scene anything, until it has taken a colour. */
const until = (shape, css) => frameUntil(() => shape.parsed.color === css);

describe('the cascade', () => {
  it('gives each shape what its SVG twin has, through any sheets and edits', async () => {
    const property = fc.asyncProperty(
      fc.array(rule, { maxLength: 8 }),
      fc.array(edit, { minLength: 15, maxLength: 30 }),
      async (rules, edits) => {
        const container = fixture(`<style>${rules.join('\n')}</style>`);
        // Rules must not hide the elements above the twins, which the oracle does not look at.
        container.style.setProperty('display', 'block', 'important');
        const twins = new Twins(container);
        for (const name of 'abc')
          for (const group = twins.add('group', undefined, name); group[0].children.length < 2;) twins.add('shape', group);
        try {
          twins.expectAlike('at first');
          for (const [step, each] of edits.entries()) {
            // The CSSOM is compared once in a task.
            if (each.action === 'rule' || each.to % 5 === 0) await new Promise((resolve) => setTimeout(resolve));
            apply(twins, container, container.firstChild.sheet, each);
            twins.expectAlike(`after edit ${step}, ${each.action}`);
          }
        } finally {
          container.remove();
        }
      },
    );
    await fc.assert(property, { numRuns: 60, endOnFailure: true });
  });

  it('styles nothing that no rule reaches', async () => {
    const [twins, shape] = twinsIn(fixture(`<style>.other { ${paint('red')} } .gone { display: none }</style>`));
    await twins.scene.whenRendered();
    expect(getComputedStyle(shape).display).to.equal('');
    shape.classList.add('other');
    expect(shownBy(shape)).to.equal(red);
    expect(getComputedStyle(twins.shapes[1][0]).display).to.equal('');
  });

  it('leaves properties as they were written, and gives them back', () => {
    const [, shape] = twinsIn(
      fixture('<style>.a { --d3-color: red; --d3-position: 4 0 0; --d3-size: 2; --d3-rotation: 0 0.5turn 0 }</style>'),
    );
    shape.color = 'blue';
    expect([shownBy(shape), shape.getBounds().min[0], shape.worldMatrix[0]]).to.deep.equal([red, 3, -1]);
    shape.position = [1, 0, 0];
    expect([shape.color, shape.position, shape.size, shape.getBounds().min[0]]).to.deep.equal(['blue', [1, 0, 0], [1, 1, 1], 3]);
    shape.className = '';
    expect([shownBy(shape), shape.getBounds().min[0], shape.isSet('size')]).to.deep.equal([blue, 0.5, false]);
  });

  it('ignores a bad value', () => {
    const [, shape] = twinsIn(fixture('<style>.a { --d3-color: 12; --d3-position: 1 2; --d3-scale: big }</style>'));
    Object.assign(shape, { color: 'blue', position: '5 0 0' });
    expect([shownBy(shape), shape.getBounds().min[0]]).to.deep.equal([blue, 4.5]);
  });

  it('fills in variables in any numeric attribute, and currentColor', () => {
    const [, shape] = twinsIn(fixture('<style>.tall { --h: 3; color: red }</style>'));
    shape.setAttribute('position', '0 calc(var(--h) * 2) 0');
    Object.assign(shape, { size: '1 var(--h, 1) 1', color: 'currentColor' });
    expect(shape.getBounds().max[1]).to.equal(0.5);
    shape.parentNode.classList.add('tall');
    expect([shape.getBounds().max[1], shape.size, shownBy(shape)]).to.deep.equal([7.5, '1 var(--h, 1) 1', red]);
    shape.size = 2;
    expect(shape.getBounds().max[1]).to.equal(7);
  });

  it('styles points and tubes, and fills in their variables', () => {
    const { lastChild: scene } = fixture(`<style>
        .big { --r: 2; --dot: 9px; --v: 7 }
        .big d3-points { --d3-size: var(--dot); --d3-color: red }
        .big d3-tube { --d3-flow: calc(var(--r) * 2) }
      </style><d3-scene hidden><d3-group>
        <d3-points positions="0 0 0"></d3-points>
        <d3-tube points="0 0 0, 1 0 0" radius="var( --r, 1)" value="var(--v)"></d3-tube>
      </d3-group></d3-scene>`);
    const [points, tube] = scene.firstChild.children;
    const state = () => [tube.getBounds().max[1], tube.parsed.flow, tube.parsed.value, points.parsed.size, points.parsed.color];
    expect(state()).to.deep.equal([1, 0, null, '4px', null]);
    scene.firstChild.className = 'big';
    expect(state()).to.deep.equal([2, 4, 7, '9px', 'rgb(255, 0, 0)']);
    expect(shownBy(points)).to.equal(red);
  });

  it('changes nothing in a sheet but rotations with units', () => {
    const rules = ['.a { --d3-rotation: 0 0.25turn 0; --angle: 1turn; }', '.b { --d3-rotation: 0, 45, 0; --d3-width: 2em; }'];
    const container = fixture(`<style>${rules.join('')}</style>`);
    shownBy(twinsIn(container)[1]);
    expect(
      Array.from(container.firstChild.sheet.cssRules, ({ style }) =>
        [...style].map((name) => style.getPropertyValue(name)).sort(),
      ),
    ).to.deep.equal([
      ['0 90 0', '1turn'],
      ['0, 45, 0', '2em'],
    ]);
  });

  it('passes through other elements, which a rule may hide', () => {
    const { lastChild: scene } = fixture(
      '<style>.a { --d3-color: red } .b { display: none }</style><d3-scene hidden><div class="a"><d3-box></d3-box></div></d3-scene>',
    );
    const shape = scene.querySelector('d3-box');
    expect(shownBy(shape)).to.equal(red);
    shape.parentNode.className = 'b';
    expect(shownBy(shape)).to.equal('hidden');
    shape.parentNode.className = '';
    expect(shownBy(shape)).to.equal(white);
  });

  describe('reads', () => {
    it('the sheets of a shadow root around it, with :host and ::part', async () => {
      const host = fixture('<style>.outer::part(p) { --d3-color: blue; fill: blue }</style><div></div>').lastChild;
      const root = host.attachShadow({ mode: 'open' });
      root.adoptedStyleSheets = [sheetOf(`:host(.on) .a { ${paint('red')} }`)];
      const [twins, shape] = twinsIn(root);
      for (const element of twins.shapes[1]) element.part = 'p';
      twins.expectAlike();
      host.className = 'on outer';
      expect([shownBy(shape), shownBy(twins.shapes[1][0])]).to.deep.equal([red, blue]);
      twins.expectAlike();
    });

    it('the sheets of components inside it, with ::slotted', () => {
      const { firstChild: scene } = fixture('<d3-scene hidden><div><d3-box class="a"></d3-box></div></d3-scene>');
      const root = scene.firstChild.attachShadow({ mode: 'open' });
      root.innerHTML =
        '<style>:host(.off) { display: none } .b { --d3-color: blue } ::slotted(.a) { --d3-color: red }</style><d3-box></d3-box><slot></slot>';
      const shapes = [scene.querySelector('d3-box'), root.children[1]];
      shapes[0].parentNode.append(shapes[0]);
      expect(shapes.map(shownBy)).to.deep.equal([red, white]);
      shapes[1].className = 'b';
      expect(shapes.map(shownBy)).to.deep.equal([red, blue]);
      root.host.className = 'off';
      expect(shapes.map(shownBy)).to.deep.equal(['hidden', 'hidden']);
    });

    it('sheets that are adopted, edited and disabled later, unasked', async () => {
      const [twins, shape] = twinsIn();
      await twins.scene.whenRendered();
      const sheet = sheetOf('.a { margin: 0 }');
      document.adoptedStyleSheets = [sheet];
      afterTest(sheet, () => (document.adoptedStyleSheets = []));
      await twins.scene.whenRendered();
      sheet.cssRules[0].style.setProperty('--d3-color', 'red');
      await until(shape, 'rgb(255, 0, 0)');
      sheet.replaceSync('.a { --d3-color: blue }');
      await until(shape, 'rgb(0, 0, 255)');
      sheet.disabled = true;
      await until(shape, null);
    });

    const FILE = new URL('linked.css?direct', import.meta.url);
    const OTHER_ORIGIN = Object.assign(new URL(FILE), { hostname: FILE.hostname === 'localhost' ? '127.0.0.1' : 'localhost' });
    for (const [name, markup] of Object.entries({
      'a linked sheet': `<link rel="stylesheet" href="${FILE}">`,
      'an imported sheet': `<style>@import url("${FILE}");</style>`,
      'a sheet from another origin': `<link rel="stylesheet" href="${OTHER_ORIGIN}">`,
    })) {
      it(name, async () => {
        const [twins, shape] = twinsIn();
        await twins.scene.whenRendered();
        const { firstChild: owner } = fixture(markup);
        await until(shape, 'rgb(255, 0, 0)');
        if (name.includes('origin')) expect(() => owner.sheet.cssRules).to.throw();
        twins.expectAlike();
        for (const group of twins.pairs[1]) group.classList.add('b');
        expect(shownBy(twins.shapes[1][0])).to.equal(blue);
        twins.expectAlike();
        owner.remove();
        await until(shape, null);
      });
    }

    it('media and container queries', async () => {
      const container = fixture(
        `<style>@media (prefers-color-scheme: dark) { .a { ${paint('red')} } } @container (width < 100px) { .a { ${paint('blue')} } }</style>`,
      );
      container.style.containerType = 'inline-size';
      const [twins, shape] = twinsIn(container);
      twins.expectAlike();
      await emulateMedia({ 'prefers-color-scheme': 'dark' });
      await until(shape, 'rgb(255, 0, 0)');
      container.style.width = '50px';
      await until(shape, 'rgb(0, 0, 255)');
      twins.expectAlike();
    });

    it('the states of other elements', async () => {
      const container = fixture(`<style>:checked ~ * .a { ${paint('red')} }</style><input type="checkbox">`);
      const [twins, shape] = twinsIn(container);
      twins.expectAlike();
      container.children[1].click();
      await until(shape, 'rgb(255, 0, 0)');
      container.children[1].checked = false;
      await until(shape, null);
    });
  });
});
