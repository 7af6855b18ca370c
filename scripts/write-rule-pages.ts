import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { rules } from '../server/src/core/rules/index.js';
import { ruleIndex, rulePage } from '../server/src/core/rules/pages.js';

rmSync('docs/rules', { recursive: true, force: true });
mkdirSync('docs/rules');
writeFileSync('docs/rules/README.md', ruleIndex(rules));
for (const rule of rules) writeFileSync(`docs/rules/${rule.id}.md`, rulePage(rule));
