// The real coding assistants at pinned versions. Run them through isolation.ts, and never one found on the PATH.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fromNpm } from '../../scripts/tools.mjs';

const PLATFORM = `${process.platform}-${process.arch}`;

/** The full path of the native program. */
export function installClaudeCode(): string {
  const folder = fromNpm('claude-code', ['@anthropic-ai/claude-code@2.1.358']);
  return join(folder, 'node_modules/@anthropic-ai', `claude-code-${PLATFORM}`, 'claude');
}

/** The full path of the native program. */
export function installCodex(): string {
  const folder = fromNpm('codex', ['@openai/codex@0.177.4']);
  const vendor = join(folder, 'node_modules/@openai', `codex-${PLATFORM}`, 'vendor');
  return join(vendor, readdirSync(vendor)[0], 'bin', 'codex');
}

/** The full path of an executable Node script. */
export function installGeminiCli(): string {
  return join(fromNpm('gemini-cli', ['@google/gemini-cli@0.72.0']), 'node_modules/@google/gemini-cli/bundle/gemini.js');
}
