import path from 'node:path';
import { errorCode } from '#base/errors';
import type { Project } from '#base/project/project';
import { decodeText, readRegularFile } from '#base/store/files';
import { oneLine } from '#base/text/quote';

export const SHARED_PINS_FILE = '.harnery-pins.txt';
/** How much of a briefing they may fill. A clone can hold any number, so there they are cut, not refused. */
export const SHARED_PINS_SHARE = 0.25;
const MAX_FILE_BYTES = 64 * 1024;

/** The pins that the repository carries. Whoever could commit to it wrote them, so they are not the user's words. */
export interface SharedPins {
  texts: string[];
  /** Why the file was not read. */
  problem?: string;
}

/** Never throws, since a briefing must not fail for what a clone holds. */
export function readSharedPins(project: Project): SharedPins {
  try {
    const bytes = readRegularFile(sharedPinsPath(project), { maxBytes: MAX_FILE_BYTES });
    const lines = bytes ? decodeText(bytes, SHARED_PINS_FILE).split(/\r\n?|\n/) : [];
    return { texts: [...new Set(lines.map((line) => pinInLine(project, line)).filter(Boolean))] };
  } catch (error) {
    const causes: Record<string, string> = {
      ELOOP: 'it is a link',
      not_a_file: 'it is not a regular file',
      not_utf8: 'it is not UTF-8 text',
      file_too_large: `it is larger than ${MAX_FILE_BYTES / 1024} KiB`,
    };
    const cause = causes[errorCode(error) ?? ''] ?? project.privacy.reasonFor(error);
    return { texts: [], problem: `${SHARED_PINS_FILE} was not read: ${cause}` };
  }
}

export function sharedPinsPath({ worktree }: Project): string {
  return path.join(worktree, SHARED_PINS_FILE);
}

/** Empty for a blank line or a comment. */
export function pinInLine({ privacy }: Project, line: string): string {
  const text = oneLine(line);
  return text.startsWith('#') ? '' : privacy.redact(text.replace(/^\\(?=[#\\])/, ''));
}

export function lineForPin(text: string): string {
  return text.replace(/^[#\\]/, '\\$&');
}
