import { readRegularFile } from '../store/files.ts';

/** Our commands are known by this variable, never by a word in a path. */
const PINNED_NODE = /(?:^|; )harn_node='((?:[^']|'\\'')*)'; /;

export function isOurCommand(command: unknown): command is string {
  return typeof command === 'string' && PINNED_NODE.test(command);
}

export function pinnedNode(command: string): string | undefined {
  return PINNED_NODE.exec(command)?.[1]?.replaceAll("'\\''", "'");
}

/** Spares a file that holds nothing of ours from being parsed, and so from being refused. It may be of any size. */
export function mayHoldOurs(file: string): boolean {
  return readRegularFile(file, { followLinks: true })?.includes('harn_node=') ?? false;
}
