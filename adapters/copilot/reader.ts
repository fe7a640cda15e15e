import path from 'node:path';
import { fields, text } from '../payload.ts';
import type { Found, Search, TranscriptReader } from '../transcripts/contract.ts';
import { firstRecord, modifiedAt, namesIn } from '../transcripts/support.ts';
import { EventLogParser } from './event-log.ts';
import { copilotHome } from './home.ts';

export const reader: TranscriptReader = {
  find,
  recognises: ({ type, data }) => type === 'session.start' || 'copilotVersion' in fields(data),
  parser: (asHook) => new EventLogParser(asHook),
  erasesRewoundTurns: true,
};

function find({ folders, home, env, since }: Search): Found[] {
  const store = path.join(copilotHome(home, env), 'session-state');
  return namesIn(store).flatMap((sessionId) => {
    const file = `${store}${path.sep}${sessionId}${path.sep}events.jsonl`;
    const time = modifiedAt(file) ?? 0;
    const cwd = time > since ? text(fields(fields(firstRecord(file).data).context).cwd) : undefined;
    return folders.some((folder) => cwd?.startsWith(folder))
      ? { sessionId, file, cwd, modifiedAt: time }
      : [];
  });
}
