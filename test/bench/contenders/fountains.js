// Fountains in their steady state, under gravity, fading over a life. Each frame moves them on by a sixtieth of a second.
import { circling } from './common.js';
import { d3Stage } from './d3.js';
import { threeStage } from './three.js';

const [LIFE, STEP, SIZE, SPREAD] = [2, 1 / 60, 0.06, 25];
const QUARKS = ['three.quarks', 'quarks.core'];

const ours = (blend) => async (race) => {
  const stage = await d3Stage(race);
  const advance = (seconds) => [...stage.root.children].forEach((emitter) => emitter.advance(seconds));
  const fountain = (position) => `<d3-particles position="${position}" rate="${race.rate}" lifetime="${LIFE}" spread="${SPREAD}"
    speed="8..12" gravity="0 -10 0" sizes="${SIZE}" colors="#ffc040 #ff200000" blend="${blend}" paused></d3-particles>`;
  return {
    ...stage,
    mount() {
      stage.root.innerHTML = race.positions.map(fountain).join('');
      advance(LIFE);
    },
    run: () => advance(STEP),
    figures: () => ({ draws: stage.scene.stats.drawCalls }),
  };
};

/** It does not sort its particles, and it has no WebGPU renderer. */
async function quarks(race) {
  const stage = await threeStage('webgl', race);
  const { THREE, root } = stage;
  const Q = await import('three.quarks');
  const batches = new Q.BatchedRenderer();
  const material = new THREE.MeshBasicMaterial({ blending: THREE.AdditiveBlending, transparent: true, depthWrite: false });
  const colors = [
    [new Q.Vector3(1, 0.53, 0.05), 0],
    [new Q.Vector3(1, 0.53, 0.05), 1],
  ];
  function fountain(position) {
    const system = new Q.ParticleSystem({
      material,
      worldSpace: true,
      emissionOverTime: new Q.ConstantValue(race.rate),
      shape: new Q.ConeEmitter({ radius: 0.001, angle: THREE.MathUtils.degToRad(SPREAD) }),
      startLife: new Q.ConstantValue(LIFE),
      startSpeed: new Q.IntervalValue(8, 12),
      startSize: new Q.ConstantValue(SIZE),
      behaviors: [
        new Q.ApplyForce(new Q.Vector3(0, -1, 0), new Q.ConstantValue(10)),
        new Q.ColorOverLife(
          new Q.Gradient(colors, [
            [1, 0],
            [0, 1],
          ]),
        ),
      ],
    });
    system.emitter.position.fromArray(position);
    system.emitter.rotation.x = -Math.PI / 2;
    root.add(system.emitter);
    batches.addSystem(system);
  }
  return {
    ...stage,
    mount() {
      root.add(batches);
      race.positions.forEach(fountain);
      // Its longest step is a tenth of a second.
      for (let step = 0; step < LIFE * 10; step++) batches.update(0.1);
    },
    run: () => batches.update(STEP),
    figures: () => ({ draws: stage.renderer.info.render.calls }),
  };
}

/** A scene of `count` live particles, shared among this many emitters. */
export const fountains = (emitters) => ({
  count: 100_000,
  data({ count, random }) {
    const scatter = () => (emitters > 1 ? (random() - 0.5) * 16 : 0);
    const positions = Array.from({ length: emitters }, () => [scatter(), -3, scatter()]);
    return { positions, rate: count / emitters / LIFE, eye: circling(26, 6) };
  },
  contenders: { d3: ours('add'), 'd3-sorted': ours('normal'), 'three-quarks': quarks },
  references: ['d3-sorted'],
  steps: { run: { wall: true } },
  packages: { 'three-quarks': QUARKS.map((name) => `${name}@0.17.1`) },
  imports: Object.fromEntries(QUARKS.map((name) => [name, `/peers/${name}/dist/${name}.esm.js`])),
  goals: { run: 10, 'run wall': 2 },
});
