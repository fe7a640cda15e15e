import { once } from 'node:events';
import { createServer } from 'node:http';
import { whenFinished } from './finish.ts';

/** Commits a folder and serves it on loopback, through Git's own CGI program. Gives the URL to clone. */
export async function serveWithGit(box, folder) {
  for (const args of ['init --quiet --initial-branch=main', 'add --all', 'commit --quiet --message=Publish'])
    box.git('-C', folder, ...args.split(' '));
  const server = createServer((request, response) => {
    const { pathname, search } = new URL(request.url, 'http://127.0.0.1');
    const { child } = box.start('git', ['http-backend'], {
      env: {
        GIT_PROJECT_ROOT: folder,
        GIT_HTTP_EXPORT_ALL: '1',
        PATH_INFO: pathname.replace('/harn.git', '/.git'),
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'] ?? '',
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
      },
    });
    const chunks = [];
    request.pipe(child.stdin);
    // One character for each byte, since a pack is not text.
    child.stdout.setEncoding('latin1').on('data', (chunk) => chunks.push(chunk));
    child.on('close', () => {
      const [, head = '', body = ''] = /^(.*?)\r\n\r\n(.*)$/s.exec(chunks.join('')) ?? [];
      const { Status = '200', ...headers } = Object.fromEntries(
        head.split('\r\n').map((line) => line.split(': ')),
      );
      response.writeHead(Number.parseInt(Status, 10), headers).end(body, 'latin1');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  whenFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/harn.git`;
}
