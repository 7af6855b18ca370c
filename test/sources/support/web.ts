// Loopback servers: HTTPS for files and for Git, and a stand-in for Nacos.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http, { type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { PASSWORD, postgresFolder } from './databases.js';
import { filesOf, type Sample, zipOf } from './project.js';

/** Gives the path of a certificate for 127.0.0.1. Its key lies beside it. */
export function makeCertificate(scratch: string): string {
  const file = join(scratch, 'certificate.pem');
  const subject = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const args = [
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-days',
    '2',
    '-out',
    file,
    '-keyout',
    `${file}.key`,
    ...subject,
  ];
  execFileSync(join(postgresFolder(), 'bin/openssl'), args, { stdio: 'pipe' });
  return file;
}

/** It stops when the test ends. Without a certificate it speaks plain HTTP. */
export async function serve(certificate: string | undefined, listener: RequestListener) {
  const server = certificate
    ? https.createServer({ cert: readFileSync(certificate), key: readFileSync(`${certificate}.key`) })
    : http.createServer();
  const requests: IncomingMessage[] = [];
  server.on('request', (request, response) => {
    requests.push(request);
    listener(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as { port: number };
  return { origin: `${certificate ? 'https' : 'http'}://127.0.0.1:${port}`, requests };
}

export async function serveFiles(certificate: string) {
  const files = new Map<string, string | Buffer>();
  const server = await serve(certificate, (request, response) => {
    const content = files.get(request.url!.split('?')[0]);
    response.writeHead(content === undefined ? 404 : 200).end(content);
  });
  return { ...server, files };
}

export function isLoggedIn(request: IncomingMessage): boolean {
  return request.headers.authorization === `Basic ${btoa(`tester:${PASSWORD}`)}`;
}

/** The repositories below `folder`, through Git's own HTTP backend. */
export function serveGit(certificate: string | undefined, folder: string, { needsLogin = false } = {}) {
  return serve(certificate, async (request, response) => {
    if (needsLogin && !isLoggedIn(request)) return void response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const [path, query = ''] = request.url!.split('?');
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'] as string,
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      CONTENT_TYPE: request.headers['content-type'],
      REQUEST_METHOD: request.method,
      PATH_INFO: path,
      QUERY_STRING: query,
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin.on('error', () => {}));
    const output = await buffer(backend.stdout);
    const end = output.indexOf('\r\n\r\n');
    const headers = Object.fromEntries(
      output
        .toString('latin1', 0, end)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    response.writeHead(Number.parseInt(headers.Status ?? '200', 10), headers).end(output.subarray(end + 4));
  });
}

export interface NacosSkill extends Sample {
  isDraft?: boolean;
  /** Other versions and labels than the latest. */
  tagged?: Record<string, Sample>;
}

/** No registry supplies the real server. The official nacos-client logs in to this one and downloads from it. */
export async function serveNacos() {
  const namespaces = new Map<string, NacosSkill[]>();
  const token = 'token-of-tester';
  const json = (response: ServerResponse, status: number, body: object) =>
    void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  const server = await serve(undefined, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://127.0.0.1');
    const parameters = Object.fromEntries([...searchParams, ...new URLSearchParams(await text(request))]);
    if (pathname === '/nacos/v3/auth/user/login') {
      const isKnown = parameters.username === 'tester' && parameters.password === PASSWORD;
      return json(response, isKnown ? 200 : 403, isKnown ? { accessToken: token, tokenTtl: 18_000 } : {});
    }
    if (request.headers.authorization !== `Bearer ${token}` && request.headers.accesstoken !== token)
      return json(response, 403, {});
    const { namespaceId = 'public', name, version, label } = parameters;
    const skills = namespaces.get(namespaceId) ?? [];
    if (pathname === '/nacos/v3/admin/ai/skills/list') {
      // One to a page, so that every listing has to page.
      const pageNumber = Number(parameters.pageNo);
      const pageItems = skills
        .slice(pageNumber - 1, pageNumber)
        .map((skill) => ({ namespaceId, name: skill.name, enable: true, onlineCnt: skill.isDraft ? 0 : 1 }));
      return json(response, 200, {
        code: 0,
        data: { totalCount: skills.length, pageNumber, pagesAvailable: skills.length, pageItems },
      });
    }
    const latest = skills.find((skill) => skill.name === name && !skill.isDraft);
    const skill = version || label ? latest?.tagged?.[version || label] : latest;
    if (pathname !== '/nacos/v3/client/ai/skills' || !skill) return json(response, 404, { code: 20004 });
    response.writeHead(200, { 'content-type': 'application/zip' }).end(zipOf(filesOf([skill])));
  });
  return {
    ...server,
    namespaces,
    url: `${server.origin.replace('//', `//tester:${encodeURIComponent(PASSWORD)}@`)}/nacos`,
  };
}
