import { stipple } from '../../src/decals/stipple.js';
import { Geometry } from '../../src/geometry/geometry.js';
import type { Vec3 } from '../../src/math/types.js';
import { UNIT } from '../../src/math/vectors.js';
import { CONTENT, STYLE } from '../../src/scene/changes.js';
import type { CustomMaterial } from '../../src/scene/custom-material.js';
import { DEFAULT_STYLE } from '../../src/scene/style.js';
import { boolean, fraction, keyword, type Kind, length, numberWhere, size2, size3, vector3 } from '../../src/values/kinds.js';
import { type OwnAttributes, withAttributes } from './attributes.js';
import { colorOrNone } from './colors.js';
import { dataAttributes } from './data-attributes.js';
import { GEOMETRY } from './dirty.js';
import { image } from './images.js';
import { edgeCode } from './late-features.js';
import { endLease, type LeaseHolder } from './leases.js';
import { forgetMeshes, type MeshFields, meshOfFields } from './mesh-fields.js';
import { outline } from './node-attributes.js';
import { D3Node } from './node.js';
import { reference, referenced, type Resolved, tagged } from './references.js';

const { mapRepeat, roughness, metalness, edgeWidth, edgeAngle, capStipple } = DEFAULT_STYLE;

const MATERIAL_ELEMENT = tagged<{ materialFor(holder: LeaseHolder): CustomMaterial | null }>('d3-material');

const material: Resolved<string | Element> = {
  ...reference,
  field: 'custom',
  resolve: (holder, name) => referenced(holder, name, MATERIAL_ELEMENT)?.materialFor(holder) ?? null,
};

const fold = numberWhere('an angle from 0 to 180', (value) => value >= 0 && value <= 180, true);

/** Each sets the `Style` field of the same name, for the element and all below it. */
const surfaceAttributes = {
  map: { kind: image, dirties: STYLE, doc: 'An image that multiplies the colour.' },
  mapRepeat: { kind: size2, initial: mapRepeat, dirties: STYLE, doc: 'How many times the map repeats, across and down.' },
  roughness: { kind: fraction, initial: roughness, dirties: STYLE, doc: 'From 0, a mirror, to 1, matt.' },
  metalness: { kind: fraction, initial: metalness, dirties: STYLE, doc: 'From 0 to 1, bare metal.' },
  emissive: { kind: colorOrNone, dirties: STYLE, doc: 'Light that the surface gives off.' },
  material: { kind: material, dirties: STYLE, doc: 'The id of a `<d3-material>`, whose WGSL changes the surface.' },
  unlit: { kind: boolean, initial: false, dirties: STYLE, doc: 'Shows the exact colour, whatever the lights.' },
  doubleSided: { kind: boolean, initial: false, dirties: STYLE, doc: 'Draws and picks back faces too.' },
  noShadow: { kind: boolean, initial: false, dirties: STYLE, doc: 'It neither casts nor receives shadows.' },
  noDecals: { kind: boolean, initial: false, dirties: STYLE, doc: 'Decals do not paint it.' },
  edges: { kind: colorOrNone, dirties: STYLE, needs: edgeCode, doc: 'Draws creases and silhouettes as lines of this colour.' },
  edgeWidth: { kind: length, initial: edgeWidth, dirties: STYLE, doc: 'The width of those lines.' },
  edgeAngle: { kind: fold, initial: edgeAngle, dirties: STYLE, doc: 'Faces that meet at more than this make a crease.' },
  capColor: {
    kind: colorOrNone,
    dirties: STYLE,
    doc: "The colour of a cut's face, or `none` to leave it open. Default: the solid's.",
  },
  capStipple: {
    kind: stipple,
    initial: capStipple,
    dirties: STYLE,
    doc: "A pattern on a cut's face, as for a decal's `stipple`.",
  },
  outline,
  ...dataAttributes,
};

/** A node that takes the surface attributes, and passes them down. */
export class D3Surface extends withAttributes(D3Node, surfaceAttributes) {
  /** A subclass's own attributes, by property name. */
  declare static attributes?: OwnAttributes;
}

/** Three numbers are read as any other shape's size, of which y means nothing here. */
export const sides: Kind<readonly number[]> = {
  ...size2,
  expected: 'one or two numbers (x z)',
  read: (value) => size2.read(value) ?? vector3.read(value)?.filter((_, axis) => axis !== 1),
};

const shapeAttributes = {
  size: { kind: size3, initial: UNIT, doc: 'Scales the shape, and not its children.' },
  origin: { kind: keyword('center', 'bottom'), initial: 'center', doc: '`bottom` stands it on its position.' },
};

/** Extend it with `geometry()` to make a new shape. */
export class D3Shape extends withAttributes(D3Surface, shapeAttributes) {
  /** Its triangles, or null for none. Read when it enters a scene, after one of its own `attributes` changes, and after `refresh()`. */
  geometry(): MeshFields | Geometry | null {
    return null;
  }

  /** Rereads its geometry, and the canvases that it shows. */
  override refresh(): void {
    super.refresh();
    forgetMeshes();
    this.invalidate(GEOMETRY);
  }

  /** What its geometry is scaled by. @internal */
  get contentSize(): Vec3 {
    return this.parsed.size;
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (bits & GEOMETRY) {
      endLease(this, 'geometry');
      const fields = this.geometry();
      this.show(fields instanceof Geometry ? fields : fields ? meshOfFields(this, fields) : undefined);
    }
    if (bits & (CONTENT | GEOMETRY))
      this.sceneHost!.store.setSize(this.storeRow, this.contentSize, this.parsed.origin === 'bottom');
  }
}
