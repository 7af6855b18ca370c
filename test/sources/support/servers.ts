import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { type DatabaseServer, startMysql, startPostgres } from './databases.js';
import { makeCertificate } from './web.js';

export interface Servers {
  certificate: string;
  postgres: DatabaseServer;
  mysql: DatabaseServer;
}

export const DATABASES = ['postgres', 'mysql'] as const;

/** The result is filled in before the first test. */
export function useServers(): Servers {
  const servers = {} as Servers;
  const scratch = mkdtempSync(join(tmpdir(), 'skillglass-servers-'));
  beforeAll(async () => {
    const starts = Object.entries({ mysql: startMysql, postgres: startPostgres });
    const results = await Promise.allSettled(
      starts.map(async ([kind, start]) => Object.assign(servers, { [kind]: await start(scratch) })),
    );
    for (const result of results) if (result.status === 'rejected') throw result.reason;
    servers.certificate = makeCertificate(scratch);
  });
  afterAll(async () => {
    await Promise.all([servers.postgres?.stop(), servers.mysql?.stop()]);
    rmSync(scratch, { recursive: true, force: true });
  });
  return servers;
}
