// Finds the faces that lie in one plane as rows come and move, and has them painted in order.
import { Contacts } from '../../src/coplanar/contacts.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { type Changes, CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import { createSlices } from '../../src/slices.js';
import { type Frame, ORDER } from '../frame.js';
import { type Pass, Subsystem } from '../painter.js';
import type { CoplanarFaces } from './coplanar-faces.js';
import { GLASS } from './surface.wgsl.js';
import { Surfaces } from './surfaces.js';

/** How long a search may hold up its frame. */
const SEARCH_MS = 4;
/** A frame in which more rows come or move leaves them to a later one, so that a crowd in motion is not searched again and again. */
const MAX_ROWS_AT_ONCE = 2048;
const REST_MS = 200;

export class CoplanarPass extends Subsystem implements Pass {
  readonly #batcher = this.scene.shared(Surfaces).batches.batcher;
  readonly #contacts = new Contacts(this.scene.store);
  #faces?: CoplanarFaces;
  #searching?: Promise<void>;
  #hasCrowdMoved = false;
  #wasPreview = false;

  sync({ rows, bits, count }: Changes): void {
    const contacts = this.#contacts;
    const { content } = this.scene.store;
    let moved = 0;
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      const batch = this.#batcher.batchOf(row);
      const geometry = batch && !(batch.features & GLASS) ? (content[row] as Geometry) : undefined;
      if (contacts.set(row, geometry?.rest ? undefined : geometry, !!(bits[row] & (TRANSFORM | CONTENT)))) moved++;
      if (contacts.involves(row)) this.#faces?.noteBatch(row, batch);
    }
    if (moved > MAX_ROWS_AT_ONCE) this.#hasCrowdMoved = true;
  }

  prepare(frame: Frame): void {
    const contacts = this.#contacts;
    const code = frame.request.heavyDuty;
    if (code) contacts.compareBy(code.addContact);
    // A preview's contacts would be found and drawn again with each batch, and then thrown away.
    const mayWait = this.scene.store.previews > 0;
    // The model that follows a preview is a crowd too, though its rows came a few at a time.
    if (this.#wasPreview && !mayWait && !frame.request.final) this.#hasCrowdMoved = true;
    this.#wasPreview = mayWait;
    if (contacts.needsSearch && !mayWait && !this.#searching && !this.#hasCrowdMoved) this.#search();
    // The crowd's own picture comes first, and this frame may not be drawn.
    if (this.#hasCrowdMoved) frame.encode(ORDER.cull, () => (this.#hasCrowdMoved = false));
    // Work would show the scene as loading, which a search that follows every move must not.
    if (this.#searching && frame.request.final) frame.work.push(this.#searching);
    else if (this.#searching || (contacts.needsSearch && !mayWait)) frame.refineIn = Math.min(frame.refineIn, REST_MS);
    contacts.followDocument();
    if (contacts.undecided.size) frame.heavyDuty();
    if (code && contacts.all.size) this.#faces ??= new code.CoplanarFaces(this.scene, contacts);
    this.#faces?.prepare(frame);
  }

  #search(): void {
    const start = performance.now();
    const steps = this.#contacts.search();
    let done: boolean | undefined;
    do ({ done } = steps.next());
    while (!done && performance.now() < start + SEARCH_MS);
    if (done) return;
    const finish = async (): Promise<void> => {
      const slices = createSlices();
      do await slices.yieldIfDue();
      while (!steps.next().done);
      this.#searching = undefined;
    };
    this.#searching = finish();
  }
}
