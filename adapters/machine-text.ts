/** Hosts, editors and wrapper apps name their blocks alike. A tag that people write themselves, such as `context`, is not here. */
const TAGS = [
  '(?:system|ide|editor|environment|local-command|in-app)[-_][a-z_-]+',
  '[a-z_-]+[-_](?:notification|reminder|delegation)',
  '(?:agent|teammate|peer|cross-session)[-_]message',
  ...['turn_aborted', 'hook_prompt', 'heartbeat', 'additional_data', 'attached_files', 'current_datetime'],
];
const OPENING = `<(${TAGS.join('|')})(?: [^<>]{0,500})?>`;
const OPENING_TAG = new RegExp(`\\s*${OPENING}`, 'y');
const LINE_WITH_TAG = new RegExp(`\\n${OPENING}`, 'g');
const MAX_TRAILING_BLOCKS = 20;
const NOTIFICATION_FOOTER =
  /^\s*(?:Read the output file to retrieve the result|Full transcript available at):.*/;
const NOTICE =
  /^(?:Your (?:\S+ ){0,2}usage limit has (?:been )?reset\. Continue |\[Request interrupted by user[^\]\n]*\]$|This session is being continued from a previous conversation )/;
/** An editor lists its tabs, selection or attachments, and then introduces what the person typed. */
const PREAMBLE = /^#{1,2} \S[\s\S]*?\n#{1,2} My request(?: for [\w ]{1,30})?:[ \t]*\r?\n?/;
const WRAPPED = /^<(user[-_](?:query|request|message))>([\s\S]*)<\/\1>$/;

/** Drops what hosts and the apps around them send through the prompt event. A tag that the user merely mentions stays. */
export function typedByUser(prompt: string): string {
  const start = endOfBlocks(prompt, 0);
  const rest = start === 0 ? prompt : prompt.slice(start).replace(NOTIFICATION_FOOTER, '');
  const typed = withoutTrailingBlocks(rest.trim()).replace(PREAMBLE, '').trim();
  return NOTICE.test(typed) ? '' : (WRAPPED.exec(typed)?.[2]?.trim() ?? typed);
}

function endOfBlocks(prompt: string, from: number): number {
  let end = from;
  while (true) {
    OPENING_TAG.lastIndex = end;
    const tag = OPENING_TAG.exec(prompt)?.[1];
    const closing = tag ? prompt.indexOf(`</${tag}>`, end) : -1;
    if (closing < 0) return end;
    end = closing + `</${tag}>`.length;
  }
}

function withoutTrailingBlocks(prompt: string): string {
  if (!prompt.endsWith('>')) return prompt;
  const starts = [...prompt.matchAll(LINE_WITH_TAG)].slice(-MAX_TRAILING_BLOCKS).map(({ index }) => index);
  return prompt.slice(
    0,
    starts.find((start) => endOfBlocks(prompt, start) === prompt.length),
  );
}
