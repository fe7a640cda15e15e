import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { inAnyCase } from '#base/edits/letter-case';
import { Plan } from '#base/edits/plan';
import { HarnError, unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import { printable } from '#base/text/quote';
import type { Capsule } from '#capsule/schema';
import { viewWork } from '#recovery/view';
import type { SessionChoice } from '#session/resolve';
import { documentBody, MAX_LINES, type Screened, screenSections } from '#views/markdown/document-body';
import { sectionsFromWork } from '#views/markdown/document-sections';
import { makeSections, type Sections } from '#views/markdown/sections';
import { checkpointForHandoff } from '../work-to-hand-over.ts';
import { type Facts, frontMatterLines, readFrontMatter } from './front-matter.ts';
import { type DocumentName, handoffFolder, isSlug, slugFrom } from './names.ts';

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
  warnings: string[];
}

const MAX_MESSAGE_BYTES = 200;
const MAX_FRONT_MATTER_LINES = 100;

export async function saveHandoff(project: Project, request: SaveRequest): Promise<SavedHandoff> {
  const { argument, existing, given } = request;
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
  const view = await viewWork(project, { checkpoint: stored }, { audience: 'git', withUserWords: true });
  const fromWork = sectionsFromWork(project, view);
  const sections = makeSections((name) => given[name] ?? stressing(focus, fromWork[name]));
  // Any other section may be empty on purpose, but work always has a goal.
  if (!given.goal?.join('').trim()) sections.goal = fromWork.goal;
  if (focus) sections.goal = [...sections.goal, `Focus: ${focus}`];
  const content = screenSections(project, sections);

  const topics = [...content.sections.goal, capsule.repo.branch ?? ''];
  const newSlug =
    slug?.replace(/^\d{4}-\d\d-\d\d-(?=.)/, '') ??
    topics.map((topic) => slugFrom(topic.replace(/^Focus: /, ''))).find(Boolean);
  const stem = `${localDate(capsule.created_at)}-${newSlug ?? 'handoff'}`;
  const plan = new Plan();
  let draft = compose(capsule, content);
  let file = existing?.file ?? path.join(handoffFolder(project), `${stem}.md`);
  plan.edit(file, 'write the handoff document', (earlier) => {
    if (existing) draft = compose(capsule, content, { text: earlier ?? '', date: existing.date });
    return draft.text;
  });
  await request.approve(plan);
  if (existing) plan.apply();
  else file = writeNew(handoffFolder(project), stem, draft.text);
  const { created, warnings } = draft;
  const { capsule_id, created_at: updated } = capsule;
  return { file, action: existing ? 'updated' : 'created', created, updated, capsule_id, warnings };
}

/** Entries that mention the focus go first, which also keeps them when not all fit. */
function stressing(focus: string | undefined, entries: string[]): string[] {
  const words = focus?.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  const score = (entry: string): number => words.filter((word) => entry.toLowerCase().includes(word)).length;
  return entries.toSorted((a, b) => score(b) - score(a));
}

function compose(
  { capsule_id, created_at, repo }: Capsule,
  content: Screened,
  earlier?: { text: string; date: string | undefined },
): { text: string; created: string; warnings: string[] } {
  const earlierText = printable(earlier?.text ?? '');
  const created = earlier
    ? (readFrontMatter(earlierText).facts.created ?? earlier.date ?? 'unknown')
    : created_at;
  // The branch and commit are for a reader who does not have the capsule.
  const facts: Facts = {
    created,
    updated: created_at,
    capsule: capsule_id,
    branch: repo.branch ?? undefined,
    commit: repo.head ?? undefined,
  };
  const frontMatter = frontMatterLines(facts, earlierText);
  if (frontMatter.length > MAX_FRONT_MATTER_LINES) {
    throw new HarnError(
      'handoff_too_long',
      `The document's front matter has over ${MAX_FRONT_MATTER_LINES} lines. Shorten it, or add --new.`,
    );
  }
  const { lines, warnings } = documentBody(content, MAX_LINES - frontMatter.length);
  const lineEnd = earlier?.text.includes('\r\n') ? '\r\n' : '\n';
  return { text: [...frontMatter, ...lines, ''].join(lineEnd), created, warnings };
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
