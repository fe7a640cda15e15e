import path from 'node:path';
import type { Scope } from '#adapters/hook-file';
import type { Host } from '#adapters/index';
import { holdsMachinePaths } from '#base/edits/our-command';
import { normalizedText } from '#base/edits/user-files';
import { cliScript } from '#base/installation';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import type { Hash } from '#base/store/hash';
import { nodeCommand, nodeToPin } from './hook-command.ts';
import { everyPlaceFor, placeFor } from './places.ts';
import type { Setup } from './setup.ts';
import { SKILLS, skillText } from './skill-texts.ts';

const SKILL_FILE = 'SKILL.md';
/** A checksum of the rest of the file, so that a skill which somebody has edited counts as theirs. */
const SEAL = /^# harn-checksum: (\w+)\n/m;

export function planSkills(
  { plan, warnings, isShared }: Setup,
  project: Project,
  host: Host,
  scope: Scope,
): void {
  const convention = host.skills;
  const { hash } = project.store;
  for (const skill of SKILLS) {
    const folder = path.join(placeFor(convention.folder, scope, project), skill.name);
    const file = path.join(folder, SKILL_FILE);
    const existing = readSkill(file);
    if (existing !== undefined && !isOurs(existing, hash)) {
      warnings.push(`${file} is your own, or you edited it, so it was left as it is.`);
      continue;
    }
    const isForGit = isShared(file) || (existing !== undefined && !holdsMachinePaths(existing));
    const node = isForGit ? undefined : nodeToPin(project, existing, cliScript());
    const wanted = sealed(skillText(skill, convention.argumentToken, node ? fallbackText(node) : ''), hash);
    const summary = `${host.label} skill: ${convention.prefix}${skill.name} ${skill.argumentHint}`;
    plan.edit(file, summary, (text) => (text && normalizedText(text) === wanted ? text : wanted));
    for (const [name, content] of Object.entries(convention.companions ?? {}))
      plan.edit(path.join(folder, name), 'only you can invoke that skill', (text) => text ?? content);
  }
}

export function planSkillRemoval(setup: Setup, project: Project, host: Host, scope: Scope): void {
  const { folder: places, companions = {} } = host.skills;
  const summary = `remove harn's ${host.label} skill`;
  for (const parent of everyPlaceFor(places, scope, project)) {
    for (const folder of SKILLS.map(({ name }) => path.join(parent, name))) {
      const file = path.join(folder, SKILL_FILE);
      const existing = readSkill(file) ?? '';
      if (!isOurs(existing, project.store.hash)) {
        if (SEAL.test(existing)) setup.warnings.push(`you edited ${file}, so it stays.`);
        continue;
      }
      setup.plan.edit(file, summary, () => undefined);
      for (const [name, content] of Object.entries(companions))
        setup.plan.edit(path.join(folder, name), summary, (text) =>
          text && normalizedText(text) === content ? undefined : text,
        );
      setup.vacated.push(folder, parent, path.dirname(parent));
    }
  }
}

function fallbackText(node: string): string {
  return `
If the shell does not find \`harn\`, run the same again with this line before it:

\`\`\`sh
harn() ( ${nodeCommand(node, cliScript(), '"$@"')} )
\`\`\`
`;
}

/** The seal is a comment in the front matter, which hosts do not show to the model. */
function sealed(text: string, hash: Hash): string {
  return text.replace('\n---\n', `\n# harn-checksum: ${hash(text)}\n---\n`);
}

function isOurs(text: string, hash: Hash): boolean {
  return SEAL.exec(text)?.[1] === hash(text.replace(SEAL, ''));
}

function readSkill(file: string): string | undefined {
  const bytes = readRegularFile(file, { followLinks: true });
  return bytes && normalizedText(bytes.toString());
}
