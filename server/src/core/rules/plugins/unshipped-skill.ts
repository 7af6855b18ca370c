import { editFile } from '../../base/changes.js';
import { entryAt, isFile } from '../../base/files.js';
import { groupBy } from '../../base/groups.js';
import { basename, child, dirname, isInside, relative } from '../../base/paths.js';
import { lineEndOf } from '../../base/text.js';
import { quote } from '../../base/wording.js';
import { isMarketplace } from '../../documents/plugin-files.js';
import { requireHost, titlesOf } from '../../hosts/index.js';
import { spellPath, textAt } from '../../hosts/plugins/reading.js';
import { type Stray, shipmentsOf, strayOf } from '../../index/shipments.js';
import { arrivalOf } from '../../index/targets.js';
import { defineQuery, type Library } from '../../project/library.js';
import { placeOf } from '../../project/places.js';
import { installedOn, manifestAt, manifestIn, pluginsAt } from '../../project/plugins.js';
import { defineRule, type Fix, unsafeFix } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { nameFault } from '../skills/header/names.js';
import { realTargetsOf } from '../skills/objections.js';
import { FILE_START, idsOf } from '../skills/reporting.js';
import { exampleManifest } from './examples.js';
import { pluginsDescribedBy } from './faults.js';

export const unshippedSkill = defineRule({
  id: 'unshipped-skill',
  severity: 'error',
  summary: 'A skill lies in a plugin that does not ship it.',
  why: 'A host scans `skills/` and the paths in the manifest, and Claude Code looks only one folder deep. The plugin installs all the same, and its validator passes it. It is a warning when the manifest lists the neighbours of the skill and may mean to leave it out, and info when it leaves out several or most of them. Where the skills lie in a folder such as `.agents/skills`, it stands at the manifest that fails to name that. Translations, samples, mirrors, commands made into skills for another host, the skills of nested packages, and whole folders that the manifest does not name are left alone.',
  example: {
    bad: exampleManifest() + exampleSkill({ folder: 'skills/forms/pdf' }),
    good: exampleManifest({ skills: ['./skills/forms'] }) + exampleSkill({ folder: 'skills/forms/pdf' }),
  },
  skill({ library, path, report }, { name }) {
    const strays = realTargetsOf(library, path).flatMap((host) => {
      const stray =
        arrivalOf(library, host, path).miss?.cause === 'not-shipped' ? strayOf(library, host, path) : undefined;
      return stray && !isExplainedByManifest(stray) && !isCommandForOtherHost(library, stray, path) ? stray : [];
    });
    const ofPlugins = groupBy(strays, ({ installed }) => installed.plugin.key).values();
    for (const same of ofPlugins) {
      const [{ installed, why }] = same;
      const hosts = same.map((stray) => stray.installed.host);
      const isShared = pluginsAt(library, installed.plugin.folder).length > 1;
      const subject = isShared
        ? 'No plugin of the marketplace ships'
        : `The plugin ${quote(installed.name)} does not ship`;
      const isChoice = same.every(({ sign }) => sign === 'sibling-is-shipped');
      report({
        span: FILE_START,
        severity: !isChoice ? 'error' : isSelection(library, same[0], path) ? 'info' : 'warning',
        message: `${subject} this skill to ${titlesOf(hosts)}: ${why}`,
        hosts: idsOf(hosts),
        related: [{ ...installed.plugin.declaredAt, message: 'The plugin' }],
        fixes: isShared ? [] : [...listing(library, same[0], path), ...moving(library, same[0], path, name)],
      });
    }
  },
  kinds: ['manifest'],
  file({ library, path, report }) {
    if (isMarketplace(path)) return;
    for (const plugin of pluginsDescribedBy(library, path)) {
      const installs = plugin.hosts.flatMap((host) => installedOn(library, host, plugin.key) ?? []);
      const skills = installs.flatMap((installed) => installed.skills.map((skill) => skill.path));
      // A skill in a host's folder loads from there, and so has no finding of its own.
      if (skills[0] === undefined || !skills.every((skill) => placeOf(dirname(skill)))) continue;
      const hosts = installs
        .filter(({ host }) => manifestIn(library, host, plugin.folder)?.path === path)
        .filter(({ skills, faults, refusal }) => skills.length + faults.length === 0 && !refusal)
        .map(({ host }) => host);
      if (hosts.length === 0) continue;
      const root = spellPath(plugin.folder, dirname(dirname(skills[0])));
      report({
        span: textAt(manifestAt(library, path).root, 'name')?.span ?? FILE_START,
        message: `The plugin ${quote(plugin.name)} ships no skill to ${titlesOf(hosts)}: they lie in ${quote(root, 200)}, which is not scanned`,
        hosts: idsOf(hosts),
      });
    }
  },
});

/** A broken path or manifest is the one mistake, and is reported there. */
function isExplainedByManifest({ installed: { refusal, faults, skills }, isBehindLink }: Stray): boolean {
  return isBehindLink || refusal !== undefined || (skills.length === 0 && faults.some(({ harm }) => harm === 'skills'));
}

/** A list that lacks several of a folder's skills, or most, is a selection from it and has forgotten nothing. */
function isSelection(library: Library, { installed: { host } }: Stray, path: string): boolean {
  return isSelectedFrom(library, `${host.id}\0${dirname(dirname(path))}`);
}

const MOST_FORGOTTEN = 2;

const isSelectedFrom = defineQuery((library, key) => {
  const [id = '', folder = ''] = key.split('\0');
  const skills = [...(library.files.list(folder)?.keys() ?? [])]
    .map((name) => child(child(folder, name), 'SKILL.md'))
    .filter((skill) => isFile(library.files, skill));
  const leftOut = skills.filter((skill) => shipmentsOf(library, requireHost(id), skill, 'own').length === 0);
  return leftOut.length > Math.min(MOST_FORGOTTEN, skills.length / 2);
});

/** The host that misses it gets the command of that name. */
function isCommandForOtherHost(library: Library, { installed: { plugin } }: Stray, path: string): boolean {
  const command = child(child(plugin.folder, 'commands'), `${basename(dirname(path))}.md`);
  return (
    entryAt(library.files, command) !== undefined &&
    realTargetsOf(library, path).some((host) => !arrivalOf(library, host, path).miss)
  );
}

function listing(library: Library, { installed: { plugin, skillList } }: Stray, path: string): Fix[] {
  const last = skillList?.node.kind === 'list' ? skillList.node.items.at(-1) : undefined;
  if (!skillList || !last) return [];
  const { text } = library.files.read(skillList.file);
  const before = text.slice(text.lastIndexOf('\n', last.span.start) + 1, last.span.start);
  const added = spellPath(plugin.folder, dirname(path));
  const edit = {
    span: { start: last.span.end, end: last.span.end },
    text: `,${before.trim() === '' ? lineEndOf(text) + before : ' '}${JSON.stringify(added)}`,
  };
  return [unsafeFix(`Add ${quote(added, 200)} to "skills"`, editFile(skillList.file, edit))];
}

function moving(library: Library, { installed: { plugin, scanned } }: Stray, path: string, name: string): Fix[] {
  const [folder, root] = [dirname(path), child(plugin.folder, 'skills')];
  const to = child(root, nameFault(name) ? basename(folder) : name);
  if (!scanned.includes(root) || isInside(folder, to) || entryAt(library.files, to)) return [];
  return [unsafeFix(`Move it to ${relative(plugin.folder, to)}`, { kind: 'move', file: folder, to })];
}
