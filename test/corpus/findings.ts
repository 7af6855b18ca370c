import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli } from '../support/cli.js';
import { CORPUS_SOURCE, unpackedCorpus } from '../support/corpus.js';

export interface CorpusFinding {
  repository: string;
  /** From the top of the corpus. */
  file: string;
  line: number;
  column: number;
  endColumn: number;
  severity: string;
  rule: string;
  message: string;
}

/** A default `check` of each repository by itself, as its maintainer would run it. */
export async function checkRepositories(folder = unpackedCorpus()): Promise<CorpusFinding[]> {
  const findings: CorpusFinding[] = [];
  for (const repository of readdirSync(folder).sort()) {
    const { code, stdout, stderr } = await runCli(join(folder, repository), ['check', '--format', 'json']);
    if (code !== 0 && code !== 1) throw new Error(`check failed in ${repository}: ${stderr}`);
    for (const found of JSON.parse(stdout).diagnostics)
      findings.push({ ...found, repository, file: `${repository}/${found.file}` });
  }
  return findings;
}

export function lineOf({ file, line }: { file: string; line: number }, folder = unpackedCorpus()): string {
  return readFileSync(join(folder, file), 'utf8').split(/\r?\n/)[line - 1] ?? '';
}

export function labelledReferences() {
  const [, ...rows] = readFileSync(join(CORPUS_SOURCE, 'references.tsv'), 'utf8').trimEnd().split('\n');
  return rows.map((row) => {
    const [file, line, text, form, label] = row.split('\t');
    return { file, line: Number(line), text, form, label };
  });
}
