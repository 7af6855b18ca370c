// The least that any checker in Node must do: start, walk the folder and read the skills' Markdown as text.
const { readdirSync, readFileSync } = require('node:fs');

function visit(folder, isInSkill) {
  const entries = readdirSync(folder, { withFileTypes: true });
  const isSkill = isInSkill || entries.some(({ name }) => name === 'SKILL.md');
  for (const entry of entries) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) visit(path, isSkill);
    else if (isSkill && entry.isFile() && entry.name.endsWith('.md')) readFileSync(path, 'utf8');
  }
}

visit('.', false);
