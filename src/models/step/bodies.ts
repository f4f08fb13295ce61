// Has the library triangulate a STEP file's bodies, a few at a time. So there is progress to show, its memory is that of a few bodies,
// and one that fails has a name.
import { messageOf } from '../../message.js';
import type { OcctMesh, OcctNode, Triangulate } from './occt.js';
import type { Body } from './products.js';

/** A body with all that it needs, as text. */
interface Excerpt {
  readonly body: Body;
  readonly statements: Map<number, string>;
  readonly styles: number[];
  readonly faces: number;
}

/** Of text. Each call of the library costs as much as a few kB. */
const BATCH_LENGTH = 100_000;
const FACE = /^[^=]*=\s*(ADVANCED_FACE|FACE_SURFACE|FACE)\s*\(/;

function excerptOf(body: Body): Excerpt {
  const { file, styles } = body.products;
  const geometry = [...file.closure([...body.items, body.context])];
  const styled = geometry.flatMap((id) => styles.of(id)).map(({ id }) => id);
  const ids = styled.length ? file.closure([...geometry, ...styled]) : geometry;
  const statements = new Map([...ids].map((id) => [id, file.statement(id)]));
  return { body, statements, styles: styled, faces: geometry.filter((id) => FACE.test(statements.get(id)!)).length };
}

/** A file in which each body is a product, named by its index. */
function fileOf(batch: Excerpt[]): string {
  // The library's tables are as long as the highest number.
  const numbers = new Map<number, number>();
  const statements = new Map(batch.flatMap((excerpt) => [...excerpt.statements]));
  for (const id of statements.keys()) numbers.set(id, numbers.size + 1);
  const lines = [...statements.values()].map((text) =>
    text.replace(/'[^']*'|#(\d+)/g, (all, id) => (id ? `#${numbers.get(+id)}` : all)),
  );
  const refs = (ids: number[]): string => ids.map((id) => `#${numbers.get(id)}`).join();
  const add = (text: string): string => `#${lines.push(`#${lines.length + 1}=${text}`)}`;

  const application = add("APPLICATION_CONTEXT('')");
  const [productContext, stage] = ['', 'DEFINITION_'].map((kind) => add(`PRODUCT_${kind}CONTEXT('',${application},'design')`));
  batch.forEach(({ body, styles }, index) => {
    const product = add(`PRODUCT('${index}','${index}','',(${productContext}))`);
    const definition = add(`PRODUCT_DEFINITION('','',${add(`PRODUCT_DEFINITION_FORMATION('','',${product})`)},${stage})`);
    const shape = add(`SHAPE_REPRESENTATION('',(${refs(body.items)}),${refs([body.context])})`);
    add(`SHAPE_DEFINITION_REPRESENTATION(${add(`PRODUCT_DEFINITION_SHAPE('','',${definition})`)},${shape})`);
    if (styles.length)
      add(`MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(${refs(styles)}),${refs([body.context])})`);
  });
  const header = "FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));";
  return `ISO-10303-21;\nHEADER;${header}ENDSEC;\nDATA;\n${lines.join(';\n')};\nENDSEC;\nEND-ISO-10303-21;\n`;
}

/** The meshes of each body. If the library fails on a batch, it is given each body alone. */
async function triangulateBatch(batch: Excerpt[], triangulate: Triangulate): Promise<OcctMesh[][]> {
  const result = await triangulate('step', new TextEncoder().encode(fileOf(batch)));
  const meshesOf = ({ meshes, children }: OcctNode): OcctMesh[] => [
    ...meshes.map((at) => result!.meshes[at]),
    ...children.flatMap(meshesOf),
  ];
  const roots = new Map(result?.root.children.map((root) => [root.name, meshesOf(root)]));
  const all: OcctMesh[][] = [];
  for (const [index, excerpt] of batch.entries())
    all.push(roots.get(`${index}`) ?? (batch.length > 1 ? (await triangulateBatch([excerpt], triangulate))[0] : []));
  return all;
}

function* batchesOf(bodies: Body[]): Generator<Excerpt[]> {
  let [batch, length] = [[] as Excerpt[], 0];
  for (const [at, body] of bodies.entries()) {
    try {
      batch.push(excerptOf(body));
      for (const text of batch.at(-1)!.statements.values()) length += text.length;
    } catch (error) {
      body.products.report(`${body.label} is left out: ${messageOf(error)}`);
    }
    if (!batch.length || (length < BATCH_LENGTH && bodies[at + 1]?.products === body.products)) continue;
    yield batch;
    [batch, length] = [[], 0];
  }
}

/** Gives the meshes of each batch of bodies, and reports what is missing from them. */
export async function* triangulateBodies(bodies: Body[], triangulate: Triangulate): AsyncGenerator<[Body, OcctMesh[]][]> {
  for (const batch of batchesOf(bodies)) {
    const all = await triangulateBatch(batch, triangulate);
    yield batch.flatMap(({ body, faces }, index): [Body, OcctMesh[]][] => {
      const { file, report } = body.products;
      const drawn = all[index].flatMap((mesh) => mesh.brep_faces).filter(({ first, last }) => last >= first).length;
      if (drawn && drawn < faces)
        report(`${body.label} is not whole: ${faces - drawn} of its ${faces} faces cannot be triangulated`);
      if (drawn) return [[body, all[index]]];
      const { type } = file.at({ ref: body.items[0] });
      report(`${body.label} is left out: its ${type || 'shape'} #${body.items[0]} cannot be triangulated`);
      return [];
    });
  }
}
