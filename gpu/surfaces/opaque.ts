// Opaque triangles, wherever their vertices come from. Painters offer them to the frame, and several passes draw them.
import { isMirrored } from '../../src/camera/view.js';
import { type Draw, type Frame, ORDER } from '../frame.js';
import type { Bindable, Layout } from '../layout.js';
import { memoize } from '../memoize.js';
import type { Pass } from '../painter.js';
import type { RenderSpec, RenderState } from '../pipelines.js';
import type { Viewport } from '../viewport.js';
import { opaqueWgsl } from './opaque.wgsl.js';
import { DOUBLE_SIDED, GHOSTED, GLASS, INSIDE_OUT, NO_DECALS, NO_SHADOW, READS_VALUES, UNLIT } from './surface.wgsl.js';

/** A shadow's edge is blurred over several texels, so its caster may stray by this many for each pixel of `detail`. */
export const CASTER_TEXELS = 2;

/** One way to draw surfaces: into the picture, into a shadow map, or to cap their cuts. Make each only once. */
export interface SurfaceVariant {
  /** It draws what has none of the features `without` and all of `only`. Ghosts are left out unless `only` names them. */
  readonly without: number;
  readonly only: number;
  /** It is for a shadow map, and needs every face and no lighting. */
  readonly depthOnly?: boolean;
  /** Its group 3. */
  readonly extra?: { readonly layout: Layout; readonly view: Bindable };
  /** The stages of its own that `state` names. */
  wgsl?(features: number, samples: number): string;
  /** How its pipelines differ from the picture's. Only their attachments may not depend on `features`. */
  state?(features: number): RenderState;
}

/** One variant as one viewport sees it, in one frame. */
export interface SurfaceRequest {
  readonly variant: SurfaceVariant;
  readonly viewport: Viewport;
  /** Undefined where these features draw nothing. `source` is as for `opaqueWgsl`, and `layout` is its group 2. */
  pipeline(features: number, source: string, layout: Layout): GPURenderPipeline | undefined;
  /** Sets groups 0 and 3, which a render bundle leaves unset. */
  bind(pass: GPUBindingCommandsMixin): void;
}

export interface OpaqueSurfaces {
  /** Every feature that any of them has. */
  readonly features: number;
  /** Asks for the pipelines now, and draws later. */
  plan(request: SurfaceRequest): Draw;
}

export const featuresOfSurfaces = ({ surfaces }: Frame): number => surfaces.reduce((all, { features }) => all | features, 0);

export function requestOf(frame: Frame, variant: SurfaceVariant, viewport = frame.viewport): SurfaceRequest {
  const { without, only, depthOnly, extra, state } = variant;
  const mirrored = isMirrored(viewport.view);
  const pipeline = memoize((allFeatures: number, source: string, layout: Layout) => {
    if ((allFeatures & (without | only | GHOSTED)) !== only) return;
    // Whatever it does not run is left out, so that more surfaces share a shader.
    const lit = !depthOnly && !(allFeatures & UNLIT);
    const features = allFeatures & ~(NO_DECALS | NO_SHADOW);
    const shadows = lit && !(allFeatures & NO_SHADOW) && frame.shadows?.wgsl;
    const spec: RenderSpec = {
      label: 'surfaces',
      code: opaqueWgsl(
        features,
        source,
        depthOnly ? 1 : frame.samples,
        shadows || '',
        (lit && frame.environment?.wgsl) || '',
        frame.scene.materials.partsWgsl(features),
        variant.wgsl?.(features, frame.samples) ?? '',
        features & READS_VALUES ? frame.scene.surfaceValues!.wgsl : '',
      ),
      layouts: extra ? [layout, extra.layout] : [layout],
      cullMode: features & DOUBLE_SIDED ? 'none' : 'back',
      frontFace: !(features & INSIDE_OUT) === mirrored ? 'cw' : 'ccw',
      ...state?.(features),
    };
    if (!lit || state || !frame.lights.oneSun) return frame.pipeline(spec);
    // Most scenes have one directional light, and a quicker shader for it. The general one follows it, so that adding a light compiles nothing.
    const quick = frame.pipeline({ ...spec, constants: { ONE_SUN: 1 } });
    if (quick) frame.precompile(spec);
    return quick;
  });
  const bind = (pass: GPUBindingCommandsMixin): void => {
    pass.setBindGroup(0, frame.sceneGroup(viewport));
    if (extra) pass.setBindGroup(3, frame.scene.gpu.bindGroup(extra.layout, extra.view));
  };
  return { variant, viewport, pipeline, bind };
}

/** Draws all of the frame's opaque surfaces. */
export function planSurfaces(frame: Frame, variant: SurfaceVariant, viewport = frame.viewport): Draw {
  const request = requestOf(frame, variant, viewport);
  const draws = frame.surfaces.map((surfaces) => surfaces.plan(request));
  return (pass) => draws.forEach((draw) => draw(pass));
}

// Glass comes later, once there is a picture for it to show.
const BEFORE_DECALS: SurfaceVariant = { without: NO_DECALS | GLASS, only: 0 };
const AFTER_DECALS: SurfaceVariant = { without: GLASS, only: NO_DECALS };

export class OpaquePass implements Pass {
  prepare(frame: Frame): void {
    if (frame.surfaces.length) frame.draw(ORDER.opaque, planSurfaces(frame, BEFORE_DECALS));
    if (featuresOfSurfaces(frame) & NO_DECALS) frame.draw(ORDER.noDecals, planSurfaces(frame, AFTER_DECALS));
  }
}
