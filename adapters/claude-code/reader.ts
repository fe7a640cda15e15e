import path from 'node:path';
import { unless } from '#base/errors';
import { type Fields, identifier, text } from '../payload.ts';
import type { Earlier, Found, Search, TranscriptReader } from '../transcripts/contract.ts';
import { chunksOf } from '../transcripts/lines.ts';
import { firstRecord, modifiedAt, namesIn, timeOf, UNREADABLE } from '../transcripts/support.ts';
import { claudeHome } from './home.ts';
import { RecordParser } from './records.ts';

/** The host cuts a longer folder name here, and adds a hash. */
const MAX_SLUG_LENGTH = 200;

export const reader: TranscriptReader = {
  find,
  recognises: ({ sessionId, type, uuid, version }) => Boolean(text(sessionId) && (type || uuid || version)),
  history: (file) => history(file, new Set([file])),
  subagents(file, sessionId) {
    const folder = path.join(path.dirname(file), sessionId, 'subagents');
    return transcriptsIn(folder).map((name) => path.join(folder, name));
  },
  parser: (asHook, memory) => new RecordParser(asHook, memory),
};

function find({ folders, home, env, since }: Search): Found[] {
  const projects = path.join(claudeHome(home, env), 'projects');
  const slugs = folders.map((folder) => folder.replace(/[^a-zA-Z0-9]/g, '-').slice(0, MAX_SLUG_LENGTH));
  return namesIn(projects)
    .filter((name) => slugs.some((slug) => name.startsWith(slug)))
    .flatMap((name) => {
      const sessions = sessionsIn(path.join(projects, name)).filter((found) => found.modifiedAt > since);
      if (slugs.includes(name)) return sessions;
      // A folder below the project's has the same kind of name as one beside it.
      return sessions.map((found) => ({ ...found, cwd: text(firstMessage(found.file).cwd) ?? projects }));
    });
}

function transcriptsIn(folder: string): string[] {
  return namesIn(folder).filter((name) => name.endsWith('.jsonl'));
}

function sessionsIn(folder: string): (Found & { file: string })[] {
  return transcriptsIn(folder).flatMap((name) => {
    const file = `${folder}${path.sep}${name}`;
    // Older versions keep subagents beside their sessions.
    const time = name.startsWith('agent-') ? undefined : modifiedAt(file);
    return time === undefined ? [] : { sessionId: name.slice(0, -'.jsonl'.length), file, modifiedAt: time };
  });
}

/** `--fork-session` copies nothing from before the last compaction. The parent is the file that has what led to it. */
function history(file: string, visited: Set<string>): Earlier[] {
  const boundary = firstMessage(file);
  const uuid = identifier(boundary.uuid);
  if (boundary.subtype !== 'compact_boundary' || !uuid) return [];
  const parent = sessionsIn(path.dirname(file)).find(
    (other) =>
      !visited.has(other.file) &&
      other.modifiedAt >= (timeOf(boundary.timestamp) ?? 0) &&
      unless(
        UNREADABLE,
        () => firstMessage(other.file).uuid !== uuid && holds(other.file, `"uuid":"${uuid}"`),
      ),
  );
  if (!parent) return [];
  const endsAt = (record: Fields): boolean => record.uuid === uuid;
  return [
    ...history(parent.file, visited.add(parent.file)),
    { file: parent.file, sessionId: parent.sessionId, endsAt },
  ];
}

function firstMessage(file: string): Fields {
  return firstRecord(file, (record) => text(record.uuid) !== undefined);
}

function holds(file: string, wanted: string): boolean {
  let seam = Buffer.alloc(0);
  for (const chunk of chunksOf(file, 0)) {
    const bytes = Buffer.concat([seam, chunk]);
    if (bytes.includes(wanted)) return true;
    seam = bytes.subarray(-wanted.length);
  }
  return false;
}
