// Streams one XML file of an archive, so that its text is never in memory whole.
import { SaxesParser } from 'saxes';
import { messageOf } from '../../message.js';

export type Attributes = Readonly<Record<string, string | undefined>>;

export interface XmlReader {
  /** Returns a function if it wants the element's text. Names are as written, with any prefix. */
  open(name: string, attributes: Attributes): ((text: string) => void) | void;
  close?(name: string): void;
}

export type Pieces = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export async function readXml(fileName: string, pieces: Pieces, reader: XmlReader): Promise<void> {
  const parser = new SaxesParser();
  const decoder = new TextDecoder();
  let onText: ((text: string) => void) | void;
  let text = '';
  const addText = (more: string): void => void (onText && (text += more));
  parser.on('error', (cause) => {
    throw new Error(`"${fileName}" is not well-formed XML: ${messageOf(cause)}`, { cause });
  });
  parser.on('opentag', ({ name, attributes }) => void (onText = reader.open(name, attributes)));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', ({ name }) => {
    onText?.(text.trim());
    onText = undefined;
    text = '';
    reader.close?.(name);
  });
  for await (const piece of pieces) parser.write(decoder.decode(piece, { stream: true }));
  parser.close();
}
