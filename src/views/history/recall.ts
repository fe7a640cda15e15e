import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { foldText } from '#base/text/fold';
import { isTracked } from '#checkout/tracked';
import { sessionFolders } from '#session/folders';
import { operatorInstance, type ResolvedInstance } from '#session/resolve';
import { isLedgerTracked } from '#tasks/ledger/ledger';
import { excerpt } from './match.ts';
import { Matches } from './matches.ts';
import { projectRecords } from './project-records.ts';
import { type PastRecord, visitSession } from './records.ts';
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

/** The records that hold every word of `query`, in any order, letter case and script. */
export async function recall(
  project: Project,
  query: string,
  options: RecallOptions = {},
): Promise<Recalled> {
  const words = query.split(/\s+/).filter((word) => foldText(word).trim() !== '');
  if (words.length === 0)
    throw new HarnError('empty_query', 'There is nothing to search for. Give a word: harn recall jitter');
  const { privacy, store } = project;
  const terms = words.map(foldText);
  const holdsIn = (text: string): boolean[] => {
    const folded = foldText(text);
    return terms.map((term) => folded.includes(term));
  };
  const matches = new Matches(terms.length, options.limit ?? DEFAULT_RECALL_LIMIT, store.hash);
  const searched = await visitRecords(project, options, (record) => {
    const holds = holdsIn(record.text);
    if (!holds.includes(true)) return;
    // Patterns may have been added since it was recorded.
    const text = privacy.redact(record.text);
    matches.add({ ...record, text }, text === record.text ? holds : holdsIn(text));
  });
  const { records, omitted } = matches.best();
  return {
    words: words.map((word, index) => ({ word: privacy.redact(word), records: matches.holding[index] ?? 0 })),
    all_sessions: !options.of,
    matches: records.map(({ text, ...record }) => ({ ...record, excerpt: excerpt(text, terms) })),
    omitted,
    ...searched,
  };
}

/** A person who looks back with no agent at work also means what they noted themselves. */
function foldersToSearch(project: Project, of: ResolvedInstance | undefined): SessionFolder[] {
  const { store } = project;
  if (!of) return sessionFolders(store).map((files) => ({ files }));
  const own = operatorInstance(project);
  const isLookingBack = of.source === 'operator' && of.sessionId !== own.sessionId;
  return [of, ...(isLookingBack ? [own] : [])].map((instance) => folderOf(store, instance));
}

async function visitRecords(
  project: Project,
  options: RecallOptions,
  visit: (record: PastRecord) => void,
): Promise<Pick<Recalled, 'sessions' | 'skipped_tracked' | 'unreadable_lines'>> {
  const folders = foldersToSearch(project, options.of);
  const areTracked = await Promise.all(folders.map(({ files }) => isTracked(project, [files.directory])));
  const isLogTracked = await isLedgerTracked(project);
  for (const record of isLogTracked ? [] : projectRecords(project.store)) visit(record);
  const sessions = folders
    .filter((_, index) => !areTracked[index])
    .map((folder) => visitSession(project, folder, visit));
  return {
    sessions: sessions.flatMap(({ sessionId }) => sessionId ?? []),
    skipped_tracked: [...areTracked, isLogTracked].filter(Boolean).length,
    unreadable_lines: sessions.reduce((sum, { unreadable }) => sum + unreadable, 0),
  };
}
