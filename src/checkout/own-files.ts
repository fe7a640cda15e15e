/** Files that harn writes into the checkout. They describe a checkpoint, so they never count as drift from it. */
export const HANDOFF_DIRECTORY = 'docs/context/checkpoints';
export const BLOCK_BEGIN = '<!-- harn:begin -->';
export const BLOCK_END = '<!-- harn:end -->';

export function isHandoffDocument(file: string): boolean {
  return file.startsWith(`${HANDOFF_DIRECTORY}/`) && /\.md$/i.test(file);
}

export function holdsExportBlock(content: Buffer): boolean {
  const begin = content.indexOf(BLOCK_BEGIN);
  return begin >= 0 && content.includes(BLOCK_END, begin);
}
