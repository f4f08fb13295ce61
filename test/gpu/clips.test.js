import { expect } from 'chai';
import { Contacts } from '../../src/coplanar/contacts.js';
import { isClosed } from '../../src/geometry/closed.js';
import * as primitives from '../../src/geometry/primitives.js';
import { spy } from '../support/browser.js';
import { binaryStl, Gltf } from '../support/models.js';
import { collectErrors, countDifferent, expectColor, expectNear, FRONT, mount, pixelsOf } from '../support/scene.js';
import { boxFaces, flipped, prismFaces, shrunk, split } from '../support/solids.js';

const shown = (pixels) => pixels.count((color) => color[3] > 0);
const SLANT = '<d3-camera position="4 5 7" target="0 0 0"></d3-camera>';

describe('clip', () => {
  for (const look of ['unlit', 'unlit opacity="0.5"']) {
    it(`cuts in its own space, whatever the size: ${look}`, async () => {
      const scene = await mount(`${FRONT}<d3-box ${look} size="4" position="1 0 0" scale="2 1 1" clip="2 0 0 1"></d3-box>`);
      expect(shown(await pixelsOf(scene))).to.equal(50 * 40);
      expect(scene.pick(68, 50).element).to.equal(scene.lastChild);
      expect(scene.pick(72, 50)).to.equal(null);
      scene.lastChild.rotation = [0, 0, 90];
      const turned = await pixelsOf(scene);
      expect([shown(turned), turned.at(60, 38)[3], turned.at(60, 42)[3] > 0]).to.deep.equal([50 * 40, 0, true]);
      scene.lastChild.clip = null;
      expect(shown(await pixelsOf(scene))).to.equal(80 * 40);
    });
  }

  it('shows the inside of a translucent solid through its cut, and leaves the rest as dense as it was', async () => {
    const box = '<d3-box unlit color="red" opacity="0.5" size="2"></d3-box>';
    const scene = await mount(
      `${FRONT}<d3-group>${box}<d3-instances positions="3 0 0, -3 0 -4">${box}</d3-instances></d3-group>`,
    );
    for (const clip of ['0 0 1 0', '0 0 -1 4', '0 0 1 1', '0 1 0 0.5']) {
      scene.lastChild.clip = clip;
      const pixels = await pixelsOf(scene);
      for (const x of [22, 52, 82]) {
        expectColor(pixels.at(x, 50), [255, 0, 0, 128], 2, `${clip} at ${x}`);
        expect(scene.pick(x, 50), `${clip} at ${x}`).not.to.equal(null);
      }
    }
  });

  it('adds up nested cuts, and follows a move out of one', async () => {
    const scene = await mount(`${FRONT}<d3-group clip="1 0 0 1, -1 0 0 1"><d3-group><d3-group clip="0 1 0 0">
      <d3-box unlit size="8" clip="0 -1 0 3"></d3-box></d3-group></d3-group></d3-group>`);
    expect(shown(await pixelsOf(scene))).to.equal(20 * 30);
    scene.querySelector('d3-group').clip = [1, 0, 0, 0];
    expect(shown(await pixelsOf(scene))).to.equal(40 * 30);
    scene.append(scene.querySelector('d3-box'));
    expect(shown(await pixelsOf(scene))).to.equal(80 * 70);
  });

  it('closes a cut solid, over the floor that it stands on, as if it had been made that size', async () => {
    const around = (box) =>
      mount(`${SLANT}<d3-plane size="9" color="blue"></d3-plane><d3-box color="tomato" origin="bottom" ${box}></d3-box>`);
    const [cut, made] = [await pixelsOf(await around('size="3" clip="0 1 0 1"')), await pixelsOf(await around('size="3 1 3"'))];
    // An edge may differ by one sample of four, since the rasteriser rounds corners; a face may not differ at all.
    // At the cut's two outer corners the solid is under a pixel thick, and its lid wins over its side.
    expect(countDifferent(cut, made, 65)).to.be.at.most(2);
    for (let at = 0; at < 98 * 98; at++) {
      const [x, y] = [1 + (at % 98), 1 + Math.floor(at / 98)];
      const flat = [
        [-1, 0],
        [1, 0],
        [0, -1],
        [0, 1],
      ].every(([dx, dy]) => Math.abs(made.at(x + dx, y + dy)[0] - made.at(x, y)[0]) < 3);
      if (flat && made.at(x, y)[0] > 100) expectColor(cut.at(x, y), made.at(x, y), 2, `at ${x} ${y}`);
    }
  });

  it('shows the smallest solid that holds each point of a cut, and hides what is buried, to the eye and to picks', async () => {
    const scene = await mount(`${SLANT}<d3-group unlit clip="0 1 0 0, 0 -1 0 1.2">
      <d3-box color="#00f" size="1.6" position="1 0 0"></d3-box>
      <d3-box color="#f00" size="6 3 6"></d3-box>
      <d3-box color="#0f0" size="3.6 2 3.6" position="0.5 0 0"></d3-box>
      <d3-box color="#fff" size="0.6" position="2.5 -0.4 2.5"></d3-box>
      <d3-instances color="#ff0" positions="-2.2 0 0, -2.2 -0.7 2"><d3-box></d3-box></d3-instances></d3-group>
      <d3-box unlit color="#fff" size="0.6" position="0 -0.4 2.5"></d3-box>`);
    const sections = [
      ['#ff0', -2.2, 0.5],
      ['#00f', 1, 0.8],
      ['#0f0', 0.5, 1.8],
      ['#f00', 0, 3],
    ];
    const pixels = await pixelsOf(scene);
    const seen = new Set();
    for (let at = 0; at < 10_000; at += 3) {
      const [x, y] = [(at % 100) + 0.5, Math.floor(at / 100) + 0.5];
      const { origin, direction } = scene.camera.ray(x, y);
      const point = origin.map((part, axis) => part - (direction[axis] * origin[1]) / direction[1]);
      const depths = sections.map(([, centre, half]) => half - Math.max(Math.abs(point[0] - centre), Math.abs(point[2])));
      const color = sections[depths.findIndex((depth) => depth > 0)]?.[0];
      if (!color || depths.some((depth) => Math.abs(depth) < 0.2)) continue;
      seen.add(color);
      expectColor(
        pixels.at(x, y),
        [...color.slice(1)].map((digit) => parseInt(digit, 16) * 17),
        1,
        `at ${x} ${y}`,
      );
      const hit = scene.pick(x, y);
      expect(hit.element.color).to.equal(color);
      expectNear([...hit.point, ...hit.normal], [...point, 0, 1, 0], 1e-6);
    }
    expect(seen.size).to.equal(4);
  });

  it('leaves a hollow open, and knows which shapes are solids', async () => {
    const scene = await mount(`${SLANT}<d3-group unlit clip="0 1 0 1">
      <d3-extrude color="red" path="M-3 -3H3V3H-3Z M-2 -2V2H2V-2Z" height="2"></d3-extrude></d3-group>`);
    const pixels = await pixelsOf(scene);
    const [hollow, wall] = [
      [0.7, 1, 0.7],
      [0, 1, -2.5],
    ].map((point) => scene.camera.project(point));
    expect([hollow, wall].map(({ x, y }) => [pixels.at(x, y)[3], !!scene.pick(x, y)])).to.deep.equal([
      [0, false],
      [255, true],
    ]);
    expect(
      ['box', 'pyramid', 'sphere', 'cylinder', 'cone', 'plane'].filter((name) => !isClosed(primitives[name]())),
    ).to.deep.equal(['plane']);
    const { positions, indices } = primitives.box();
    const nudged = (by) => isClosed({ positions: positions.map((part, at) => (at ? part : part + by)), indices });
    expect([1e-7, 1e-3].map(nudged)).to.deep.equal([true, false]);
  });

  it('keeps a face that lies in a plane, and shows no lid on an open sheet', async () => {
    const markup = (clip) => `${SLANT}<d3-box size="3" clip="${clip}"></d3-box>
      <d3-plane size="5" position="0 0 0" rotation="180 0 0" clip="${clip && '0 -1 0 1'}"></d3-plane>`;
    const [cut, whole] = [await pixelsOf(await mount(markup('0 1 0 1.5'))), await pixelsOf(await mount(markup('')))];
    expect(countDifferent(cut, whole, 3)).to.be.below(8);
  });

  it('is the same 10,000,000 away, also when the plane is written in world coordinates', async () => {
    const at = async (far) => {
      const inside = `<d3-group position="${far} 0 ${far}">${SLANT}<d3-sphere size="5"></d3-sphere></d3-group>`;
      return pixelsOf(await mount(`<d3-group clip="1 1 2 ${far * 3 + 1}">${inside}</d3-group>`));
    };
    expect(countDifferent(await at(0), await at(1e7 + 0.37), 3)).to.be.below(4);
  });

  it('refuses a seventh plane, a missing number and a normal of 0, and draws uncut', async () => {
    const errors = collectErrors();
    const clips = ['1 0 0 0 '.repeat(7), '1 0 0', '0 0 0 1'];
    const scene = await mount(
      FRONT + clips.map((clip, index) => `<d3-box unlit position="${index * 2} 0 0" clip="${clip}"></d3-box>`).join(''),
    );
    expect(shown(await pixelsOf(scene))).to.equal(300);
    expect(errors.map((message) => /limit is 6 planes|expected planes/.exec(message)?.[0])).to.deep.equal([
      'limit is 6 planes',
      'expected planes',
      'expected planes',
    ]);
  });

  it('keeps or drops a label of a fixed size whole, by its anchor', async () => {
    const labels = '<d3-billboard size="40px" position="-0.1 0 0"></d3-billboard><d3-html position="1 0 0">cut</d3-html>';
    const scene = await mount(`${FRONT}<d3-group clip="1 0 0 0">${labels}</d3-group>`);
    expect(shown(await pixelsOf(scene))).to.equal(40 * 40);
    expect(scene.pick(65, 50).element.localName).to.equal('d3-billboard');
    expect(scene.querySelector('d3-html').checkVisibility({ visibilityProperty: true })).to.equal(false);
  });

  for (const [name, markup] of Object.entries({
    lines: '<d3-line points="-4 0 0, 4 0 0" width="10px" color="red"></d3-line>',
    'translucent lines': '<d3-line points="-4 0 0, 4 0 0" width="10px" color="red" opacity="0.999"></d3-line>',
    billboards: [-2, 2].map((x) => `<d3-billboard position="${x} 0 0" color="red"></d3-billboard>`).join(''),
    text: [-2, 2].map((x) => `<d3-text position="${x} 0 0" background="red" color="red">a</d3-text>`).join(''),
    decals: '<d3-decal rotation="90 0 0" size="8 2" fill="red"></d3-decal>',
    instances: '<d3-instances positions="-2 0 0, 2 0 0"><d3-box unlit color="red"></d3-box></d3-instances>',
  })) {
    it(`cuts ${name}`, async () => {
      const scene = await mount(`${FRONT}<d3-box unlit size="10 10 1" position="0 0 -2"></d3-box>
        <d3-group clip="1 0 0 0">${markup}</d3-group>`);
      const pixels = await pixelsOf(scene);
      expectColor(pixels.at(30, 50), [255, 0, 0]);
      expectColor(pixels.at(70, 50), [255, 255, 255]);
      expect([30, 70].map((x) => scene.lastChild.contains(scene.pick(x, 50).element))).to.deep.equal([true, false]);
    });
  }

  for (const edges of ['black', 'rgb(0 0 0 / 0.9)']) {
    it(`hides ${edges} edges that run behind the face of a cut, and keeps those that lie in it`, async () => {
      const scene = await mount(`<d3-camera position="2 3 12" target="0 0 0" fov="40"></d3-camera>
        <d3-group clip="0 0 1 0" unlit color="white"><d3-box size="20 20 4"></d3-box>
          <d3-group edges="${edges}" edge-width="3px">
            <d3-box size="2 2 3" position="-2 1 0" rotation="10 20 30"></d3-box>
            <d3-cylinder size="2 3 2" position="2 1 0" rotation="80 0 0"></d3-cylinder>
            <d3-box size="2" position="0 -2 -1" hidden></d3-box>
          </d3-group></d3-group>`);
      const pixels = await pixelsOf(scene);
      // Lines are only where picks find a border between solids.
      let onBorders = 0;
      for (let at = 0; at < 10_000; at++) {
        const [x, y] = [at % 100, Math.floor(at / 100)];
        if (pixels.at(x, y)[0] >= 250) continue;
        const around = [0, 1, 2, 3, 4, 5, 6, 7].map((turn) => [Math.cos(turn * 0.785), Math.sin(turn * 0.785)]);
        const solids = around.map(([dx, dy]) => scene.pick(x + 0.5 + dx * 3.5, y + 0.5 + dy * 3.5)?.element);
        expect(new Set(solids).size, `at ${x} ${y}`).to.be.above(1);
        onBorders++;
      }
      expect(onBorders).to.be.above(400);
      scene.querySelector('[hidden]').hidden = false;
      expect((await pixelsOf(scene)).count(([red]) => red < 250)).to.be.above(onBorders + 150);
    });

    it(`outlines in ${edges} what a box of planes leaves, as if it had been made that size, on copies too`, async () => {
      const around = (shapes, clip = 'none') =>
        mount(`${SLANT}<d3-group unlit edges="${edges}" edge-width="2px" clip="${clip}">${shapes}</d3-group>`).then(pixelsOf);
      const pair = (size, y, z) => [-1, 1].map((x) => `<d3-box size="${size}" position="${x} ${y} ${z}"></d3-box>`).join('');
      const made = await around(pair('2', -0.5, -0.5));
      expect(made.count(([red, , , alpha]) => red < 60 && alpha > 200)).to.be.above(200);
      for (const shapes of [
        pair('2 3 3', 0, 0),
        '<d3-instances positions="-1 0 0, 1 0 0"><d3-box size="2 3 3"></d3-box></d3-instances>',
      ])
        expect(countDifferent(await around(shapes, '0 1 0 0.5, 0 0 1 0.5'), made, 130)).to.be.below(10);
    });
  }

  it('takes none for no planes of its own, and is still cut from above', async () => {
    const scene = await mount(`${FRONT}<d3-group clip="1 0 0 0"><d3-box unlit size="4" clip="None"></d3-box></d3-group>`);
    expect(shown(await pixelsOf(scene))).to.equal(20 * 40);
  });

  it('paints caps in an inherited cap-color, and leaves them off for none and for ghosts', async () => {
    const scene = await mount(
      `${FRONT}<d3-group unlit color="red" cap-color="#0f0" clip="0 0 1 0"><d3-box size="4"></d3-box></d3-group>`,
    );
    const seen = async () => [(await pixelsOf(scene)).at(50, 50), !!scene.pick(50, 50)];
    expect(await seen()).to.deep.equal([[0, 255, 0, 255], true]);
    scene.lastChild.capColor = 'none';
    expect(await seen()).to.deep.equal([[0, 0, 0, 0], false]);
    Object.assign(scene.lastChild, { capColor: '#0f0', ghost: 0 });
    expect(await seen()).to.deep.equal([[0, 0, 0, 0], false]);
  });

  it('hatches neighbours opposite ways, with lines that stay on the cut and stay fine at any zoom', async () => {
    const scene = await mount(`${FRONT}<d3-group unlit cap-stipple="hatch" clip="0 0 1 0">
      <d3-box size="40" position="-20 0 0"></d3-box><d3-box size="40" position="20 0 0"></d3-box></d3-group>`);
    const camera = scene.firstChild;
    /** How much a square of the picture differs from another, moved by so many pixels. */
    const change = (a, b, left, dx, dy) => {
      let most = 0;
      for (let at = 0; at < 900; at++) {
        const [x, y] = [left + (at % 30), 30 + Math.floor(at / 30)];
        most = Math.max(most, Math.abs(a.at(x, y)[0] - b.at(x + dx, y + dy)[0]));
      }
      return most;
    };
    for (const height of [10, 0.003]) {
      Object.assign(camera, { height, position: [0, 0, 50], target: [0, 0, 0] });
      const pixels = await pixelsOf(scene);
      const slants = [10, 60].map((left) => [1, -1].findIndex((dy) => change(pixels, pixels, left, 3, dy * 3) < 20));
      expect(slants.toSorted()).to.deep.equal([0, 1]);
      const inked = Array.from({ length: 49 }, (_, x) => pixels.at(x, 50)[0] < 150);
      expect(inked.filter((ink, x) => ink && !inked[x - 1]).length).to.be.within(3, 9);
      Object.assign(camera, { position: [height * 0.03, 0, 50], target: [height * 0.03, 0, 0] });
      expect(change(pixels, await pixelsOf(scene), 10, -3, 0)).to.be.below(20);
    }
  });

  it('draws creases only past an inherited edge-angle', async () => {
    const scene = await mount(`${FRONT}<d3-group unlit edges="black"><d3-mesh scale="4" rotation="0 7 0"></d3-mesh></d3-group>`);
    scene.querySelector('d3-mesh').positions = prismFaces(8).flat(3);
    const linesAt = async (edgeAngle) => {
      scene.lastChild.edgeAngle = edgeAngle;
      const pixels = await pixelsOf(scene);
      const dark = Array.from({ length: 100 }, (_, x) => pixels.at(x, 50)).map(([red, , , alpha]) => red < 200 && alpha > 50);
      return dark.filter((is, x) => is && !dark[x - 1]).length;
    };
    expect([await linesAt(null), await linesAt(45), await linesAt(44)]).to.deep.equal([5, 2, 5]);
  });

  it('caps and picks an STL with gaps, T-junctions and a flipped face, but no open tube', async () => {
    const stl = (faces) => new Blob([binaryStl({ positions: faces.flat(3), indices: [...faces.flat(2).keys()] })]);
    const scene = await mount(`${FRONT}<d3-model unlit color="red" cap-color="#00f" clip="0 0 1 0" scale="2"></d3-model>`);
    const seen = async (faces) => {
      scene.lastChild.src = stl(faces);
      await scene.whenRendered();
      return [(await pixelsOf(scene)).count(([, , blue]) => blue === 255), scene.pick(50, 50)?.point[2]];
    };
    expect(await seen(boxFaces().map((face, at) => shrunk(at ? split(face) : flipped(face), 1e-3)))).to.deep.equal([1600, 0]);
    expect(await seen(boxFaces().slice(0, 4))).to.deep.equal([0, undefined]);
  });

  it('draws no seams between the nodes of a solid, and no edges through its cap', async () => {
    const pictureOf = async (meshes) => {
      const gltf = new Gltf();
      for (const faces of meshes) gltf.node({ mesh: gltf.mesh({ positions: faces.flat(3) }) });
      const scene = await mount(`${SLANT}<d3-model unlit edges="black" clip="0 1 0 0.5" scale="2.5"></d3-model>`);
      scene.lastChild.src = new Blob([gltf.glb()]);
      return pixelsOf(scene);
    };
    const faces = prismFaces(24);
    expect(countDifferent(await pictureOf(faces.map((face) => [face])), await pictureOf([faces]), 70)).to.be.below(10);
  });

  it('keeps the whole width of the edges of a face that a plane only touches', async () => {
    const scene = await mount('<d3-box edges="black" edge-width="5px" unlit></d3-box>');
    const whole = await pixelsOf(scene);
    scene.lastChild.setAttribute('clip', '0 0 1 0.5');
    const dark = (pixels) => pixels.count(([red, , , alpha]) => red < 100 && alpha > 150);
    expect(dark(await pixelsOf(scene))).to.be.above(dark(whole) * 0.93);
  });

  it('paints the inside of a solid that is saved face by face', async () => {
    const { positions, indices } = primitives.box();
    const gltf = new Gltf();
    for (let face = 0; face < 6; face++) {
      const corners = [...indices.subarray(face * 6, face * 6 + 6)].flatMap((at) => [...positions.subarray(at * 3, at * 3 + 3)]);
      gltf.node({ mesh: gltf.mesh({ positions: corners }) });
    }
    const camera = '<d3-camera position="3 9 5" target="0 0 0" fov="10"></d3-camera>';
    const scene = await mount(`${camera}<d3-model clip="0 1 0 0" color="red" unlit></d3-model>`);
    scene.lastChild.src = new Blob([gltf.glb()]);
    const whole = await pixelsOf(await mount(`${camera}<d3-box clip="0 1 0 0" color="red" unlit></d3-box>`));
    expect(shown(whole)).to.be.above(2000);
    expect(countDifferent(await pixelsOf(scene), whole, 70)).to.be.below(10);
  });

  it('searches for no faces in one plane as its plane is dragged', async () => {
    const scene = await mount(
      `${FRONT}<d3-group clip="0 0 1 0"><d3-box></d3-box><d3-box position="0.5 0 0"></d3-box></d3-group>`,
    );
    let searches = 0;
    spy(Contacts.prototype, 'search', () => searches++);
    scene.lastChild.clip = '0 0 1 0.1';
    await scene.whenRendered();
    expect(searches).to.equal(0);
    scene.lastChild.doubleSided = true;
    await scene.whenRendered();
    expect(searches).to.equal(1);
  });

  it('leaves no specks where slivers are cut away', async () => {
    const scene = await mount(
      '<d3-camera position="1 2 9" target="0 0 0" fov="60"></d3-camera><d3-mesh clip="0 -1 0 3" double-sided></d3-mesh>',
    );
    // Triangles that are nearly edge-on, all at least a unit below the plane.
    const sliver = (at) => {
      const point = [Math.sin(at * 7) * 4, -4.5 - (at % 10) / 10, Math.cos(at * 3) * 2 - 3];
      const along = (share, side) => point.map((part, axis) => part + (part - [1, 2, 9][axis]) * share + (axis ? 0 : side));
      return [point, along(0.3, 0.004), along(0.1, 0.3).map((part, axis) => part - (axis === 1 ? 0.004 : 0))];
    };
    scene.lastChild.positions = Array.from({ length: 3000 }, (_, at) => sliver(at)).flat(2);
    expect((await pixelsOf(scene)).count(([, , , alpha]) => alpha > 0)).to.equal(0);
  });
});
