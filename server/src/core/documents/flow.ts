import type { EmbeddedReader } from '../library/embedded.js';

export const flowSkills: EmbeddedReader = () => [];
