import path from 'node:path';
import { unless } from '#base/errors';
import { readRegularFile } from '#base/store/files';
import { fields, identifier, parseFields, text } from '../payload.ts';
import type { Found, Search, TranscriptReader } from '../transcripts/contract.ts';
import { firstRecord, modifiedAt, namesIn, UNREADABLE } from '../transcripts/support.ts';
import { ChatParser } from './chat.ts';
import { geminiHome } from './home.ts';

export const reader: TranscriptReader = {
  find,
  recognises: ({ sessionId, projectHash }) => Boolean(text(sessionId) && text(projectHash)),
  subagents(file, sessionId) {
    const folder = path.join(path.dirname(file), sessionId);
    return namesIn(folder)
      .map((name) => path.join(folder, name))
      .filter((chat) => firstRecord(chat).kind === 'subagent');
  },
  parser: (asHook) => new ChatParser(asHook),
};

function find({ folders, home, env, since }: Search): Found[] {
  const store = geminiHome(home, env);
  const registered = Object.entries(fields(parseFields(textOf(path.join(store, 'projects.json'))).projects));
  return namesIn(path.join(store, 'tmp')).flatMap((name) => {
    const folder = path.join(store, 'tmp', name);
    const cwd =
      textOf(path.join(folder, '.project_root')) || registered.find(([, each]) => each === name)?.[0];
    if (!folders.some((each) => cwd?.startsWith(each))) return [];
    // Resuming writes a second file with the session's id and little else. The first has the earlier name.
    const byId = new Map<string, Found>();
    for (const chat of namesIn(path.join(folder, 'chats')).sort()) {
      const file = path.join(folder, 'chats', chat);
      const time = (chat.endsWith('.jsonl') && modifiedAt(file)) || 0;
      const header = time > since ? firstRecord(file) : {};
      // A command such as `skills list` leaves a chat too, with a name like `skills-list-session` for its id.
      const isSession = header.kind !== 'subagent' && !text(header.sessionId)?.endsWith('-session');
      const sessionId = isSession ? identifier(header.sessionId) : undefined;
      if (sessionId && !byId.has(sessionId)) byId.set(sessionId, { sessionId, file, cwd, modifiedAt: time });
    }
    return [...byId.values()];
  });
}

function textOf(file: string): string {
  return unless(UNREADABLE, () => readRegularFile(file, { followLinks: true })?.toString().trim()) ?? '';
}
