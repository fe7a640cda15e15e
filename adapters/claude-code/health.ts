import type { Health } from '../health.ts';

export const claudeCodeHealth: Health = {
  otherProjectFiles: ['.claude/settings.json'],
  async inspect({ files }) {
    const deciding = files.find(({ settings }) => typeof settings.disableAllHooks === 'boolean');
    if (!deciding?.settings.disableAllHooks) return [];
    return [
      {
        id: 'host_settings',
        status: 'problem',
        message: `All hooks are switched off by disableAllHooks in ${deciding.file}.`,
        remedy: 'Remove that key.',
      },
    ];
  },
};
