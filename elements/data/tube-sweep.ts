// From a tube's attributes to its mesh.
import { flowFeature } from '../../gpu/tubes/flow.js';
import type { Flow, Geometry } from '../../src/geometry/geometry.js';
import { perItem } from '../../src/geometry/mesh.js';
import { cycles } from '../../src/math/clock.js';
import type { Vec3 } from '../../src/math/types.js';
import { UNIT } from '../../src/math/vectors.js';
import { DEFAULT_RADIUS } from '../../src/tubes/defaults.js';
import type { TubePath } from '../../src/tubes/route.js';
import { tubeGeometry, type TubeShape, tubeShape } from '../../src/tubes/tube.js';
import { formatCount } from '../../src/values/kinds.js';
import { reportError } from '../core/announce.js';
import { colorsOf } from '../core/color-lists.js';
import type { D3Tube } from '../d3-tube.js';

export class TubeSweep {
  #path?: TubePath;
  #shape?: TubeShape;
  #flow?: Flow;

  constructor(readonly element: D3Tube) {}

  /** Its path or its stretch has changed. Otherwise the shape is kept, and only coloured again. */
  reset(): void {
    this.#path = this.#shape = undefined;
  }

  geometry(stretch: Vec3): Geometry | null {
    const path = (this.#path ??= this.#readPath(stretch));
    const shape = (this.#shape ??= tubeShape(path));
    if (!shape) return null;
    const values = this.#perPoint('values', this.element.parsed.values);
    const look = { values, colors: this.#perPoint('colors', colorsOf(this.element, 'colors')), flow: this.#readFlow(shape) };
    if (look.flow) this.element.sceneHost?.features.add(flowFeature);
    return tubeGeometry(path, shape, look);
  }

  #readPath(stretch: Vec3): TubePath {
    const { radius, bend, topology } = this.element.parsed;
    const written = this.element.parsed.points ?? [];
    const points = stretch === UNIT ? written : written.map((part, at) => part * stretch[at % 3]);
    const radii = typeof radius === 'number' ? [radius] : (this.#perPoint('radius', radius) ?? [DEFAULT_RADIUS]);
    if (topology === 'segments' && points.length % 6)
      reportError(
        this.element,
        `points has ${formatCount(points.length / 3)} points; topology="segments" expects two for each segment`,
      );
    return { points, radii, bend, topology };
  }

  #perPoint<T extends ArrayLike<number>>(name: string, list: T | null): T | undefined {
    const count = (this.element.parsed.points?.length ?? 0) / 3;
    return count ? perItem((problem) => reportError(this.element, problem), [count, 'points'], name, list) : undefined;
  }

  /** At a new speed, the bands go on from where they are. */
  #readFlow({ period }: TubeShape): Flow | undefined {
    const rate = this.element.parsed.flow / period;
    if (!rate) return (this.#flow = undefined);
    const [oldRate, oldPhase] = this.#flow ?? [rate, 0];
    const now = performance.now() / 1000;
    return (this.#flow = [rate, (oldPhase + (cycles(oldRate, now) - cycles(rate, now))) % 1]);
  }
}
