// Drawing an endless plane by casting each pixel's line of sight at it, so that no clip plane cuts it.
import { fullscreenWgsl } from '../../common.wgsl.js';

export const planeWgsl = /* wgsl */ `
${fullscreenWgsl}

struct OnPlane { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }

// \`sine\` is that of the angle between the plane and the line of sight, or 0 where that misses it.
struct PlaneHit { position: vec3f, sine: f32, depth: f32 }

// The plane is where \`dot(plane.xyz, position) + plane.w\` is 0. With \`bias\` 1 it wins over a surface that lies in it, and with -1 loses.
fn hitPlane(pixel: vec2f, plane: vec4f, bias: f32) -> PlaneHit {
  let ray = viewRay(pixel);
  let rate = dot(plane.xyz, ray[1]);
  let distance = -(dot(plane.xyz, ray[0]) + plane.w) / select(rate, 1e-9, abs(rate) < 1e-9);
  let position = ray * vec2f(1.0, distance);
  let nearer = distance - bias * 0.25 * worldPerPixel(position);
  let flat = frame.orthographic != 0u;
  let depth = (frame.far - nearer) / (frame.far - frame.near) * select(frame.near / nearer, 1.0, flat);
  // One depth serves all of a pixel's samples.
  let margin = fwidth(depth) * 0.5 + f32(flat) * 3e-7;
  return PlaneHit(position, select(0.0, abs(rate) / length(ray[1]), flat || distance > 0.0), saturate(depth + bias * margin));
}
`;
