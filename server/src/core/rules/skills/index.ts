import type { Rule } from '../rule.js';
import { nameFolderMismatch } from './name-folder-mismatch.js';

export const skillRules: readonly Rule[] = [nameFolderMismatch];
