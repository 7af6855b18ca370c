// Calls the loader, the prompt writer and the tool in Gemini CLI's own bundle, once for each root. A whole session for
// each skill would take hours.
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

export default async function observe({ program, roots }) {
  const bundle = dirname(program);
  const core = await import(
    join(
      bundle,
      readdirSync(bundle).find((name) => name.startsWith('core-')),
    )
  );
  const config = core.makeFakeConfig({ targetDir: process.cwd(), cwd: process.cwd(), model: 'gemini-2.5-pro' });
  await config.initialize();
  config.getWorkspaceContext().addDirectory = () => {};
  const manager = config.getSkillManager();
  const observations = [];
  for (const root of roots) {
    const [skill] = await core.loadSkillsFromDir(root);
    manager.clearSkills();
    manager.addSkills(skill ? [skill] : []);
    const tool = skill && new core.ActivateSkillTool(config, config.getMessageBus());
    const result = await tool?.build({ name: skill.name }).execute({});
    const prompt = skill && core.getCoreSystemPrompt(config);
    const catalog = prompt?.slice(
      prompt.indexOf('# Available Agent Skills'),
      prompt.lastIndexOf('\n</available_skills>') + 20,
    );
    observations.push(
      skill ? { name: skill.name, description: skill.description, catalog, activation: result.llmContent } : null,
    );
  }
  return observations;
}
