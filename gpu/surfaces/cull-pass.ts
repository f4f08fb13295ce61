// Culls: in a compute pass, or a few large meshes on the CPU. A scene of few triangles never loads it.
import { frustumPlanes } from '../../src/camera/view.js';
import { isWithinSides } from '../../src/math/within.js';
import { viewTest } from '../../src/scene/measure.js';
import { NO_CULL } from '../../src/scene/store.js';
import type { Gpu } from '../device.js';
import { COMPUTE, readEntry, uniformEntry, writeEntry } from '../memory/bindings.js';
import { BATCH_WORDS, RUN } from './batches.wgsl.js';
import { Culling, FEW_BATCHES } from './culling.js';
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

Culling.plan = (culling, view) => {
  const { batches } = culling;
  const { store } = culling.renderer;
  if (isWithinSides(store.looseBounds!, frustumPlanes(view), view.eye)) return;
  culling.active = batches.rows > FEW_BATCHES;
  if (culling.active) return;
  const inView = viewTest(store, view);
  for (const { index, members, count } of batches.all.values()) {
    const rows = batches.members.u32.subarray(members.address, members.address + count);
    if (!rows.some((row) => store.flags[row] & NO_CULL || inView(row))) culling.unseen.push(index);
  }
};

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
