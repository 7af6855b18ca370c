/** A skill with one resource and these cases, for a rule's page. */
export function withCases(...cases: string[]): string {
  return `=== skills/pdf/SKILL.md
---
name: pdf
description: Fills in PDF forms. Use when the user supplies one.
---
Look up each field in [fields](references/fields.md).
=== skills/pdf/references/fields.md
Dates are written day first.
=== skills/pdf/evals/trigger-evals.json
[
  ${cases.join(',\n  ')}
]
`;
}
