// Each CSS property draws what its attribute does.
import { expect } from 'chai';
import { frameUntil } from '../../support/browser.js';
import { fixture, pixelsOf } from '../../support/scene.js';
import { sceneWith, trialOf } from '../../support/trials.js';

const SHOWN_ON = {
  'd3-box': 'color opacity emissive roughness metalness outline edges edge-width ghost position rotation scale size',
  'd3-line': 'width dash',
  'd3-decal': 'fill stroke stroke-width',
  'd3-text': 'halo background',
  'd3-light': 'intensity',
};

/** A scene whose subject lacks the attribute, and a value that changes its picture. */
function trial(tag, name) {
  const { value, others, beside } = trialOf(tag, name);
  const scene = fixture(sceneWith(tag, { ...others, [name]: null }, beside)).firstChild;
  return { scene, subject: scene.querySelector('#subject'), value };
}

describe('a CSS property', () => {
  for (const [tag, names] of Object.entries(SHOWN_ON)) {
    for (const name of names.split(' ')) {
      it(`--d3-${name} draws <${tag}> as the attribute does, until it is removed`, async () => {
        const { scene, subject, value } = trial(tag, name);
        const picture = async () => (await pixelsOf(scene)).data.join();
        const plain = await picture();
        subject.style.setProperty(`--d3-${name}`, value);
        const styled = await picture();
        expect(styled === plain, 'is unchanged by the style').to.equal(false);
        subject.style.removeProperty(`--d3-${name}`);
        expect((await picture()) === plain, 'is restored').to.equal(true);
        subject.setAttribute(name, value);
        expect((await picture()) === styled, 'is the same by attribute').to.equal(true);
      });
    }
  }

  it('--d3-flow moves the dashes of a line', async () => {
    const { scene, subject, value } = trial('d3-line', 'flow');
    const still = (await pixelsOf(scene)).data.join();
    const { frames } = scene.stats;
    subject.style.setProperty('--d3-flow', value);
    await frameUntil(() => scene.stats.frames > frames + 3);
    expect((await pixelsOf(scene)).data.join() === still, 'is unchanged').to.equal(false);
  });
});
