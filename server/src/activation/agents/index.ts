import type { Provider } from '../model.js';

export const agentProviders: readonly Provider[] = [];
