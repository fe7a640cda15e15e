import { count } from '#base/text/format';
import type { Changes } from '#checkout/drift';

export const MAX_FILES = 50;
export const HOW_TO_UPDATE = 'Run `harn checkpoint create` to update it.';

/** "3 files changed", or with none of those "HEAD moved". */
export function staleBecause({ files, head, branch }: Changes): string {
  if (files.length > 0) return `${count(files.length, 'file')} changed${head ? ' and HEAD moved' : ''}`;
  return head || branch ? 'HEAD moved' : 'a Git operation began or ended';
}

export function firstFiles(lines: string[]): string[] {
  return [...lines.slice(0, MAX_FILES), ...moreFiles(lines.length)];
}

export function moreFiles(total: number): string[] {
  return total > MAX_FILES ? [`and ${total - MAX_FILES} more (${total} in all)`] : [];
}
