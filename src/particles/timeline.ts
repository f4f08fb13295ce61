// Which particles are alive, and when each was born. Births are kept as evenly spaced runs, so nothing here grows with the number of particles.

export interface BirthRun {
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

export interface Emission {
  readonly rate: number;
  readonly life: number;
  readonly maxCount: number;
}

/** Sums of steps round differently, which must not decide whether a birth or a death falls in this step or the next. */
const roundUp = (count: number): number => Math.ceil(count - 1e-6);

export class Timeline {
  time = 0;
  /** Oldest first. */
  readonly runs: BirthRun[] = [];
  live = 0;
  /** How many have left the front of `runs`. */
  gone = 0;
  /** How many of the newest have yet to be spawned on the GPU. */
  fresh = 0;
  /** Births that the rate has called for so far, with the fraction of the next. */
  #due = 0;
  #burstCount = 0;

  burst(count: number, { life, maxCount }: Emission, world?: Float64Array): void {
    const id = roundUp(this.#due) + this.#burstCount;
    this.#burstCount += count = Math.min(count, maxCount);
    this.#add({ id, born: this.time, count, interval: 0, life, world });
    this.#trim(maxCount);
  }

  pass(seconds: number, { rate, life, maxCount }: Emission, world?: Float64Array): void {
    const { time } = this;
    const due = this.#due;
    this.time += seconds;
    this.#due += rate * seconds;
    const end = roundUp(this.#due);
    // When `maxCount` are alive, births wait for the first deaths: of each lifetime's worth, only the first `maxCount` happen.
    const period = roundUp(rate * life) > maxCount ? roundUp(rate * life) : Infinity;
    const first = Math.max(roundUp(due), Math.floor(this.#due - rate * life));
    for (let next = first, turns = 0; next < end && turns < 3; turns++) {
      const phase = next % period;
      const count = Math.min(end - next, period === Infinity ? period : maxCount - phase);
      this.#add({ id: next + this.#burstCount, born: time + (next - due) / rate, count, interval: 1 / rate, life, world });
      next += period - phase;
    }
    this.#trim(maxCount);
  }

  #add(run: BirthRun): void {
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

  /** Drops the dead from the front, and the oldest of those beyond `maxCount`. */
  #trim(maxCount: number): void {
    const { runs } = this;
    let spent = 0;
    for (const run of runs) {
      const over = this.time - run.born - run.life + 1e-9;
      const dead = over < 0 ? 0 : run.interval ? Math.floor(over / run.interval) + 1 : run.count;
      const dropped = Math.min(run.count, Math.max(dead, this.live - maxCount));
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
