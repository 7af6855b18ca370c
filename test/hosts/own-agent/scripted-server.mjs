// A model that follows a script, in the three wire formats that the coding agents speak.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** `script` returns `{ say }`, `{ call, input }`, `{ status }` or `{ hang }`. `bodies` collects the requests. */
export async function startScriptedServer(script) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const format = Object.entries(FORMATS).find(([path]) => request.url.includes(path))?.[1];
    if (!format || request.method !== 'POST' || /count_?tokens/i.test(request.url))
      return response.writeHead(404).end();
    bodies.push(body);
    const step = script(body);
    if ('hang' in step) return;
    if ('status' in step) {
      const error = { type: 'error', code: step.status, message: `Scripted failure ${step.status}` };
      return response.writeHead(step.status, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of format(step, `call_${bodies.length}`))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, bodies };
}

const FORMATS = {
  '/messages': ({ say, call, input }, id) => [
    {
      type: 'message_start',
      message: {
        id,
        type: 'message',
        role: 'assistant',
        model: 'scripted',
        content: [],
        usage: { input_tokens: 100, output_tokens: 0 },
      },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call ? { type: 'tool_use', id, name: call, input: {} } : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call
        ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
        : { type: 'text_delta', text: say },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 10 } },
    { type: 'message_stop' },
  ],
  '/responses': ({ say, call, input }, id) => [
    { type: 'response.created', response: { id } },
    {
      type: 'response.output_item.done',
      item: !call
        ? { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: say }] }
        : typeof input === 'string'
          ? { type: 'custom_tool_call', call_id: id, name: call, input }
          : { type: 'function_call', call_id: id, name: call, arguments: JSON.stringify(input) },
    },
    {
      type: 'response.completed',
      response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
    },
  ],
  ':streamGenerateContent': ({ say, call, input }) => [
    {
      candidates: [
        {
          content: { role: 'model', parts: [call ? { functionCall: { name: call, args: input } } : { text: say }] },
          finishReason: 'STOP',
        },
      ],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
    },
  ],
};
