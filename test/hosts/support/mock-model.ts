import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { whenFinished } from './finish.ts';

/**
 * A scripted model on loopback. `dialect` knows one API: which requests are the model's, what kind each is,
 * and how to word a step of the script as a stream of events.
 */
export async function startMockModel(dialect) {
  const model = {
    /** Steps by kind of request. One that is `sticky` is repeated. */
    queues: { turn: [], subagent: [] },
    /** `{ kind, text }` for each request, where `text` is every string that the model was sent. */
    requests: [],
    script: (...steps) => model.queues.turn.push(...steps),
    firstAfterCompaction(kind = 'turn') {
      const summary = model.requests.findLastIndex((request) => request.kind === 'compaction');
      if (summary < 0) throw new Error('The host never asked for a summary.');
      return model.requests.slice(summary).find((request) => request.kind === kind).text;
    },
    turns: () => model.requests.filter(({ kind }) => kind === 'turn').map(({ text }) => text),
  };
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || !dialect.path.test(request.url))
      return response.writeHead(404).end('{}');
    const body = await json(request);
    const kind = dialect.kindOf(body, request.headers);
    model.requests.push({ kind, text: stringsIn(dialect.conversation(body)).join('\n') });
    if (kind === 'compaction') model.duringCompaction?.();
    const queue = model.queues[kind] ?? [];
    const step =
      (queue[0]?.sticky ? queue[0] : queue.shift()) ?? dialect.defaultStep(kind, model.requests.at(-1).text);
    const resolved = step.from ? await step.from(model.requests.at(-1).text) : step;
    if (resolved.status) {
      return response
        .writeHead(resolved.status, { 'content-type': 'application/json', ...resolved.headers })
        .end(JSON.stringify(resolved.body));
    }
    const events = dialect.events(resolved, model.requests.length, body);
    if (dialect.isStreamed && !dialect.isStreamed(request.url, body))
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(events[0]));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events)
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end(dialect.lastLine);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  whenFinished(() => server.close().closeAllConnections());
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}

function stringsIn(value) {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}
