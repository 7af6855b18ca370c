// What it takes to describe a host. Diagnostics, the table, the preview and activation runs all go through this.
import type { Files, TextFile } from '../base/files.js';
import type { Span } from '../base/text.js';
import type { JsonSchema } from '../documents/schemas/schema.js';
import type { PluginSupport } from './plugins/support.js';

export interface Host {
  readonly id: string;
  readonly title: string;
  /** The program and version that this description follows, such as "strands-agents 1.62.0". */
  readonly version: string;
  /** The parts that rest on reading source or documentation, where no real program could be compared. */
  readonly unproven?: string;
  /** It is known from its documentation alone, so nothing is held against a skill that is not meant for it. */
  readonly isOnlyDocumented?: boolean;
  /** The host's own settings by name, each with a `description` and a `default`. */
  readonly options?: Readonly<Record<string, JsonSchema>>;
  /** Options of earlier versions, which skillglass.yaml may still set, each with why it has no effect. */
  readonly retiredOptions?: Readonly<Record<string, string>>;
  /** The header keys that have an effect here. */
  readonly keys: readonly string[];
  readonly discovery: Discovery;
  readonly plugins?: PluginSupport;
  /** Which of two skills with one name is kept, in the order of loading. `both` lists them both. */
  readonly collision: 'first' | 'last' | 'both';
  /** A skill that is kept from the model takes no namesake's place in the catalog. */
  readonly listsPastHidden?: boolean;
  /** The host gets one skill's folder and nothing around it. */
  readonly installsAlone?: boolean;
  /** What it installs is never executable. */
  readonly dropsModes?: boolean;
  /** It copies skills from a repository for other hosts to read. */
  readonly isInstaller?: boolean;
  /** The host has bundles of its own, and so is the one on which a bundle is shown by default. */
  readonly readsBundles?: boolean;
  /** What the host rewrites in a body. */
  readonly placeholders?: readonly Placeholder[];
  readonly commands?: BuiltInCommands;
  /** The host has no model that chooses among skills, so activation cannot be tested on it. */
  readonly hasNoModel?: boolean;
  read(skill: SkillFile, context: HostContext): Reading;
  /** `skills` are in the order of loading, and collisions are already settled. */
  present(skills: readonly LoadedSkill[], context: PresentContext): HostView;
}

export interface Discovery {
  /** Project folders that the host scans by itself, in the order of loading. */
  readonly folders: readonly string[];
  /** The same under the user's home folder. */
  readonly userFolders: readonly string[];
  /** Whether user folders load before the project's. With `collision`, this decides who shadows whom. */
  readonly loadsUserFirst?: boolean;
  /** The folders that mark a skill as meant for this host, such as `.claude/skills`. */
  readonly impliedBy: readonly string[];
  /** The folders that it shares with other hosts. A skill there will meet it, although it may be meant for another. */
  readonly presumedBy?: readonly string[];
  /** Code can hand it any other folder, so a skill in another host's folder is not out of its reach. */
  readonly takesAnyFolder?: boolean;
  readonly fileNames: readonly string[];
  /** How many levels below a root a skill's folder may lie: 1 for direct children. */
  readonly depth: number;
  /** A skill file directly in the root makes the root itself a skill. */
  readonly findsRootSkill?: boolean;
  /** Such a file also ends the scan. */
  readonly stopsAtRootSkill?: boolean;
  /** Within one root, folders load from Z to A. */
  readonly readsRootBackwards?: boolean;
  readonly findsNestedSkills: boolean;
  readonly findsDotFolders: boolean;
  /** Those of `folders` in which it finds them all the same. */
  readonly findsDotFoldersIn?: readonly string[];
  readonly followsLinkedFile: boolean;
  /** In a project, it skips a linked folder whose target lies outside the folder that it scans. */
  readonly refusesLinksOut?: boolean;
  /** For an installer, in place of all the above: the skill files that it finds in a repository, in its order. */
  search?(project: string, context: HostContext): readonly string[];
}

/** The host's own slash commands, where skills are slash commands too. */
export interface BuiltInCommands {
  /** Which of the two `/name` runs. */
  readonly winner: 'skill' | 'command';
  /** The command that each name or alias stands for. */
  readonly names: ReadonlyMap<string, string>;
}

export interface Placeholder {
  /** As an author types it, such as `${CLAUDE_SKILL_DIR}`. */
  readonly text: string;
  readonly meaning: string;
  readonly isSkillFolder?: boolean;
}

export interface SkillFile extends TextFile {
  readonly path: string;
  readonly folder: string;
  /** The plugin through which it arrives. `isNamedDirectly` is for a skill whose own folder a manifest names. */
  readonly plugin?: {
    readonly name: string;
    readonly folder: string;
    readonly isNamedDirectly: boolean;
    readonly isPortable?: boolean;
  };
  /** Where a host on this machine found it. Elsewhere a skill counts as the project's. */
  readonly origin?: Origin;
}

export interface Origin {
  readonly scope: Scope;
  /** The folder that was scanned, outside a plugin. */
  readonly root?: string;
  /** The same for folders whose skills the catalog sorts together. */
  readonly group?: string;
}

/** `managed` is an administrator's folder, and `custom` one that a setting or a variable adds. */
export type Scope = 'managed' | 'project' | 'user' | 'plugin' | 'custom';

/** Something on a user's machine that stands in a skill's way. */
export interface Obstacle {
  /** A clause that names no host and has no full stop. */
  readonly message: string;
  readonly file?: string;
  readonly span?: Span;
  /** What to do about it, as a sentence. */
  readonly remedy?: string;
}

/** What a setting does to a skill. One that is `denied` is listed, and a call to it is refused. */
export interface Switch extends Obstacle {
  readonly effect: 'off' | 'hidden' | 'name-only' | 'denied';
}

/** What a user's settings say of the catalog, beyond the host's options. */
export interface CatalogSettings {
  /** In the unit of the host's budget. */
  readonly limit?: number;
  /** It was set among a settings file's variables, whose values are never shown. */
  readonly isLimitPrivate?: boolean;
  readonly mostEntryCharacters?: number;
  /** These three are about the host's own skills. */
  readonly isWithoutBundled?: boolean;
  readonly bundledSwitches?: ReadonlyMap<string, Switch['effect'] | undefined>;
  readonly bundledRoot?: string;
}

export interface HostContext {
  /** During a model run, this shows only the files that may leave the machine. */
  readonly files: Files;
  /** Every option of the host, with defaults filled in. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly catalog?: CatalogSettings;
}

export interface PresentContext extends HostContext {
  readonly workingFolder: string;
  /** The instructions of the selected bundles, parent before child. */
  readonly bundleInstructions: readonly string[];
  /** When a bundle is selected: the names of the skills in its root that were not selected. */
  readonly outsideBundles?: readonly string[];
  /** The skills that lost a collision, in the order of loading. */
  readonly shadowed?: readonly LoadedSkill[];
}

export type Reading = LoadedSkill | RefusedSkill;

export interface LoadedSkill {
  readonly outcome: 'loaded';
  readonly file: SkillFile;
  /** What the host lists and looks up the skill by. */
  readonly name: string;
  /** After reading, before any escaping or catalog budget. */
  readonly description: string;
  /** Where a catalog shows more than the description: all that it would show if nothing were cut. */
  readonly catalogDescription?: string;
  readonly body: string;
  /** The header as the host parsed it. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** The model is not told of the skill, and why. */
  readonly hiddenBecause?: string;
  /** A setting of this machine that bears on it, short of switching it off. */
  readonly setting?: Switch;
  /** It is in the set as a rival of those that the user asked about, and notes leave it out. */
  readonly isUnselected?: boolean;
  /** Ways in which the host departs from what was written, with their causes. */
  readonly reasons: readonly Reason[];
}

export interface RefusedSkill {
  /** `fatal` takes the whole set down. */
  readonly outcome: 'skipped' | 'fatal';
  readonly file: SkillFile;
  readonly reasons: readonly Reason[];
}

/** Causes are shared between hosts, so that those which agree share one diagnostic and other rules can claim it. */
export type Cause =
  | 'unreadable'
  | 'encoding'
  | 'bom'
  | 'line-ends'
  | 'no-header'
  | 'text-before-header'
  | 'unclosed-header'
  | 'delimiter-spacing'
  | 'dashes-in-value'
  | 'invalid-yaml'
  | 'duplicate-key'
  | 'comment-in-value'
  | 'missing-field'
  | 'wrong-type'
  | 'unknown-key'
  | 'ignored-key'
  | 'invalid-name'
  | 'reserved-name'
  | 'name-folder-mismatch'
  | 'too-long'
  | 'angle-brackets'
  | 'empty-body'
  | 'contents'
  /** The host cuts the description, whatever its neighbours. */
  | 'cut'
  /** The host cuts the text that a user calls for by name. */
  | 'body-cut'
  /** The skill needs a file outside its folder, which the host does not take along. */
  | 'left-behind'
  | 'unknown-platform'
  /** The host's own options leave the skill out, as the user meant them to. */
  | 'filtered-out'
  | 'misread'
  // The rest come of where the skill lies, not of its text.
  | 'file-name'
  | 'not-found'
  | 'not-shipped'
  | 'refused-plugin'
  | 'shadowed'
  // These three, of a host's settings on this machine.
  | 'switched-off'
  | 'plugin-disabled'
  | 'plugin-not-installed'
  /** It is not there for this host: a mirror for another, a sample, or a skill that its plugin keeps back. */
  | 'elsewhere';

export interface Reason {
  readonly cause: Cause;
  /** The header key at fault. */
  readonly key?: string;
  /** A clause that names no host and has no full stop: "the file starts with a byte order mark". */
  readonly message: string;
}

/** All that a model gets from a host for one set of skills. */
export interface HostView {
  /** Empty on a host that shows none. */
  readonly catalog: string;
  /** Where the host puts the catalog in a request. */
  readonly catalogRole: 'system' | 'user';
  /** The parts of `catalog`, `tools` and results that are the host's fixed prose, restated in our words. */
  readonly restated: readonly string[];
  /** One for each skill given, in catalog order. */
  readonly entries: readonly CatalogEntry[];
  readonly budget?: { readonly limit: number; readonly used: number; readonly unit: 'characters' | 'tokens' };
  readonly tools: readonly Tool[];
  /** What the author should know of this set here, as whole sentences. */
  readonly notes: readonly string[];
  /** Set when the skills cannot load together, such as a dependency cycle under a strict option. */
  readonly failure?: string;
  /** The call with which a model activates the skill. */
  activationCall(skill: LoadedSkill): ToolCall;
  /** Answers a call to one of `tools`, whatever its arguments. It never throws, and runs nothing. */
  call(call: ToolCall): ToolOutcome;
  /** What the model gets when the user names the skill, as in `/name args`. Absent where users cannot. */
  invoke?(skill: LoadedSkill, argumentText: string): string;
  /** The names that the host records as activated after these activations, in its order. Absent where it keeps none. */
  activatedAfter?(activations: readonly LoadedSkill[]): string[];
}

export interface CatalogEntry {
  readonly skill: LoadedSkill;
  /** The skill's own part of the catalog; empty when it is left out. */
  readonly text: string;
  /** `dropped` is for lack of budget; `never` means that the host, so configured, shows no descriptions. */
  readonly description: 'whole' | 'cut' | 'dropped' | 'never' | 'hidden';
  /** The description as far as the model sees it, unescaped. */
  readonly shownDescription: string;
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
}

export interface ToolCall {
  readonly name: string;
  readonly input: Readonly<Record<string, unknown>>;
}

export interface ToolOutcome {
  readonly text: string;
  readonly isError?: boolean;
  /** The host ends the whole run here, as Kestra does on a wrong guess. */
  readonly endsRun?: boolean;
  /** A user message that the host adds after the result. */
  readonly followUp?: string;
  readonly effect?: ToolEffect;
}

/** `path` is relative to the skill's folder. */
export type ToolEffect =
  | { readonly kind: 'activate'; readonly skill: LoadedSkill }
  | { readonly kind: 'read'; readonly skill: LoadedSkill; readonly path: string }
  | {
      /** The caller may run the script and answer with `format`. Otherwise the outcome's own text says that it was not run. */
      readonly kind: 'run';
      readonly skill: LoadedSkill;
      readonly path: string;
      readonly args: readonly string[];
      format(result: { stdout: string; stderr: string; exitCode: number }): string;
    };
