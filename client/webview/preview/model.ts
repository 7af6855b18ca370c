// The tab that shows what the model is sent.
import type { PreviewedSkill } from '../../../server/src/core/views/preview.js';
import type { PreviewData } from '../../src/views/messages.js';
import { type Child, h } from '../shared/dom.js';
import { estimate, estimateNote, fateBadge, type Send } from '../shared/verdicts.js';
import { markChanges, markRestated, type Piece } from './marks.js';

const LEGEND = {
  added: 'added by the host',
  removed: 'written, but not sent',
  restated: "the host's prose, restated",
} as const;

export function legend(): Child {
  return (['added', 'removed', 'restated'] as const).map((mark) => marked({ text: LEGEND[mark], mark }));
}

export function modelSections(data: PreviewData, showsChanges: boolean, send: Send): Child {
  const { focus, isOneSkill, skills } = data;
  const onchange = (event: Event) =>
    send({ kind: 'choose', choices: { focus: (event.target as HTMLSelectElement).value } });
  const choices = skills.map(({ path, name }) => h('option', { value: path, selected: path === focus?.path }, name));
  const pick = !isOneSkill && h('select', { id: 'focus', 'aria-label': 'Skill', onchange }, choices);
  return [
    isOneSkill && focus ? entrySection(data, focus, showsChanges) : catalogSection(data),
    toolsSection(data),
    focus && activationSection(data, focus, showsChanges, pick),
  ];
}

/** The field for arguments stays outside what is redrawn, so this is the part below it. */
export function invocationResult({ focus, restated }: PreviewData, showsChanges: boolean): Child {
  const shown =
    focus?.invocation !== undefined && sent(focus.invocation, restated, showsChanges ? focus.written.body : undefined);
  return [shown, estimateNote()];
}

function entrySection(data: PreviewData, skill: PreviewedSkill, showsChanges: boolean): Child {
  const { entry, written, tokens } = skill;
  const squash = (text: string) => text.trim().replace(/\s+/g, ' ');
  const change = (label: string, before: string, after: string) =>
    showsChanges &&
    squash(before) !== squash(after) &&
    h('p', { class: 'change' }, h('b', {}, label), ' ', markChanges(before, after).map(marked));
  return [
    heading('Catalog entry', tokens && `${estimate(tokens.always)} tokens on every request`, fateBadge(skill)),
    entry?.text
      ? [
          sent(entry.text, data.restated),
          change('Name', written.name, skill.name),
          change('Description', written.description, entry.shownDescription),
        ]
      : h('p', { class: 'muted' }, whyNoEntry(data, skill)),
    data.catalog &&
      h(
        'details',
        { id: 'catalog' },
        h(
          'summary',
          { id: 'catalog-summary' },
          'The whole catalog ',
          h('span', { class: 'muted' }, `${estimate(data.tokens.catalog)} tokens`),
        ),
        sent(data.catalog, data.restated),
      ),
  ];
}

function whyNoEntry({ host, catalog }: PreviewData, { entry, shadowedBy, hiddenBecause }: PreviewedSkill): string {
  if (shadowedBy) return 'None: another skill of this name takes its place.';
  if (!entry) return `None: ${host.title} does not load this skill.`;
  if (hiddenBecause) return `The model is not told of this skill: ${hiddenBecause}.`;
  return catalog ? 'None: the skill is left out of the catalog.' : `None: ${host.title} shows the model no catalog.`;
}

function catalogSection({ catalog, restated, tokens, host }: PreviewData): Child {
  return [
    heading('Catalog', `${estimate(tokens.catalog)} tokens on every request`),
    catalog ? sent(catalog, restated) : h('p', { class: 'muted' }, `${host.title} shows the model no catalog.`),
  ];
}

function toolsSection({ tools, tokens, restated }: PreviewData): Child {
  if (tools.length === 0) return [];
  const rows = tools.map(({ name, description, parameters }) => {
    const signature = `${name}(${Object.keys(parameters.properties ?? {}).join(', ')})`;
    return h(
      'details',
      { id: `tool-${name}` },
      h('summary', { id: `tool-${name}-summary` }, h('code', {}, signature)),
      sent(`${description}\n\n${JSON.stringify(parameters, null, 2)}`, restated),
    );
  });
  return [heading('Tools', `${estimate(tokens.tools)} tokens on every request`), rows];
}

function activationSection(data: PreviewData, skill: PreviewedSkill, showsChanges: boolean, pick: Child): Child {
  const { call, activation, tokens, written } = skill;
  if (!call || activation === undefined) {
    return pick && [heading('Activation', undefined, pick), h('p', { class: 'muted' }, whyNoEntry(data, skill))];
  }
  return [
    heading('Activation', tokens && `${estimate(tokens.onActivation)} tokens when it is used`, pick),
    h(
      'p',
      { class: 'muted' },
      'The model calls ',
      h('code', {}, `${call.name}(${JSON.stringify(call.input)})`),
      ' and gets:',
    ),
    sent(activation, data.restated, showsChanges ? written.body : undefined),
  ];
}

function heading(title: string, cost: string | undefined, extra?: Child): HTMLElement {
  return h('div', { class: 'row section' }, h('h2', {}, title), extra, h('span', { class: 'muted small cost' }, cost));
}

function sent(text: string, restated: readonly string[], written?: string): HTMLElement {
  const pieces = written === undefined ? [{ text }] : markChanges(written, text);
  return h('pre', { class: 'sent' }, markRestated(pieces, restated).map(marked));
}

function marked({ text, mark }: Piece): Child {
  if (!mark) return text;
  return h(
    ({ added: 'ins', removed: 'del', restated: 'i' } as const)[mark],
    { class: mark, title: LEGEND[mark] },
    text,
  );
}
