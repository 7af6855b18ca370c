import type { Rule } from '../rule.js';
import { bodyTooLong } from './body/body-too-long.js';
import { emptyBody } from './body/empty-body.js';
import { rewrittenBody } from './body/rewritten-body.js';
import { shiftedArgument } from './body/shifted-argument.js';
import { unportablePath } from './body/unportable-path.js';
import { unsetVariable } from './body/unset-variable.js';
import { bundleCycle } from './bundles/bundle-cycle.js';
import { emptyBundle } from './bundles/empty-bundle.js';
import { hiddenMembers } from './bundles/hidden-members.js';
import { repeatedMember } from './bundles/repeated-member.js';
import { undiscoveredBundle } from './bundles/undiscovered-bundle.js';
import { unknownMember } from './bundles/unknown-member.js';
import { byteOrderMark } from './files/byte-order-mark.js';
import { crlfScript } from './files/crlf-script.js';
import { flattenedSymlink } from './files/flattened-symlink.js';
import { invalidEncoding } from './files/invalid-encoding.js';
import { invalidOpenaiYaml } from './files/invalid-openai-yaml.js';
import { undiscoveredSkill } from './files/undiscovered-skill.js';
import { unreadableFile } from './files/unreadable-file.js';
import { commentInValue } from './header/comment-in-value.js';
import { dashesInValue } from './header/dashes-in-value.js';
import { descriptionTooLong } from './header/description-too-long.js';
import { duplicateKey } from './header/duplicate-key.js';
import { hiddenTriggers } from './header/hidden-triggers.js';
import { ignoredKey } from './header/ignored-key.js';
import { invalidField } from './header/invalid-field.js';
import { invalidName } from './header/invalid-name.js';
import { invalidYaml } from './header/invalid-yaml.js';
import { misreadSpacing } from './header/misread-spacing.js';
import { misreadValue } from './header/misread-value.js';
import { missingField } from './header/missing-field.js';
import { missingFrontmatter } from './header/missing-frontmatter.js';
import { misspelledKey } from './header/misspelled-key.js';
import { nameFolderMismatch } from './header/name-folder-mismatch.js';
import { placeholderDescription } from './header/placeholder-description.js';
import { refusedByHost } from './header/refused-by-host.js';
import { retypedValue } from './header/retyped-value.js';
import { unknownKey } from './header/unknown-key.js';
import { vagueDescription } from './header/vague-description.js';
import { backslashPath } from './references/backslash-path.js';
import { misplacedResource } from './references/misplaced-resource.js';
import { missingAnchor } from './references/missing-anchor.js';
import { missingReference } from './references/missing-reference.js';
import { outsideReference } from './references/outside-reference.js';
import { scriptNotExecutable } from './references/script-not-executable.js';
import { unknownPluginSkill } from './references/unknown-plugin-skill.js';
import { unusedResource } from './references/unused-resource.js';
import { escapingSymlink } from './safety/escaping-symlink.js';
import { exposedCredential } from './safety/exposed-credential.js';
import { invisibleCharacter } from './safety/invisible-character.js';
import { brokenDependency } from './sets/broken-dependency.js';
import { catalogOverflow } from './sets/catalog-overflow.js';
import { descriptionCut } from './sets/description-cut.js';
import { driftedMirror } from './sets/drifted-mirror.js';
import { nameCollision } from './sets/name-collision.js';
import { similarDescriptions } from './sets/similar-descriptions.js';
import { abortingCommand } from './settings/aborting-command.js';
import { builtInName } from './settings/built-in-name.js';
import { ineffectiveKey } from './settings/ineffective-key.js';
import { unavailableTool } from './settings/unavailable-tool.js';
import { unmatchedPermission } from './settings/unmatched-permission.js';

export const skillRules: readonly Rule[] = [
  bodyTooLong,
  emptyBody,
  rewrittenBody,
  shiftedArgument,
  unportablePath,
  unsetVariable,
  bundleCycle,
  emptyBundle,
  hiddenMembers,
  repeatedMember,
  undiscoveredBundle,
  unknownMember,
  byteOrderMark,
  crlfScript,
  flattenedSymlink,
  invalidEncoding,
  invalidOpenaiYaml,
  undiscoveredSkill,
  unreadableFile,
  commentInValue,
  dashesInValue,
  descriptionTooLong,
  duplicateKey,
  hiddenTriggers,
  ignoredKey,
  invalidField,
  invalidName,
  invalidYaml,
  misreadSpacing,
  misreadValue,
  missingField,
  missingFrontmatter,
  misspelledKey,
  nameFolderMismatch,
  placeholderDescription,
  refusedByHost,
  retypedValue,
  unknownKey,
  vagueDescription,
  backslashPath,
  misplacedResource,
  missingAnchor,
  missingReference,
  outsideReference,
  scriptNotExecutable,
  unknownPluginSkill,
  unusedResource,
  escapingSymlink,
  exposedCredential,
  invisibleCharacter,
  brokenDependency,
  catalogOverflow,
  descriptionCut,
  driftedMirror,
  nameCollision,
  similarDescriptions,
  abortingCommand,
  builtInName,
  ineffectiveKey,
  unavailableTool,
  unmatchedPermission,
];
