import path from 'node:path';
import { unless } from '#base/errors';
import { fields, identifier, parseFields, text } from '../payload.ts';
import type { Earlier, Found, Search, TranscriptReader } from '../transcripts/contract.ts';
import { chunksOf } from '../transcripts/lines.ts';
import { firstRecord, modifiedAt, namesIn, UNREADABLE } from '../transcripts/support.ts';
import { codexHome } from './home.ts';
import { RolloutParser } from './rollout.ts';

/** A rewind goes on in a new file, whose name has the id of that segment after the thread's. */
const ROLLOUT_NAME = /^rollout-.*?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:_([0-9a-f-]{36}))?\.jsonl$/;
const DATED_FOLDER = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;
const CWD = /"cwd": ?"(?:[^"\\]|\\.)*"/;
const HEAD_BYTES = 2048;

interface Rollout {
  file: string;
  thread: string;
  /** Empty for a thread's first file. Later ones sort by time. */
  segment: string;
}

export const reader: TranscriptReader = {
  find,
  recognises: ({ type, payload }) => type === 'session_meta' || 'cli_version' in fields(payload),
  latestFile(file) {
    const thread = rolloutOf(file)?.thread;
    return rolloutsAround(file).findLast((other) => other.thread === thread)?.file;
  },
  history(file) {
    const startsAfresh = !rolloutOf(file)?.segment && !fields(firstRecord(file).payload).history_base;
    return startsAfresh ? [] : history(file, rolloutsAround(file));
  },
  subagents(file, sessionId) {
    // Ids begin with their time, so only a later thread can be this one's.
    const later = rolloutsAround(file).filter(({ thread }) => thread > sessionId);
    const isOwn = (head: string): boolean => isSubagent(head) && head.includes(`"${sessionId}"`);
    return later.map((other) => other.file).filter((other) => isOwn(headOf(other)));
  },
  parser: (asHook, memory) => new RolloutParser(asHook, memory),
};

function find({ folders, home, env, since }: Search): Found[] {
  const all = rolloutsIn(path.join(codexHome(home, env), 'sessions'), 3);
  const latest = new Map(all.map(({ thread, file }) => [thread, file]));
  return [...latest].flatMap(([sessionId, file]) => {
    const time = modifiedAt(file) ?? 0;
    if (time <= since) return [];
    const head = headOf(file);
    const cwd = text(parseFields(`{${CWD.exec(head)?.[0]}}`).cwd);
    const isHere = folders.some((folder) => cwd?.startsWith(folder)) && !isSubagent(head);
    return isHere ? { sessionId, file, cwd, modifiedAt: time } : [];
  });
}

/** The first record holds the whole system prompt, and parsing that of every session would take too long. */
function headOf(file: string): string {
  const read = (): string | undefined => {
    for (const chunk of chunksOf(file, 0, HEAD_BYTES)) return chunk.toString().split('\n', 1)[0];
    return undefined;
  };
  const head = unless(UNREADABLE, read) ?? '';
  return CWD.test(head) ? head : JSON.stringify(firstRecord(file));
}

function isSubagent(head: string): boolean {
  return /"source": ?\{ ?"subagent"/.test(head);
}

/** The thread's earlier segments, abandoned ones too, after the files of the thread that it forks. */
function history(file: string, known: Rollout[]): Earlier[] {
  const own = rolloutOf(file);
  const segments = known.filter(({ thread, segment }) => thread === own?.thread && segment < own.segment);
  const meta = fields(firstRecord(segments[0]?.file ?? file).payload);
  const baseId = identifier(fields(meta.history_base).thread_id);
  const others = known.filter(({ thread }) => thread !== own?.thread);
  const base = others.find(({ thread, segment }) => (segment || thread) === baseId);
  return [
    ...(base ? [...history(base.file, others), { file: base.file, sessionId: base.thread }] : []),
    ...segments.map((earlier) => ({ file: earlier.file, sessionId: earlier.thread })),
  ];
}

/** The rollouts of the whole store if the file lies in one, and otherwise those beside the file. */
function rolloutsAround(file: string): Rollout[] {
  const folder = path.dirname(file);
  if (!DATED_FOLDER.test(folder)) return rolloutsIn(folder, 0);
  const store = folder.replace(DATED_FOLDER, '');
  return [...rolloutsIn(path.join(store, '../archived_sessions'), 0), ...rolloutsIn(store, 3)];
}

function rolloutsIn(folder: string, depth: number): Rollout[] {
  const found = namesIn(folder).flatMap((name) => {
    const file = `${folder}${path.sep}${name}`;
    return rolloutOf(file) ?? (depth > 0 ? rolloutsIn(file, depth - 1) : []);
  });
  return found.sort((a, b) => Number(a.segment > b.segment) - Number(a.segment < b.segment));
}

function rolloutOf(file: string): Rollout | undefined {
  const [, thread, segment = ''] = ROLLOUT_NAME.exec(path.basename(file)) ?? [];
  return thread ? { file, thread, segment } : undefined;
}
