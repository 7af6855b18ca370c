// A project with a home and a cache of its own, driven through the built command line.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { zipSync } from 'fflate';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { runCli } from '../../support/cli.js';
import { tempFolder } from '../../support/fixture.js';

export type FileMap = Record<string, string | Buffer>;

export interface Sample {
  name: string;
  description: string;
  body: string;
  files?: FileMap;
}

export const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

export function sample(name: string, mark: string, files?: FileMap): Sample {
  return {
    name,
    description: `Handles ${name} for ${mark}. Use when asked.`,
    body: `Do ${name} the way of ${mark} 🙂\n`,
    files,
  };
}

export function skillText({ name, description, body }: Sample): string {
  return `---\nname: ${name}\ndescription: ${description}\n---\n${body}`;
}

export function filesOf(skills: Sample[], prefix = ''): FileMap {
  const entries = skills.flatMap((skill) =>
    Object.entries({ 'SKILL.md': skillText(skill), ...skill.files }).map(([path, content]) => [
      `${prefix}${skill.name}/${path}`,
      content,
    ]),
  );
  return Object.fromEntries(entries);
}

export function writeFiles(folder: string, files: FileMap): void {
  mkdirSync(folder, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export function replaceFiles(folder: string, files: FileMap): void {
  rmSync(folder, { recursive: true, force: true });
  writeFiles(folder, files);
}

export function readFiles(folder: string): Record<string, Buffer> {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

export function asBytes(files: FileMap): Record<string, Buffer> {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]));
}

export function zipOf(files: FileMap): Buffer {
  return Buffer.from(zipSync(asBytes(files)));
}

export function tarOf(files: FileMap): Buffer {
  const folder = tempFolder();
  writeFiles(folder, files);
  return execFileSync('tar', ['-cz', '-C', folder, '.']);
}

export function git(folder: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'init.defaultBranch=main'];
  return execFileSync('git', [...identity, ...args], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Makes `files` the whole of a branch, and gives the commit's id. */
export function commit(repository: string, files: FileMap, branch = 'main'): string {
  mkdirSync(repository, { recursive: true });
  git(repository, 'init', '--quiet');
  git(repository, 'checkout', '--quiet', '-B', branch);
  git(repository, 'rm', '-r', '--quiet', '--ignore-unmatch', '.');
  writeFiles(repository, files);
  git(repository, 'add', '--all');
  git(repository, 'commit', '--quiet', '--allow-empty', '-m', 'Change');
  return git(repository, 'rev-parse', 'HEAD');
}

export class Project {
  readonly top = tempFolder();
  readonly folder = join(this.top, 'my project');
  readonly home = join(this.top, 'home');
  readonly cache = join(this.top, 'cache');
  /** What only `sync`, `publish` and `unpublish` get: everything else has to work without it. */
  readonly access: Record<string, string> = {};

  constructor(certificate?: string) {
    mkdirSync(this.folder);
    mkdirSync(this.home);
    if (certificate) Object.assign(this.access, { NODE_EXTRA_CA_CERTS: certificate, GIT_SSL_CAINFO: certificate });
  }

  configure(config: object): void {
    writeFiles(this.folder, { 'skillglass.yaml': stringify(config) });
  }

  run(...args: string[]) {
    const access = /^(sync|publish|unpublish)$/.test(args[0]) ? this.access : {};
    return runCli(this.folder, args, {
      HOME: this.home,
      SKILLGLASS_CACHE: this.cache,
      GIT_CONFIG_NOSYSTEM: '1',
      ...access,
    });
  }

  async succeed(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(...args);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }

  /** It fails with exit code 2, and leaves the cache's sources as they were. */
  async fail(...args: string[]): Promise<string> {
    const before = readFiles(join(this.cache, 'skillglass-sources'));
    const { code, stdout, stderr } = await this.run(...args);
    expect(code, stdout + stderr).toBe(2);
    expect(readFiles(join(this.cache, 'skillglass-sources'))).toEqual(before);
    return stderr.trim();
  }

  async json(...args: string[]) {
    return JSON.parse((await this.run(...args, '--format', 'json')).stdout);
  }

  /** The description of each skill, by source and name. */
  async descriptions(): Promise<Record<string, Record<string, string>>> {
    const byName = (items: any[], value: (item: any) => any) =>
      Object.fromEntries(items.map((item) => [item.name, value(item)]));
    return byName((await this.json('list')).sources, ({ skills }) => byName(skills, ({ description }) => description));
  }

  async filesIn(source: string, skill: string): Promise<Record<string, Buffer>> {
    const { skills } = (await this.json('list')).sources.find(({ name }: any) => name === source);
    return readFiles(dirname(resolve(this.folder, skills.find(({ name }: any) => name === skill).path)));
  }
}
