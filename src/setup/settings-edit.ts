import { type Document, isMap, isScalar, parseDocument, YAMLMap } from 'yaml';
import { HarnError } from '#base/errors';
import { parseSettings } from '#base/settings/parse';

/** Sets keys of the `checkpoints` section, keeping the file's comments, order, spelling and line endings. */
export function withCheckpointSettings(
  text: string | undefined,
  file: string,
  values: Record<string, unknown>,
): string {
  const { problem } = parseSettings(text ?? '', file);
  if (problem) throw new HarnError('bad_settings', problem);
  const document: Document = parseDocument(text?.replace(/\r\n?/g, '\n') ?? '');
  const root = asMap(document.contents);
  const sectionKey = asSpelt(root, 'checkpoints');
  const section = asMap(root.get(sectionKey, true));
  for (const [key, value] of Object.entries(values)) section.set(asSpelt(section, key), value);
  root.set(sectionKey, section);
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
