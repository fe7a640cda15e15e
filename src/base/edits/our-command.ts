import { readRegularFile } from '../store/files.ts';

/** Our commands are known by one of these variables, never by a word in a path. */
const PINNED_NODE = /(?:^|; )harn_node='((?:[^']|'\\'')*)'; /;
const FROM_PATH = /; harn_path=\/dev\/null; /;
/** The plugin's are known by their flags. */
const IN_PLUGIN = /harn\.sh hook [\w-]+ --adapter [\w-]+ --plugin /;

export function isOurCommand(command: unknown): command is string {
  return (
    typeof command === 'string' &&
    (PINNED_NODE.test(command) || isPortable(command) || IN_PLUGIN.test(command))
  );
}

/** It finds harn on PATH, and so names nothing of this machine. */
export function isPortable(command: string): boolean {
  return FROM_PATH.test(command);
}

/** Whether a file's text, in any format, holds a command with this machine's paths. */
export function holdsMachinePaths(text: string): boolean {
  return text.includes('harn_node=');
}

export function pinnedNode(command: string): string | undefined {
  return PINNED_NODE.exec(command)?.[1]?.replaceAll("'\\''", "'");
}

/** Spares a file that holds nothing of ours from being parsed, and so from being refused. It may be of any size. */
export function mayHoldOurs(file: string): boolean {
  const bytes = readRegularFile(file, { followLinks: true });
  return ['harn_node=', 'harn_path='].some((mark) => bytes?.includes(mark));
}
