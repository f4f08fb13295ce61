import { GROUP, JOB, ORDER_BITS, PARAMS, SPRITE, STORED } from './layout.js';

/** Workgroups are laid out in rows, since one dimension holds only 65,535. */
export const GROUPS_ACROSS = 32_768;
const STEPS_PER_SECOND = 60;
/** A longer wait takes longer steps, so that one `advance` cannot hang the GPU. */
const MAX_STEPS = 3600;
/** A streak is as long as the way that it travels in this time. */
const EXPOSURE = 1 / 20;

/** What a page's code may call. A function of its own with the same name stands instead. */
const HELPERS = {
  random: /* wgsl */ `() -> f32 { return d3_random(); }`,
  randomDirection: /* wgsl */ `() -> vec3f { return d3_inCone(vec3f(0, 1, 0), 2); }`,
  hash: /* wgsl */ `(n: u32) -> vec4f {
    let a = d3_mix(n ^ d3_mix(d3_seed));
    let b = d3_mix(a);
    let c = d3_mix(b);
    return vec4f(vec4u(a, b, c, d3_mix(c)) >> vec4u(8)) / 16777216;
  }`,
};

/** Where the page's code defines a function, or -1. Comments do not count. */
export const findFunction = (source: string, name: string): number =>
  source
    .replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, (comment) => ' '.repeat(comment.length))
    .search(new RegExp(`\\bfn\\s+${name}\\s*\\(`));

/** The page's code comes last, so that an unclosed brace or a repeated name is reported there. */
export function simulateWgsl(source: string): string {
  const defines = (name: string): boolean => findFunction(source, name) >= 0;
  return /* wgsl */ `
${STORED.wgsl}
${SPRITE.wgsl}
${PARAMS.wgsl}
${JOB.wgsl}
@group(0) @binding(0) var<storage> d3_jobs: array<d3_Job>;
@group(0) @binding(1) var<storage> d3_params: array<d3_Params>;
@group(0) @binding(2) var<storage, read_write> d3_stored: array<d3_Stored>;
@group(0) @binding(3) var<storage, read_write> d3_sprites: array<d3_Sprite>;

struct Particle {
  position: vec3f, velocity: vec3f, age: f32, lifetime: f32, size: f32, angle: f32, spin: f32, color: vec4f, data: vec4f, id: u32,
}
struct d3_Emitter { position: vec3f, time: f32 }
var<private> emitter: d3_Emitter;
var<private> d3_seed: u32;
var<private> d3_state: u32;
const d3_turn = 6.2831853;

// The PCG hash (Jarzynski and Olano, Hash Functions for GPU Rendering, 2020).
fn d3_mix(n: u32) -> u32 {
  let state = n * 747796405u + 2891336453u;
  let word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
  return (word >> 22) ^ word;
}

fn d3_random() -> f32 {
  d3_state = d3_mix(d3_state);
  return f32(d3_state >> 8) / 16777216;
}

fn d3_between(ends: vec2f) -> f32 { return ends.x + (ends.y - ends.x) * d3_random(); }
fn d3_unit(v: vec3f) -> vec3f { return select(vec3f(0, 1, 0), normalize(v), dot(v, v) > 1e-30); }

// Even over a cap of the unit sphere, of this height.
fn d3_inCone(axis: vec3f, cap: f32) -> vec3f {
  let drop = cap * d3_random();
  let angle = d3_turn * (d3_random() - 0.5);
  let side = normalize(cross(axis, select(vec3f(1, 0, 0), vec3f(0, 1, 0), abs(axis.x) > 0.7)));
  return axis * (1 - drop) + (side * cos(angle) + cross(axis, side) * sin(angle)) * sqrt(max(drop * (2 - drop), 0));
}

// Even within a shape that fills a unit cube.
fn d3_inShape(shape: u32) -> vec3f {
  let randoms = vec3f(d3_random(), d3_random(), d3_random());
  switch (shape) {
    case 1: { return randoms - 0.5; }
    case 2: { return d3_inCone(vec3f(0, 1, 0), 2) * pow(randoms.x + 1e-9, 1.0 / 3) / 2; }
    case 3: { return vec3f(cos((randoms.y - 0.5) * d3_turn), 0, sin((randoms.y - 0.5) * d3_turn)) * sqrt(randoms.x) / 2; }
    default: { return vec3f(); }
  }
}

// The exact solution of v' = gravity - drag * v, so that the size of the steps does not matter.
fn d3_integrate(p: ptr<function, Particle>, forces: vec4f, t: f32) {
  let x = forces.w * t;
  var coast = t * (1 - x * (0.5 - x * (1.0 / 6 - x / 24)));
  var drop = t * t * (0.5 - x * (1.0 / 6 - x / 24));
  if (x > 0.05) {
    coast = (1 - exp(-x)) / forces.w;
    drop = (t - coast) / forces.w;
  }
  (*p).position += (*p).velocity * coast + forces.xyz * drop;
  (*p).velocity += (forces.xyz - (*p).velocity * forces.w) * coast;
  (*p).angle += (*p).spin * t;
  (*p).age += t;
}

// WGSL promises nothing of sin beyond half a turn either way.
fn d3_sin(x: vec3f) -> vec3f { return sin(x - round(x / d3_turn) * d3_turn); }

// Each part varies only across its own axis, so the swirl neither gathers nor thins the particles. It repeats at 2π and 20π.
fn d3_swirl(at: vec3f, time: f32) -> vec3f {
  let large = d3_sin(at.yzx + time * vec3f(-1.7, 1.1, 1.3) + 1.3 * d3_sin(at.zxy + time * vec3f(0.7, -0.9, -1.9)));
  return 0.7 * large + 0.3 * d3_sin(2 * at.zxy + 3 * at.yzx + time * vec3f(-2.9, 2.3, -3.1) + vec3f(1, 2, 4));
}

fn d3_colorStop(paramsIndex: u32, stop: u32) -> vec4f {
  let color = unpack4x8unorm(d3_params[paramsIndex].colors[stop >> 2][stop & 3]);
  return vec4f(color.rgb * color.a, color.a);
}

fn d3_spriteOf(p: Particle, sizeMix: f32, job: u32, paramsIndex: u32) -> d3_Sprite {
  let r = &d3_params[paramsIndex];
  let j = &d3_jobs[job];
  let through = saturate(p.age / p.lifetime);
  let sizeAt = through * f32((*r).lastSize);
  let sizes = mix((*r).sizes[u32(sizeAt)].xy, (*r).sizes[u32(ceil(sizeAt))].xy, fract(sizeAt));
  // Premultiplied, as in a CSS gradient.
  let colorAt = through * f32((*r).lastColor);
  let color = mix(d3_colorStop(paramsIndex, u32(colorAt)), d3_colorStop(paramsIndex, u32(ceil(colorAt))), fract(colorAt));
  var position = p.position;
  // Turbulence displaces what is drawn, and so is the same at any frame rate.
  let turbulence = (*r).turbulence;
  if (turbulence > 0) {
    position += d3_swirl(position / turbulence + (*j).swirlPhase.xyz + sizeMix * 1.5, (*j).swirlPhase.w) * turbulence * (1 - exp(-p.age));
  }
  let axes = mat3x3f((*j).drawX, (*j).drawY, (*j).drawZ);
  var sprite: d3_Sprite;
  sprite.offset = axes * position;
  sprite.height = max(mix(sizes.x, sizes.y, sizeMix) * p.size, 0) * (*j).scale;
  sprite.width = sprite.height * (*r).aspect;
  sprite.color = pack4x8unorm(vec4f(color.rgb / max(color.a, 1e-6), color.a) * p.color);
  sprite.turn = bitcast<u32>((p.angle / 360 - round(p.angle / 360)) * d3_turn);
  sprite.place = min(u32(through * f32((*r).frames)), (*r).frames - 1) << ${ORDER_BITS};
  if ((*r).streaks != 0) {
    let velocity = axes * p.velocity;
    sprite.turn = pack4x8snorm(vec4f(d3_unit(velocity), 0));
    sprite.height += length(velocity) * ${EXPOSURE};
  }
  return sprite;
}

@compute @workgroup_size(${GROUP})
fn d3_simulate(@builtin(workgroup_id) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
  let group = groups.y * ${GROUPS_ACROSS} + groups.x;
  var job = 1u;
  for (var last = d3_jobs[0].count; job < last;) {
    let middle = (job + last + 1) >> 1;
    if (d3_jobs[middle].firstGroup <= group) { job = middle; } else { last = middle - 1; }
  }
  let j = &d3_jobs[job];
  let nth = (group - (*j).firstGroup) * ${GROUP} + lane;
  if (nth >= (*j).count) { return; }
  let paramsIndex = (*j).paramsIndex;
  let r = &d3_params[paramsIndex];
  let stored = &d3_stored[(*j).base + ((*j).slot + nth) % (*j).capacity];
  let forces = vec4f((*r).gravity, (*r).drag);
  var seconds = max((*j).seconds - f32(nth) * (*j).interval, 0);
  var p: Particle;
  p.size = 1;
  p.color = vec4f(1);
  d3_seed = (*r).seed;
  emitter = d3_Emitter((*j).position, (*j).time - seconds);

  let isNew = (*j).rescale == 0;
  if (isNew) {
    let axes = mat3x3f((*j).birthX, (*j).birthY, (*j).birthZ);
    p.id = (*j).id + nth;
    d3_state = d3_mix(p.id) ^ d3_mix(d3_seed + 1);
    (*stored).sizeMix = d3_random();
    p.position = (*j).origin + (*j).stride * f32(nth) + axes * (d3_inShape((*r).shape) * (*r).emitterSize);
    p.velocity = d3_inCone(d3_unit(axes * (*r).direction), (*r).cap) * d3_between((*r).speed);
    p.lifetime = d3_between((*r).lifetime);
    p.spin = d3_between((*r).spin);
    p.angle = select(0, 360 * d3_random(), (*r).spin.x < (*r).spin.y);
    ${defines('spawn') ? 'spawn(&p);' : ''}
  } else {
    p.position = (*stored).position * (*j).rescale + (*j).origin;
    p.velocity = (*stored).velocity * (*j).rescale;
    p.age = (*stored).age;
    p.lifetime = (*stored).lifetime;
    p.angle = (*stored).angle;
    p.spin = (*stored).spin;
    if (${!!source}) {
      p.color = vec4f(unpack2x16float((*stored).color.x), unpack2x16float((*stored).color.y));
      p.size = (*stored).size;
      p.data = (*stored).data;
      p.id = (*stored).id;
      seconds += (*stored).lag;
    }
  }

  var lag = 0.0;
  if (${defines('update')}) {
    let dt = max(1.0 / ${STEPS_PER_SECOND}, min(seconds, p.lifetime - p.age) / ${MAX_STEPS});
    let steps = min(floor(seconds / dt + 1e-3), ${MAX_STEPS + 1});
    for (var done = 0.0; done < steps && p.age < p.lifetime; done += 1) {
      emitter.time = (*j).time - seconds + done * dt;
      d3_state = d3_mix(p.id + d3_mix(d3_seed)) ^ d3_mix(u32(p.age / dt + 1.5));
      ${defines('update') ? 'update(&p, dt);' : ''}
      d3_integrate(&p, forces, dt);
    }
    lag = seconds - steps * dt;
  } else {
    d3_integrate(&p, forces, min(seconds, p.lifetime));
  }

  (*stored).position = p.position;
  (*stored).velocity = p.velocity;
  (*stored).age = p.age;
  (*stored).angle = p.angle;
  if (isNew || ${!!source}) {
    // The emitter keeps a place for it only as long as the attribute says.
    p.lifetime = min(p.lifetime, select(max((*stored).lifetime, (*r).lifetime.y), (*r).lifetime.y, isNew));
    (*stored).lifetime = p.lifetime;
    (*stored).spin = p.spin;
  }
  if (${!!source}) {
    (*stored).color = vec2u(pack2x16float(saturate(p.color.xy)), pack2x16float(saturate(p.color.zw)));
    (*stored).size = p.size;
    (*stored).data = p.data;
    (*stored).id = p.id;
    (*stored).lag = lag;
    d3_integrate(&p, forces, max(lag, 0));
  }
  var sprite: d3_Sprite;
  if (p.age < p.lifetime) { sprite = d3_spriteOf(p, (*stored).sizeMix, job, paramsIndex); }
  d3_sprites[(*j).base + (*j).index + nth] = sprite;
}
${Object.entries(HELPERS)
  .map(([name, code]) => (defines(name) ? '' : `fn ${name}${code}`))
  .join('\n')}
${source}`;
}
