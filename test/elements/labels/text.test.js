import { expect } from 'chai';
import { afterTest, screenshot, setPixelRatio } from '../../support/browser.js';
import { FALLBACKS, FONT_SOURCES } from '../../support/fonts.js';
import { devices } from '../../support/watch.js';
import {
  bytesUploadedBy,
  canvasOf,
  collectErrors,
  countDifferent,
  expectColor,
  expectNear,
  fixture,
  FRONT,
  mount,
  pixelsOf,
  pixelsOfImage,
} from '../../support/scene.js';
import { boxOf, cameraAt, isRed } from './support.js';

const SIZE = { width: 200, height: 120 };

async function mountText(attributes, content, camera = FRONT, options = SIZE) {
  const scene = await mount(`${camera}<d3-text ${attributes}>${content}</d3-text>`, options);
  return [scene, scene.lastChild];
}

/** The share of the ink in which a label differs from a block of the same text and style. */
async function differenceFromHtml(content, { style = '', attributes = '', page = 'white', dir = 'ltr' }) {
  const holder = fixture(`<div dir="${dir}" style="position:fixed;left:0;top:0;width:200px;height:120px;background:${page}">
    <div style="position:absolute;left:20px;top:10px;white-space:pre-line;will-change:transform;${style}"
    >${content}</div></div>`);
  await document.fonts.load(`16px ${FALLBACKS}`, content);
  const theirs = await screenshot(holder.firstChild);
  holder.remove();
  const [scene] = await mountText(`dir="${dir}" anchor="top left" offset="-80 -50" ${attributes}`, content, FRONT, {
    ...SIZE,
    attributes: `background="${page}"`,
  });
  const ours = await pixelsOf(scene);
  scene.remove();
  let [ink, off] = [0, 0];
  for (let at = 0; at < ours.data.length; at++) {
    ink += Math.abs(theirs.data[at] - theirs.data[at & 3]);
    off += Math.abs(theirs.data[at] - ours.data[at]);
  }
  return off / (ink || 1);
}

const inFont = (font, color = 'black') => ({
  style: `font:${font}, ${FALLBACKS};color:${color};`,
  attributes: `font="${font}, ${FALLBACKS}" color="${color}" `,
});

describe("<d3-text> beside the browser's own text", () => {
  for (const [name, content, dir] of [
    ['Latin', 'AVAST office, Wig'],
    ['Arabic with digits and Latin', 'مضخة 42 Pump رقم', 'rtl'],
    ['Thai marks', 'น้ำที่ปั๊มสี่'],
    ['kerned kana and marks', 'すべてのポンプ。アイノ'],
    ['kerned kana from right to left', 'すべてのポンプ。アイノ', 'rtl'],
    ['kerned kana among Arabic, digits and brackets', 'مضخة 4イノ(すべ)。 ر', 'rtl'],
    ['two stretches of kana in Hebrew', 'アイノ אב すべて!', 'rtl'],
    ['kerned letters and spaces', 'A V T, Y. "A" ГА Т.'],
    ['CJK', '東京の水泵 펌프'],
    ['a joined emoji', 'a👩‍👩‍👧b'],
    ['a lone U+200F', '\u200f'],
    ['nothing', ''],
    ['two lines', 'One\nTwo &lt;b&gt;'],
  ]) {
    it(`draws ${name}`, async () => {
      // A canvas shapes a whole line at once only if the first font kerns across spaces, which TestMono does not.
      for (const family of name.includes('kana') ? ['TestMono', 'Arimo'] : ['Arimo']) {
        expect(await differenceFromHtml(content, { ...inFont(`16px/26px ${family}`), dir }), family).to.be.below(0.03);
      }
    });
  }

  it('is as wide as HTML in fonts that kern across spaces and between kana, whether sized or not', async () => {
    for (const [content, family] of [
      ['AVATAR A Y To Wave A T. Y', 'Arimo'],
      ['すべてのポンプ。アイノ', `TestMono, ${FALLBACKS}`],
    ]) {
      await document.fonts.load(`20px ${family}`, content);
      const widthIn = (css) =>
        fixture(`<span style="font:20px ${family};${css}">${content}</span>`).firstChild.getBoundingClientRect().width;
      expect(widthIn('font-kerning:none')).to.be.above(widthIn('') + 3);
      for (const [size, css] of [
        ['', ''],
        ['size="20px"', 'text-rendering:geometricPrecision'],
      ]) {
        const [scene] = await mountText(`font="20px ${family}" background="red" ${size}`, content, FRONT, { width: 300 });
        const [left, , right] = boxOf(await pixelsOf(scene));
        expect(right - left, content).to.be.closeTo(widthIn(css), 1);
      }
    }
    expect(await differenceFromHtml('A Y To A T. Y', inFont('20px Arimo'))).to.be.below(0.03);
  });

  it('follows its own `dir`, and shares a layout only with what is set alike', async () => {
    const text = (attributes) => `<d3-text size="1" ${attributes}>A\nBBB</d3-text>`;
    const scene = await mount(FRONT + ['', '', 'padding="1"', 'halo="red"', 'align="right"', ''].map(text).join(''));
    const texts = [...scene.querySelectorAll('d3-text')];
    texts[5].dir = 'rtl';
    const store = scene.sceneHost.flush();
    const [plain, ...others] = texts.map(({ storeRow }) => store.content[storeRow].look.layout);
    expect(others.map((lettering) => lettering === plain)).to.deep.equal([true, false, false, false, false]);
    expect([plain, others[3], others[4]].map(({ lines }) => lines[0].x > 0)).to.deep.equal([false, true, true]);
  });

  it('leaves out the text of children that are hidden, by attribute or by inline style', async () => {
    const scene = await mount(`${FRONT}<d3-text size="1">A<b hidden>BB</b><i>CC</i></d3-text><d3-text size="1">A</d3-text>`);
    const [mixed, plain] = scene.querySelectorAll('d3-text');
    expect(mixed.getBounds()).not.to.deep.equal(plain.getBounds());
    mixed.lastChild.style.display = 'none';
    expect(mixed.getBounds()).to.deep.equal(plain.getBounds());
  });

  it('takes the text colour while its variable is undefined, and then follows the variable', async () => {
    const scene = await mount(`${FRONT}<d3-text size="6" color="var(--late)">█</d3-text>`);
    expectColor((await pixelsOf(scene)).at(50, 50), [0, 0, 0, 255]);
    scene.style.setProperty('--late', 'red');
    expectColor((await pixelsOf(scene)).at(50, 50), [255, 0, 0, 255]);
  });

  it('weighs light on dark, bold and italic alike', async () => {
    expect(await differenceFromHtml('Pressure 42', { ...inFont('13px TestSans', 'white'), page: 'black' })).to.be.below(0.03);
    expect(await differenceFromHtml('Pressure 42', inFont('italic bold 20px TestSerif', '#4080c0'))).to.be.below(0.03);
  });

  it('is as crisp at other pixel ratios', async () => {
    for (const ratio of [2, 1.5]) {
      await setPixelRatio(ratio);
      expect(await differenceFromHtml('Pump 4', inFont('16px/24px TestSans')), `at ${ratio}`).to.be.below(0.05);
    }
  });

  it('rules lines alike', async () => {
    for (const size of [12, 16, 32]) {
      const { style, attributes } = inFont(`${size}px TestSans`);
      for (const rule of ['underline', 'line-through']) {
        const ruled = { style: `${style}text-decoration:${rule}`, attributes: `${attributes}decoration="${rule}"` };
        expect(await differenceFromHtml('Under', ruled), `${size} ${rule}`).to.be.below(0.03);
      }
    }
  });

  it('breaks an underline at descenders alike, but not at a slash or at CJK', async () => {
    const { style, attributes } = inFont('24px/40px TestSerif');
    const ruled = { style: `${style}text-decoration:underline`, attributes: `${attributes}decoration="underline"` };
    for (const content of ['Pump gypsy', '(jq, Q)/_', '東京g펌프', 'مضخة رقم']) {
      expect(await differenceFromHtml(content, ruled), content).to.be.below(0.02);
    }
  });

  it('wraps alike', async () => {
    const { style, attributes } = inFont('14px TestSans');
    for (const content of [
      'The well-known quick brown fox jumps\nover a dog',
      '東京水泵站，今天也「正常」運轉。明天呢？',
      'ภาษาไทยไม่มีช่องว่างระหว่างคำเลยสักนิด',
      'a\n\n😀😀😀😀😀😀😀😀😀😀 hy\xadphen\xadat\xading',
    ]) {
      const difference = await differenceFromHtml(content, {
        style: `${style}width:110px`,
        attributes: `${attributes}max-width="110px"`,
      });
      expect(difference, content).to.be.below(0.03);
    }
  });
});

describe('<d3-text>', () => {
  it("shows exact colours, by default the scene's, and follows the scene's style", async () => {
    const [scene, text] = await mountText('', '█');
    scene.style.cssText += 'color:#4080c0;font:40px TestMono';
    const large = await pixelsOf(scene);
    expectColor(large.at(100, 60), [64, 128, 192, 255]);
    scene.style.fontSize = '20px';
    expect((await pixelsOf(scene)).count((rgba) => rgba[3] > 127) / large.count((rgba) => rgba[3] > 127)).to.be.within(0.2, 0.3);
    Object.assign(text, { color: 'red', background: 'blue', padding: '10px', opacity: 0.5 });
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(100, 60), [255, 0, 0, 128]);
    expectColor(pixels.at(88, 60), [0, 0, 255, 128]);
  });

  it('draws a halo, rules and aligned lines', async () => {
    const [scene, text] = await mountText('font="20px/30px TestMono" color="red"', 'mmmmmm\nii');
    const plain = boxOf(await pixelsOf(scene));
    Object.assign(text, { halo: 'white', haloWidth: '4px' });
    expectNear(
      boxOf(await pixelsOf(scene)),
      plain.map((side, at) => side + (at < 2 ? -4 : 4)),
      1,
    );
    Object.assign(text, { halo: 'none', decoration: 'underline' });
    for (const [align, left] of [
      ['left', 64],
      ['center', 88],
      ['right', 112],
    ]) {
      text.align = align;
      const pixels = await pixelsOf(scene);
      const row = boxOf(pixels)[3] - 1;
      expect(row).to.be.above(plain[3] - 1);
      expect(
        [left - 2, left + 1, left + 22, left + 26].map((x) => isRed(pixels.at(x, row))),
        align,
      ).to.deep.equal([false, true, true, false]);
    }
  });

  it('shows the box of a space only if it has a background, and keeps no-break spaces', async () => {
    const [scene, text] = await mountText('font="20px/30px TestMono" padding="4px"', ' ');
    expect(scene.pick(100, 60)).to.equal(null);
    text.background = 'red';
    for (const [content, spaces] of [
      [' ', 1],
      ['\n  \n', 1],
      ['\xa0', 1],
      [' \xa0x\xa0 ', 3],
    ]) {
      text.textContent = content;
      expectNear(boxOf(await pixelsOf(scene)), [96 - spaces * 6, 41, 104 + spaces * 6, 79], 1, JSON.stringify(content));
      expect(scene.pick(100, 60).element).to.equal(text);
    }
    Object.assign(text, { textContent: ' ', rect: '10 20 8 40' });
    expectNear(boxOf(await pixelsOf(scene)), [10, 20, 18, 60], 0);
  });

  it('follows its content at once, and keeps markup as text', async () => {
    const [scene, text] = await mountText('font="16px TestMono"', '\n  a\n');
    expect(scene.pick(130, 60)).to.equal(null);
    text.firstChild.data = '<b>bold</b>';
    expect(scene.pick(130, 60).element).to.equal(text);
    const written = await pixelsOf(scene);
    text.innerHTML = '&lt;b&gt;<span>bo</span>ld<d3-group>not this</d3-group>&lt;/b>';
    expect(countDifferent(await pixelsOf(scene), written)).to.equal(0);
    text.textContent = '';
    expect((await pixelsOf(scene)).count((rgba) => rgba[3])).to.equal(0);
  });

  it('is framed whole by a fit, with a line and a billboard', async () => {
    const others =
      '<d3-line points="9 9 0, 20 14 0" width="1"></d3-line><d3-billboard position="0 -9 0" size="4"></d3-billboard>';
    const [scene] = await mountText('size="4" position="-20 0 0" background="red"', 'Pump', FRONT + others);
    scene.camera.fit(undefined, { padding: 4 });
    const pixels = await pixelsOf(scene);
    const [left, top, right, bottom] = boxOf(pixels);
    expect(Math.min(left, top, 200 - right, 120 - bottom)).to.be.within(3, 8);
    expect(pixels.count(isRed)).to.be.above(200);
  });

  it('redraws when a web font arrives', async () => {
    const [scene, text] = await mountText('font="20px Late, TestSerif"', 'iiii');
    const before = await pixelsOf(scene);
    const face = new FontFace('Late', FONT_SOURCES.TestMono);
    afterTest(face, () => document.fonts.delete(face));
    document.fonts.add(face);
    await face.load();
    const after = await pixelsOf(scene);
    expect(countDifferent(after, before)).to.be.above(50);
    text.font = '20px TestMono';
    expect(countDifferent(await pixelsOf(scene), after)).to.equal(0);
  });

  it('loads the web font that only its own letters need', async () => {
    const face = new FontFace('Greek', FONT_SOURCES.TestMono, { unicodeRange: 'U+370-3FF' });
    afterTest(face, () => document.fonts.delete(face));
    document.fonts.add(face);
    const [scene, text] = await mountText('font="20px/30px Greek, TestSerif"', 'ιιιι');
    const loaded = boxOf(await pixelsOf(scene));
    text.font = '20px/30px TestMono';
    expectNear(boxOf(await pixelsOf(scene)), loaded, 1);
  });

  it('stays sharp when a world-sized label is magnified', async () => {
    const [scene, text] = await mountText('size="1" font="16px TestMono" anchor="left"', '███████████', cameraAt('0 0 20'));
    const [, top, , bottom] = boxOf(await pixelsOf(scene));
    expect(bottom - top).to.be.within(7, 10);
    text.textContent = '● and a long tail of words';
    for (const distance of [2, 0.4]) {
      Object.assign(scene.camera, { position: [0.3, 0.2, distance], target: [0.3, 0.2, 0] });
      const pixels = await pixelsOf(scene);
      const column = Array.from({ length: 120 }, (_, y) => pixels.at(100, y)[3]);
      expect(column).to.include(255).and.include(0);
      expect(column.filter((alpha) => alpha > 8 && alpha < 247).length, `from ${distance}`).to.be.at.most(4);
    }
    expect(scene.stats.gpuBytes).to.be.below(3e6);
  });

  it('is sharp at the near end of a label that runs to the horizon', async () => {
    const lying = 'size="1" font="16px TestMono" facing="none" rotation="-90 90 0" anchor="left" position="0 0 2"';
    const [scene] = await mountText(lying, '█'.repeat(3000), cameraAt('0 2 4'));
    const pixels = await pixelsOf(scene);
    const row = Array.from({ length: 200 }, (_, x) => pixels.at(x, 100)[3]);
    expect(row).to.include(255);
    expect(row.filter((alpha) => alpha > 8 && alpha < 200).length).to.be.at.most(4);
  });

  it('is laid out, clipped and picked in a rectangle of the view, wherever the camera is', async () => {
    const [scene, text] = await mountText(
      'rect="10 20 80 30" color="red" font="16px TestMono"',
      '████ ████ ████ ████',
      cameraAt('0 0 5'),
    );
    expect(text.inView).to.equal(true);
    const pixels = await pixelsOf(scene);
    expectNear(boxOf(pixels), [10, 20, 49, 50], 1);
    scene.camera.target = '0 0 10';
    expect(countDifferent(await pixelsOf(scene), pixels)).to.equal(0);
    expect([scene.pick(80, 40)?.element, scene.pick(95, 40), text.getBounds()]).to.deep.equal([text, null, null]);
    text.align = 'right';
    expectNear(boxOf(await pixelsOf(scene)), [51, 20, 90, 50], 1);
  });

  it('keeps a caption in a picture of another shape, on its own side, and shrinks one that is too wide', async () => {
    const [scene, text] = await mountText('background="red" color="red"', 'x');
    for (const [rect, width, height, box] of [
      ['160 10 40 20', 100, 120, [60, 10, 100, 30]],
      ['160 10 40 20', 800, 240, [720, 20, 800, 60]],
      ['0 10 40 20', 100, 120, [0, 10, 40, 30]],
      ['80 10 40 20', 100, 120, [30, 10, 70, 30]],
      ['0 10 200 20', 100, 120, [0, 10, 100, 20]],
      ['0 10 200 20', 1000, 720, [0, 60, 1000, 160]],
    ]) {
      text.rect = rect;
      const picture = pixelsOfImage(await createImageBitmap(await scene.toBlob({ width, height })));
      expectNear(boxOf(picture), box, 1, `${rect} in ${width} by ${height}`);
    }
  });

  it('takes 10,000 characters, holding only what is in view, and refuses more', async () => {
    const errors = collectErrors();
    const [scene, text] = await mountText('font="16px TestMono" color="red"', '█'.repeat(10_000));
    const pixels = await pixelsOf(scene);
    expect(Array.from({ length: 200 }, (_, x) => pixels.at(x, 60)[3] > 150)).not.to.include(false);
    const { gpuBytes } = scene.stats;
    Object.assign(text, { maxWidth: '150px', textContent: '████ '.repeat(2000) });
    expect((await pixelsOf(scene)).count(isRed)).to.be.above(8000);
    expect(scene.stats.gpuBytes - gpuBytes).to.be.below(1e6);
    text.textContent = 'a'.repeat(10_001);
    expect((await pixelsOf(scene)).count(isRed)).to.equal(0);
    expect(errors).to.deep.equal(['<d3-text>: the limit is 10,000 characters']);
  });

  it('uploads only the label that changes, and stays bounded while labels keep changing', async () => {
    const scene = await mount(FRONT + '<d3-text>Label</d3-text>'.repeat(60), SIZE);
    const labels = [...scene.querySelectorAll('d3-text')];
    const rewrite = (round) => {
      labels.forEach((label, at) =>
        Object.assign(label, {
          textContent: `${round * at}`.repeat(1 + ((at + round) % 3)),
          size: `${9 + ((at * round) % 9)}px`,
        }),
      );
      return scene.whenRendered();
    };
    for (let round = 1; round < 8; round++) await rewrite(round);
    const { gpuBytes } = scene.stats;
    for (let round = 8; round < 30; round++) await rewrite(round);
    expect(scene.stats.gpuBytes - gpuBytes).to.be.below(100_000);
    expect(scene.stats.drawCalls).to.equal(1);
    expect(await bytesUploadedBy(scene, () => (labels[7].textContent = 'New'))).to.be.within(100, 1500);
    expect(await bytesUploadedBy(scene, () => (labels[7].color = '#100'))).to.be.within(1, 300);
  });

  it('evicts labels that are out of view, and draws them again on return', async () => {
    const row = Array.from(
      { length: 16 },
      (_, at) => `<d3-text font="400px/1 TestMono" position="${at * 100} 0 0">${at + 10}</d3-text>`,
    );
    const scene = await mount(FRONT + row.join(''), SIZE);
    const first = await pixelsOf(scene);
    const { gpuBytes } = scene.stats;
    for (let at = 15; at >= 0; at--)
      await Object.assign(scene.camera, { position: [at * 100, 0, 50], target: [at * 100, 0, 0] }).scene.whenRendered();
    expect(scene.stats.gpuBytes - gpuBytes).to.be.below(1.3e6);
    expect(first.count((rgba) => rgba[3])).to.be.above(100);
    expect(countDifferent(await pixelsOf(scene), first)).to.equal(0);
  });

  it('frees its atlases, and comes back after the device is lost', async () => {
    const [scene] = await mountText('halo="white"', 'Pump');
    const icon = Object.assign(document.createElement('d3-billboard'), {
      src: canvasOf([['red', 'blue']], 99),
      position: '0 3 0',
    });
    scene.append(icon);
    const before = await pixelsOf(scene);
    const { device } = scene.frameLoop.renderer.gpu;
    device.destroy();
    await device.lost;
    expect(countDifferent(await pixelsOf(scene), before)).to.equal(0);
    expect(devices().at(-1)).not.to.equal(device);
    const { gpuBytes } = scene.stats;
    scene.replaceChildren();
    await scene.whenRendered();
    expect(gpuBytes - scene.stats.gpuBytes).to.be.above(198 * 99 * 4);
  });
});

it('reads and fits nodes that were made in another window', async () => {
  const scene = await mount(`${FRONT}<div><d3-text size="1">H<br><b>H</b></d3-text></div>`);
  const text = scene.querySelector('d3-text');
  await scene.camera.fit(text.parentNode);
  const [bounds, { view }] = [text.getBounds(), scene.camera];
  const other = fixture('<iframe></iframe>').firstChild.contentDocument;
  const [wrapper, bold] = [other.createElement('div'), other.createElement('b')];
  bold.append(other.createTextNode('H'));
  text.replaceChildren(other.createTextNode('H'), other.createElement('br'), bold);
  scene.appendChild(wrapper).append(text);
  await scene.whenRendered();
  expect(text.getBounds()).to.deep.equal(bounds);
  await scene.camera.reset();
  await scene.camera.fit(wrapper);
  expectNear(scene.camera.view.position, view.position, 1e-6);
});
