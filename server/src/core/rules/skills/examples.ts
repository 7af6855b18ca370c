// Parts of the rules' examples, in the notation of ../fixture.ts.

interface Parts {
  readonly folder?: string;
  readonly name?: string;
  readonly description?: string;
  /** More header lines. */
  readonly keys?: string;
  readonly body?: string;
}

export function exampleSkill({
  folder = 'skills/pdf',
  name = folder.slice(folder.lastIndexOf('/') + 1),
  description = 'Fills in PDF forms.',
  keys,
  body = 'Fill in each field.',
}: Parts = {}): string {
  return `=== ${folder}/SKILL.md\n---\nname: ${name}\ndescription: ${description}\n${keys ? `${keys}\n` : ''}---\n${body}\n`;
}

/** A bundle beside the skill `pdf`. */
export function exampleBundle(text: string): string {
  return `=== skills/bundles/office.yaml\n${text}\n${exampleSkill()}`;
}
