// Prints the findings per rule, then a seeded sample of errors and warnings to read. See docs/precision.md.
//   npx tsx test/corpus/sample.ts SEED [FOLDER OF REPOSITORIES [SIZE [plugins]]]
import fc from 'fast-check';
import { pluginRules } from '../../server/src/core/rules/plugins/index.js';
import { unpackedCorpus } from '../support/corpus.js';
import { type CorpusFinding, checkRepositories, lineOf } from './findings.js';

const [seed = '1', folder = unpackedCorpus(), size = '100', family] = process.argv.slice(2);
if (family !== undefined && family !== 'plugins')
  throw new Error(`The only family of rules is "plugins", not "${family}"`);

/** The rules on plugins, on settings that cannot work, and on what is lost on the way. */
const PLUGIN_FAMILY = new Set([
  ...pluginRules.map(({ id }) => id),
  ...['unknown-plugin-skill', 'description-cut', 'built-in-name'],
  ...['aborting-command', 'ineffective-key', 'unavailable-tool', 'unmatched-permission', 'shifted-argument'],
  ...['crlf-script', 'flattened-symlink', 'misplaced-resource'],
]);

function groups(findings: CorpusFinding[], keyOf: (finding: CorpusFinding) => string): CorpusFinding[][] {
  return [...new Set(findings.map(keyOf))].map((key) => findings.filter((finding) => keyOf(finding) === key));
}

async function main() {
  const findings = (await checkRepositories(folder)).filter(({ rule }) => !family || PLUGIN_FAMILY.has(rule));
  console.log('| Rule | Errors | Warnings | Infos |\n|---|--:|--:|--:|');
  for (const group of groups(findings, ({ rule }) => rule).sort((a, b) => b.length - a.length)) {
    const counts = ['error', 'warning', 'info'].map(
      (level) => group.filter(({ severity }) => severity === level).length || '',
    );
    console.log(`| \`${group[0].rule}\` | ${counts.join(' | ')} |`);
  }

  // In turns from each pair of rule and repository, so that one repository's many dangling links cannot carry the figure.
  const serious = findings.filter(({ severity }) => severity !== 'info');
  const [shuffled] = fc.sample(fc.shuffledSubarray(serious, { minLength: serious.length }), {
    seed: Number(seed),
    numRuns: 1,
  });
  const turns = groups(shuffled, ({ rule, repository }) => `${rule} ${repository}`).flatMap((group) =>
    group.map((finding, turn) => ({ finding, turn })),
  );
  for (const [index, { finding }] of turns
    .sort((a, b) => a.turn - b.turn)
    .slice(0, Number(size))
    .entries()) {
    const { file, line, column, rule, message } = finding;
    const excerpt =
      rule === 'unreadable-file' ? '' : lineOf(finding, folder).slice(Math.max(0, column - 100), column + 120);
    console.log(`\n${index + 1}. ${file}:${line} ${rule}: ${message}\n   ${excerpt.trim()}`);
  }
}

void main();
