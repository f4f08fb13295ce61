import { read3mf } from '../3mf/read.js';
import { defineJob } from './serve.js';

export const job = defineJob(import.meta.url, read3mf);
