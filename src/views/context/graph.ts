import type { Project } from '#base/project/project';
import { capitalize } from '#base/text/format';
import type { Task } from '#tasks/ledger/state';
import { taskDisplayId } from '#tasks/references';
import { type Change, changedFiles } from './changed-files.ts';
import { focusedFile } from './focus.ts';
import { languageOf } from './languages/index.ts';
import type { ImportReader, Language } from './languages/language.ts';
import { MAX_SOURCE_BYTES, Sources } from './sources.ts';
import { SpecifierCache } from './specifier-cache.ts';

const MAX_CHANGED_FILES = 500;

/** A compact graph has only the fields that are not optional. */
export interface GraphNode {
  id: string;
  type: 'task' | 'file';
  /** A task's title, or a file's path. */
  name: string;
  displayId?: string;
  status?: string;
  language?: string | null;
  /** Whether it is in this worktree now. */
  exists?: boolean;
}

export interface GraphEdge extends Partial<Change> {
  src: string;
  dst: string;
  rel: 'changed' | 'imports';
  specifier?: string;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** Files whose imports are not known. */
  unread?: { path: string; reason: string }[];
  /** How many changed files were past the limit. */
  omittedFiles?: number;
}

/** The task, the files changed for it and what they import now. With `focus`, one file and its neighbours. */
export async function buildGraph(project: Project, task: Task | undefined, focus?: string): Promise<Graph> {
  const sources = new Sources(project);
  const changes = task ? await changedFiles(project, task.id) : new Map<string, Change>();
  const changed = [...changes.keys()].filter((file) => sources.allows(file));
  const centre = focus === undefined ? undefined : focusedFile(project, sources, focus, changes);
  const shown = [...new Set([...(centre ? [centre] : []), ...changed.slice(0, MAX_CHANGED_FILES)])];
  const cache = await SpecifierCache.open(project);
  const { imports, unread } = await readImports(sources, cache, shown);
  await cache.save();

  const near = (...files: string[]): boolean => centre === undefined || files.includes(centre);
  const changedHere = shown.filter((file) => changes.has(file) && near(file));
  const importsHere = imports.filter(({ importer, file }) => near(importer, file));
  const files = new Set([
    ...(centre ? [centre] : changedHere),
    ...importsHere.flatMap(({ importer, file }) => [importer, file]),
  ]);
  const redact = project.privacy.redactorFor([
    ...files,
    ...importsHere.map(({ specifier }) => specifier),
    ...unread.map(({ path }) => path),
  ]);
  const fileId = (file: string): string => `file:${redact(file)}`;
  const taskNodes = task && (centre === undefined || changes.has(centre)) ? [taskNode(task)] : [];
  const omittedFiles = changed.length - shown.filter((file) => changes.has(file)).length;
  return {
    nodes: [
      ...taskNodes,
      ...[...files].map(
        (file): GraphNode => ({
          id: fileId(file),
          type: 'file',
          name: redact(file),
          language: languageOf(file)?.name ?? null,
          exists: sources.exists(file),
        }),
      ),
    ],
    edges: [
      ...taskNodes.flatMap(({ id }) =>
        changedHere.map(
          (file): GraphEdge => ({ src: id, dst: fileId(file), rel: 'changed', ...changes.get(file) }),
        ),
      ),
      ...importsHere.map(
        ({ importer, file, specifier }): GraphEdge => ({
          src: fileId(importer),
          dst: fileId(file),
          rel: 'imports',
          specifier: redact(specifier),
        }),
      ),
    ],
    ...(unread.length > 0 && { unread: unread.map(({ path, reason }) => ({ path: redact(path), reason })) }),
    ...(omittedFiles > 0 && { omittedFiles }),
  };
}

export function compactGraph(graph: Graph): Graph {
  return {
    ...graph,
    nodes: graph.nodes.map(({ id, type, name }) => ({ id, type, name })),
    edges: graph.edges.map(({ src, dst, rel }) => ({ src, dst, rel })),
  };
}

function taskNode(task: Task): GraphNode {
  const displayId = taskDisplayId(task);
  return {
    id: `task:${displayId}`,
    type: 'task',
    name: task.title,
    displayId,
    status: capitalize(task.status),
  };
}

async function readImports(
  sources: Sources,
  cache: SpecifierCache,
  importers: string[],
): Promise<{
  imports: { importer: string; file: string; specifier: string }[];
  unread: NonNullable<Graph['unread']>;
}> {
  const readers = new Map<Language, ImportReader>();
  const imports = [];
  const unread = [];
  for (const importer of importers) {
    const language = languageOf(importer);
    if (!language || !sources.isFile(importer)) continue;
    const read = readers.get(language) ?? language.reader(sources, cache);
    readers.set(language, read);
    const text = sources.read(importer);
    const found = text === undefined ? undefined : await read(importer, text);
    if (!found) {
      const reason = text === undefined ? `unreadable, or over ${MAX_SOURCE_BYTES} bytes` : 'syntax error';
      unread.push({ path: importer, reason });
    }
    const seen = new Set([importer]);
    for (const { file, specifier } of found ?? []) {
      if (!seen.has(file)) imports.push({ importer, file, specifier });
      seen.add(file);
    }
  }
  return { imports, unread };
}
