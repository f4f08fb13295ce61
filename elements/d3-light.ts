import { DEFAULT_LIGHT, type Light } from '../src/lights/light.js';
import type { Vec3 } from '../src/math/types.js';
import { CONTENT, LOOK } from '../src/scene/changes.js';
import { BLACK, lightOf, WHITE } from '../src/values/color.js';
import { boolean, direction, keyword, nonNegative, numberWhere, orUnlimited, vector } from '../src/values/kinds.js';
import { define, withAttributes, withDefaults } from './core/attributes.js';
import { color, colorOf } from './core/colors.js';
import type { SceneHost } from './core/host.js';
import { effectsCode } from './core/late-features.js';
import { D3Node } from './core/node.js';

const cone = numberWhere('an angle from 0 to 360', (angle) => angle >= 0 && angle <= 360, true);
const attenuation = vector<Vec3>(3, 'three numbers, 0 or more and not all 0', {
  holds: (terms) => Math.min(...terms) >= 0 && Math.max(...terms) > 0,
});

const attributes = {
  type: { kind: keyword('directional', 'point', 'spot', 'ambient'), doc: 'The kind of light.' },
  color: { kind: color, dirties: CONTENT | LOOK, doc: 'Its colour, which shapes inside it inherit. Default: white.' },
  intensity: { kind: nonNegative, initial: 1, doc: 'At 1, a surface that faces it shows about its own colour.' },
  specular: { kind: color, doc: 'The colour of its highlights. Default: its `color`.' },
  ambient: { kind: color, doc: 'Light that it adds to every surface alike.' },
  direction: { kind: direction, doc: 'The way a directional or spot light shines.' },
  range: { kind: orUnlimited(nonNegative), doc: 'The distance at which a point or spot light ends. Default: none.' },
  attenuation: { kind: attenuation, doc: 'Divides it by a0 + a1·d + a2·d² at a distance d.' },
  innerAngle: { kind: cone, doc: 'The whole cone in which a spot light is at full strength.' },
  outerAngle: { kind: cone, doc: 'The whole cone outside which a spot light gives nothing.' },
  falloff: { kind: nonNegative, doc: 'The exponent of the fade between the two cones.' },
  shadow: { kind: boolean, initial: false, doc: 'A directional or spot light casts shadows.' },
};

/** A light. The first one in a scene turns off the studio rig. */
export class D3Light extends withAttributes(D3Node, withDefaults(attributes, DEFAULT_LIGHT)) {
  /** @internal */
  override enter(host: SceneHost, row: number): void {
    super.enter(host, row);
    host.lights.add(this);
  }

  /** @internal */
  override leave(): void {
    this.sceneHost!.lights.delete(this);
    super.leave();
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (!(bits & CONTENT)) return;
    const { type, intensity, direction, range, attenuation, innerAngle, outerAngle, falloff } = this.parsed;
    const own = colorOf(this, 'color') ?? WHITE;
    const diffuse = lightOf(own, intensity);
    const specular = lightOf(colorOf(this, 'specular') ?? own, intensity);
    const ambient = lightOf(colorOf(this, 'ambient') ?? BLACK, intensity);
    const shape = { type, direction, range: range ?? Infinity, attenuation, innerAngle, outerAngle, falloff };
    const shadow = this.parsed.shadow && type !== 'point';
    if (shadow) effectsCode.use(this, 0);
    const light: Light = { kind: 'light', bounds: null, diffuse, specular, ambient, shadow, ...shape };
    this.show(light);
  }
}

define('d3-light', D3Light);
