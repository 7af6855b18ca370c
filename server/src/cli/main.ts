#!/usr/bin/env node
import { runWithCodeCache } from './code-cache.js';

// `check` runs on every commit and in every CI job, so it has a bundle of its own, compiled ahead of time.
if (process.argv[2] === 'check') runWithCodeCache(`${import.meta.dirname}/check.js`);
else import('./commands.js').then(({ runAnyCommand }) => runAnyCommand());
