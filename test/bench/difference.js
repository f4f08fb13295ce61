/** A pixel differs visibly when a part of its colour is off by more than a tenth of the range. */
const VISIBLE = 25;

/** The percentage of pixels that differ visibly between two pictures of one size, each with `channels` bytes a pixel. */
export function percentDiffering(a, b, channels = 4) {
  let count = 0;
  for (let at = 0; at < a.length; at += channels) {
    let most = 0;
    for (let part = at; part < at + channels; part++) most = Math.max(most, Math.abs(a[part] - b[part]));
    if (most > VISIBLE) count++;
  }
  return (100 * count * channels) / a.length;
}
