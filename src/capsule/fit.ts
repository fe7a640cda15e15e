import { HarnError } from '#base/errors';
import { byteLength, clipMiddle, jsonBytes } from '#base/text/clip';
import { type Fitter, fitItems, fitParts, urgentFirst } from '#base/text/fit';
import type { ChangedFile } from '#checkout/snapshot';
import { trimFitter } from '#session/dialogue/trim';
import { rankByHarm } from '#session/evidence/standing';
import {
  type CarriedReport,
  type Command,
  countOmitted,
  type Omitted,
  REPORT_FIELDS,
  type Work,
} from '#session/work';
import { rankTaskEntries, type TaskLists } from '#tasks/snapshot';
import { rankChangedFiles, rankChecklist, rankChecks } from './ranking.ts';
import { fileLists } from './repo.ts';
import { type Capsule, MAX_CAPSULE_BYTES } from './schema.ts';

/** Room for every counter that `omitted` can hold. */
const OMITTED_BYTES = 600;
const NO_TASK_LISTS: TaskLists = { progress: [], decisions: [], blocked_by: [] };
const HEADLINE_JSON_BYTES = 1200;

/** Sheds the least valuable entries until the capsule fits, and counts them. Only a typed report is never cut. */
export function fitCapsule(full: Capsule, changedFiles: ChangedFile[]): Capsule {
  const { work, task } = full;
  const { bare, room } = assertReportFits(full);

  const ofKind = (...kinds: Command['kind'][]): Command[] =>
    work.commands.filter(({ kind }) => kinds.includes(kind));
  const kept = fitParts(room, {
    pins: fitItems(work.pins, entryBytes),
    words: trimFitter(work.requests, entryBytes),
    checks: fitItems(ofKind('check'), entryBytes, rankChecks(ofKind('check'))),
    reports: fitItems(work.earlier_reports, entryBytes),
    task: fitTask(task ?? NO_TASK_LISTS),
    checklist: fitItems(work.checklist, entryBytes, rankChecklist(work.checklist)),
    touched_files: fitItems(work.touched_files, entryBytes),
    read_files: fitItems(work.read_files ?? [], entryBytes),
    mcp_calls: fitItems(work.mcp_calls ?? [], entryBytes),
    reply: fitText(work.turn_summary),
    effects: fitItems(ofKind('effect', 'background'), entryBytes, rankByHarm(ofKind('effect', 'background'))),
    changed_files: fitItems(changedFiles, fileBytes, rankChangedFiles(changedFiles)),
    other_commands: fitItems(
      ofKind('other'),
      entryBytes,
      urgentFirst(ofKind('other'), ({ outcome }) => outcome === 'failed'),
    ),
  });
  const commands = new Set([...kept.checks, ...kept.effects, ...kept.other_commands]);
  const lists = {
    requests: kept.words,
    pins: kept.pins,
    touched_files: kept.touched_files,
    mcp_calls: kept.mcp_calls,
    checklist: kept.checklist,
    commands: work.commands.filter((command) => commands.has(command)),
  };
  const files = fileLists(kept.changed_files);
  const omitted = { ...full.omitted };
  countShortfall(omitted, { ...work, mcp_calls: work.mcp_calls ?? [] }, lists);
  countShortfall(omitted, fileLists(changedFiles), files);
  countShortfall(omitted, task ?? NO_TASK_LISTS, kept.task, 'task_');
  countOmitted(omitted, 'earlier_reports', reportEntries(work.earlier_reports) - reportEntries(kept.reports));
  const fitted = {
    ...full,
    ...(task && { task: { ...task, ...kept.task, finished: [] } }),
    work: {
      ...bare,
      ...lists,
      read_files: kept.read_files,
      earlier_reports: kept.reports,
      turn_summary: kept.reply,
    },
    repo: { ...full.repo, ...files },
    omitted,
  };
  return withFinishedItems(fitted, task?.finished ?? []);
}

/** No briefing needs them, so they get only the room that is left. */
function withFinishedItems(capsule: Capsule, finished: TaskLists['progress']): Capsule {
  if (!capsule.task || finished.length === 0) return capsule;
  const room = MAX_CAPSULE_BYTES - OMITTED_BYTES - jsonBytes(capsule);
  const kept = fitItems(finished, entryBytes)(room).value;
  countOmitted(capsule.omitted, 'task_finished', finished.length - kept.length);
  return { ...capsule, task: { ...capsule.task, finished: kept } };
}

/** Gives the work without all that can be shed, and the room that is left for that. */
export function assertReportFits(full: Capsule): { bare: Work; room: number } {
  const { work, task } = full;
  const bare = {
    ...{ last_tool: work.last_tool, failure: work.failure, last_active_at: work.last_active_at },
    objective: fitText(work.objective)(HEADLINE_JSON_BYTES).value,
    current_request: fitText(work.current_request)(HEADLINE_JSON_BYTES).value,
    ...{ turn_summary: null, read_files: [], mcp_calls: [] },
    ...{ requests: [], pins: [], touched_files: [], checklist: [], commands: [], earlier_reports: [] },
  } satisfies Required<Work>;
  const skeleton = {
    ...full,
    task: task && { ...task, ...NO_TASK_LISTS, finished: [] },
    work: bare,
    omitted: {},
  };
  const room = MAX_CAPSULE_BYTES - OMITTED_BYTES - jsonBytes(skeleton);
  if (room < 0) throw reportTooLarge(full, room);
  return { bare, room };
}

function entryBytes(entry: unknown): number {
  return jsonBytes(entry) + 1;
}

/** A file appears in `changed_files` and in each list that describes it. */
function fileBytes({ path, from, status, staged, unstaged }: ChangedFile): number {
  const lists = 1 + Number(staged) + Number(unstaged) + Number(status !== 'modified');
  return lists * entryBytes(path) + (from === undefined ? 0 : entryBytes({ from, to: path }));
}

function fitTask(lists: TaskLists): Fitter<TaskLists> {
  const ranked = rankTaskEntries(lists);
  const fit = fitItems(ranked, entryBytes, ranked);
  return (maxBytes) => {
    const fitted = fit(maxBytes);
    const kept = new Set(fitted.value);
    const value = {
      progress: lists.progress.filter((entry) => kept.has(entry)),
      decisions: lists.decisions.filter((entry) => kept.has(entry)),
      blocked_by: lists.blocked_by.filter((entry) => kept.has(entry)),
    };
    return { ...fitted, value };
  };
}

function fitText(text: string | null): Fitter<string | null> {
  return (maxBytes) => {
    let value = text;
    // Escapes make JSON longer than its text, by an amount that depends on where the cut falls.
    while (value && jsonBytes(value) > maxBytes) {
      value =
        clipMiddle(text ?? '', Math.floor((byteLength(value) * maxBytes) / jsonBytes(value)) - 1) || null;
    }
    return { value, bytes: value ? jsonBytes(value) : 0, whole: value === text };
  };
}

function countShortfall<Field extends string>(
  omitted: Omitted,
  all: NoInfer<Record<Field, unknown[]>>,
  kept: Record<Field, unknown[]>,
  prefix = '',
): void {
  for (const field of Object.keys(kept) as Field[])
    countOmitted(omitted, prefix + field, all[field].length - kept[field].length);
}

function reportEntries(reports: CarriedReport[]): number {
  return reports.flatMap(({ report }) => REPORT_FIELDS.flatMap((field) => report[field])).length;
}

function reportTooLarge({ report, message }: Capsule, room: number): HarnError {
  const size = jsonBytes([message, report]);
  return new HarnError(
    'report_too_large',
    `The report takes ${size} bytes, and only ${size + room} fit beside the rest of a capsule (at most ${MAX_CAPSULE_BYTES} bytes). Shorten it; nothing was saved.`,
  );
}
