import { lookAt, type Camera, type Stage, viewOf } from '../src/camera/camera.js';
import { fit } from '../src/camera/fit.js';
import { spreadOf } from '../src/camera/lens.js';
import type { View } from '../src/camera/view.js';
import type { Vec3 } from '../src/math/types.js';
import { CONTENT } from '../src/scene/changes.js';
import { boolean, keyword, positive, vector3 } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import type { SceneCamera, SceneHost } from './core/host.js';
import { ORIGIN } from './core/node-attributes.js';
import { D3Node } from './core/node.js';

const attributes = {
  target: { kind: vector3, initial: ORIGIN, dirties: CONTENT, doc: 'The point it looks at.' },
  up: { kind: vector3, initial: [0, 1, 0] as Vec3, dirties: CONTENT, doc: 'The way that is up.' },
  fov: { kind: positive, initial: 45, dirties: CONTENT, doc: 'The vertical angle of view.' },
  height: { kind: positive, initial: null, dirties: CONTENT, doc: 'The height of an orthographic view.' },
  projection: { kind: keyword('perspective', 'orthographic'), initial: 'perspective', dirties: CONTENT, doc: 'The kind of lens.' },
  active: { kind: boolean, initial: false, dirties: CONTENT, doc: 'The scene is seen through it.' },
};

export class D3Camera extends withAttributes(D3Node, attributes) implements SceneCamera {
  get pole(): Vec3 {
    return this.values.up;
  }

  override enter(host: SceneHost, row: number): void {
    super.enter(host, row);
    host.cameras.add(this);
  }

  override leave(): void {
    this.sceneHost!.cameras.delete(this);
    super.leave();
  }

  resolveView(width: number, height: number): View {
    const { position, target, up, fov, projection } = this.values;
    const { store } = this.sceneHost!;
    const stage: Stage = { width, height, pole: up, minDistance: 0, maxDistance: Infinity, minPitch: -90, maxPitch: 90 };
    const size = this.values.height ?? spreadOf(fov);
    const camera: Camera = {
      ...lookAt(this.isSet('position') ? position : [3, 3, 5], target, up),
      leftHanded: false,
      orthographic: projection === 'orthographic',
      lens: { width: size, height: size, x: 0, y: 0, follows: 'width' },
      near: null,
      far: null,
    };
    return viewOf(this.isSet('position') ? camera : fit(camera, stage, store.reach()), stage, store.looseBounds);
  }
}

define('d3-camera', D3Camera);
