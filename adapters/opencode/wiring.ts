import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isOurCommand } from '#base/edits/our-command';
import { normalizedText } from '#base/edits/user-files';
import { HarnError } from '#base/errors';
import type { InstalledHook, Wiring } from '../host-setup.ts';
import { type Fields, parseFields } from '../payload.ts';

const HEADER = '// Written by `harn init`, which replaces any change made here. `harn uninstall` removes it.';
const COMMANDS = /^const HARN_COMMANDS = (\{[\s\S]*?^\});$/m;

/** The file is a copy of the package's plugin below its commands. It imports nothing of ours, so it outlives harn. */
export const pluginWiring: Wiring = {
  install(text, file, wanted) {
    if (text?.trim() && !isOurs(text)) {
      throw new HarnError(
        'bad_host_settings',
        `${file} is a plugin of your own. Rename it and try again; nothing was changed.`,
      );
    }
    const installed = installedHooks(text ?? '');
    const commands = wanted.map(({ name, command }) => [
      name,
      command(installed.find(({ event }) => event === name)?.command),
    ]);
    const table = `const HARN_COMMANDS = ${JSON.stringify(Object.fromEntries(commands), null, 2)};`;
    // `__dirname` is `dist/bundles/`.
    const plugin = readFileSync(path.join(__dirname, '..', 'opencode.js'), 'utf8');
    const whole = [HEADER, '// prettier-ignore', table, '', plugin].join('\n');
    return text !== undefined && normalizedText(text) === normalizedText(whole) ? text : whole;
  },
  remove: (text) => (isOurs(text) ? undefined : text),
  read: (text): { settings: Fields; hooks: InstalledHook[] } => ({
    settings: { plugin: normalizedText(text) },
    hooks: installedHooks(text),
  }),
};

function isOurs(text: string): boolean {
  return text.includes(HEADER);
}

function installedHooks(text: string): InstalledHook[] {
  const commands = parseFields(COMMANDS.exec(normalizedText(text))?.[1] ?? '');
  return Object.entries(commands).flatMap(([event, command]) =>
    isOurCommand(command) ? { event, command, position: [0, 0] } : [],
  );
}
