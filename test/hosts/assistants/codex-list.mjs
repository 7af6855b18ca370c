// Asks Codex's app server which skills it loads in the working folder, and which it refuses.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

export default async function list({ program }) {
  const server = spawn(program, ['app-server'], { stdio: ['pipe', 'pipe', 'ignore'] });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'skillglass', version: '0' } } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 2) return result.data[0];
    if (id !== 1) continue;
    send({ method: 'initialized' });
    send({ id: 2, method: 'skills/list', params: { cwds: [process.cwd()] } });
  }
  throw new Error('The app server ended without an answer.');
}
