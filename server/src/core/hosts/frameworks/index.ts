import type { Host } from '../host.js';
import { agentscope } from './agentscope.js';
import { kestra } from './kestra.js';
import { praisonai } from './praisonai.js';
import { strandsPy, strandsTs } from './strands.js';
import { upsonic } from './upsonic.js';

export const frameworks: readonly Host[] = [strandsPy, strandsTs, upsonic, agentscope, kestra, praisonai];
