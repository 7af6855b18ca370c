import { child } from '../../base/paths.js';
import { AGENT_PLUGIN, isAgentPlugin, MISPLACED_MARKETPLACE, manifestOwnerOf } from '../../documents/plugin-files.js';
import { codex } from '../../hosts/assistants/codex/index.js';
import { CODEX_MARKETPLACE } from '../../hosts/plugins/codex.js';
import { isEmpty, manifestAt, marketplaceOn } from '../../project/plugins.js';
import { defineRule, type RuleContext, unsafeFix } from '../rule.js';
import { exampleSkill } from '../skills/examples.js';
import { FILE_START } from '../skills/reporting.js';
import { exampleManifest } from './examples.js';
import { reportFaults } from './faults.js';
import { isSamplePlugin } from './samples.js';

export const invalidManifest = defineRule({
  id: 'invalid-manifest',
  severity: 'error',
  summary: 'A host refuses a plugin or a whole marketplace because of its manifest.',
  why: 'One value of the wrong type, or a path without `./`, and none of the skills arrives. So does a broken hook that guards permissions, or a marketplace in `.codex-plugin`. Only what stops an install is reported: a missing author or README is not. A manifest among samples or test data is left alone, and one without skills that lies around listed plugins and is not listed itself is info. So is a marketplace below one of the same name or within a plugin that another lists, and a manifest among the skills of a listed plugin.',
  example: {
    bad: exampleManifest({ skills: 'skills' }) + exampleSkill(),
    good: exampleManifest({ skills: './skills' }) + exampleSkill(),
  },
  kinds: ['manifest', 'hooks'],
  file(context) {
    const { library, path, report } = context;
    const owner = manifestOwnerOf(path);
    if (owner !== undefined && path === child(owner, MISPLACED_MARKETPLACE)) return reportMisplaced(context, owner);
    const isBlank = owner !== undefined && child(owner, AGENT_PLUGIN) !== path && isEmpty(manifestAt(library, path));
    if (!isBlank) reportFaults(context, 'invalid');
    else if (!isSamplePlugin(library, owner))
      report({ span: FILE_START, message: 'The manifest is empty, and no host installs from it' });
  },
  unreadable({ library, path, report }, problem) {
    const owner = manifestOwnerOf(path);
    if (problem !== 'not-utf8' || owner === undefined || isSamplePlugin(library, owner)) return;
    if (child(owner, AGENT_PLUGIN) !== path || isAgentPlugin(manifestAt(library, path)))
      report({ span: FILE_START, message: 'The manifest is not valid UTF-8, so hosts refuse or misread it' });
  },
});

function reportMisplaced({ library, path, report }: RuleContext, top: string): void {
  if (library.hosts?.includes(codex.id) === false || marketplaceOn(library, codex, top) || isSamplePlugin(library, top))
    return;
  report({
    span: FILE_START,
    message: `Codex finds no marketplace here: it belongs in ${CODEX_MARKETPLACE}`,
    hosts: [codex.id],
    fixes: [
      unsafeFix(`Move it to ${CODEX_MARKETPLACE}`, { kind: 'move', file: path, to: child(top, CODEX_MARKETPLACE) }),
    ],
  });
}
