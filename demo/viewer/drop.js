// Files and folders dropped anywhere on the page.
async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, found] = [entry.createReader(), []];
  // A folder is listed in batches.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length;)
    found.push(...batch);
  return (await Promise.all(found.map(filesIn))).flat();
}

export function onDrop(open) {
  addEventListener('dragover', (event) => {
    event.preventDefault();
    document.body.classList.add('dropping');
  });
  addEventListener('dragleave', () => document.body.classList.remove('dropping'));
  addEventListener('drop', async (event) => {
    event.preventDefault();
    document.body.classList.remove('dropping');
    const items = [...event.dataTransfer.items].filter((item) => item.kind === 'file');
    const dropped = items.map((item) =>
      item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile(),
    );
    if (items.length) open((await Promise.all(dropped)).flat());
  });
}
