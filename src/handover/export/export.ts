import { statSync } from 'node:fs';
import path from 'node:path';
import {
  DEFAULT_INSTRUCTION_FILE,
  INSTRUCTION_FILES,
  type InstructionFile,
} from '#adapters/instruction-files';
import { inAnyCase } from '#base/edits/letter-case';
import { Plan } from '#base/edits/plan';
import { obstacleAt } from '#base/edits/user-files';
import { HarnError, MISSING, unless } from '#base/errors';
import { projectPath } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { byteLength } from '#base/text/clip';
import { withCommas } from '#base/text/format';
import { quoteName } from '#base/text/quote';
import { listCheckpoints } from '#capsule/list';
import { isOfSubagent } from '#capsule/schema';
import { settleAll } from '#recovery/settle';
import { viewStream } from '#recovery/stream-view';
import type { WorkView } from '#recovery/view';
import type { PieceOfWork } from '#recovery/work/piece';
import { exportBody } from '#views/markdown/export-body';
import { HOW_TO_UPDATE, staleBecause } from '#views/staleness';
import { checkpointAbandonedSessions } from '../abandoned.ts';
import { withBlock, withoutBlock } from './place-block.ts';

export interface ExportRequest {
  to?: string[];
  output?: string;
  remove?: boolean;
  includePrompts?: boolean;
}

export interface PlannedExport {
  plan: Plan;
  files: { path: string; action: 'created' | 'updated' | 'unchanged' | 'removed' | 'no_block' }[];
  warnings: string[];
  work?: PieceOfWork;
}

interface Target {
  file: string;
  convention: InstructionFile | undefined;
}

const MAX_CHECKPOINTS = 10;
/** Subagents' checkpoints are no part of the line of work, and are passed over. */
const MAX_CHECKPOINTS_READ = 200;

/** Works out every file's edit and writes none, so that a refusal of one changes nothing. */
export async function planExport(project: Project, request: ExportRequest): Promise<PlannedExport> {
  const targets = targetsOf(project, request);
  const planned: PlannedExport = { plan: new Plan(), files: [], warnings: [] };
  const body = request.remove ? undefined : await currentBody(project, request, planned);
  for (const target of targets) {
    const { file, convention } = target;
    const name = quoteName(projectPath(project.worktree, file));
    const preamble = convention?.preamble?.lines ?? [];
    const obstacle = obstacleAt(file);
    if (obstacle) throw new HarnError('not_a_file', `${name} ${obstacle}. Name a file with --output.`);
    planned.plan.edit(file, 'the exported block', (before) => {
      const after = body ? withBlock(before, body, name, preamble) : withoutBlock(before, name, preamble);
      const written = before === undefined ? 'created' : after === before ? 'unchanged' : 'updated';
      planned.files.push({ path: file, action: body ? written : after === before ? 'no_block' : 'removed' });
      if (body) planned.warnings.push(...loadWarnings(project, target, name, after ?? ''));
      return after;
    });
  }
  return planned;
}

async function currentBody(
  project: Project,
  request: ExportRequest,
  planned: PlannedExport,
): Promise<string[]> {
  await checkpointAbandonedSessions(project, undefined);
  const view = await viewStream(project, { audience: 'git', withUserWords: request.includePrompts });
  planned.work = view.chosen;
  planned.warnings.push(...view.warnings, ...stalenessWarnings(view));
  const all = listCheckpoints(project, { stream: view.stream, limit: MAX_CHECKPOINTS_READ });
  const found = all.filter(({ capsule }) => !isOfSubagent(capsule));
  const checkpoints = await settleAll(project, found.slice(0, MAX_CHECKPOINTS));
  return exportBody(project, view, { checkpoints, hasEarlier: found.length > MAX_CHECKPOINTS });
}

function stalenessWarnings({ drift }: WorkView): string[] {
  if (drift?.outcome === 'unknown') return [`whether the checkpoint is stale is unknown: ${drift.reason}.`];
  if (drift?.outcome !== 'changed') return [];
  return [`the last checkpoint is stale: ${staleBecause(drift)}. ${HOW_TO_UPDATE} Then export again.`];
}

function targetsOf({ worktree }: Project, { to = [], output }: ExportRequest): Target[] {
  const chosen = INSTRUCTION_FILES.filter(({ id }) => to.includes(id));
  if (output === undefined) {
    const conventions = chosen.length > 0 ? chosen : [DEFAULT_INSTRUCTION_FILE];
    const targets = conventions.map((convention) => ({
      file: inAnyCase(worktree, convention.file),
      convention,
    }));
    // A file and a link to it are one target.
    return targets.filter(
      ({ file }, index) => !targets.slice(0, index).some((other) => isSameFile(file, other.file)),
    );
  }
  if (chosen.length > 1) throw new HarnError('usage', '--output names one file, so give at most one --to.');
  if (output === '') throw new HarnError('usage', '--output is empty. Give the path of a file.');
  const file = path.resolve(output);
  return [{ file, convention: chosen[0] ?? conventionOf(file) }];
}

/** By the file's name, or by its extension where that alone calls for a preamble. */
function conventionOf(output: string): InstructionFile | undefined {
  const name = path.basename(output).toLowerCase();
  return INSTRUCTION_FILES.find(({ file, preamble }) =>
    preamble ? name.endsWith(path.extname(file)) : name === path.basename(file).toLowerCase(),
  );
}

function loadWarnings(
  { worktree }: Project,
  { file, convention }: Target,
  name: string,
  text: string,
): string[] {
  const linked = INSTRUCTION_FILES.filter((other) => isSameFile(file, path.join(worktree, other.file)));
  const limit = [convention, ...linked].find((reader) => reader?.limit)?.limit;
  const bytes = byteLength(text);
  const usual = convention ? path.join(worktree, convention.file) : file;
  const isMisspelled =
    usual !== file && usual.toLowerCase() === file.toLowerCase() && !isSameFile(file, usual);
  return [
    ...(limit && bytes > limit.bytes
      ? [
          `${name} is ${withCommas(bytes)} bytes, and ${limit.host} loads only the first ${withCommas(limit.bytes)}. Shorten it, or move the block to the top.`,
        ]
      : []),
    ...(convention?.preamble?.required.test(text) === false
      ? [`${name}: ${convention.preamble.advice}`]
      : []),
    ...(isMisspelled
      ? [`${name} was used, but on this file system agents may look only for ${convention?.file}.`]
      : []),
  ];
}

function isSameFile(...files: [string, string]): boolean {
  const [a, b] = files.map((file) => unless([...MISSING, 'ELOOP'], () => statSync(file, { bigint: true })));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}
