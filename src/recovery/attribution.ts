import { currentWorktree } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { entry } from '#base/store/files';
import { sessionFilesByHash } from '#base/store/layout';
import { quoteName } from '#base/text/quote';
import type { Capsule } from '#capsule/schema';
import { readStream } from '#capsule/stream-index';
import type { Changes, Drift, FileDrift } from '#checkout/drift';
import { streamFromFiles } from '#checkout/stream';
import { listHeartbeats } from '#session/heartbeat';
import { hostName } from '#session/instance';
import { openJournalAt } from '#session/journal/journal';
import type { Edit } from '#session/journal/state';

interface AttributedFile extends FileDrift {
  /** Who changed it, as a phrase. */
  by?: string;
  /** The session whose edit it still is. */
  session_id?: string;
}

export type AttributedDrift =
  Exclude<Drift, Changes> | (Omit<Changes, 'files'> & { files: AttributedFile[] });

interface SessionEdit extends Edit {
  sessionId: string;
  adapterId: string | null;
}

const MAX_SESSIONS = 20;
/** Shell commands change files too, and no host says which. */
const FROM_OUTSIDE = 'from outside (a person or a shell command)';

/** Names who changed each file, from the edits that sessions in this worktree recorded after the checkpoint. */
export function attributeDrift(
  project: Project,
  capsule: Capsule,
  drift: Drift,
  readerSessionId: string | undefined,
): AttributedDrift {
  if (drift.outcome === 'unknown' || !drift.files.some(mayDiffer)) return drift;
  const edits = editsSince(project, capsule);
  const files = drift.files.map((file): AttributedFile => {
    if (!mayDiffer(file)) return file;
    const edit = edits.get(file.path) ?? latestEditIn(edits, file.path);
    // A commit leaves a file unchanged without anybody having touched it.
    if (!edit)
      return file.change === 'no_longer_changed' && drift.head ? file : { ...file, by: FROM_OUTSIDE };
    const name = `${hostName(edit.adapterId)} ${quoteName(edit.sessionId.slice(0, 13))}`;
    const who = edit.sessionId === readerSessionId ? 'by this session' : `by another session (${name})`;
    const mtime = file.mtime ?? entry(project.worktree, edit.path)?.mtimeMs;
    const isOverwritten = edit.mtime !== null && mtime !== edit.mtime;
    return isOverwritten
      ? { ...file, by: `${who}, then ${FROM_OUTSIDE}` }
      : { ...file, by: who, session_id: edit.sessionId };
  });
  return { ...drift, files };
}

/** Git lists a submodule, or a repository inside this one, as a single entry. */
function latestEditIn(edits: Map<string, SessionEdit>, folder: string): SessionEdit | undefined {
  const prefix = folder.replace(/\/?$/, '/');
  return [...edits.values()].findLast((edit) => edit.path.startsWith(prefix));
}

/** Edited, deleted, or back to what is committed. Staging alone changes no content. */
function mayDiffer({ edited, change, was, now }: FileDrift): boolean {
  const isDeleted = (status = ''): boolean => status.startsWith('deleted');
  return edited || change === 'no_longer_changed' || isDeleted(was) !== isDeleted(now);
}

/** The latest edit of each file. A session either still has its heartbeat, or left a checkpoint when it ended. */
function editsSince(project: Project, capsule: Capsule): Map<string, SessionEdit> {
  const { store, worktree } = project;
  const since = Date.parse(capsule.created_at);
  const streams = new Set([capsule.stream, streamFromFiles(project) ?? capsule.stream]);
  const hashes = new Set([
    ...listHeartbeats(store).flatMap((beat) =>
      beat.heardAt >= since - 1000 ? store.hash(beat.session_id) : [],
    ),
    ...[...streams].flatMap((stream) =>
      readStream(store, stream).entries.flatMap((entry) =>
        Date.parse(entry.worked_at) > since ? entry.session_hash : [],
      ),
    ),
  ]);
  const edits = [...hashes].slice(0, MAX_SESSIONS).flatMap((hash) => {
    const { identity, main } = openJournalAt(store, sessionFilesByHash(store, hash)).state;
    if (!identity || currentWorktree(project, identity.worktree) !== worktree) return [];
    const later = main.edits.filter((edit) => Date.parse(edit.at) > since);
    return later.map((edit) => ({ ...edit, sessionId: identity.session_id, adapterId: identity.adapter }));
  });
  return new Map(edits.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).map((edit) => [edit.path, edit]));
}
