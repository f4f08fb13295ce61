// Finds a model, and the files that it names, among those that a user has chosen or dropped.

/** Best first: a folder may hold a print's STL beside the glTF that shows it. */
const EXTENSIONS = ['glb', 'gltf', 'obj', 'ifc', 'ifczip', 'step', 'stp', 'iges', 'igs', '3mf', 'ply', 'stl', 'laz', 'las'];
const COMPANIONS = /^(bin|mtl|png|jpe?g|webp|avif|ktx2|txt|md)$/;

export const FORMAT_NAMES = 'glTF, GLB, OBJ, PLY, STL, 3MF, IFC, STEP, IGES, LAS or LAZ';

export const extensionOf = (name: string): string => /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? '';
export const pathOf = (file: Blob): string => (file as File).webkitRelativePath || ((file as File).name ?? '');
const folded = (path: string): string[] => path.normalize().toLowerCase().split(/[/\\]/);

/** macOS leaves a `._name` beside each file in an archive. */
export const isMetadata = (file: Blob): boolean => /(^|\/)\._/.test(pathOf(file));

/** The best of the files whose names say that the library reads them. */
export function fileByExtension(files: readonly Blob[]): Blob | undefined {
  for (const extension of EXTENSIONS) {
    const file = files.find((each) => extensionOf(pathOf(each)) === extension && !isMetadata(each));
    if (file) return file;
  }
  return undefined;
}

export function mainFile(files: readonly Blob[]): Blob {
  const named = fileByExtension(files);
  if (named) return named;
  const others = files.length > 1 ? files.filter((file) => !COMPANIONS.test(extensionOf(pathOf(file)))) : files;
  if (others.length !== 1) throw new Error(`none of the files is a ${FORMAT_NAMES} model`);
  return others[0];
}

/** The file whose path ends most like `path`, in any letter case: a drop loses folders, and Windows ignores case. */
export function findFile(files: readonly Blob[], main: Blob, path: string): Blob {
  const wanted = [...folded(pathOf(main)).slice(0, -1), ...folded(path).filter((step) => step !== '.')].reverse();
  let [best, bestScore] = [main, 0];
  for (const file of files) {
    const steps = folded(pathOf(file)).reverse();
    let score = 0;
    while (score < steps.length && steps[score] === wanted[score]) score++;
    if (score > bestScore) [best, bestScore] = [file, score];
  }
  if (!bestScore) throw new Error('it is not among the files given');
  return best;
}
