// The notation for several files in one string, shared by the rules' examples and the tests:
//   === skills/pdf/SKILL.md        starts a file
//   === scripts/run.sh executable  with a fact: executable, bom, crlf or latin1
//   === .claude/skills -> ../skills  is a symlink

export interface FixtureFile {
  readonly path: string;
  readonly text: string;
  readonly fact?: string;
  readonly linkTarget?: string;
}

export function parseFixture(fixture: string): FixtureFile[] {
  return fixture
    .split(/^=== /m)
    .slice(1)
    .map((part) => {
      const [title = '', ...lines] = part.split('\n');
      const [, path = '', linkTarget, fact] = /^(.*?)(?: -> (.*)| (executable|bom|crlf|latin1))?$/.exec(title) ?? [];
      return { path, text: lines.join('\n'), fact, linkTarget };
    });
}
