// The readers whose libraries are megabytes. A script tag has their files beside it; a bundler ships them only on request.
import type { ReaderFiles } from '../../src/models/decoders/serve.js';
import type { Bytes } from '../../src/models/types.js';
import type { Format, FormatContext, FormatResult } from './formats.js';

export interface LargeReader extends Omit<Format, 'read'> {
  /** Its module in `elements/formats/`. */
  readonly entry: string;
  read(bytes: Bytes, context: FormatContext, files: ReaderFiles): Promise<FormatResult>;
}

/** Without `files`, the format only says what to import. */
export const largeFormat = (reader: LargeReader, files?: ReaderFiles): Format => ({
  ...reader,
  read(bytes, context) {
    if (!files) throw new Error(`the app does not include that reader; add import 'd3-scene-elements/formats/${reader.entry}'`);
    return reader.read(bytes, context, files);
  },
});
