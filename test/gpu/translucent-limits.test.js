import { expect } from 'chai';
import { spy } from '../support/browser.js';
import { OPAQUE_IMAGE } from '../support/kinds.js';
import { collectErrors, FRONT, mount } from '../support/scene.js';

describe('the shader of translucent things', () => {
  it("keeps within WebGPU's default limits where the kinds with the most textures and varyings meet", async () => {
    const errors = collectErrors();
    const labels = [];
    spy(GPUDevice.prototype, 'createRenderPipelineAsync', (device, pipeline, { label }) => labels.push(label));
    // Shown all at once, they compile one shader.
    const scene = await mount(
      `${FRONT}<d3-material id="plain" wgsl="fn surface(s: Surface) -> Surface { return s; }"></d3-material>
      <d3-group opacity=".5" clip="1 0 0 3" hidden>
        <d3-box material="#plain" edges="red"></d3-box><d3-text>A</d3-text><d3-billboard></d3-billboard>
      </d3-group>`,
      { width: 16, height: 16, attributes: `fog="90 100" skybox environment="${OPAQUE_IMAGE}"` },
    );
    scene.lastChild.hidden = false;
    await scene.whenRendered();
    expect(errors).to.deep.equal([]);
    expect(labels).to.include.members(['translucent things (billboard, edges, surfaceValued, text)', 'layers']);
  });
});
