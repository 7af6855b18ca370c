// The Skill tool entries of a Kestra flow, with their places in the file.
import { type Rendering, render } from './pebble.js';
import { parseYaml } from './yaml.js';
import { entryOf, itemsAt, nodeAt, scalarAt, type YamlDocument, type YamlNode, type YamlScalar } from './yaml-tree.js';

export const FLOW_HOST = 'kestra';
export const SKILL_TOOL = 'io.kestra.plugin.ai.tool.Skill';

export interface Flow extends YamlDocument {
  readonly tools: readonly SkillTool[];
}

export interface SkillTool {
  readonly node: YamlNode;
  readonly type: YamlScalar;
  /** The task or sub-agent whose `tools` list holds the entry. */
  readonly task: YamlNode;
  readonly taskName: string;
  /** The task's system message, wherever its type keeps one. */
  readonly systemMessage: FlowText | undefined;
  readonly skillsNode: YamlNode | undefined;
  readonly skills: readonly FlowSkill[];
  /** The task's last Skill entry, when that is another one. */
  readonly replacedBy: YamlScalar | undefined;
}

export interface FlowSkill {
  readonly node: YamlNode;
  readonly name: FlowText | undefined;
  readonly description: FlowText | undefined;
  readonly content: FlowText | undefined;
  readonly contentUri: FlowText | undefined;
  /** The content, or what the flow itself writes to the file that `contentUri` names. */
  readonly body: FlowText | undefined;
  readonly resources: readonly FlowResource[];
}

export interface FlowResource {
  readonly node: YamlNode;
  readonly path: FlowText | undefined;
  readonly content: FlowText | undefined;
}

export interface FlowText extends Rendering {
  readonly node: YamlScalar;
}

/** Undefined, at once, for the many YAML files that do not name the tool. */
export function parseFlow(text: string): Flow | undefined {
  if (!text.includes(SKILL_TOOL)) return undefined;
  const yaml = parseYaml(text);
  const maps = mapsUnder(yaml.root);
  const storedFiles = new Map(
    maps
      .filter((task) => scalarAt(task, 'type')?.text === 'io.kestra.plugin.core.storage.Write')
      .map((task) => [scalarAt(task, 'id')?.text, textAt(task, 'content')]),
  );
  const defaults = itemsAt(yaml.root, 'pluginDefaults');
  const property = (node: YamlNode, key: string) => nodeAt(node, key) ?? defaultFor(defaults, node, key);

  const tools = maps.flatMap((task) => {
    const entries = itemsAt(task, 'tools').flatMap((node) => {
      const type = scalarAt(node, 'type');
      return type?.text === SKILL_TOOL ? { node, type } : [];
    });
    return entries.map(({ node, type }, index): SkillTool => {
      const chatMessage = itemsAt(task, 'messages').find((message) => scalarAt(message, 'type')?.text === 'SYSTEM');
      const skillsNode = property(node, 'skills');
      return {
        node,
        type,
        task,
        taskName: (scalarAt(task, 'id') ?? scalarAt(task, 'name'))?.text ?? 'tools',
        systemMessage: textAt(property(task, 'systemMessage')) ?? textAt(chatMessage, 'content'),
        skillsNode,
        skills: itemsAt(skillsNode).map((skill) => readSkill(skill, storedFiles)),
        replacedBy: index < entries.length - 1 ? entries.at(-1)?.type : undefined,
      };
    });
  });
  return { ...yaml, tools };
}

function readSkill(node: YamlNode, storedFiles: ReadonlyMap<string | undefined, FlowText | undefined>): FlowSkill {
  const content = textAt(node, 'content');
  const contentUri = textAt(node, 'contentUri');
  const writer = /^\{\{\s*outputs(?:\.([\w-]+)|\[['"]([\w-]+)['"]\])\.uri\s*\}\}$/.exec(contentUri?.text ?? '');
  return {
    node,
    name: textAt(node, 'name'),
    description: textAt(node, 'description'),
    content,
    contentUri,
    body: content ?? (writer ? storedFiles.get(writer[1] ?? writer[2]) : undefined),
    resources: itemsAt(node, 'resources').map((resource) => ({
      node: resource,
      path: textAt(resource, 'relativePath'),
      content: textAt(resource, 'content'),
    })),
  };
}

export function textAt(parent: YamlNode | undefined, ...path: string[]): FlowText | undefined {
  const node = scalarAt(parent, ...path);
  return node && { node, ...render(node.text) };
}

/** A default applies to every plugin whose type starts with its own. */
function defaultFor(defaults: readonly YamlNode[], plugin: YamlNode, key: string): YamlNode | undefined {
  const type = scalarAt(plugin, 'type')?.text ?? '';
  return defaults
    .filter((entry) => type.startsWith(scalarAt(entry, 'type')?.text ?? '\0'))
    .map((entry) => entryOf(nodeAt(entry, 'values'), key)?.value)
    .findLast(Boolean);
}

/** In file order. Tasks nest in other tasks, and sub-agents in tools. */
function mapsUnder(root: YamlNode | undefined): YamlNode[] {
  const maps: YamlNode[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.kind === 'scalar' || node.isAlias) continue;
    if (node.kind === 'map') maps.push(node);
    const children = node.kind === 'map' ? node.entries.map(({ value }) => value) : node.items;
    for (const below of children.toReversed()) pending.push(below);
  }
  return maps;
}
