import { readCopcNode } from '../las/copc-node.js';
import { defineJob } from './serve.js';

export const job = defineJob(import.meta.url, readCopcNode);
