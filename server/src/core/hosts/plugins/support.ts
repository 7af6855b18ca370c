// What it takes to describe how a host installs plugins. Nothing here reads the text of a skill.
import type { Files } from '../../base/files.js';
import type { Span } from '../../base/text.js';
import type { YamlDocument, YamlNode } from '../../documents/yaml-tree.js';
import type { ScanRules } from './scan.js';

export interface PluginSupport {
  /** Relative to a plugin's folder. The host reads the first that is there. */
  readonly manifests: readonly string[];
  /** Relative to a marketplace's top, likewise. */
  readonly marketplaces: readonly string[];
  /** Those of both that are its own, and so mark a plugin as meant for it. The others it reads for want of these. */
  readonly impliedBy: readonly string[];
  /** For a host whose marketplace other programs read too: the words by which a README speaks of this one. */
  readonly offeredBy?: RegExp;
  /** It reads a plugin.json in the form of Agent Plugins before any other. */
  readonly readsAgentPlugins?: boolean;
  /** Namesakes in separate plugins all load, each as `plugin:skill`, where a skill otherwise has its bare name. */
  readonly prefixesOnlyNamesakes?: boolean;
  /** It clones a marketplace without its Git submodules. */
  readonly skipsSubmodules?: boolean;
  /** It has subagents and commands, of which we know only that their files in `agents/` and `commands/` name them. */
  readonly hasNamedParts?: boolean;
  readMarketplace?(marketplace: Manifest, top: string, files: Files): Marketplace;
  install(source: PluginSource): PluginContents;
}

/** Any JSON file of a plugin or marketplace. */
export interface Manifest extends YamlDocument {
  readonly path: string;
  readonly hasBom: boolean;
}

export interface Marketplace {
  /** Those that stop the whole marketplace. */
  readonly faults: readonly PluginFault[];
  readonly entries: readonly MarketplaceEntry[];
}

export interface MarketplaceEntry {
  readonly file: string;
  readonly top: string;
  readonly node: YamlNode;
  readonly name: string;
  /** Undefined for a plugin that is fetched from elsewhere. */
  readonly folder: string | undefined;
  readonly faults: readonly PluginFault[];
}

/** It has a manifest, an entry or both. */
export interface PluginSource {
  readonly folder: string;
  readonly manifest: Manifest | undefined;
  readonly entry: MarketplaceEntry | undefined;
  readonly files: Files;
  readManifest(path: string): Manifest;
}

export interface PluginContents {
  /** As the host knows the plugin. */
  readonly name: string;
  readonly faults: readonly PluginFault[];
  /** In the order of loading. A fatal fault changes nothing here. */
  readonly skills: readonly ShippedSkill[];
  /** The folders in which the host looks for skills, and how. */
  readonly scanned: readonly string[];
  readonly scan: ScanRules;
  /** Its manifest is in the form of Agent Plugins, where the host treats its skills differently for that. */
  readonly isPortable?: boolean;
  /** The commands that take the place of a skill, by the name under which they are listed. */
  readonly commands?: ReadonlyMap<string, PluginCommand>;
  /** `folders` stand between the plugin's name and the subagent's. */
  readonly subagents?: readonly { readonly file: string; readonly folders: readonly string[] }[];
  readonly hookFiles?: readonly string[];
}

export interface PluginCommand {
  readonly file: string;
  /** False where a manifest or its folder names it. */
  readonly isNamedByFile: boolean;
}

export interface ShippedSkill {
  readonly path: string;
  /** Its own folder is one of those scanned. */
  readonly isNamedDirectly: boolean;
}

export interface PluginFault {
  /** `path` is for one that is well formed, and does not lead where it should. */
  readonly kind: 'invalid' | 'path';
  readonly file: string;
  readonly span: Span;
  /** A sentence without a full stop that names no host. */
  readonly message: string;
  /**
   * `fatal` stops the plugin or marketplace, and `astray` has the host install another folder in its place. `skills`
   * costs some of its skills, and `other` another of its parts.
   */
  readonly harm: 'fatal' | 'astray' | 'skills' | 'other';
  /** The text that the value should have. */
  readonly mended?: string;
}
