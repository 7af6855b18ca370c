import { expect, test } from 'vitest';
import { manifest } from '../plugins/fixtures.js';
import { findingsIn, withBody } from './skill-text.js';

export const inPlugin = (body: string) => manifest() + withBody(body);
export const inPage = (text: string) => `${withBody('[It](a.md)')}=== skills/pdf/a.md\n${text}\n`;
export const fenced = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;

export function seriousIn(fixture: string): string[] {
  return [...new Set(findingsIn(fixture).flatMap(({ severity, rule }) => (severity === 'info' ? [] : rule)))];
}

export function tellsApart(rule: string, rows: [harmless: string, faulty: string][], around = (text: string) => text) {
  test.each(rows)(`${rule} passes %j`, (harmless, faulty) => {
    expect(seriousIn(around(harmless))).toEqual([]);
    expect(seriousIn(around(faulty))).toEqual([rule]);
  });
}

export function onlyRemarks(rule: string, rows: [mild: string, serious: string][], around = (text: string) => text) {
  test.each(rows)(`${rule} only remarks on %j`, (mild, serious) => {
    expect(findingsIn(around(mild)).filter((found) => found.rule === rule)).toMatchObject([{ severity: 'info' }]);
    expect(seriousIn(around(serious))).toEqual([rule]);
  });
}
