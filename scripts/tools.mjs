// Programs that tests and `npm start` need, installed once into a cache outside the checkout.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';

const CACHE = process.env.SKILLGLASS_TOOLS ?? join(homedir(), '.cache', 'skillglass-tools');

export function run(program, args, options = {}) {
  execFileSync(program, args, { stdio: ['ignore', process.stderr, process.stderr], ...options });
}

/** Calls `install` on an empty folder unless the same `recipe` was installed whole before. Returns the folder. */
export function installOnce(name, recipe, install) {
  const folder = join(
    CACHE,
    `${name}-${createHash('sha256').update(JSON.stringify(recipe)).digest('hex').slice(0, 8)}`,
  );
  const marker = `${folder}.done`;
  const isInstalled = () => existsSync(marker) && existsSync(folder);
  if (isInstalled()) return folder;
  const unlock = lock(`${folder}.lock`);
  try {
    if (isInstalled()) return folder;
    console.error(`Installing ${name} into ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    install(folder);
    writeFileSync(marker, '');
    return folder;
  } finally {
    unlock();
  }
}

/** Suites run side by side and share tools. The lock holds its owner's id, so that a killed install blocks nobody. */
function lock(file) {
  mkdirSync(CACHE, { recursive: true });
  for (;;) {
    try {
      writeFileSync(file, String(process.pid), { flag: 'wx' });
      return () => rmSync(file, { force: true });
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
    try {
      process.kill(Number(readFileSync(file, 'utf8')), 0);
    } catch (error) {
      if (error.code === 'ESRCH') rmSync(file, { force: true });
    }
  }
}

/** Programs are in `bin/` of the returned folder. */
export function fromCondaForge(name, packages) {
  return installOnce(name, packages, (folder) => {
    const conda = ['micromamba', 'mamba', 'conda'].find((program) => which.sync(program, { nothrow: true }));
    if (!conda) throw new Error(`Installing ${name} needs micromamba, mamba or conda on the PATH.`);
    rmSync(folder, { recursive: true });
    run(conda, [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      folder,
      '--override-channels',
      '--channel',
      'conda-forge',
      ...packages,
    ]);
  });
}

/** A virtual environment; programs are in its `bin/`. */
export function fromPyPi(name, packages) {
  return installOnce(name, packages, (folder) => {
    run('python3', ['-m', 'venv', folder]);
    run(join(folder, 'bin', 'pip'), ['install', '--quiet', ...packages]);
  });
}

/** Packages are in `node_modules/` of the returned folder. Their install scripts are not run. */
export function fromNpm(name, packages) {
  return installOnce(name, packages, (folder) => {
    writeFileSync(join(folder, 'package.json'), '{ "private": true }');
    run('npm', ['install', '--ignore-scripts', '--loglevel=error', ...packages], { cwd: folder });
  });
}

/** Takes `group:artifact:version` coordinates and returns a Java class path. */
export function fromMaven(name, coordinates) {
  const folder = installOnce(name, coordinates, (into) => {
    const dependencies = coordinates.map((coordinate) => {
      const [group, artifact, version] = coordinate.split(':');
      return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;
    });
    const project = `<modelVersion>4.0.0</modelVersion><groupId>tools</groupId><artifactId>${name}</artifactId><version>1</version>`;
    writeFileSync(
      join(into, 'pom.xml'),
      `<project>${project}<dependencies>${dependencies.join('')}</dependencies></project>`,
    );
    run('mvn', ['--quiet', '--batch-mode', 'dependency:copy-dependencies', '-DoutputDirectory=lib'], { cwd: into });
  });
  return join(folder, 'lib', '*');
}

/** Only as root on Debian, which is how containers and CI run. Elsewhere it does nothing, and the caller says what is missing. */
export function fromDebian(packages) {
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true })) return;
  run('apt-get', ['update', '--quiet']);
  run('apt-get', ['install', '--yes', '--quiet', '--no-install-recommends', ...packages], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}
