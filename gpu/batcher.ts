import { put, withRoom } from '../src/math/arrays.js';

/** Rows that share their draws. */
export interface Batch {
  readonly features: number;
  readonly rows: number[];
}

/** Keeps track of which batch each row is in. Adding or deleting a row takes constant time. */
export class Batcher<B extends Batch> {
  readonly #live = new Set<B>();
  #sorted?: B[];
  #features = 0;
  readonly #batchOfRow: (B | undefined)[] = [];
  #placeOfRow = new Uint32Array(0);

  /** `onChange` hears that a place in a batch's `rows` has another row, or is now past the end. */
  constructor(readonly onChange: (batch: B, place: number) => void) {}

  /** The batches that have rows, in order of features, so that neighbours share pipelines. */
  get all(): readonly B[] {
    if (!this.#sorted) {
      this.#sorted = [...this.#live].sort((a, b) => a.features - b.features);
      this.#features = this.#sorted.reduce((all, { features }) => all | features, 0);
    }
    return this.#sorted;
  }

  /** Every feature that any batch has. */
  get features(): number {
    return this.all && this.#features;
  }

  batchOf(row: number): B | undefined {
    return this.#batchOfRow[row];
  }

  /** Takes the row out of any other batch. */
  add(row: number, batch: B): void {
    if (this.#batchOfRow[row] === batch) return;
    this.delete(row);
    if (!batch.rows.length && this.#live.add(batch)) this.#sorted = undefined;
    put(this.#batchOfRow, row, batch);
    this.#placeOfRow = withRoom(this.#placeOfRow, row + 1);
    this.#put(batch, batch.rows.length, row);
  }

  delete(row: number): void {
    const batch = this.#batchOfRow[row];
    if (!batch) return;
    this.#batchOfRow[row] = undefined;
    const last = batch.rows.pop()!;
    if (last !== row) this.#put(batch, this.#placeOfRow[row], last);
    this.onChange(batch, batch.rows.length);
    if (!batch.rows.length && this.#live.delete(batch)) this.#sorted = undefined;
  }

  #put(batch: B, place: number, row: number): void {
    batch.rows[place] = row;
    this.#placeOfRow[row] = place;
    this.onChange(batch, place);
  }
}
