import type { Project } from '#base/project/project';
import { sessionFilesByHash } from '#base/store/layout';
import { readIfThere } from '#capsule/read';
import type { Capsule } from '#capsule/schema';
import { git, gitText } from '#checkout/git';
import { isHandoffDocument } from '#checkout/own-files';
import type { ProjectEventOf } from '#tasks/ledger/events';
import { eventsNewestFirst } from '#tasks/ledger/ledger';

/** Each costs a Git process. */
const MAX_RANGES = 30;

interface Range {
  checkpointId: string;
  from: string;
  to: string;
}

/** The files of the commits that were made for a task, by the id of the checkpoint that followed them. */
export async function committedFiles(project: Project, taskId: string): Promise<Map<string, string[]>> {
  const files = new Map<string, string[]>();
  const ranges = commitRanges(project, taskId);
  if (ranges.length === 0) return files;
  // What was pulled or merged in is somebody else's work.
  const email = await gitText(project, ['config', 'user.email']).catch(() => '');
  const own = [
    '--first-parent',
    '--no-merges',
    ...(email ? ['--fixed-strings', `--committer=<${email}>`] : []),
  ];
  for (const { checkpointId, from, to } of ranges) {
    const names = ['--format=', '--name-only', '--no-renames', '-z'];
    // A commit that was rebased away may be gone.
    const output = await git(project, ['log', ...own, ...names, `${from}..${to}`, '--']).catch(() => '');
    files.set(
      checkpointId,
      output
        .toString()
        .split('\0')
        .filter((file) => file && !isHandoffDocument(file)),
    );
  }
  return files;
}

/** Each ends at a checkpoint of the task, and begins at its stream's checkpoint before or at the task's start. */
function commitRanges({ store }: Project, taskId: string): Range[] {
  const ranges: Range[] = [];
  const waiting = new Map<string, Capsule>();
  const close = (stream: string, from: string | null | undefined): void => {
    const end = waiting.get(stream);
    waiting.delete(stream);
    if (from && end?.repo.head && from !== end.repo.head)
      ranges.push({ checkpointId: end.capsule_id, from, to: end.repo.head });
  };
  const capsuleOf = ({
    session_hash,
    generation,
    id,
  }: ProjectEventOf<'checkpoint.created'>): Capsule | undefined => {
    const capsule = readIfThere(store, sessionFilesByHash(store, session_hash), generation)?.capsule;
    return capsule?.capsule_id === id && capsule.repo.head ? capsule : undefined;
  };
  for (const event of eventsNewestFirst(store)) {
    if (ranges.length >= MAX_RANGES) break;
    if (event?.type === 'task.started' && event.task_id === taskId && event.head)
      for (const stream of [...waiting.keys()]) close(stream, event.head);
    if (event?.type !== 'checkpoint.created') continue;
    const capsule = (event.task_id === taskId || waiting.has(event.stream)) && capsuleOf(event);
    if (!capsule) continue;
    close(event.stream, capsule.repo.head);
    if (event.task_id === taskId) waiting.set(event.stream, capsule);
  }
  return ranges;
}
