// A build plugin that runs Terser before Vite's own minifier. Each finds savings that the other does not.
import { minify } from 'terser';

const OPTIONS = { module: true, ecma: 2020, mangle: false, compress: { passes: 2, unsafe_arrows: true } };

/** Terser is slow, so it takes only the entries. */
export const compress = () => ({
  name: 'compress',
  apply: ({ build }) => build.minify !== false,
  renderChunk(code, chunk, { sourcemap }) {
    return chunk.isEntry ? minify(code, { ...OPTIONS, sourceMap: !!sourcemap }) : null;
  },
});
