import { expect } from 'chai';
import { readModel } from '../../../elements/models/read.js';
import { openSource } from '../../../src/models/files.js';
import { createSlices } from '../../../src/slices.js';

/** Reads the first of `{name: content}`, or lone content, and adds the faults that were reported. */
export async function read(files) {
  const entries = files.constructor === Object ? Object.entries(files) : [['model', files]];
  const source = await openSource(entries.map(([name, content]) => new File([content], name)));
  const reports = [];
  return {
    ...(await readModel(source, { open: source.open, slices: createSlices(), report: (text) => reports.push(text) })),
    reports,
  };
}

export const primitivesOf = (model) => model.nodes.flatMap((node) => node.primitives);

/** The place of every corner that is drawn, in order. */
export const cornersOf = (model) =>
  primitivesOf(model).flatMap(({ indices, positions, origin }) =>
    [...(indices ?? Array(positions.length / 3).keys())].map((vertex) =>
      origin.map((from, axis) => from + positions[vertex * 3 + axis] + 0),
    ),
  );

export async function refuses(files, pattern) {
  const error = await read(files).then(
    () => new Error('it was read'),
    (reason) => reason,
  );
  expect(error.message).to.match(pattern);
}
