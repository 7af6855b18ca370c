export const INTRODUCTION =
  'Skills are local instructions for you to follow, each kept in a file called `SKILL.md`. The ones on offer are listed here. Every line gives a short path, and the table of skill roots turns the alias at its start into an absolute path on disk.';

/** Newer models get the same guidance from their base instructions instead of the catalog. */
export const GUIDANCE = `- What is on offer: the list above holds the skills of this session. Their text is on disk. To get a file's real path, replace the alias in the listed path with its value under \`### Skill roots\`.
- When to use one: you have to use a skill in any turn where the user names it (as \`$SkillName\` or in plain words) or where the task plainly fits its line above. If several are named, use each. A skill lasts for one turn, unless it is named again.
- If a named skill is not listed or cannot be read, mention that in a few words and carry on as well as you can.
- Using a skill, step by step:
  1) Once you have chosen a skill, work out the absolute path from its alias, open its \`SKILL.md\` yourself and read all of it before you start on the task. If the output is cut off or comes in pages, keep reading until the file ends.
  2) A relative path in \`SKILL.md\`, such as \`scripts/foo.py\`, starts from the folder of that \`SKILL.md\`. Look elsewhere only when it is not there.
  3) Where \`SKILL.md\` mentions further folders, \`references/\` for one, let it guide you to the files that this task calls for, and read each of those yourself before relying on it. Never hand the reading, summing up or interpreting of a skill to a subagent, though subagents may do the work itself if the skill permits.
  4) Run or adapt what is in \`scripts/\` rather than typing long code anew.
  5) Start from what is in \`assets/\` and from templates rather than from nothing.
- Several skills:
  - Pick as few as will cover the request, and say in which order you will apply them.
  - Tell the user in one line which skills you use and for what. If you pass over an obvious one, give the reason.
- Keeping the context small:
  - Be selective about which files you open, but read in full any instructions that you do open. Leave unrelated references, scripts and assets alone.
  - Do not follow long chains of links: keep to the files that \`SKILL.md\` itself points at, unless you are stuck.
  - Where there is a file for each framework, provider or field, open only the one that applies, and say which.
- If a skill does not work as written, because files are missing or its steps are unclear, explain the trouble, choose the next best way and go on.`;
