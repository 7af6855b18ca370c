// The specification's text, with the reference catalog and the activation tool that its guide for clients suggests.
import { parseHeader } from '../documents/header.js';
import { scalarAt, toValue } from '../documents/yaml-tree.js';
import type { Host } from './host.js';
import { entryFor, toolOfStrings, xmlEscaper } from './parts/catalog.js';
import { skipped, whyNoHeader } from './parts/header-block.js';

const escapeXml = xmlEscaper(`&<>"'`, '&#x27;');

export const spec: Host = {
  id: 'spec',
  title: 'Specification',
  version: 'skills-ref 0.1.1',
  keys: ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'],
  discovery: {
    folders: [],
    userFolders: [],
    impliedBy: [],
    fileNames: ['SKILL.md'],
    depth: 6,
    findsNestedSkills: false,
    findsDotFolders: true,
    followsLinkedFile: true,
  },
  collision: 'first',

  read(file) {
    const header = parseHeader(file.text);
    if (!header?.closer) return skipped(file, whyNoHeader(file.text));
    const [name, description] = ['name', 'description'].map((key) => scalarAt(header.root, key)?.text.trim());
    if (!name || !description) {
      const key = name ? 'description' : 'name';
      return skipped(file, { cause: 'missing-field', key, message: `it has no ${key}` });
    }
    const fields = toValue(header.root) as Record<string, unknown>;
    return {
      outcome: 'loaded',
      file,
      name,
      description,
      body: file.text.slice(header.bodyStart).trim(),
      fields,
      reasons: [],
    };
  },

  present(skills) {
    const entries = skills.map((skill) => {
      const fields = `<name>\n${escapeXml(skill.name)}\n</name>\n<description>\n${escapeXml(skill.description)}\n</description>`;
      return entryFor(skill, `<skill>\n${fields}\n<location>\n${skill.file.path}\n</location>\n</skill>`);
    });
    const tool = toolOfStrings('activate_skill', 'Loads the instructions of a skill.', { name: 'The skill to load.' });
    return {
      catalog: ['<available_skills>', ...entries.map(({ text }) => text), '</available_skills>'].join('\n'),
      catalogRole: 'system',
      restated: [tool.description],
      entries,
      tools: [tool],
      notes: [],
      activationCall: ({ name }) => ({ name: tool.name, input: { name } }),
      call({ input }) {
        const skill = skills.find(({ name }) => name === input.name);
        if (!skill) return { text: 'No skill has that name.', isError: true };
        const text = `<skill_content name="${skill.name}">\n${skill.body}\n</skill_content>`;
        return { text, effect: { kind: 'activate', skill } };
      },
    };
  },
};
