// Who is alive, and since when. Births are kept as evenly spaced runs, so nothing here grows with the number of particles.

export interface Run {
  /** The first one's number among all that the emitter has made, and its time of birth. */
  id: number;
  born: number;
  count: number;
  /** Seconds between births; 0 in a burst. */
  readonly interval: number;
  /** None of them lives longer. */
  readonly life: number;
  /** Where the emitter stood. Without it, the run follows the emitter. */
  readonly world?: Float64Array;
}

export interface Flow {
  readonly rate: number;
  readonly life: number;
  readonly most: number;
}

/** Sums of steps round differently, which must not decide whether a birth or a death falls in this step or the next. */
const whole = (count: number): number => Math.ceil(count - 1e-6);

export class Timeline {
  time = 0;
  /** Oldest first. */
  readonly runs: Run[] = [];
  live = 0;
  /** How many have left the front of `runs`. */
  gone = 0;
  /** How many of the newest the GPU has yet to hear of. */
  fresh = 0;
  /** Births that the rate has called for so far, with the fraction of the next. */
  #due = 0;
  #burstCount = 0;

  burst(count: number, { life, most }: Flow, world?: Float64Array): void {
    const id = whole(this.#due) + this.#burstCount;
    this.#burstCount += count = Math.min(count, most);
    this.#add({ id, born: this.time, count, interval: 0, life, world });
    this.#trim(most);
  }

  pass(seconds: number, { rate, life, most }: Flow, world?: Float64Array): void {
    const { time } = this;
    const due = this.#due;
    this.time += seconds;
    this.#due += rate * seconds;
    const end = whole(this.#due);
    // When `most` are alive, births wait for the first deaths: of each lifetime's worth, only the first `most` happen.
    const period = whole(rate * life) > most ? whole(rate * life) : Infinity;
    const first = Math.max(whole(due), Math.floor(this.#due - rate * life));
    for (let next = first, turns = 0; next < end && turns < 3; turns++) {
      const phase = next % period;
      const count = Math.min(end - next, period === Infinity ? period : most - phase);
      this.#add({ id: next + this.#burstCount, born: time + (next - due) / rate, count, interval: 1 / rate, life, world });
      next += period - phase;
    }
    this.#trim(most);
  }

  #add(run: Run): void {
    if (!(run.count > 0)) return;
    const last = this.runs.at(-1);
    const continues =
      last &&
      run.interval &&
      !run.world &&
      !last.world &&
      last.interval === run.interval &&
      last.life === run.life &&
      last.id + last.count === run.id &&
      Math.abs(last.born + last.count * last.interval - run.born) < 1e-6;
    if (continues) last.count += run.count;
    else this.runs.push(run);
    this.live += run.count;
    this.fresh += run.count;
  }

  /** Drops the dead from the front, and the oldest of those beyond `most`. */
  #trim(most: number): void {
    const { runs } = this;
    let spent = 0;
    for (const run of runs) {
      const over = this.time - run.born - run.life + 1e-9;
      const dead = over < 0 ? 0 : run.interval ? Math.floor(over / run.interval) + 1 : run.count;
      const dropped = Math.min(run.count, Math.max(dead, this.live - most));
      run.id += dropped;
      run.born += dropped * run.interval;
      run.count -= dropped;
      this.live -= dropped;
      this.gone += dropped;
      if (run.count) break;
      spent++;
    }
    if (spent) runs.splice(0, spent);
    this.fresh = Math.min(this.fresh, this.live);
  }
}
