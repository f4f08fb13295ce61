// Loaded late. A module of our own leaves out the package's encoder, and names the chunk.
export { decode } from 'fast-png';
