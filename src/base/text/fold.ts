/** Text as it is compared: without letter case, accents, or the width and composition that keyboards differ in. */
export function foldText(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    .toUpperCase()
    .replace(/[‘’]/g, "'")
    .normalize('NFC');
}
