// One file, so that the loaders are installed once and the inputs copied once.
import { beforeAll } from 'vitest';
import { installLoaders, type Loaders } from './frameworks/loaders.js';
import { compareSets } from './frameworks/sets.js';
import { compareSingleSkills } from './frameworks/single-skills.js';

let loaders: Loaders;
beforeAll(async () => {
  loaders = await installLoaders();
});

compareSingleSkills(() => loaders);
compareSets(() => loaders);
