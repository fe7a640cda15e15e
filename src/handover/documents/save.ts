import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { inAnyCase } from '#base/edits/letter-case';
import { Plan } from '#base/edits/plan';
import { unless } from '#base/errors';
import { projectPath } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import { quoteName } from '#base/text/quote';
import { applyAsOwn, asOwnWrite } from '#checkout/own-writes';
import { viewWork } from '#recovery/view';
import type { PieceOfWork } from '#recovery/work/piece';
import type { SessionChoice } from '#session/resolve';
import { LIST_MARKER, screenSections, sectionLines } from '#views/markdown/document-body';
import { sectionsFromWork } from '#views/markdown/document-sections';
import {
  HEADINGS,
  makeSections,
  SECTION_NAMES,
  type SectionName,
  type Sections,
} from '#views/markdown/sections';
import { unescaped } from '#views/markdown/text';
import { checkpointForHandoff } from '../work-to-hand-over.ts';
import { composeDocument, type Draft, type Earlier, readEarlier } from './compose.ts';
import { type DocumentName, handoffFolder, isSlug, slugFrom } from './names.ts';
import { isEmptySection, keepCopy, noteFilled, untypedTest } from './versions.ts';

interface SaveRequest {
  /** A slug, or else a hint of what to stress. */
  argument: string | undefined;
  /** The document to rewrite. */
  existing: DocumentName | undefined;
  given: Partial<Sections>;
  session: SessionChoice;
  /** Throws to refuse the plan. */
  approve(plan: Plan): Promise<void>;
}

interface SavedHandoff {
  file: string;
  action: 'created' | 'updated';
  created: string;
  updated: string;
  capsule_id: string;
  /** A copy of the document as it was, if it lost anything that was typed. */
  previous_path?: string;
  /** Set if harn chose it. */
  work: PieceOfWork | undefined;
  warnings: string[];
}

const MAX_MESSAGE_BYTES = 200;

export async function saveHandoff(project: Project, request: SaveRequest): Promise<SavedHandoff> {
  const { argument, existing } = request;
  const plan = new Plan();
  const earlier = existing && earlierVersion(plan, existing);
  const given = withoutEchoes(request.given, earlier);
  const slug =
    argument && isSlug(argument) && project.privacy.redact(argument) === argument ? argument : undefined;
  const focus = existing || slug ? undefined : argument;
  const [givenGoal] = screenSections(
    project,
    makeSections((name) => given[name] ?? []),
  ).sections.goal;
  const message = givenGoal && clip(givenGoal, MAX_MESSAGE_BYTES);
  const stored = await checkpointForHandoff(project, request.session, message);
  const { capsule } = stored;
  const view = await viewWork(
    stored.choice.project,
    { checkpoint: stored },
    { audience: 'git', withUserWords: true },
  );
  const fromWork = sectionsFromWork(project, view);
  const sections = makeSections((name) => given[name] ?? stressing(focus, fromWork[name]));
  if (focus) sections.goal = [...sections.goal, `Focus: ${focus}`];
  const content = screenSections(project, sections);

  const topics = [...content.sections.goal, capsule.repo.branch ?? ''];
  const newSlug =
    slug?.replace(/^\d{4}-\d\d-\d\d-(?=.)/, '') ??
    topics.map((topic) => slugFrom(topic.replace(/^Focus: /, ''))).find(Boolean);
  const stem = `${localDate(capsule.created_at)}-${newSlug ?? 'handoff'}`;
  let file = existing?.file ?? path.join(handoffFolder(project), `${stem}.md`);
  const isUntyped = untypedTest(project, file);
  // With no section given, the user is asking for what harn filled in to be brought up to date.
  const isRefreshed = (name: SectionName, lines?: string[]): boolean =>
    name === 'goal' ? isEmptySection(lines) : Object.keys(given).length === 0 && isUntyped(name, lines);
  const stays = (name: SectionName): boolean =>
    earlier !== undefined && !given[name] && !isRefreshed(name, earlier.sections[name]);
  const draft = composeDocument(capsule, content, earlier && { ...earlier, stays });
  plan.edit(file, 'write the handoff document', () => draft.text);
  await request.approve(plan);

  const warnings = [...draft.warnings];
  const shown = (copy: string): string => quoteName(projectPath(project.worktree, copy));
  const replaced = SECTION_NAMES.filter(
    (name) => losesLines(earlier, draft, name) && !isUntyped(name, earlier?.sections[name]),
  );
  const previous_path =
    earlier && replaced.length > 0 ? await keepCopy(project, file, earlier.text) : undefined;
  if (previous_path)
    warnings.push(
      `text under ${replaced.map((name) => HEADINGS[name]).join(', ')} was replaced. The document as it was: ${shown(previous_path)}`,
    );
  const cut = draft.cut.filter((name) => given[name]);
  if (cut.length > 0) {
    const whole = await keepCopy(project, file, `${sectionLines(content.sections, cut).join('\n')}\n`);
    warnings.push(`the uncut text is in ${shown(whole)}`);
  }

  if (existing) applyAsOwn(project, plan);
  else file = asOwnWrite(project, [file], () => writeNew(handoffFolder(project), stem, draft.text));
  const filled = SECTION_NAMES.filter((name) => !given[name] && !stays(name));
  noteFilled(
    project,
    file,
    filled.map((name) => [name, draft.content[name]]),
  );
  const { capsule_id, created_at: updated } = capsule;
  const action = existing ? 'updated' : 'created';
  return {
    file,
    action,
    created: draft.created,
    updated,
    capsule_id,
    previous_path,
    work: stored.choice.work,
    warnings,
  };
}

/** Read through the plan, which then refuses to write over a change that is made meanwhile. */
function earlierVersion(plan: Plan, { file, date }: DocumentName): Earlier {
  let text = '';
  plan.edit(file, 'read the handoff document', (found) => {
    text = found ?? '';
    return found;
  });
  return readEarlier(text, date);
}

/** An agent gives back lines that it read in the document, and they must not be escaped twice. A blank goal is none. */
function withoutEchoes(given: Partial<Sections>, earlier: Earlier | undefined): Partial<Sections> {
  const bare = (line: string): string => line.replace(LIST_MARKER, '');
  const known = new Set(
    Object.values(earlier?.sections ?? {})
      .flat()
      .map(bare),
  );
  const filled = Object.entries(given).filter(
    ([name, entries]) => name !== 'goal' || entries.join('').trim(),
  );
  return Object.fromEntries(
    filled.map(([name, entries]) => [
      name,
      entries.map((entry) => (known.has(bare(entry)) ? `- ${unescaped(bare(entry))}` : entry)),
    ]),
  );
}

function losesLines(earlier: Earlier | undefined, { content }: Draft, name: SectionName): boolean {
  return earlier?.sections[name]?.some((line) => !content[name].includes(line)) ?? false;
}

/** Entries that mention the focus go first, which also keeps them when not all fit. */
function stressing(focus: string | undefined, entries: string[]): string[] {
  const words = focus?.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  const score = (entry: string): number => words.filter((word) => entry.toLowerCase().includes(word)).length;
  return entries.toSorted((a, b) => score(b) - score(a));
}

/** Exclusive creation, so that even sessions saving at the same moment get a file each. */
function writeNew(folder: string, stem: string, text: string): string {
  mkdirSync(folder, { recursive: true });
  for (let number = 1; ; number++) {
    const file = inAnyCase(folder, `${stem}${number > 1 ? `-${number}` : ''}.md`);
    const written = unless(['EEXIST'], () => {
      writeFileSync(file, text, { flag: 'wx' });
      return file;
    });
    if (written) return written;
  }
}

function localDate(time: string): string {
  const date = new Date(time);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()]
    .map((part) => String(part).padStart(2, '0'))
    .join('-');
}
