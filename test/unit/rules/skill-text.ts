import { safeChanges } from '../../../server/src/core/rules/fixing.js';
import { openFixture } from '../../support/fixture.js';

export const PDF = 'skills/pdf/SKILL.md';

/** The skill `pdf` with these header lines after its name. */
export function withHeader(lines: string, folder = 'skills/pdf') {
  return `=== ${folder}/SKILL.md\n---\nname: pdf\n${lines}\n---\nFill in each field.\n`;
}

export function withBody(body: string, folder = 'skills/pdf') {
  return `=== ${folder}/SKILL.md\n---\nname: pdf\ndescription: Fills in PDF forms.\n---\n${body}\n`;
}

/** Each finding as "severity rule: the text that it marks". */
export function marked(fixture: string, hosts?: string[]) {
  const { library, findings } = openFixture(fixture, { hosts });
  return findings().map(
    ({ severity, rule, file, span }) =>
      `${severity} ${rule}: ${library.files.read(file).text.slice(span.start, span.end)}`,
  );
}

export function findingsIn(fixture: string, hosts?: string[]) {
  return openFixture(fixture, { hosts }).findings();
}

/** The project after the first finding's fix of that title, or its first fix. */
export function afterFix(fixture: string, { title, hosts }: { title?: RegExp; hosts?: string[] } = {}) {
  const project = openFixture(fixture, { hosts });
  const fix = project.findings()[0].fixes.find((fix) => title?.test(fix.title) ?? true)!;
  project.apply(fix.changes);
  return { ...project, isSafe: fix.isSafe };
}

/** What `--fix` does, and how many rounds changed something. */
export function fixSafely(project: ReturnType<typeof openFixture>) {
  for (let rounds = 0; rounds < 10; rounds++) {
    const { changes } = safeChanges(project.findings());
    if (changes.length === 0) return rounds;
    project.apply(changes);
  }
  throw new Error('The fixes never settle');
}
