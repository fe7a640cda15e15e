import { count } from '#base/text/format';
import { wrap } from '#base/text/layout';
import { quoteName } from '#base/text/quote';
import type { ForgottenSession, ForgottenStore } from '#cleanup/forget';
import { shownPath } from '../output.ts';

const OUT_OF_REACH =
  "Out of harn's reach: Git history, exported files and handoff documents outside .harnery/, backups, and the host's own transcripts.";

export function forgottenSessionLines({
  session_id,
  checkpoints,
  shared_copies,
  heirs,
}: ForgottenSession): string[] {
  const erased = [
    'its journal',
    count(checkpoints, 'checkpoint'),
    ...(shared_copies > 0 ? [count(shared_copies, 'shared copy', 'shared copies')] : []),
    ...(heirs > 0 ? [`what ${count(heirs, 'other session')} had inherited from it`] : []),
  ];
  return [
    `Erased session ${quoteName(session_id)}: ${erased.join(', ')}.`,
    "Tasks, decisions and project pins stay, and so does whatever another session's user or agent repeated in their own words.",
    "The host's own copy of the session remains. harn imports it again only if you name it.",
    OUT_OF_REACH,
  ].map((line) => wrap(line));
}

export function forgottenStoreLines({ erased, sessions }: ForgottenStore): string[] {
  if (erased.length === 0) return ['Nothing to erase: harn has stored nothing here.'];
  return [
    `Erased the whole store, ${storeFolders(erased)}: ${count(sessions, 'session')}, and all checkpoints, shared copies, tasks, decisions, pins and logs. Settings and hooks stay.`,
    OUT_OF_REACH,
  ].map((line) => wrap(line));
}

export function storeFolders(directories: string[]): string {
  return directories.map((directory) => quoteName(`${shownPath(directory) || '.'}/`)).join(' and ');
}
