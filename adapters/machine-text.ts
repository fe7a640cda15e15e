const TAGS = [
  'task-notification',
  'system-reminder',
  'teammate-message',
  'local-command-(?:stdout|stderr|caveat)',
  'ide_(?:opened_file|selection)',
  'subagent_notification',
  'turn_aborted',
  'hook_prompt',
  'environment_context',
];
const OPENING_TAG = new RegExp(`\\s*<(${TAGS.join('|')})(?: [^<>]{0,500})?>`, 'y');
const NOTIFICATION_FOOTER =
  /^\s*(?:Read the output file to retrieve the result|Full transcript available at):.*/;

/** Drops the blocks that hosts send through the prompt event. A tag that the user merely mentions stays. */
export function typedByUser(prompt: string): string {
  let start = 0;
  while (true) {
    OPENING_TAG.lastIndex = start;
    const tag = OPENING_TAG.exec(prompt)?.[1];
    const closing = tag ? prompt.indexOf(`</${tag}>`, start) : -1;
    if (closing < 0) break;
    start = closing + `</${tag}>`.length;
  }
  return (start === 0 ? prompt : prompt.slice(start).replace(NOTIFICATION_FOOTER, '')).trim();
}
