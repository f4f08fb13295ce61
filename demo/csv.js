/** The rows of a CSV file that has no quoted fields, as lists of text, without its heading. */
export async function loadRows(url) {
  const lines = (await (await fetch(url)).text()).trim().split(/\r?\n/);
  return lines.slice(1).map((line) => line.split(','));
}
