import type { Finding } from './host-setup.ts';

export const REMOVE_KEY = 'Remove that key.';
export const ASK_ADMINISTRATOR =
  'Ask your administrator to allow hooks. Until then, `harn import` reads the transcripts.';

/** Something in a host's own settings that keeps hooks from running. */
export function settingsProblem(message: string, remedy: string): Finding {
  return { id: 'host_settings', status: 'problem', message, remedy };
}

export function allHooksOff(key: string, file: string, remedy: string): Finding {
  return settingsProblem(`All hooks are switched off by ${key} in ${file}.`, remedy);
}
