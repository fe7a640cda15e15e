import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { foldText } from '#base/text/fold';
import { isTracked } from '#checkout/tracked';
import { sessionFolders } from '#session/folders';
import { operatorInstance, type ResolvedInstance } from '#session/resolve';
import { isLedgerTracked } from '#tasks/ledger/ledger';
import { excerpt } from './match.ts';
import { projectRecords } from './project-records.ts';
import { type PastRecord, sessionRecords } from './records.ts';
import { folderOf, type SessionFolder } from './sessions.ts';

export const DEFAULT_RECALL_LIMIT = 10;

interface RecallOptions {
  /** The session to search; by default all of the project's. */
  of?: ResolvedInstance;
  limit?: number;
}

export type RecallMatch = Omit<PastRecord, 'text'> & {
  excerpt: string;
  /** How many times the same text was recorded. The match is the latest. */
  times: number;
};

export interface Recalled {
  /** Each word, with the number of records that hold it. */
  words: { word: string; records: number }[];
  all_sessions: boolean;
  /** The ids of the sessions that were searched. */
  sessions: string[];
  /** Oldest first, so that a later word is read after the one that it overrules. */
  matches: RecallMatch[];
  omitted: number;
  /** Session folders and logs that were not searched, because they came with the repository. */
  skipped_tracked: number;
  unreadable_lines: number;
}

type Counted = PastRecord & { times: number };

/** The records that hold every word of `query`, in any order, letter case and script. */
export async function recall(
  project: Project,
  query: string,
  options: RecallOptions = {},
): Promise<Recalled> {
  const words = query.split(/\s+/).filter((word) => foldText(word).trim() !== '');
  if (words.length === 0)
    throw new HarnError('empty_query', 'There is nothing to search for. Give a word: harn recall jitter');
  const { records, ...searched } = await gatherRecords(project, options);
  const terms = words.map(foldText);
  const candidates = withoutRepeats(records).map((record) => {
    // Patterns may have been added since it was recorded.
    const text = project.privacy.redact(record.text);
    const folded = foldText(text);
    return { record: { ...record, text }, holds: terms.map((term) => folded.includes(term)) };
  });
  const found = candidates.filter(({ holds }) => holds.every(Boolean)).map(({ record }) => record);
  const shown = new Set(
    found
      .toReversed()
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, options.limit ?? DEFAULT_RECALL_LIMIT),
  );
  return {
    words: words.map((word, index) => ({
      word: project.privacy.redact(word),
      records: candidates.filter(({ holds }) => holds[index]).length,
    })),
    all_sessions: !options.of,
    matches: found
      .filter((record) => shown.has(record))
      .map(({ text, ...record }) => ({ ...record, excerpt: excerpt(text, terms) })),
    omitted: found.length - shown.size,
    ...searched,
  };
}

/** What stays when there are more matches than the limit; within a rank, the newest. */
function rank({ from, kind }: PastRecord): number {
  if (from === 'user') return 0;
  if (kind === 'note') return 1;
  return kind === 'file' ? 3 : 2;
}

/** A person who looks back with no agent at work also means what they noted themselves. */
function foldersToSearch(project: Project, of: ResolvedInstance | undefined): SessionFolder[] {
  const { store } = project;
  if (!of) return sessionFolders(store).map((files) => ({ files }));
  const own = operatorInstance(project);
  const isLookingBack = of.source === 'operator' && of.sessionId !== own.sessionId;
  return [of, ...(isLookingBack ? [own] : [])].map((instance) => folderOf(store, instance));
}

async function gatherRecords(
  project: Project,
  options: RecallOptions,
): Promise<Pick<Recalled, 'sessions' | 'skipped_tracked' | 'unreadable_lines'> & { records: PastRecord[] }> {
  const folders = foldersToSearch(project, options.of);
  const areTracked = await Promise.all(folders.map(({ files }) => isTracked(project, [files.directory])));
  const isLogTracked = await isLedgerTracked(project);
  const sessions = folders
    .filter((_, index) => !areTracked[index])
    .map((folder) => sessionRecords(project, folder));
  return {
    records: [
      ...(isLogTracked ? [] : projectRecords(project.store)),
      ...sessions.flatMap(({ records }) => records),
    ],
    sessions: sessions.flatMap(({ sessionId }) => sessionId ?? []),
    skipped_tracked: [...areTracked, isLogTracked].filter(Boolean).length,
    unreadable_lines: sessions.reduce((sum, { unreadable }) => sum + unreadable, 0),
  };
}

/** The latest of each text, oldest first. A copy that a session inherited gives way to its original. */
function withoutRepeats(records: PastRecord[]): Counted[] {
  const byTime = (a: PastRecord, b: PastRecord): number => Date.parse(a.at) - Date.parse(b.at);
  const latest = new Map<string, Counted>();
  for (const record of records.toSorted(byTime)) {
    const key = `${record.label}\n${record.text}`;
    const known = latest.get(key);
    if (known && record.inherited) continue;
    const isRepeat = known && !known.inherited && known.at !== record.at;
    latest.set(key, { ...record, times: (known?.times ?? 1) + (isRepeat ? 1 : 0) });
  }
  return [...latest.values()].sort(byTime);
}
