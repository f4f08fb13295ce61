import { readLas } from '../las/read.js';
import { defineJob } from './serve.js';

export const job = defineJob(import.meta.url, readLas);
