// The build bundles this module alone, so that neither its chunk nor that of the model readers has to import the other.
export { runJob } from '../models/decoders/job.js';
