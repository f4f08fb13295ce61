import { expect } from 'chai';
import { BLUE, CLEAR, RED } from '../../support/colors.js';
import { bytesUploadedBy, collectErrors, countDifferent, expectColor, expectNear } from '../../support/scene.js';
import { FRONT, mount, pixelsAt, pixelsOf } from '../../support/scene.js';

async function show(attributes) {
  const scene = await mount(`${FRONT}<d3-colormap id="map" colors="red blue"></d3-colormap>
    <d3-tube unlit colormap="#map" ${attributes}></d3-tube>`);
  return { scene, tube: scene.lastChild, map: scene.querySelector('#map') };
}

describe('<d3-tube>', () => {
  it('is measured and picked, and coloured by values at each pixel, with a break at NaN', async () => {
    const { scene, tube, map } = await show('points="-4 0 0, 0 0 0, 2 0 0, 4 0 0" radius="1" values="0 8 NaN 8"');
    expectNear(tube.getBounds().max, [0, 1, 1], 1e-6);
    const hit = scene.pick(20, 50);
    expectNear([...hit.point, hit.value], [-3, 0, 1, 2], 1e-4);
    let pixels = await pixelsOf(scene);
    expectColor(pixels.at(29, 50), [131, 0, 124], 2);
    expectColor(pixels.at(70, 50), CLEAR);
    map.unknown = 'red';
    expectColor((await pixelsOf(scene)).at(70, 50), RED);
    Object.assign(tube, { values: null, colors: 'red blue blue red' });
    pixels = await pixelsOf(scene);
    expectColor(pixels.at(60, 50), BLUE);
  });

  it('colours its cap by its values', async () => {
    const { scene } = await show('points="-4 0 0, 4 0 0" radius="1" values="0 8" clip="0 0 1 0"');
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(29, 50), [193, 0, 62], 2);
    expectColor(pixels.at(70, 50), [62, 0, 193], 2);
  });

  it('shows a cap where it is cut, through an elbow and a reversal', async () => {
    const { scene, tube } = await show('points="-4 -3 0, 3 -3 0, 3 3 0, 3 1 0" radius="1" color="red"');
    const whole = await pixelsOf(scene);
    tube.clip = '0 0 1 0.001';
    expect(countDifferent(await pixelsOf(scene), whole, 70)).to.be.below(5);
  });

  it('runs bands toward its end at its speed, on from where they were, and idles without them', async () => {
    const { scene, tube } = await show('points="-9 0 0, 9 0 0" radius="0.5" color="blue" flow="2"');
    const frontAt = async (time) => {
      const pixels = await pixelsAt(scene, time);
      const reds = Array.from({ length: 31 }, (_, x) => pixels.at(x + 20, 50)[0]);
      expect(Math.max(...reds) - Math.min(...reds)).to.be.above(100);
      return reds.indexOf(Math.max(...reds));
    };
    const expectMoved = (from, to, pixels) => expect((to - from - pixels + 47.1) % 31.4).to.be.closeTo(15.7, 1.5);
    for (const time of [0, 3e6]) expectMoved(await frontAt(time), await frontAt(time + 0.5), 10);
    const now = performance.now() / 1000;
    tube.flow = -1;
    tube.getBounds();
    const [rate, phase] = scene.sceneHost.store.content[tube.storeRow].flow;
    const slip = (rate * now + phase - (2 / Math.PI) * now) % 1;
    expect(Math.abs(slip - Math.round(slip))).to.be.below(0.05);
    expectMoved(await frontAt(1), await frontAt(1.5), -5);
    const framesAfter = async (flow) => {
      tube.flow = flow;
      await scene.whenRendered();
      let frames = 0;
      scene.addEventListener('d3-render', () => frames++);
      for (let wait = 0; wait < 20 && !frames; wait++) await new Promise(requestAnimationFrame);
      return frames;
    };
    expect([(await framesAfter(1)) > 0, await framesAfter(0)]).to.deep.equal([true, 0]);
    expect(await bytesUploadedBy(scene, () => (tube.color = 'red'))).to.be.below(200);
  });

  it('names what is wrong with a list, and is still drawn', async () => {
    const errors = collectErrors();
    const { scene, tube } = await show('points="-4 0 0, 4 0 0" radius="1 2 3" color="red"');
    expectColor((await pixelsOf(scene)).at(50, 50), RED);
    tube.radius = [1, -1];
    await scene.whenRendered();
    expect(errors).to.have.length(2);
    expect(errors[0]).to.include('radius has 3 entries; expected one for each of the 2 points');
    expect(errors[1]).to.include('index 1');
  });
});
