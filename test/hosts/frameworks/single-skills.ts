// Every input, alone in a root, put to each framework.

import { isUtf8 } from 'node:buffer';
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { afterAll } from 'vitest';
import { parseHeader } from '../../../server/src/core/documents/header.js';
import { scalarAt } from '../../../server/src/core/documents/yaml-tree.js';
import type { SkillFile, ToolCall } from '../../../server/src/core/hosts/host.js';
import { shippedResources } from '../../../server/src/core/hosts/parts/resources.js';
import { disk } from '../../../server/src/workspace/disk.js';
import { compareWithRealHost, type Facts, type Oracle } from '../harness/compare.js';
import type { Input } from '../harness/inputs.js';
import type { Job, Loaders, Result } from './loaders.js';
import { deliberateDifference } from './spec-differences.js';

interface Copy {
  readonly input: Input;
  readonly folder: string;
  /** Every other file of the skill, sorted. */
  readonly resources: readonly string[];
}

interface Plan extends Omit<Oracle, 'observe' | 'host'> {
  readonly host: keyof Loaders;
  job?(copy: Copy): Partial<Job>;
  /** Takes other facts from the results of the plan before, in place of a run of its own. */
  facts?(result: Result): Partial<Facts>;
}

const call = (name: string, input: ToolCall['input']): ToolCall => ({ name, input });

/** All resources of a table row, and of other skills the first, the middle one and the last. */
function sample({ input, resources }: Copy): string[] {
  const picked = input.group === 'tables' ? resources : [0, resources.length >> 1, -1].map((at) => resources.at(at));
  return [...new Set(picked)].filter((path) => path !== undefined);
}

const strandsJob = () => ({ calls: ['$SKILL', 'absent'].map((name) => call('skills', { skill_name: name })) });

function upsonicJob(copy: Copy) {
  const reads = [...sample(copy), 'references/absent.md'].flatMap((path) => {
    const [, kind, name] = /^(script|reference|asset)s\/(.*)/.exec(path) ?? [];
    return kind ? call(`get_skill_${kind}`, { skill_name: '$SKILL', [`${kind}_path`]: name }) : [];
  });
  return { calls: [call('get_skill_instructions', { skill_name: '$SKILL' }), ...reads] };
}

function praisonaiJob(copy: Copy) {
  const read = (path: string, more = {}) => call('read_file', { filepath: join(copy.folder, path), ...more });
  // The error for a binary file quotes Python's own.
  const readable = sample(copy).filter((path) => isUtf8(readFileSync(join(copy.folder, path))));
  const windows = [{ offset: 3, limit: 2 }, { line_numbers: false }, { line_numbers: false, limit: 4 }];
  return {
    calls: [
      read('SKILL.md'),
      ...windows.map((window) => read('SKILL.md', window)),
      ...readable.map((path) => read(path)),
    ],
    argumentText: 'one "two words" $1',
  };
}

function agentscopeJob(copy: Copy) {
  const load = (skillId: string, path: string) => call('load_skill_through_path', { skillId, path });
  // A wrong path lists the resources in hash order, which is certain for one or none.
  const paths = ['SKILL.md', ...sample(copy), ...(copy.resources.length < 2 ? ['absent.md'] : [])];
  return { calls: [...paths.map((path) => load('$SKILL', path)), load('absent', 'SKILL.md')] };
}

/** Kestra reads no files, so the library gets the definition that an export holds. */
function kestraJob(copy: Copy) {
  const decode = (bytes: Buffer) => (isUtf8(bytes) ? new TextDecoder().decode(bytes).replaceAll('\r\n', '\n') : '');
  const text = decode(copy.input.content);
  const header = parseHeader(text);
  const name = scalarAt(header?.root, 'name')?.text.trim() ?? copy.input.folderName;
  const description = scalarAt(header?.root, 'description')?.text;
  const resources = shippedResources(disk, { path: join(copy.folder, 'SKILL.md') } as SkillFile)
    .map((relativePath) => ({ relativePath, content: decode(readFileSync(join(copy.folder, relativePath))) }))
    .filter((resource) => resource.content.trim());
  const content = header?.closer ? text.slice(header.bodyStart) : '';
  const reads = [...sample(copy), 'absent.md'].map((path) =>
    call('read_skill_resource', { skill_name: name, relative_path: path }),
  );
  return {
    definitions: [{ name, description, content, resources }],
    calls: [...[name, 'absent'].map((skill_name) => call('activate_skill', { skill_name })), ...reads],
  };
}

/** The harness is not run. It wraps what the core writes out again, which is the part that is hard to get right. */
function harnessFacts({ skills: [{ name, description }], calls, rewritten }: Result): Partial<Facts> {
  const id = String(calls?.[0].input.skillId);
  const head = `Successfully loaded skill: ${id}\n\nName: ${name}\nDescription: ${description}`;
  const file = String(rewritten).replace(/\n?$/, '\n');
  const fence = '````';
  return {
    activation: `${head}\nSource: ${id.slice(name.length + 1)}\n\nContent (SKILL.md):\n${fence}markdown\n${file}${fence}\n`,
  };
}

const PLANS: Plan[] = [
  { host: 'spec', deliberate: deliberateDifference },
  { host: 'strands-py', job: strandsJob },
  { host: 'strands-ts', job: strandsJob },
  { host: 'upsonic', job: upsonicJob },
  { host: 'upsonic', options: { validate: false }, job: upsonicJob },
  { host: 'praisonai', job: praisonaiJob },
  { host: 'agentscope', job: agentscopeJob },
  { host: 'agentscope', options: { agent: 'harness' }, facts: harnessFacts },
  { host: 'kestra', job: kestraJob },
];

export function compareSingleSkills(loaders: () => Loaders): void {
  // No loader leaves a change in its input, so one copy serves them all.
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'skillglass-frameworks-')));
  afterAll(() => rmSync(top, { recursive: true, force: true }));
  let copies: Copy[] | undefined;
  let results: Result[];

  for (const plan of PLANS) {
    compareWithRealHost({
      ...plan,
      async observe(inputs) {
        copies ??= inputs.map((input, index) => copyOf(input, join(top, String(index), 'skills', input.folderName)));
        const jobs = copies.map((copy) => ({
          roots: [dirname(copy.folder)],
          workingFolder: top,
          options: plan.options ?? {},
          ...plan.job?.(copy),
        }));
        if (!plan.facts) results = await loaders()[plan.host](jobs);
        return copies.map(({ input, folder }, index) => {
          const { failure, skills, ...facts } = results[index];
          const outcome = failure ? 'fatal' : skills[0] ? 'loaded' : 'skipped';
          const real = {
            outcome,
            ...skills[0],
            ...(skills[0] && plan.facts ? plan.facts(results[index]) : facts),
          } as const;
          return { input, folder, workingFolder: top, real };
        });
      },
    });
  }
}

function copyOf(input: Input, folder: string): Copy {
  input.writeTo(folder);
  const resources = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => path !== 'SKILL.md');
  return { input, folder, resources: resources.sort() };
}
