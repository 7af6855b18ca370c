// The names by which a host calls skills, subagents and commands.

import { dirname } from '../../base/paths.js';
import { touches } from '../../base/text.js';
import {
  type Callable,
  callablesNear,
  callablesOf,
  pluginsKnownAt,
  qualifiedCallablesOf,
} from '../../index/called-names.js';
import { skillAt } from '../../index/skills.js';
import type { Library } from '../../project/library.js';
import { pluginsAround } from '../../project/plugins.js';
import { callingKeyOf } from '../called-mentions.js';
import { describeSkill } from '../descriptions.js';
import { lineAround, narrow, type Suggestion, tailOf } from './suggestion.js';

/** After `plugin:` anywhere, and in a skill's `agent` and a subagent's `skills`. */
export function calledCompletions(library: Library, file: string, offset: number): Suggestion[] {
  const { before, after } = lineAround(library.files.read(file).text, offset);
  const typed = tailOf(before, /[\w:-]/);
  const kind = kindWantedAt(library, file, offset - typed.length);
  const plugins = pluginsKnownAt(library, file);
  const named = typed.includes(':') ? plugins.get(typed.slice(0, typed.indexOf(':'))) : undefined;
  if (!kind && !named) return [];

  const qualified = (named ? [named] : [...plugins.values()]).flatMap((plugin) =>
    qualifiedCallablesOf(library, plugin),
  );
  // A plugin's part has its plugin's name, even inside that plugin.
  const own = new Set(
    pluginsAround(library, dirname(file)).flatMap(({ key }) => callablesOf(library, key).map(({ path }) => path)),
  );
  const bare = named ? [] : callablesNear(library, file).filter((one) => !own.has(one.path));
  const offered = [...bare, ...qualified].filter(
    (one) => !one.isAlias && one.path !== file && (kind ?? one.kind) === one.kind,
  );
  const byName = new Map(offered.map((one) => [one.name, one]));
  const span = { start: offset - typed.length, end: offset + (/^[\w-]*/.exec(after)?.[0].length ?? 0) };
  return narrow(byName.keys(), typed).map((label) => {
    const { kind: found, path } = byName.get(label) as Callable;
    const isSkill = found === 'skill';
    const documentation = isSkill ? describeSkill(library, path) : undefined;
    return { label, kind: isSkill ? 'skill' : 'value', span, text: label, detail: found, documentation };
  });
}

/** By the text, since a half-typed value may not parse. */
function kindWantedAt(library: Library, file: string, offset: number): Callable['kind'] | undefined {
  const content = skillAt(library, file).header?.content;
  const calling = content && touches(content, offset) ? callingKeyOf(library, file) : undefined;
  const written = library.files.read(file).text.slice(content?.start, offset);
  const isInValue =
    calling && new RegExp(`(^|\\n)${calling.key}:( [^\\n]*|\\r?(\\n *- [^\\n]*)+)$`).test(written.slice(-4000));
  return isInValue ? calling.kind : undefined;
}
