import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, renameSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Holds skills.tar.xz and references.tsv. It is other people's text, so it is not part of this repository. */
export const CORPUS_SOURCE =
  process.env.SKILLGLASS_CORPUS ?? fileURLToPath(new URL('../../../shared/corpus', import.meta.url));

/** The unpacked corpus, shared between runs: copy what you mean to change. */
export function unpackedCorpus(): string {
  const archive = join(CORPUS_SOURCE, 'skills.tar.xz');
  if (!existsSync(archive))
    throw new Error(
      `This needs the corpus of real skills. Set SKILLGLASS_CORPUS to the folder that holds skills.tar.xz; there is none in ${CORPUS_SOURCE}.`,
    );
  const folder = join(tmpdir(), `skillglass-corpus-${statSync(archive).size}`);
  if (!existsSync(folder)) {
    const partial = mkdtempSync(`${folder}-`);
    execFileSync('tar', ['-xJf', archive, '-C', partial]);
    renameSync(partial, folder);
  }
  return folder;
}
