// Turns measurements into ratios, and prints them.
import { basename } from 'node:path';

/** Our contender's name. Variants of ours start with it, and are no peers. */
export const OURS = 'd3';

/** The column for the pixels that differ visibly from `detail="0"`, and the most that it may hold. */
export const [DIFFERING, MOST_DIFFERING] = ['% differing', 1];

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export const format = (value) => value?.toLocaleString('en', { maximumSignificantDigits: 3 }) ?? '';

/** Our ratio to the best peer in each column, and each of the scene's goals and limits that these rows can decide. */
export function judge({ references = [], goals = {}, limits = {}, count: goalCount }, count, rows) {
  const ours = rows[OURS] ?? {};
  const peers = Object.keys(rows).filter((who) => !who.startsWith(OURS) && !references.includes(who));
  const compare = (column, names) => {
    const [peer] = names.filter((who) => column in rows[who]).sort((a, b) => rows[a][column] - rows[b][column]);
    return peer && ours[column] > 0 ? [{ column, peer, ratio: rows[peer][column] / ours[column] }] : [];
  };
  // A goal names a contender, or the start of several peers' names, or none for the best peer.
  const rivals = (name) => (name in rows ? [name] : peers.filter((who) => who.startsWith(name)));
  return {
    ratios: Object.keys(ours)
      .filter((column) => !column.endsWith(' hits'))
      .flatMap((column) => compare(column, peers)),
    goals: Object.entries(count === goalCount ? goals : {}).flatMap(([column, wanted]) =>
      Object.entries(typeof wanted === 'number' ? { '': wanted } : wanted).flatMap(([name, goal]) =>
        compare(column, rivals(name)).map((each) => ({ ...each, goal, met: each.ratio >= goal })),
      ),
    ),
    limits: Object.entries(limits).flatMap(([who, columns]) =>
      Object.entries(columns)
        .filter(([column]) => column in (rows[who] ?? {}))
        .map(([column, limit]) => ({ who, column, limit, met: rows[who][column] <= limit })),
    ),
  };
}

/** Each line is a name, and then figures as text. */
export function printColumns(lines) {
  const width = (index) => Math.max(...lines.map((line) => line[index].length));
  console.log();
  for (const line of lines) console.log(line.map((cell, index) => cell[index ? 'padStart' : 'padEnd'](width(index))).join('  '));
}

export function printTable({ scene, count, rows, ratios, goals, limits }) {
  const contenders = Object.keys(rows);
  const columns = [...new Set(Object.values(rows).flatMap(Object.keys))];
  const lines = [
    [`${count.toLocaleString('en')} ${scene}`, ...contenders, 'best peer / ours'],
    ...columns.map((column) => {
      const best = ratios.find((each) => each.column === column);
      return [column, ...contenders.map((who) => format(rows[who][column])), best ? `${format(best.ratio)}x` : ''];
    }),
  ];
  printColumns(lines);
  for (const { column, peer, ratio, goal, met } of goals) {
    console.log(`${met ? 'met   ' : 'MISSED'} ${column}: ${format(ratio)}x ${peer}, for a goal of ${goal}x`);
  }
  for (const { who, column, limit, met } of limits) {
    console.log(`${met ? 'met   ' : 'MISSED'} ${column}: ${format(rows[who][column])} for ${who}, for a limit of ${limit}`);
  }
  const differing = rows[OURS]?.[DIFFERING];
  if (differing === undefined) return;
  const verdict = differing < MOST_DIFFERING ? 'met   ' : 'MISSED';
  console.log(
    `${verdict} ${format(differing)}% of pixels differ visibly from detail="0", for a goal of under ${MOST_DIFFERING}%`,
  );
}

/** The functions with the most self time, in ms for one of `runs` runs. */
export function printProfile(title, { nodes, samples, timeDeltas }, runs) {
  const names = new Map(
    nodes.map(({ id, callFrame: { functionName, url, lineNumber } }) => [
      id,
      `${functionName || '(anonymous)'} ${url && `${basename(url)}:${lineNumber + 1}`}`.trim(),
    ]),
  );
  const times = new Map();
  samples.forEach((id, index) => times.set(names.get(id), (times.get(names.get(id)) ?? 0) + timeDeltas[index] / 1000 / runs));
  times.delete('(idle)');
  console.log(`\nSelf time in ms: ${title}. "(program)" is the browser's own work.`);
  for (const [name, time] of [...times].sort((a, b) => b[1] - a[1]).slice(0, 25)) console.log(time.toFixed(2).padStart(9), name);
}
