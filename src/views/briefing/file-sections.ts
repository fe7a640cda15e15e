import path from 'node:path';
import type { Fitter } from '#base/text/fit';
import { count } from '#base/text/format';
import { oneLine, quoteInline, quoteName } from '#base/text/quote';
import type { McpCall } from '#session/dialogue/schema';
import { listSection, type Section } from './section.ts';

/** A list of up to so many files names each by its path. */
const SHORT_LIST = 12;
const NAMED_IN_FOLDER = 8;

export function touchedSection(heading: string, files: string[], alreadyOmitted = 0): Fitter<Section> {
  const layout = {
    heading: `${heading} (${files.length + alreadyOmitted})`,
    render: (text: string) => text,
    separators: [': ', ', '] as [string, string],
    alreadyOmitted,
  };
  const byPath = listSection({ ...layout, items: files.map(quoteName), noun: 'edited file' });
  if (files.length <= SHORT_LIST) return byPath;
  const folders = byFolder(files);
  const folded = listSection({ ...layout, items: folders, noun: 'edited file or folder' });
  return (maxBytes) => {
    const { value, ...fitted } = folded(maxBytes);
    return { ...fitted, value: { ...value, leftOut: value.leftOut.length > 0 ? ['some edited files'] : [] } };
  };
}

/** Files that share a folder, under its name. A folder stands where its last file did. */
function byFolder(files: string[]): string[] {
  const folders = new Map<string, string[]>();
  for (const file of files) {
    const folder = path.posix.dirname(file);
    const inside = folders.get(folder) ?? [];
    inside.push(file);
    folders.delete(folder);
    folders.set(folder, inside);
  }
  return [...folders].flatMap(([folder, inside]) => {
    if (inside.length < 3 || folder === '.') return inside.map(quoteName);
    const names = inside.slice(-NAMED_IN_FOLDER).map((file) => quoteName(path.posix.basename(file)));
    const more =
      inside.length > names.length ? [`and ${count(inside.length - names.length, 'more file')}`] : [];
    return `${quoteName(`${folder}/`)}{${[...names, ...more].join(', ')}}`;
  });
}

export function readSection(files: string[]): Fitter<Section> {
  const fit = listSection({
    heading: 'Files read most',
    items: files,
    render: quoteName,
    separators: [': ', ', '],
    noun: '',
  });
  return (maxBytes) => {
    const fitted = fit(maxBytes);
    return { ...fitted, value: { ...fitted.value, leftOut: [] } };
  };
}

export function mcpSection(calls: McpCall[], alreadyOmitted?: number): Fitter<Section> {
  const render = ({ call, subject, result }: McpCall): string =>
    `- ${oneLine(call)}${subject ? ` ${quoteInline(subject)}` : ''}${result ? `, which returned ${quoteInline(result)}` : ''}`;
  return listSection({
    heading: 'Already done through MCP tools',
    items: calls,
    render,
    noun: 'MCP call',
    alreadyOmitted,
  });
}
