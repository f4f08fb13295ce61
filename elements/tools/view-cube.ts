// The late part of <d3-view-cube>: draws the cube in the scene's own view, and turns that view's camera.
import { blend } from '../../src/camera/blend.js';
import { viewOf } from '../../src/camera/camera.js';
import { constrain, lookFrom } from '../../src/camera/moves.js';
import type { View } from '../../src/camera/view.js';
import type { Vec2 } from '../../src/math/types.js';
import { CONTENT } from '../../src/scene/changes.js';
import { HIDDEN } from '../../src/scene/store.js';
import type { Sketch } from '../../src/tools/sketch.js';
import { drawCube } from '../../src/tools/view-cube/drawing.js';
import { CubeInView, type Facet, RADIUS } from '../../src/tools/view-cube/facets.js';
import { WHITE } from '../../src/values/color.js';
import { ARROWS } from '../controls/keys.js';
import { currentColorOf, resolveColor } from '../core/colors.js';
import type { D3ViewCube } from '../d3-view-cube.js';
import { HIGHLIGHT_COLOR } from '../events/highlighter.js';
import { slopOf } from '../events/slop.js';
import { ANCHOR_POINTS } from '../labels/attributes.js';
import type { SceneView } from '../scene/view.js';
import type { Drag, Tool, ToolPointer } from './tool.js';
import { Toolbox } from './toolbox.js';

const TURN_MS = 350;
const DEGREES_PER_PIXEL = 1;

export class ViewCube implements Tool {
  readonly #shownIn: SceneView;
  readonly #remove: () => void;
  /** Lies over the cube, for the keyboard and screen readers. Pointers pass through it. */
  readonly #control = Object.assign(document.createElement('div'), { part: 'view-cube', tabIndex: 0, role: 'application' });
  #colors = { ink: 0, highlight: 0 };
  #hovered?: Facet;
  /** What the view will be once the turn that is under way has ended. Keys step on from there. */
  #goal?: View;

  constructor(readonly element: D3ViewCube) {
    const { main } = element.sceneHost!;
    this.#shownIn = main;
    this.#remove = Toolbox.add(this);
    this.#control.style.cssText = 'position: absolute; border-radius: 50%; pointer-events: none';
    this.#control.hidden = true;
    this.#control.addEventListener('keydown', (event) => this.#onKey(event));
    main.element.shadowRoot!.append(this.#control);
    main.afterFrame.add(this.#placeControl);
  }

  update(): void {
    const { element } = this;
    this.#colors = {
      ink: currentColorOf(element),
      highlight: resolveColor(element, 'highlight', HIGHLIGHT_COLOR, CONTENT) ?? WHITE,
    };
  }

  #cubeIn(view: View): CubeInView {
    return new CubeInView(view, this.#shownIn.camera.pole, ANCHOR_POINTS[this.element.parsed.anchor]);
  }

  draw(sketch: Sketch): void {
    const { view } = sketch;
    if (!view.id) drawCube(sketch, this.#cubeIn(view), { ...this.#colors, hovered: view.isExported ? undefined : this.#hovered });
  }

  readonly #placeControl = (view: View): void => {
    const { centre, halfSide, facing } = this.#cubeIn(view);
    const radius = halfSide * RADIUS;
    const [left, top, width] = [centre[0] - radius, centre[1] - radius, 2 * radius].map((length) => `${length}px`);
    const control = this.#control;
    const label = `View cube: ${facing.name}. The arrow keys turn the view.`;
    Object.assign(control.style, { left, top, width, height: width });
    control.toggleAttribute('hidden', !!(this.#shownIn.host.store.flags[this.element.storeRow] & HIDDEN));
    if (control.ariaLabel !== label) control.ariaLabel = label;
  };

  #facetAt(pointer: ToolPointer | null): Facet | undefined {
    return pointer && !pointer.view.id ? this.#cubeIn(pointer.view).facetAt(pointer.pixel) : undefined;
  }

  #highlight(facet?: Facet): void {
    if (facet !== this.#hovered) this.#shownIn.requestFrame();
    this.#hovered = facet;
  }

  hover(pointer: ToolPointer | null): string | undefined {
    this.#highlight(this.#facetAt(pointer));
    return this.#hovered && 'pointer';
  }

  press(start: ToolPointer): Drag | undefined {
    const facet = this.#facetAt(start);
    if (!facet) return;
    const { controls, camera } = this.#shownIn;
    let last: Vec2 | undefined;
    this.#highlight(facet);
    camera.driver.press();
    const pivot = controls.pivot();
    return {
      move: ({ pixel, event, input }) => {
        if (!last && Math.hypot(pixel[0] - start.pixel[0], pixel[1] - start.pixel[1]) <= slopOf(event)) return;
        const [x, y] = last ?? start.pixel;
        last = pixel;
        input.view.canvas.style.cursor = 'grabbing';
        this.#highlight();
        controls.move(controls.orbiting((x - pixel[0]) * DEGREES_PER_PIXEL, (pixel[1] - y) * DEGREES_PER_PIXEL, pivot));
      },
      end: () => {
        if (!last) this.#turnTo(facet);
      },
      cancel: () => {
        this.#highlight();
        camera.driver.undoPress();
      },
    };
  }

  #turnTo({ side }: Facet): void {
    const { controls, camera } = this.#shownIn;
    controls.pivot();
    const now = camera.driver.now();
    const constraints = controls.constraintsFor(now.constraints);
    const to = constrain(lookFrom(now.camera, constraints.pole, side), constraints);
    const goal = (this.#goal = viewOf(to, constraints));
    void camera.driver
      .animate(blend(now.camera, to, constraints), now, TURN_MS, 'user', () => this.#highlight())
      .then(() => {
        if (this.#goal === goal) this.#goal = undefined;
      });
  }

  #onKey(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.altKey || event.metaKey || !(arrow || event.key === 'Enter' || event.key === ' ')) return;
    event.preventDefault();
    const cube = this.#cubeIn(this.#goal ?? this.#shownIn.view());
    this.#turnTo(arrow ? cube.neighbour(...arrow) : cube.facing);
  }

  destroy(): void {
    this.#remove();
    this.#control.remove();
    this.#shownIn.afterFrame.delete(this.#placeControl);
  }
}
