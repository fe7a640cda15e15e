import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { errorMessage, HarnError, MISSING, unless } from '#base/errors';
import { pathWithin } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { decodeText, readRegularFile } from '#base/store/files';
import { clip } from '#base/text/clip';
import { oneLine, printable, quoteName } from '#base/text/quote';
import { unescaped } from '#views/markdown/text';
import { type FrontMatter, readFrontMatter } from './front-matter.ts';
import { type DocumentName, documentNames } from './names.ts';

export interface HandoffDocument extends FrontMatter {
  /** Redacted, with `\n` line ends. */
  text: string;
}

export interface DocumentSummary extends DocumentName {
  /** From the top of the worktree. */
  path: string;
  goal: string | null;
  created: string | null;
  updated: string | null;
  capsule_id: string | null;
  /** Why it cannot be loaded. */
  problem: string | null;
}

const MAX_DOCUMENT_BYTES = 1024 * 1024;
const MAX_GOAL_BYTES = 200;

export function readDocument(project: Project, { file }: DocumentName): HandoffDocument {
  const shown = quoteName(path.relative(project.worktree, file));
  const realFile = unless([...MISSING, 'ELOOP'], () => realpathSync(file));
  // A clone can plant a link to any of the user's files, and what is loaded goes to a model.
  if (realFile && leavesProject(project, realFile)) {
    throw new HarnError(
      'link_outside_project',
      `${shown} links outside the project, so it is not read. Copy the document into the project.`,
    );
  }
  const bytes = realFile && readRegularFile(realFile, { maxBytes: MAX_DOCUMENT_BYTES });
  if (!bytes) throw new HarnError('unknown_handoff', `${shown} is a link that leads nowhere. Remove it.`);
  const text = printable(project.privacy.redact(decodeText(bytes, shown))).trimEnd();
  return { text, ...readFrontMatter(text) };
}

/** Most recently updated first. One that cannot be read is listed with its problem. */
export function listDocuments(project: Project, names = documentNames(project)): DocumentSummary[] {
  const timeOf = ({ updated, created }: DocumentSummary): number => Date.parse(updated ?? created ?? '') || 0;
  const writtenAt = ({ file }: DocumentName): number =>
    unless([...MISSING, 'ELOOP'], () => statSync(file).mtimeMs) ?? 0;
  return names
    .map((name) => summarize(project, name))
    .sort((a, b) => timeOf(b) - timeOf(a) || writtenAt(b) - writtenAt(a));
}

function summarize(project: Project, name: DocumentName): DocumentSummary {
  let document: HandoffDocument | undefined;
  let problem: string | null = null;
  try {
    document = readDocument(project, name);
  } catch (error) {
    problem = errorMessage(error);
  }
  const goal = /^#+ *goal:?[ \t]*\n+(?!#)(?:[-*] )?(.+)/im.exec(document?.text ?? '')?.[1];
  return {
    ...name,
    path: path.relative(project.worktree, name.file),
    goal: goal ? clip(oneLine(unescaped(goal)), MAX_GOAL_BYTES) : null,
    created: document?.facts.created ?? name.date ?? null,
    updated: document?.facts.updated ?? null,
    capsule_id: document?.facts.capsule ?? null,
    problem,
  };
}

function leavesProject({ worktree }: Project, realFile: string): boolean {
  return pathWithin(worktree, realFile)?.split('/').includes('.git') ?? true;
}
