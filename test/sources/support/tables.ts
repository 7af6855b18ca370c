// AgentScope's tables, made and filled without the product's help.
import { isUtf8 } from 'node:buffer';
import type { Database, DatabaseServer } from './databases.js';
import type { Sample } from './project.js';

export interface Layout {
  hasNamespace?: boolean;
  hasMetadata?: boolean;
  /** With its dot. */
  schema?: string;
}

export async function createTables(
  { kind }: DatabaseServer,
  database: Database,
  { hasNamespace, hasMetadata = true, schema = '' }: Layout,
) {
  const isMysql = kind === 'mysql';
  const text = isMysql ? 'LONGTEXT' : 'TEXT';
  const namespace = hasNamespace
    ? `namespace VARCHAR(64) ${isMysql ? 'COLLATE utf8mb4_bin' : ''} NOT NULL DEFAULT 'default',`
    : '';
  const end = isMysql ? 'DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci' : '';
  if (schema) await database.query(`CREATE SCHEMA ${schema.slice(0, -1)}`);
  await database.query(`CREATE TABLE ${schema}agentscope_skills (
    id ${isMysql ? 'BIGINT AUTO_INCREMENT' : 'BIGSERIAL'} PRIMARY KEY, ${namespace} name VARCHAR(255) NOT NULL,
    description TEXT NOT NULL, skill_content ${text} NOT NULL, source VARCHAR(255) NOT NULL,
    ${hasMetadata ? `metadata_json ${text},` : ''} UNIQUE (${hasNamespace ? 'namespace, ' : ''}name)) ${end}`);
  await database.query(`CREATE TABLE ${schema}agentscope_skill_resources (
    id BIGINT NOT NULL, ${namespace} resource_path VARCHAR(500) NOT NULL, resource_content ${text} NOT NULL,
    PRIMARY KEY (id, resource_path), FOREIGN KEY (id) REFERENCES ${schema}agentscope_skills (id) ON DELETE CASCADE) ${end}`);
}

export async function fillTables(
  database: Database,
  skills: Sample[],
  { namespace, schema = '' }: { namespace?: string; schema?: string } = {},
) {
  const scope = namespace === undefined ? {} : { namespace };
  const within = namespace === undefined ? '1 = 1' : `namespace = '${namespace}'`;
  const insert = (table: string, row: object) =>
    database.query(
      `INSERT INTO ${schema}${table} (${Object.keys(row)}) VALUES (${Object.keys(row).map(() => '?')})`,
      Object.values(row),
    );
  await database.query(`DELETE FROM ${schema}agentscope_skills WHERE ${within}`);
  for (const { name, description, body, files = {} } of skills) {
    await insert('agentscope_skills', { ...scope, name, description, skill_content: body, source: 'seeded' });
    const [{ id }] = await database.query(`SELECT id FROM ${schema}agentscope_skills WHERE ${within} AND name = ?`, [
      name,
    ]);
    for (const [path, content] of Object.entries(files)) {
      const bytes = Buffer.from(content);
      const text = isUtf8(bytes) ? bytes.toString() : `base64:${bytes.toString('base64')}`;
      await insert('agentscope_skill_resources', { ...scope, id, resource_path: path, resource_content: text });
    }
  }
}
