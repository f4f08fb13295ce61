// The compute pass that culls. A scene of few triangles never loads it.
import type { Gpu } from '../device.js';
import { COMPUTE, readEntry, uniformEntry, writeEntry } from '../memory/bindings.js';
import { BATCH_WORDS, RUN } from './batches.wgsl.js';
import { Culling } from './culling.js';
import { cullingWgsl, WORKGROUP } from './culling.wgsl.js';

const cullingLayout = (gpu: Gpu): GPUBindGroupLayout =>
  gpu.layout('culling', () => {
    const read = readEntry(COMPUTE);
    return [uniformEntry(COMPUTE), read, read, read, writeEntry(), writeEntry(), writeEntry()];
  });

function dispatch(gpu: Gpu, pass: GPUComputePassEncoder, entryPoint: string, threads: number): void {
  const label = `culling ${entryPoint}`;
  pass.setPipeline(
    gpu.once(label, (device) =>
      device.createComputePipeline({
        label,
        layout: device.createPipelineLayout({ bindGroupLayouts: [cullingLayout(gpu)] }),
        compute: { module: gpu.shader(cullingWgsl, 'culling'), entryPoint },
      }),
    ),
  );
  pass.dispatchWorkgroups(Math.ceil(threads / WORKGROUP));
}

Culling.encode = (encoder, { renderer: { gpu, rows }, batches, view, runs, draws, visible, cullBindings }) => {
  const { members, table, slots } = batches;
  const layout = cullingLayout(gpu);
  const places = members.u32.length;
  const written = [runs.reserve(Math.ceil(places / RUN) * 2), draws.reserve(slots.end * BATCH_WORDS), visible.reserve(places)];
  const pass = encoder.beginComputePass({ label: 'culling' });
  pass.setBindGroup(0, cullBindings.of(layout, view.buffer, rows.buffer, members.buffer, table.buffer, ...written));
  dispatch(gpu, pass, 'test', members.end / RUN);
  dispatch(gpu, pass, 'count', slots.end);
  dispatch(gpu, pass, 'gather', members.end / RUN);
  pass.end();
};
