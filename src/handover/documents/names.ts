import { readdirSync } from 'node:fs';
import path from 'node:path';
import { inAnyCase } from '#base/edits/letter-case';
import { HarnError, MISSING, unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { HANDOFF_DIRECTORY } from '#checkout/own-files';

/** A handoff document, as far as its file name tells. */
export interface DocumentName {
  /** Absolute. */
  file: string;
  /** The file name without `.md`. */
  name: string;
  slug: string;
  date: string | undefined;
}

const MAX_ARGUMENT_LENGTH = 500;
const MAX_SLUG_LENGTH = 100;
const MAX_TOPIC_LENGTH = 50;
const TOPIC_WORDS = 6;
const FILLER = new Set('a an the to of for in on with and please can could you we i it is'.split(' '));

/** Call before any file is looked at. A blank argument is none. */
export function checkedArgument(argument: string | undefined): string | undefined {
  if (argument === undefined) return undefined;
  if (/[/\\]|\.\./.test(argument)) {
    throw new HarnError(
      'bad_name',
      'A handoff name cannot hold "/", "\\" or "..". Give a slug such as retry-backoff, or a few plain words.',
    );
  }
  if (argument.length > MAX_ARGUMENT_LENGTH)
    throw new HarnError(
      'bad_name',
      `A name or focus has at most ${MAX_ARGUMENT_LENGTH} characters. Shorten it.`,
    );
  return argument.trim() || undefined;
}

export function handoffFolder({ worktree }: Project): string {
  return inAnyCase(worktree, HANDOFF_DIRECTORY);
}

export function documentNames(project: Project): DocumentName[] {
  const folder = handoffFolder(project);
  return (unless(MISSING, () => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => !entry.isDirectory() && /^(?!\.|readme\.md$).+\.md$/i.test(entry.name))
    .map((entry) => {
      const name = entry.name.slice(0, -'.md'.length);
      const [, date, slug = name] = /^(\d{4}-\d\d-\d\d)-(.+)$/.exec(name) ?? [];
      return { file: path.join(folder, entry.name), name, slug, date };
    })
    .sort((a, b) => b.name.localeCompare(a.name));
}

/** By file name, else by exact slug, else by pattern: part of a slug, where `*` stands for anything. */
export function matchDocuments(project: Project, argument: string): DocumentName[] {
  const wanted = argument.toLowerCase().replace(/(?<=.)\.md$/, '');
  // Otherwise "12" would match every document of December.
  const mayHoldDate = /^\d{4}-/.test(wanted);
  const tests: ((document: DocumentName) => boolean)[] = [
    ({ name, date }) => date !== undefined && name.toLowerCase() === wanted,
    ({ slug }) => slug.toLowerCase() === wanted,
    ({ name, slug }) => holdsInOrder((mayHoldDate ? name : slug).toLowerCase(), wanted.split('*')),
  ];
  const documents = documentNames(project);
  return tests.map((test) => documents.filter(test)).find((matches) => matches.length > 0) ?? [];
}

export function isSlug(argument: string): boolean {
  return /^[a-z0-9-]+$/.test(argument) && /[a-z0-9]/.test(argument) && argument.length <= MAX_SLUG_LENGTH;
}

/** The first words of a topic in kebab case; empty if it has no Latin letter or digit. */
export function slugFrom(topic: string): string {
  const plain = topic
    .replace(/\[(?:redacted[^\]]*|path)\]/gi, ' ')
    .normalize('NFKD')
    .replace(/[\p{M}'’]/gu, '');
  const words = (plain.toLowerCase().match(/[a-z0-9]+/g) ?? []).filter((word) => !FILLER.has(word));
  return words.slice(0, TOPIC_WORDS).join('-').slice(0, MAX_TOPIC_LENGTH).replace(/-$/, '');
}

function holdsInOrder(text: string, parts: string[]): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}
