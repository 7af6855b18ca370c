import type { EmbeddedReader } from '../library/embedded.js';

export const inlineSkills: EmbeddedReader = () => [];
