// Real PostgreSQL and MySQL servers on loopback, each with its own folder, port and password.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { vi } from 'vitest';
import { fromCondaForge } from '../../../scripts/tools.mjs';

export const PASSWORD = 'hunter2/S3cr@t';
const LOGIN = `tester:${encodeURIComponent(PASSWORD)}`;
const PATIENCE = { timeout: 240_000, interval: 200 };
const run = promisify(execFile);

export interface Database {
  url: string;
  /** With `?` for values. */
  query(sql: string, values?: unknown[]): Promise<any[]>;
}

export interface DatabaseServer {
  kind: 'postgres' | 'mysql';
  port: number;
  /** An empty database of its own. */
  create(name?: string): Promise<Database>;
  stop(): Promise<void>;
}

export const postgresFolder = (): string => fromCondaForge('postgresql', ['postgresql=18.6']);

let databases = 0;

export async function startPostgres(scratch: string): Promise<DatabaseServer> {
  const home = join(scratch, 'postgres');
  mkdirSync(home);
  writeFileSync(join(home, 'password'), PASSWORD);
  // PostgreSQL refuses to run as root, and no other user may look into root's tool cache. So root goes by another id.
  const [wrapper, ...asUser] = process.getuid?.() === 0 ? ['unshare', '--user', '--map-user=65534'] : ['env'];
  const command = (name: string, ...args: string[]) => [
    ...asUser,
    join(postgresFolder(), 'bin', name),
    '-D',
    'data',
    ...args,
  ];
  const options = { cwd: home, env: { PATH: process.env.PATH } };
  await run(
    wrapper,
    command('initdb', '-U', 'tester', '--pwfile=password', '-A', 'scram-sha-256', '-E', 'UTF8', '--no-sync'),
    options,
  );
  const port = await freePort();
  const server = spawn(wrapper, command('postgres', '-p', String(port), '-h', '127.0.0.1', '-k', '', '-F'), {
    ...options,
    stdio: 'ignore',
  });

  const connect = (name: string): Database => {
    const url = `postgres://${LOGIN}@127.0.0.1:${port}/${name}`;
    return {
      url,
      async query(sql, values = []) {
        const client = new pg.Client(url);
        await client.connect();
        let count = 0;
        return (
          await client
            .query(
              sql.replaceAll('?', () => `$${++count}`),
              values,
            )
            .finally(() => client.end())
        ).rows;
      },
    };
  };
  return ready('postgres', port, server, connect, 'postgres');
}

export async function startMysql(scratch: string): Promise<DatabaseServer> {
  const mysqld = join(fromCondaForge('mysql', ['mysql-server=9.6.0']), 'bin/mysqld');
  const home = join(scratch, 'mysql');
  mkdirSync(home);
  const common = [
    '--no-defaults',
    `--datadir=${join(home, 'data')}`,
    '--innodb-redo-log-capacity=8M',
    '--innodb-flush-log-at-trx-commit=0',
    '--performance-schema=off',
    '--skip-log-bin',
    ...(process.getuid?.() === 0 ? ['--user=root'] : []),
  ];
  await run(mysqld, [...common, '--initialize-insecure']);
  writeFileSync(
    join(home, 'init.sql'),
    `CREATE USER tester IDENTIFIED BY '${PASSWORD}';\nGRANT ALL ON *.* TO tester;\nDROP USER root@localhost;\n`,
  );
  const port = await freePort();
  const listening = [`--port=${port}`, '--bind-address=127.0.0.1', '--mysqlx=off', `--socket=${join(home, 'socket')}`];
  const server = spawn(mysqld, [...common, ...listening, `--init-file=${join(home, 'init.sql')}`], { stdio: 'ignore' });

  const connect = (name: string): Database => {
    const url = `mysql://${LOGIN}@127.0.0.1:${port}/${name}`;
    return {
      url,
      async query(sql, values) {
        const connection = await mysql.createConnection({
          uri: url,
          charset: 'utf8mb4',
          allowPublicKeyRetrieval: true,
        });
        return (await connection.query(sql, values).finally(() => connection.end()))[0] as any[];
      },
    };
  };
  return ready('mysql', port, server, connect, '');
}

async function ready(
  kind: DatabaseServer['kind'],
  port: number,
  server: ChildProcess,
  connect: (name: string) => Database,
  first: string,
): Promise<DatabaseServer> {
  const exited = once(server, 'exit');
  const stop = async () => {
    // For PostgreSQL this is the immediate shutdown that also ends its other processes.
    server.kill(kind === 'postgres' ? 'SIGQUIT' : 'SIGKILL');
    await exited;
  };
  await vi
    .waitFor(() => connect(first).query('SELECT 1'), PATIENCE)
    .catch(async (error) => {
      await stop();
      throw error;
    });
  return {
    kind,
    port,
    stop,
    async create(name = `test${++databases}`) {
      await connect(first).query(`CREATE DATABASE ${name}`);
      return connect(name);
    },
  };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  await new Promise((resolve) => server.close(resolve));
  return port;
}
