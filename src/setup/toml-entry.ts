import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { type Fields, fields } from '#adapters/payload';
import { HarnError } from '#base/errors';
import type { ServerEntry } from './server-entries.ts';

/** Edits the lines of one table, then parses the result to prove that nothing else changed. */
export function tomlServerEntry(file: string, table: string, name: string): ServerEntry {
  const header = new RegExp(`^\\s*\\[\\s*["']?${table}["']?\\s*\\.\\s*["']?${name}["']?\\s*[.\\]]`);
  const split = (text: string): { entry: unknown; rest: Fields } => {
    const document = parseToml(text, file);
    const { [name]: entry, ...others } = fields(document[table]);
    return { entry, rest: { ...document, [table]: others } };
  };
  const verified = (before: string, after: string, entry: Fields | undefined): string => {
    const expected = { entry, rest: split(before).rest };
    if (isToml(after) && isSameData(split(after), expected)) return after;
    throw new HarnError(
      'bad_host_settings',
      `${file}: harn cannot edit ${table} in the form it is written in. Give each server its own [${table}.NAME] table and try again; nothing was changed.`,
    );
  };
  return {
    read(text) {
      const { entry } = split(text);
      return entry === undefined ? undefined : fields(entry);
    },
    write(text, entry) {
      if (isSameData(split(text).entry, entry)) return text;
      const block = stringify({ [table]: { [name]: entry } }).trim();
      return verified(text, appended(withoutTables(text, header), block), entry);
    },
    remove(text) {
      const after = verified(text, withoutTables(text, header), undefined);
      return after.trim() === '' ? undefined : after;
    },
  };
}

/** A file with no final newline is left without one, so that removing the block restores it exactly. */
function appended(text: string, block: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = block.replaceAll('\n', newline);
  if (text === '') return lines + newline;
  return text.endsWith('\n') ? text + newline + lines + newline : text + newline + newline + lines;
}

/** Drops each matching table with the blank line above it. Comments stay: they may belong to the next table. */
function withoutTables(text: string, header: RegExp): string {
  const kept: string[] = [];
  let isInside = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (/^\s*\[/.test(line)) {
      isInside = header.test(line);
      if (isInside && kept.at(-1)?.trim() === '') kept.pop();
    }
    if (!isInside || /^\s*(?:#|$)/.test(line)) kept.push(line);
  }
  const rest = kept.join('');
  return text.endsWith('\n') ? rest : rest.replace(/\r?\n$/, '');
}

function parseToml(text: string, file: string): Fields {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause] = error.message.split('\n');
    throw new HarnError(
      'bad_host_settings',
      `${file}, line ${error.line}: ${cause}. Correct it and try again; nothing was changed.`,
    );
  }
}

function isToml(text: string): boolean {
  try {
    return Boolean(parseToml(text, ''));
  } catch {
    return false;
  }
}

/** Cloning evens out the parser's prototypes. */
function isSameData(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b));
}
