import type { Rule } from '../rule.js';
import { bodyCut } from './body-cut.js';
import { brokenPluginPath } from './broken-plugin-path.js';
import { hiddenFromModel } from './hidden-from-model.js';
import { invalidManifest } from './invalid-manifest.js';
import { missingHookScript } from './missing-hook-script.js';
import { shadowedByCommand } from './shadowed-by-command.js';
import { unavailableSkill } from './unavailable-skill.js';
import { unknownSubagent } from './unknown-subagent.js';
import { unlistedPlugin } from './unlisted-plugin.js';
import { unreplacedPlaceholder } from './unreplaced-placeholder.js';
import { unshippedSkill } from './unshipped-skill.js';
import { versionMismatch } from './version-mismatch.js';
import { wrongInstallCommand } from './wrong-install-command.js';

export const pluginRules: readonly Rule[] = [
  bodyCut,
  brokenPluginPath,
  hiddenFromModel,
  invalidManifest,
  missingHookScript,
  shadowedByCommand,
  unavailableSkill,
  unknownSubagent,
  unlistedPlugin,
  unreplacedPlaceholder,
  unshippedSkill,
  versionMismatch,
  wrongInstallCommand,
];
