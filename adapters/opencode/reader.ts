import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { errorCode, HarnError } from '#base/errors';
import { withTemporaryFolder } from '#base/temporary-folder';
import { fields, identifier, list, parseFields, text } from '../payload.ts';
import type { Found, Search, TranscriptReader } from '../transcripts/contract.ts';
import { innerObjects } from '../transcripts/document.ts';
import { modifiedAt, namesIn, timeOf } from '../transcripts/support.ts';
import { ExportParser, SESSION_ID } from './export.ts';

const DATABASE = /^opencode.*\.db(?:-wal)?$/;
const LIST_MS = 30_000;
const EXPORT_MS = 300_000;
const MAX_LISTED = 10_000;

/** The host keeps its sessions in SQLite, so they are asked of the host itself. */
export const reader: TranscriptReader = {
  find,
  recognises: ({ id, directory, version }) =>
    SESSION_ID.test(text(id) ?? '') && Boolean(directory ?? version),
  export: ({ sessionId }, target) => run(['export', sessionId], tmpdir(), target, EXPORT_MS),
  records: innerObjects,
  parser: (asHook) => new ExportParser(asHook),
  erasesRewoundTurns: true,
};

async function find({ folders: [root = '.'], home, env, since }: Search): Promise<Found[]> {
  const data = path.join(env.XDG_DATA_HOME || path.join(home, '.local', 'share'), 'opencode');
  const databases = [...namesIn(data).filter((name) => DATABASE.test(name)), env.OPENCODE_DB ?? ''];
  // Starting the host takes a second, and would make it create a database.
  if (!databases.some((name) => (modifiedAt(path.resolve(data, name)) ?? 0) > since)) return [];
  return withTemporaryFolder('harn-', async (folder) => {
    const file = path.join(folder, 'list.json');
    await run(
      ['session', 'list', '--format', 'json', '--max-count', String(MAX_LISTED)],
      root,
      file,
      LIST_MS,
    );
    return sessionsIn(readFileSync(file, 'utf8').trim() || '[]');
  });
}

function sessionsIn(json: string): Found[] {
  const { sessions } = parseFields(`{"sessions":${json}}`);
  if (!Array.isArray(sessions))
    throw new HarnError('unknown_transcript_format', '`opencode session list` printed no JSON list.');
  return list(sessions)
    .map(fields)
    .flatMap(({ id, title, updated, directory }) => {
      const [sessionId = '', cwd, time] = [identifier(id), text(directory), timeOf(updated)];
      return SESSION_ID.test(sessionId) && cwd && time
        ? { sessionId, cwd, title: text(title), modifiedAt: time }
        : [];
    });
}

/** Into a file, since the host may exit before a pipe has taken all of its output. `--pure` loads no plugin. */
async function run(args: string[], cwd: string, target: string, timeout: number): Promise<void> {
  const output = openSync(target, 'wx', 0o600);
  const failure = (cause: string): HarnError =>
    new HarnError('host_failed', `\`opencode ${args[0]}\` ${cause}.`);
  try {
    const child = spawn('opencode', [...args, '--pure'], {
      cwd,
      timeout,
      stdio: ['ignore', output, 'ignore'],
    });
    const [status, signal] = await once(child, 'exit').catch((error: unknown) => {
      throw failure(errorCode(error) === 'ENOENT' ? 'is not on PATH' : `cannot be run (${errorCode(error)})`);
    });
    if (status !== 0) throw failure(`ended with ${signal ?? `exit ${status}`}`);
  } finally {
    closeSync(output);
  }
}
