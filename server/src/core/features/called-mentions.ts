// The names by which a host calls a skill, a subagent or a command, as mentions.

import { type Span, touches } from '../base/text.js';
import { membersOf } from '../documents/bundle.js';
import { entryOf, scalarAt, type YamlNode } from '../documents/yaml-tree.js';
import { type Callable, isSubagentFile, qualifiedNamesIn, resolveCalled } from '../index/called-names.js';
import { isSkillFile, skillAt } from '../index/skills.js';
import type { Library } from '../project/library.js';
import type { Mention } from './mentions.js';

/** The key of a file's header whose value calls by name: a skill's `agent`, or a subagent's `skills`. */
export function callingKeyOf(library: Library, file: string): { key: string; kind: Callable['kind'] } | undefined {
  if (isSkillFile(library, file)) return { key: 'agent', kind: 'subagent' };
  return isSubagentFile(library, file) ? { key: 'skills', kind: 'skill' } : undefined;
}

export function calledMentions(library: Library, file: string): Mention[] {
  const { text } = library.files.read(file);
  const root = skillAt(library, file).header?.root;
  const calling = root && callingKeyOf(library, file);
  const value = calling && entryOf(root, calling.key)?.value;
  const mention = (written: string, span: Span, more: Partial<Mention>): Mention[] => {
    const called = resolveCalled(
      library,
      file,
      written,
      value && touches(value.span, span.start) ? calling.kind : undefined,
    );
    return called ? [{ span, subject: { kind: called.kind, path: called.path }, isCalled: true, ...more }] : [];
  };
  const qualified = qualifiedNamesIn(library, file).flatMap(({ plugin, pluginSpan, folders, name, span }) =>
    mention(`${plugin.name}:${folders}${name}`, span, { pluginSpan }),
  );
  const bare = membersOf(text, value)
    .filter(({ name }) => !name.includes(':'))
    .flatMap(({ name, span }) => mention(name, span, { scalar: scalarAround(value, span) }));
  const [declared] = calling?.kind === 'skill' ? membersOf(text, scalarAt(root, 'name')) : [];
  const declarations: Mention[] = declared
    ? [
        {
          span: declared.span,
          subject: { kind: 'subagent', path: file },
          scalar: scalarAt(root, 'name'),
          isDeclaration: true,
        },
      ]
    : [];
  return [...declarations, ...bare, ...qualified];
}

function scalarAround(value: YamlNode | undefined, { start }: Span) {
  return scalarAt(value?.kind === 'list' ? value.items.find((item) => touches(item.span, start)) : value);
}
