import path from 'node:path';
import type { Fitter } from '#base/text/fit';
import { count } from '#base/text/format';
import { oneLine, quoteInline, quoteName } from '#base/text/quote';
import type { McpCall } from '#session/dialogue/schema';
import { listSection, type Section } from './section.ts';

/** A list of up to so many files names each by its path. */
const SHORT_LIST = 12;
const NAMED_IN_FOLDER = 6;

/** A file, or several in one folder, as a list names them. */
interface FileGroup {
  text: string;
  files: string[];
}

export function touchedSection(heading: string, files: string[], alreadyOmitted = 0): Fitter<Section> {
  return listSection({
    heading: `${heading} (${files.length + alreadyOmitted})`,
    items: byFolder(files),
    render: ({ text }) => text,
    size: (group) => group.files.length,
    separators: [': ', ', '],
    noun: 'edited file',
    alreadyOmitted,
  });
}

/** In a long list, the files that share a folder go under its name. A folder stands where its last file did. */
export function byFolder(files: string[]): FileGroup[] {
  const alone = (file: string): FileGroup => ({ text: quoteName(file), files: [file] });
  if (files.length <= SHORT_LIST) return files.map(alone);
  const folders = new Map<string, string[]>();
  for (const file of files) {
    const folder = path.posix.dirname(file);
    const inside = folders.get(folder) ?? [];
    inside.push(file);
    folders.delete(folder);
    folders.set(folder, inside);
  }
  return [...folders].flatMap(([folder, inside]) => {
    if (inside.length < 3 || folder === '.') return inside.map(alone);
    const names = inside.slice(-NAMED_IN_FOLDER).map((file) => quoteName(path.posix.basename(file)));
    const more =
      inside.length > names.length ? [`and ${count(inside.length - names.length, 'more file')}`] : [];
    return { text: `${quoteName(`${folder}/`)}{${[...names, ...more].join(', ')}}`, files: inside };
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

export function renderMcpCall({ call, subject, result }: McpCall): string {
  return `- ${oneLine(call)}${subject ? ` ${quoteInline(subject)}` : ''}${result ? `, which returned ${quoteInline(result)}` : ''}`;
}

export function mcpSection(calls: McpCall[], alreadyOmitted?: number): Fitter<Section> {
  return listSection({
    heading: 'Already done through MCP tools',
    items: calls,
    render: renderMcpCall,
    noun: 'MCP call',
    alreadyOmitted,
  });
}
