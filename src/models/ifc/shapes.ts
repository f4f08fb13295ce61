// Has web-ifc build each product's shape, and keeps one copy of each mesh.
import type { PlacedGeometry } from 'web-ifc';
import { setMatrix, toMatrix, transform } from '../../math/affine.js';
import { cached } from '../../math/arrays.js';
import { boundsOfPoints, cornersOf } from '../../math/boxes.js';
import type { Vec3 } from '../../math/types.js';
import { clamp, ORIGIN } from '../../math/vectors.js';
import { messageOf } from '../../message.js';
import { type IfcFile, type Line, referencesIn } from './file.js';
import { lengthUnitOf, mapMatrixOf } from './georeference.js';
import { IFC } from './library.js';
import { compactMesh, fingerprintOf } from './meshes.js';
import type { IfcMesh, Piece } from './types.js';

/** The complaints that mean that something is missing. After the others, web-ifc goes on to the right shape. */
const LOSS = /invalid|unexpected|unsupported|unrecognised|cyclic|threw|incompatible/i;
/** Representations that are not the product's substance. */
const NOT_BODY = /^(Axis|Box|CoG|FootPrint|Profile|Clearance|Lighting|Annotation)$/i;
/** Glass that the file makes fully clear would vanish. */
const MIN_ALPHA = 0.1;
/** Each costs another parse of the file. */
const MAX_CRASHES = 10;
const GLASS = '#a8c8dc66';

export interface Shape {
  pieces: Piece[];
  /** The middle of the bottom of its bounding box; or, with no pieces, its placement. */
  origin: Vec3;
  /** Why some or all of it is missing. */
  problem?: string;
}

const isBody = (representation: Line): boolean => representation.RepresentationIdentifier?.value === 'Body';

const hex = (part: number): string =>
  Math.round(clamp(part || 0, 0, 1) * 255)
    .toString(16)
    .padStart(2, '0');

/** A space is opaque, since a page can lower an opacity but cannot raise it. */
function colorOf({ hasColor, color: { x, y, z, w } }: PlacedGeometry, isSpace: boolean): string | undefined {
  return hasColor ? `#${[x, y, z, isSpace ? 1 : Math.max(w, MIN_ALPHA)].map(hex).join('')}` : undefined;
}

export class ShapeReader {
  /** Those that have not been sent yet. */
  readonly newMeshes: IfcMesh[] = [];
  readonly #meshByFingerprint = new Map<number, number>();
  /** By mesh, those of its bounding box. */
  readonly #corners: Vec3[][] = [];
  readonly #windows: Set<number>;
  readonly #lengthUnit: number;
  readonly #toMap = new Float64Array(12);
  readonly #affine = new Float64Array(12);
  #crashes = 0;

  constructor(readonly file: IfcFile) {
    this.#windows = new Set(file.idsOf(IFC.IFCWINDOW));
    this.#lengthUnit = lengthUnitOf(file);
    setMatrix(this.#toMap, 0, mapMatrixOf(file, this.#lengthUnit));
    this.#placeOnMap();
  }

  #placeOnMap(): void {
    this.file.api.SetGeometryTransformation(this.file.model, toMatrix(this.#toMap));
  }

  async read(product: Line, isSpace: boolean): Promise<Shape> {
    const { complaints } = this.file;
    complaints.length = 0;
    try {
      const bodies = this.#keepBodies(referencesIn(product.Representation)[0]);
      const pieces = bodies.length ? this.#piecesOf(product.expressID, isSpace) : [];
      const isEmpty = !pieces.length && bodies.some(isBody);
      const problem = complaints.find((complaint) => this.#isLoss(complaint)) ?? (isEmpty ? 'it has no faces' : undefined);
      return { pieces, problem, origin: pieces.length ? this.#baseOf(pieces) : this.#placementOf(product) };
    } catch (error) {
      const problem = complaints[0] ?? messageOf(error);
      // A trap or a full stack leaves the WebAssembly's memory in disorder.
      if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) await this.#restart(error);
      return { pieces: [], problem, origin: ORIGIN };
    }
  }

  /** IFC 4 lets a profile have no position. web-ifc complains of that, and rightly centres it. */
  #isLoss(complaint: string): boolean {
    const line = this.file.line(Number(/expected REF (\d+)/.exec(complaint)?.[1]));
    return LOSS.test(complaint) && !(line.ProfileType && line.Position === null);
  }

  async #restart(cause: Error): Promise<void> {
    if (++this.#crashes > MAX_CRASHES)
      throw new Error(`web-ifc crashed on ${this.#crashes} elements: ${cause.message}`, { cause });
    await this.file.open();
    this.#placeOnMap();
  }

  #piecesOf(product: number, isSpace: boolean): Piece[] {
    const placed: [mesh: number, geometry: PlacedGeometry][] = [];
    // The geometry lasts only as long as the call.
    this.file.api.StreamMeshes(this.file.model, [product], ({ geometries }) => {
      for (let at = 0; at < geometries.size(); at++) {
        const geometry = geometries.get(at);
        placed.push([this.#meshOf(geometry.geometryExpressID), geometry]);
      }
    });
    const fallback = this.#windows.has(product) ? GLASS : undefined;
    return placed.flatMap(([mesh, geometry]) =>
      mesh < 0 ? [] : { mesh, matrix: geometry.flatTransformation, color: colorOf(geometry, isSpace) ?? fallback },
    );
  }

  /** web-ifc builds all of a product's representations, even the room that a door needs to swing. So the others are struck out. */
  #keepBodies(shapeId: number | undefined): Line[] {
    const shape = this.file.line(shapeId);
    if (shapeId && !shape.type) throw new Error(`its shape, #${shapeId}, is missing or damaged`);
    const all = this.file.follow(shape.Representations);
    const bodies = all.filter((each) => !NOT_BODY.test(each.RepresentationIdentifier?.value));
    const named = bodies.filter(isBody);
    const kept = named.length ? named : bodies;
    if (kept.length && kept.length < all.length) {
      const references = kept.map(({ expressID }) => ({ type: IFC.REF, value: expressID }));
      this.file.api.WriteRawLineData(this.file.model, { ID: shapeId!, type: shape.type, arguments: [null, null, references] });
    }
    return kept;
  }

  /** -1 if it is empty. Geometry with one number differs between products that openings cut, so meshes are told by their content. */
  #meshOf(geometryId: number): number {
    const { api, model } = this.file;
    const geometry = api.GetGeometry(model, geometryId);
    const vertices = api.GetVertexArray(geometry.GetVertexData(), geometry.GetVertexDataSize());
    const indices = api.GetIndexArray(geometry.GetIndexData(), geometry.GetIndexDataSize());
    geometry.delete();
    if (!indices.length) return -1;
    return cached(this.#meshByFingerprint, fingerprintOf(vertices, indices), () => {
      const mesh = compactMesh(vertices, indices);
      this.newMeshes.push(mesh);
      return this.#corners.push(cornersOf(boundsOfPoints(mesh.positions)!)) - 1;
    });
  }

  #baseOf(pieces: Piece[]): Vec3 {
    const points: number[] = [];
    for (const { mesh, matrix } of pieces) {
      if (!matrix.every(Number.isFinite)) throw new Error('it is not at a finite place');
      setMatrix(this.#affine, 0, matrix);
      for (const corner of this.#corners[mesh]) points.push(...transform(this.#affine, 0, corner));
    }
    const { min, max } = boundsOfPoints(points)!;
    return [(min[0] + max[0]) / 2, min[1], (min[2] + max[2]) / 2];
  }

  #placementOf(product: Line): Vec3 {
    const [placement] = referencesIn(product.ObjectPlacement);
    const matrix = placement ? this.file.api.GetWorldTransformMatrix(this.file.model, placement) : [];
    const [x, y, z] = [12, 13, 14].map((at) => (Number.isFinite(matrix[at]) ? matrix[at] * this.#lengthUnit : 0));
    return transform(this.#toMap, 0, [x, z, -y]);
  }
}
