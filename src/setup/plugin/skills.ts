import { SKILLS, skillText } from '../skill-texts.ts';

const UNFILLED = '$HARN_PLUGIN';

/**
 * The skills' files in `folder`. `launcher` is relative to the plugin's root, which some hosts fill in for `root`.
 * The others tell the model where the skill's file is, two folders below that root.
 */
export function pluginSkills(
  folder: string,
  launcher: string,
  root = UNFILLED,
  companions: Record<string, string> = {},
): [string, string][] {
  const fallback = `
If the shell does not find \`harn\`, run the same again with this line before it. If its path still starts with a
variable, write there the folder two levels above the one that holds this file.

\`\`\`sh
harn() { /bin/sh "${root}/${launcher}" "$@"; }
\`\`\`
`;
  return SKILLS.flatMap((skill) =>
    Object.entries({ 'SKILL.md': skillText(skill, undefined, fallback), ...companions }).map(
      ([name, text]): [string, string] => [`${folder}/${skill.name}/${name}`, text],
    ),
  );
}
