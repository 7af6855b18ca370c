// One check of some paths, which does only the work that an earlier one has not stored.

import { availableParallelism } from 'node:os';
import { UserError } from '../core/base/errors.js';
import { entryAt } from '../core/base/files.js';
import { adopt } from '../core/base/memo-snapshot.js';
import { ancestors, child, dirname, isInside, relative } from '../core/base/paths.js';
import { textOf } from '../core/base/text.js';
import { CODE_NAME } from '../core/documents/code/signs.js';
import { CONFIG_NAME } from '../core/documents/config.js';
import type { Agent } from '../core/index/agent.js';
import { requireAgent } from '../core/index/agent-selection.js';
import { allSources } from '../core/index/agents.js';
import { requireMachineHosts, unitsOnMachine } from '../core/index/machine-selection.js';
import { mergedFor } from '../core/index/merging.js';
import { notesOnSettings } from '../core/index/offer.js';
import { select } from '../core/index/selection.js';
import { requireSynced, syncedFoldersUnder } from '../core/index/sources.js';
import { documentKindOf, subjectsOfUnit, unitsUnder } from '../core/index/subjects.js';
import { skillAround, skillFileNameIn, walkInSteps } from '../core/project/discovery.js';
import { containerOf } from '../core/project/embedded.js';
import { defineFact, type Library } from '../core/project/library.js';
import { linesOf } from '../core/project/locations.js';
import { projectOf } from '../core/project/project.js';
import { asAskedFor, checkFile, inFileOrder } from '../core/rules/check.js';
import { rules } from '../core/rules/index.js';
import { checkUnits } from '../core/rules/results.js';
import type { Finding } from '../core/rules/rule.js';
import { type Disk, disk as realDisk } from '../workspace/disk.js';
import { machine } from '../workspace/machine.js';
import { openMachine } from '../workspace/on-machine.js';
import { ResultCache } from '../workspace/result-cache.js';
import { tuneForLongRun } from '../workspace/v8-flags.js';
import { Workspace } from '../workspace/workspace.js';
import { CheckThread } from './check-thread.js';
import { type Checked, isCovered, withOriginals } from './originals.js';

export interface CheckRequest {
  /** Where the user stands. It is checked if no paths are given. */
  readonly folder: string;
  readonly paths: readonly string[];
  readonly hosts?: readonly string[];
  readonly agent?: string;
  /** Checks the skills that this machine's hosts find when started in `folder`, each against those that find it. */
  readonly isOnMachine?: boolean;
  readonly isCached?: boolean;
  /** Other files than the disk's, such as a commit's. Their results are not stored. */
  readonly disk?: Disk;
  /** The caller goes on with the library, which should then hold what a second thread worked out too. */
  readonly keepsFacts?: boolean;
}

export interface CheckResult {
  readonly library: Library;
  readonly skills: number;
  readonly bundles: number;
  /** Those in code. */
  readonly agents: number;
  readonly findings: readonly Finding[];
  /** It met no skill, nor anything else of ours. */
  readonly isEmpty: boolean;
  /** The files and folders that were checked. */
  readonly named: readonly string[];
  /** Stores what the caller has worked out in the library since, if that is worth it. */
  readonly storeMore?: () => Promise<void>;
  /** Of settings files that a host of this machine cannot use. */
  readonly notes?: readonly string[];
  /** Whether a file lies in what was asked for. */
  readonly covers: (file: string) => boolean;
  /** As `file:line`, the lines that hold a credential. Logs and baselines must not repeat them. */
  readonly secretLines: ReadonlySet<string>;
}

/** With fewer skills, the check is over before a second thread has warmed up. */
const SKILLS_WORTH_A_THREAD = 150;
const UNITS_IN_A_LARGE_RUN = 5000;

export async function runCheck(request: CheckRequest): Promise<CheckResult> {
  if (request.isOnMachine) return checkMachine(request);
  const {
    folder,
    paths,
    hosts,
    disk,
    keepsFacts = false,
  } = request.agent === undefined ? request : narrowToAgent(request);
  const workspace = new Workspace({ disk: disk ?? realDisk, machine, openedFolders: [folder], hosts });
  const { library } = workspace;
  const cache = request.isCached === false || disk ? undefined : ResultCache.of(workspace);
  for (const _ of cache?.load() ?? []);

  const named = [...new Set(paths.length > 0 ? paths : [folder])];
  const isCold = !disk && (cache?.size ?? 0) < SKILLS_WORTH_A_THREAD;
  const thread =
    isCold && holdsSkills(library, named, SKILLS_WORTH_A_THREAD) && availableParallelism() > 1
      ? new CheckThread({ folder, hosts, walked: named, sendsFacts: cache !== undefined || keepsFacts })
      : undefined;
  try {
    const covered = new Set(named.flatMap((path) => [path, ...syncedFoldersAt(library, path)]));
    const covers = (file: string) => ancestors(file).some((above) => covered.has(above));
    const units = [...new Set(named.flatMap((path) => unitsAt(library, folder, path)))];
    for (const config of new Set(named.map((path) => configFileOf(library, path))))
      if (!covers(config)) refuseBrokenConfig(library, folder, config);

    if (units.length > UNITS_IN_A_LARGE_RUN) tuneForLongRun();
    const results = thread ? await thread.checkUnits(library, units) : checkUnits(library, units);
    const checked = withOriginals(library, named, units, results);
    for (const path of checked.linked) covered.add(path);
    if (cache?.isWorthSaving) {
      const own = [...cache.snapshot()];
      await cache.save([...((await thread?.snapshots()) ?? []), own]);
    }
    for (const lines of (keepsFacts && (await thread?.snapshots())) || [])
      for (const _ of adopt(library.memo, workspace.definitions, lines));
    const summary = summarise(library, checked, paths, covers);
    const isEmpty =
      summary.skills + summary.bundles + summary.agents + summary.findings.length === 0 &&
      !units.some((unit) => documentKindOf(library, unit)?.standsAlone);
    const storeMore = async () => {
      // A first run has just written its file.
      if (!isCold && cache?.isWorthSaving) await cache.save([[...cache.snapshot()]]);
    };
    return { library, named, covers, isEmpty, storeMore, ...summary };
  } finally {
    thread?.stop();
  }
}

function checkMachine({ folder, paths, hosts }: CheckRequest): CheckResult {
  const library = openMachine(folder, hosts);
  const targets = requireMachineHosts(library);
  const covers = (file: string) => paths.length === 0 || paths.some((path) => isInside(path, file));
  const units = unitsOnMachine(library, targets).filter(
    (unit) => covers(unit) || paths.some((path) => isInside(dirname(unit), path)),
  );
  if (units.length === 0 && paths.length > 0)
    throw new UserError('No host of this machine finds a skill in those paths.');
  const notes = targets.flatMap((host) => notesOnSettings(library, host));
  return {
    library,
    covers,
    notes,
    named: units,
    isEmpty: units.length === 0,
    ...summarise(library, withOriginals(library, paths, units, checkUnits(library, units)), paths, covers),
  };
}

/** Code gives a remote source its token right beside its address. */
function isBesideCredential(library: Library, { file, range }: Finding): boolean {
  if (!CODE_NAME.test(file)) return false;
  const line = textOf(library.files.read(file).text, linesOf(library, file).spanOf(range.start.line));
  return /token|headers|password|api_?key|:\/\/[^\s"']*[@?]/i.test(line);
}

function summarise(library: Library, checked: Checked, paths: readonly string[], covers: CheckResult['covers']) {
  const { results, findings: all, unfolded } = checked;
  const findings = all.filter((finding) => isCovered(finding, covers)).map((finding) => asAskedFor(finding, paths));
  const total = (key: 'skills' | 'bundles' | 'agents') => results.reduce((sum, result) => sum + result[key], 0);
  const counts = { skills: total('skills'), bundles: total('bundles'), agents: total('agents') };
  const marksSecrets = new Set(rules.flatMap((rule) => (rule.marksSecrets ? rule.id : [])));
  const secrets = unfolded.filter((finding) => marksSecrets.has(finding.rule) || isBesideCredential(library, finding));
  const secretLines = new Set(secrets.map(({ file, range }) => `${file}:${range.start.line}`));
  return { ...counts, findings: findings.sort(inFileOrder), secretLines };
}

const syncedFoldersAt = defineFact('synced', syncedFoldersUnder);

/** It walks no further than it must, so that a thread can start during the rest of the walk. */
function holdsSkills(library: Library, paths: readonly string[], wanted: number): boolean {
  let skills = 0;
  for (const top of paths) {
    for (const folder of walkInSteps(library, top))
      if (skillFileNameIn(library, folder) && ++skills === wanted) return true;
  }
  return false;
}

export function unitsAt(library: Library, folder: string, path: string): string[] {
  const entry = entryAt(library.files, path);
  const isFolder = entry ? entry.kind === 'folder' : library.files.list(path) !== undefined;
  if (!entry && !isFolder) throw new UserError(`There is no file or folder ${relative(folder, path)}.`);
  if (isFolder && !library.files.list(path))
    throw new UserError(`The folder ${relative(folder, path)} cannot be read.`);
  // A resource is checked with its skill, unless that leaves it out.
  const around = skillAround(library, isFolder ? path : dirname(path));
  const isResource = !isFolder && around !== undefined && subjectsOfUnit(library, around).includes(path);
  return [...(isFolder ? unitsUnder(library, path) : isResource ? [] : [path]), ...(around ? [around] : [])];
}

function configFileOf(library: Library, path: string): string {
  return child(projectOf(library, library.files.list(path) ? path : dirname(path)), CONFIG_NAME);
}

/** Findings made under a configuration that was misread would be wrong, and its own errors would be filtered out. */
function refuseBrokenConfig(library: Library, folder: string, config: string): void {
  if (!entryAt(library.files, config)) return;
  const error = checkFile(library, config).find(
    ({ rule, severity }) => severity === 'error' && /^(invalid-config|unreadable-file)$/.test(rule),
  );
  if (error) throw new UserError(`${relative(folder, config)}:${error.range.start.line + 1}: ${error.message}.`);
}

/** The agent's skills and bundles, wherever its sources keep them, against the agent's host. */
function narrowToAgent(request: CheckRequest): CheckRequest {
  const { folder, paths, hosts, agent, disk = realDisk } = request;
  const { library } = new Workspace({ disk, machine, openedFolders: [folder] });
  const declared = requireAgent(library, folder, agent ?? '');
  const set = declared.code ? codeSetOf(library, declared) : select(library, { folder, selectors: [], agent });
  const places = set.skills.map((skill) => containerOf(library, skill) ?? dirname(skill));
  const own = [...places, ...set.bundles, ...(declared.code ? [declared.file] : [])];
  const narrowed = own.filter((path) => paths.length === 0 || paths.some((named) => isInside(named, path)));
  if (narrowed.length === 0)
    throw new UserError(`Agent "${agent}" has no skills${paths.length > 0 ? ' in those paths' : ''}.`);
  return { ...request, paths: narrowed, hosts: hosts ?? (set.host && [set.host.id]) };
}

/** A path that is missing is a finding in the agent's file, and no reason to refuse the check. */
function codeSetOf(library: Library, agent: Agent) {
  requireSynced(library, allSources(agent));
  const { skills, bundles } = mergedFor(library, agent);
  return { host: agent.host, skills: skills.map(({ path }) => path), bundles };
}
