import { statSync } from 'node:fs';
import { findAdapter } from '#adapters/index';
import type { Project } from '#base/project/project';
import { sessionFiles } from '#base/store/layout';
import { isSessionTracked } from '#checkout/tracked';
import type { Instance } from '../instance.ts';
import { stamped } from '../journal/append.ts';
import { completeJournal } from './complete.ts';
import { Gathered } from './gather.ts';
import { readNote, updateNote } from './note.ts';
import { type Bookmark, Reading } from './reading.ts';

/** Of the time that the caller has left. The checkpoint or the briefing itself needs the rest. */
const SHARE_OF_TIME = 0.25;
/** A hook may have recorded something a while before the host wrote it down. */
const JOURNAL_OVERLAP_BYTES = 512 * 1024;

/** Reads the session's transcript from where the last reading stopped, for what no payload carries. */
export async function readOn(project: Project, { sessionId, adapterId }: Instance): Promise<void> {
  const { store } = project;
  const files = sessionFiles(store, sessionId);
  const note = readNote(store, files);
  const adapter = findAdapter(adapterId);
  if (!note.file || !adapter?.loadReader || !sizeOf(note.file)) return;
  const { file } = note;
  if (note.bookmark?.file === file && note.bookmark.offset === sizeOf(file)) return;
  // A note that came with the repository could name any file.
  if (await isSessionTracked(project, sessionId)) return;

  const deadline = performance.now() + project.subprocessMs() * SHARE_OF_TIME;
  const { reader } = await adapter.loadReader();
  const leadsHere = ({ file: earlier, offset }: Bookmark): boolean =>
    offset <= sizeOf(earlier) &&
    (earlier === file || (reader.history?.(file) ?? []).some((each) => each.file === earlier));
  const from = note.bookmark && leadsHere(note.bookmark) ? note.bookmark : undefined;
  const reading = new Reading({ adapter, reader, file }, () => performance.now() < deadline, from);
  const gathered = new Gathered(project, reading.about, Date.now());
  for (const event of reading.events()) await gathered.add(event);

  const showsErasures = reader.erasesRewoundTurns && reading.isWhole && gathered.hasRequest;
  await completeJournal(project, {
    ...{ sessionId, gathered, fork: reading.about.fork, onlyUnseen: true },
    erasedBefore: showsErasures ? gathered.time : undefined,
    journalOffset: from && (note.journal_bytes ?? 0) - JOURNAL_OVERLAP_BYTES,
    closing: [stamped({}, { type: 'transcript', imported: false })],
  });
  const bookmark = reading.bookmark();
  const journal_bytes = reading.isWhole ? store.stat(files.journal)?.size : from && note.journal_bytes;
  if (bookmark) await updateNote(store, files, { bookmark, journal_bytes });
}

function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}
