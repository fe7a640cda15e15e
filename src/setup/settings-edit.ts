import { isMap, parseDocument } from 'yaml';
import { parseSettings } from '../config/parse.ts';
import { HarnError } from '../errors.ts';

/** Sets keys of the `checkpoints` section, keeping the file's comments, order, spelling and line endings. */
export function withCheckpointSettings(
  text: string | undefined,
  file: string,
  values: Record<string, unknown>,
): string {
  const { problem } = parseSettings(text ?? '', file);
  if (problem) throw new HarnError('bad_settings', problem);
  const document = parseDocument(text ?? '');
  const asSpelt = (map: unknown, key: string): string =>
    (isMap(map) ? map.items.map((pair) => String(pair.key)) : []).find(
      (name) => name.toLowerCase() === key,
    ) ?? key;
  const section = asSpelt(document.contents, 'checkpoints');
  if (!isMap(document.get(section))) document.set(section, document.createNode({}));
  for (const [key, value] of Object.entries(values))
    document.setIn([section, asSpelt(document.get(section), key)], value);
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return text?.includes('\r\n') ? edited.replace(/\r?\n/g, '\r\n') : edited;
}
