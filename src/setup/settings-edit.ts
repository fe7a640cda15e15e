import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Document, isMap, isScalar, parseDocument, YAMLMap } from 'yaml';
import type { Scope } from '#adapters/hook-file';
import { HarnError } from '#base/errors';
import type { Location } from '#base/project/locate';
import { homeDirectory } from '#base/settings/home';
import { parseSettings } from '#base/settings/parse';
import { SETTINGS_FILE } from '#base/settings/settings';

/** The file that holds a scope's settings, or would. */
export function settingsFile({ worktree, root }: Location, scope: Scope): string {
  const folder = existsSync(path.join(worktree, SETTINGS_FILE)) ? worktree : root;
  return path.join(scope === 'user' ? homeDirectory() : folder, SETTINGS_FILE);
}

/** Sets keys, in a section if one is named, keeping the file's comments, order, spelling and line endings. */
export function withSettings(
  text: string | undefined,
  file: string,
  values: Record<string, unknown>,
  sectionName?: string,
): string {
  const { problem } = parseSettings(text ?? '', file);
  if (problem) throw new HarnError('bad_settings', problem);
  const document: Document = parseDocument(text?.replace(/\r\n?/g, '\n') ?? '');
  const root = asMap(document.contents);
  const sectionKey = sectionName && asSpelt(root, sectionName);
  const section = sectionKey ? asMap(root.get(sectionKey, true)) : root;
  for (const [key, value] of Object.entries(values)) section.set(asSpelt(section, key), value);
  if (sectionKey) root.set(sectionKey, section);
  document.contents = root;
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return edited.replaceAll('\n', text?.match(/\r\n?/)?.[0] ?? '\n');
}

/** A file or section whose lines are all commented out is an empty value, which holds those comments. */
function asMap(node: unknown): YAMLMap {
  if (isMap(node)) return node;
  const map = new YAMLMap();
  if (isScalar(node)) map.commentBefore = [node.commentBefore, node.comment].filter(Boolean).join('\n');
  return map;
}

function asSpelt(map: YAMLMap, key: string): string {
  return map.items.map((pair) => String(pair.key)).find((name) => name.toLowerCase() === key) ?? key;
}
