/** What is surely pasted: a host's own mark, Git's log in its long, graph and short form, and a patch. */
const PASTES = [
  /<pasted_content id=[^<>\n]{1,200}>((?:(?!<pasted_content id=)[\s\S])*?)<\/pasted_content\b[^<>\n]{0,200}>/g,
  /^(commit [0-9a-f]{7,64}\b.*\n(?:[A-Z]\w+: .*\n)+(?:\s*?\n)?(?:(?: {4}|\t| \S.* \| | \d+ files? changed).*(?:\n+|$))*)/gm,
  /^([| ]{0,40}\*[| ]{1,40}commit [0-9a-f]{7,64}\b.*\n(?:(?:\|| {2})(?![| ]{0,40}\*[| ]{1,40}commit ).*(?:\n|$))+)/gm,
  /^((?:[*|\\/ ]{0,12}(?=\w*\d)(?=\w*[a-f])[0-9a-f]{7,40} \S.*(?:\n|$)){2,})/gm,
  /^(diff --git .*\n(?:(?:[ +@\\-]|index |diff --git |(?:new|deleted) file |rename |similarity ).*(?:\n|$))+)/gm,
];

/** Sets apart what was pasted into a prompt from what was typed around it. */
export function splitPastes(prompt: string): { typed: string; pasted: string } {
  const pastes: string[] = [];
  const around = PASTES.reduce(
    (text, pattern) =>
      text.replace(pattern, (_, paste: string) => {
        pastes.push(paste.trim());
        return '\0';
      }),
    prompt.replaceAll('\r\n', '\n'),
  );
  if (pastes.length === 0) return { typed: prompt, pasted: '' };
  const parts = around.split('\0').map((part) => part.trim());
  return { typed: parts.filter(Boolean).join('\n'), pasted: pastes.join('\n') };
}
