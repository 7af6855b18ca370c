// The skills that every real loader is asked about.
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { parseHeader } from '../../../server/src/core/documents/header.js';
import { scalarAt } from '../../../server/src/core/documents/yaml-tree.js';
import { unpackedCorpus } from '../../support/corpus.js';

export type Group = 'corpus' | 'tables' | 'generated';

export interface Input {
  readonly group: Group;
  /** Names the input in a failure. */
  readonly label: string;
  readonly folderName: string;
  /** The bytes of SKILL.md. */
  readonly content: Buffer;
  /** Writes a copy of the whole skill to `folder`, which must not exist yet. */
  writeTo(folder: string): void;
}

/** A resource's content, or the target of a symlink. */
export type Resources = Record<string, string | Buffer | { linkTo: string }>;

export function madeInput(
  group: Group,
  label: string,
  folderName: string,
  text: string | Buffer,
  resources: Resources = {},
): Input {
  const content = Buffer.from(text);
  return {
    group,
    label,
    folderName,
    content,
    writeTo(folder) {
      for (const [path, resource] of Object.entries({ 'SKILL.md': content, ...resources } as Resources)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        if (typeof resource === 'object' && 'linkTo' in resource) symlinkSync(resource.linkTo, join(folder, path));
        else writeFileSync(join(folder, path), resource);
      }
    },
  };
}

export function corpusInputs(): Input[] {
  const corpus = unpackedCorpus();
  return readdirSync(corpus, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.name === 'SKILL.md' && entry.isFile())
    .map((entry) => entry.parentPath)
    .sort()
    .map((source) => ({
      group: 'corpus',
      label: relative(corpus, source),
      folderName: basename(source),
      content: readFileSync(join(source, 'SKILL.md')),
      writeTo: (folder) => cpSync(source, folder, { recursive: true, verbatimSymlinks: true }),
    }));
}

/** Batches in which no two inputs share a folder name or a declared name, so that each batch can fill one root. */
export function inBatches(inputs: readonly Input[], size = Infinity): Input[][] {
  const batches: { inputs: Input[]; names: Set<string> }[] = [];
  for (const input of inputs) {
    const declared = scalarAt(parseHeader(input.content.toString())?.root, 'name')?.text.trim() || input.folderName;
    const names = [input.folderName, declared].map((name) => name.toLowerCase());
    let batch = batches.find((open) => open.inputs.length < size && !names.some((name) => open.names.has(name)));
    if (!batch) {
      batch = { inputs: [], names: new Set() };
      batches.push(batch);
    }
    batch.inputs.push(input);
    for (const name of names) batch.names.add(name);
  }
  return batches.map((batch) => batch.inputs);
}
