import type { Store } from '#base/store/store';
import { clip } from '#base/text/clip';
import { ago, shortCommit } from '#base/text/format';
import { table, wrap } from '#base/text/layout';
import { oneLine } from '#base/text/quote';
import { readCorrections } from '#capsule/corrections';
import type { StoredCapsule } from '#capsule/read';
import { uncommittedCount } from '#capsule/repo';

const MAX_MESSAGE_BYTES = 300;

/** What is not known is null. */
interface CheckpointRow {
  capsule_id: string;
  generation: number;
  created_at: string;
  message: string | null;
  task: { id: string; display_id: string; title: string } | null;
  /** With corrections applied. */
  done_count: number;
  file_count: number | null;
  commit: string | null;
  reason: string;
  stream: string;
  session_id: string;
  corrected: boolean;
  from_repository: boolean;
}

export function checkpointRow(store: Store, stored: StoredCapsule): CheckpointRow {
  const { capsule_id, generation, created_at, message, task, repo, reason, stream, session } = stored.capsule;
  const corrected = readCorrections(store, stored).records.length > 0;
  return {
    capsule_id,
    generation,
    created_at,
    message: message ?? null,
    task: task ? { id: task.id, display_id: task.display_id, title: task.title } : null,
    done_count: stored.capsule.report.done.length,
    file_count: uncommittedCount(stored.capsule),
    commit: repo.head && shortCommit(repo.head),
    reason,
    stream,
    session_id: session.session_id,
    corrected,
    from_repository: stored.fromRepository,
  };
}

/** The id and a message do not fit one line of 80 columns, so the message has its own. */
export function checkpointsAsText(rows: CheckpointRow[]): string[] {
  const [heading = '', ...lines] = table([
    ['#', 'ID', 'WHEN', 'TASK', 'DONE', 'FILES', 'COMMIT'],
    ...rows.map((row) => [String(row.generation), row.capsule_id, ago(row.created_at), ...facts(row)]),
  ]);
  const indent = ' '.repeat(heading.indexOf('ID'));
  return [heading, ...rows.flatMap((row, index) => [lines[index] ?? '', wrap(caption(row), indent)])];
}

export function checkpointsAsMarkdown(rows: CheckpointRow[]): string[] {
  const heading = ['#', 'Time', 'Message', 'Task', 'Done', 'Files', 'Commit', 'Id'];
  return [
    heading,
    heading.map(() => '---'),
    ...rows.map((row) => [
      row.generation,
      row.created_at,
      tableCell(caption(row)),
      ...facts(row),
      row.capsule_id,
    ]),
  ].map((cells) => `| ${cells.join(' | ')} |`);
}

function facts({ task, done_count, file_count, commit }: CheckpointRow): string[] {
  return [task?.display_id ?? '-', String(done_count), String(file_count ?? '?'), commit ?? '-'];
}

function caption({ message, reason, corrected, from_repository }: CheckpointRow): string {
  const remarks = [
    !message && `no message, ${reason}`,
    corrected && 'corrected',
    from_repository && 'from the repository',
  ].filter(Boolean);
  const text = clip(oneLine(message ?? ''), MAX_MESSAGE_BYTES);
  return remarks.length > 0 ? `${text} (${remarks.join(', ')})`.trim() : text;
}

/** One line of text that can neither end its cell nor become markup. */
function tableCell(line: string): string {
  return line.replace(/[\\|`*~[\]<>&$]|\b_+|_+\b/g, (found) => found.replace(/./g, '\\$&'));
}
