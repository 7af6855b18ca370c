// SmolLM2 behind the OpenAI chat API, on top of Ollama's raw completions.
//
// Left to itself the model puts a skill's name where the tool's belongs, and Ollama drops such a call in silence. So
// this does what llama.cpp's server does: the model is free to open a call or not, and once it has, the rest is held
// to the tool's schema. Decoding is greedy.
//
// SKILLGLASS_OLLAMA_URL names an Ollama that has the weights already. SKILLGLASS_MODEL_THREADS=1 suits a busy machine.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { startOllama, WEIGHTS } from './ollama.js';

export const MODEL = 'openai:SmolLM2-1.7B-Instruct';

const OPENER = '<tool_call>[';
const OPENER_TOKENS = 6;
const TOKENS_WITHOUT_TOOLS = 160;

const turn = (role: string, text: string) => `<|im_start|>${role}\n${text}<|im_end|>\n`;
const callOf = (name: string) => `${OPENER}{"name": "${name}", "arguments": `;

/** ChatML, with the form of call that the model was trained on. */
function promptOf({ messages, tools }: any): string {
  const form = `${callOf('func_name1')}{"argument1": "value1"}}]</tool_call>`;
  const offer = `\n\nYou have access to the following tools:\n<tools>${JSON.stringify(tools)}</tools>\n\nTo call a tool, write nothing but this:\n${form}`;
  const turns = messages.map(({ role, content, tool_calls: calls = [] }: any, index: number) => {
    if (role === 'tool') return turn('user', `<tool_response>${content}</tool_response>`);
    const called = calls.map(({ function: call }: any) => `${callOf(call.name)}${call.arguments}}]</tool_call>`);
    return turn(role, (content ?? '') + called.join('') + (index === 0 && tools ? offer : ''));
  });
  return `${turns.join('')}<|im_start|>assistant\n`;
}

/** Returns the base URL. An answer in words, where tools were on offer, ends after `answerTokens`. */
export async function serveChat({ answerTokens }: { answerTokens: number }): Promise<string> {
  const ollama = process.env.SKILLGLASS_OLLAMA_URL ?? (await startOllama());
  const threads = Number(process.env.SKILLGLASS_MODEL_THREADS ?? 0);

  // Not fetch, which gives up on a server that is silent for five minutes.
  async function complete(prompt: string, tokens: number, format?: object): Promise<string> {
    const options = { temperature: 0, repeat_penalty: 1, num_ctx: 8192, num_predict: tokens, num_thread: threads };
    const body = JSON.stringify({ model: WEIGHTS, prompt, raw: true, stream: false, format, options });
    const [response] = await once(request(`${ollama}/api/generate`, { method: 'POST' }).end(body), 'response');
    const { response: text, error }: any = await json(response);
    if (error) throw new Error(error);
    return text;
  }

  async function decide(body: any): Promise<object> {
    const prompt = promptOf(body);
    if (!body.tools) return { content: await complete(prompt, TOKENS_WITHOUT_TOOLS) };
    const opening = await complete(prompt, OPENER_TOKENS);
    // An empty list is the model's way to say that no tool fits.
    if (!opening.trim().startsWith(OPENER) || opening.includes(']')) {
      return { content: answerTokens > OPENER_TOKENS ? await complete(prompt, answerTokens) : opening };
    }
    const tools = new Map<string, object>(body.tools.map(({ function: tool }: any) => [tool.name, tool.parameters]));
    const names = [...tools.keys()];
    const name =
      names.length > 1 ? JSON.parse(await complete(`${prompt}${OPENER}{"name": `, 20, { enum: names })) : names[0];
    const input = await complete(prompt + callOf(name), 100, tools.get(name));
    return { tool_calls: [{ index: 0, id: 'call', type: 'function', function: { name, arguments: input.trim() } }] };
  }

  // The same prompt gives the same reply, and tuning starts with prompts that were scored already.
  const replies = new Map<string, Promise<object>>();
  const server = createServer(async (incoming, response) => {
    const body: any = await json(incoming);
    const key = promptOf(body);
    const reply = replies.get(key) ?? decide(body);
    replies.set(key, reply);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const keepAlive = setInterval(() => response.write(':\n\n'), 30_000);
    const chunk = await reply.then(
      (delta) => ({ choices: [{ delta, finish_reason: 'tool_calls' in delta ? 'tool_calls' : 'stop' }] }),
      ({ message }) => ({ error: { message } }),
    );
    clearInterval(keepAlive);
    console.error(JSON.stringify([body.messages.at(-1).content.slice(0, 60), await reply.catch(String)]));
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}
