// Usage: run-strands.mjs INSTALL_FOLDER JOBS RESULTS
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const [installed, jobsFile, resultsFile] = process.argv.slice(2);
const load = (path) => import(pathToFileURL(`${installed}/node_modules/@strands-agents/sdk/dist/src/${path}`));
const { Agent, Model, configureLogging } = await load('index.node.js');
const { AgentSkills } = await load('vended-plugins/skills/index.js');
configureLogging({ debug() {}, info() {}, warn() {}, error() {} });

/** Makes the given calls in its first turn, and keeps what it was shown. */
class ScriptedModel extends Model {
  calls = [];
  updateConfig() {}
  getConfig() {
    return {};
  }
  async *stream(messages, options) {
    this.shown = options;
    const calls = messages.length === 1 ? this.calls : [];
    yield { type: 'modelMessageStartEvent', role: 'assistant' };
    for (const [index, { name, input }] of calls.entries()) {
      yield { type: 'modelContentBlockStartEvent', start: { type: 'toolUseStart', name, toolUseId: `call${index}` } };
      yield { type: 'modelContentBlockDeltaEvent', delta: { type: 'toolUseInputDelta', input: JSON.stringify(input) } };
      yield { type: 'modelContentBlockStopEvent' };
    }
    yield { type: 'modelMessageStopEvent', stopReason: calls.length > 0 ? 'toolUse' : 'endTurn' };
  }
}

async function run({ roots, options, calls }) {
  const model = new ScriptedModel();
  const plugin = new AgentSkills({
    skills: roots,
    strict: options.strict,
    maxResourceFiles: options.max_resource_files,
  });
  const agent = new Agent({ model, plugins: [plugin], printer: false, toolExecutor: 'sequential' });
  await agent.initialize();
  const skills = await plugin.getAvailableSkills(agent);
  if (skills[0])
    model.calls = JSON.parse(JSON.stringify(calls), (_, value) => (value === '$SKILL' ? skills[0].name : value));
  await agent.invoke('Go.');
  return {
    skills: skills.map(({ name, description }) => ({ name, description })),
    catalog: model.shown.systemPrompt,
    tools: model.shown.toolSpecs.map(({ name, inputSchema }) => ({ name, parameters: inputSchema })),
    calls: model.calls.map((call, index) => ({ ...call, text: agent.messages[2].content[index].content[0].text })),
    activated: plugin.getActivatedSkills(agent),
  };
}

const results = [];
for (const job of JSON.parse(readFileSync(jobsFile, 'utf8'))) results.push(await run(job));
writeFileSync(resultsFile, JSON.stringify(results));
