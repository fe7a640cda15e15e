import path from 'node:path';
import type { DialogueAction } from '#adapters/events';
import { projectPath } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import type { EntryBody } from '../journal/entries.ts';

/** No payload says whether a tool only reads, so the first verb in its name decides. */
const CHANGES = new Set(
  `create add insert new save write update edit set put patch upsert replace rename move merge close reopen delete remove drop
  wipe purge archive cancel send post reply comment publish push upload deploy release trigger apply assign transition link
  submit approve schedule invite restart start stop revoke grant refund fork resolve append import migrate rollback`.split(
    /\s+/,
  ),
);
const READS = new Set(
  'get list search find read fetch view show describe check lookup preview docs'.split(' '),
);
/** Changes to a browser that the agent drives, or to harn's own records, are no effect on the world. */
const NO_EFFECT = /^(?:plugin_harn_)?harn$|playwright|puppeteer|browser|chrome|devtools/i;
/** Many servers report a failure as an ordinary result. */
const FAILURE =
  /^\s*(?:(?:MCP )?error(?::| -?\d)|failed to |\{\s*"(?:error"\s*:\s*["{]|(?:ok|success)"\s*:\s*false))/i;
const WRITING_SQL = /^\s*(?:insert|update|delete|create|alter|drop|truncate|grant)\s/i;
const SUBJECT_KEYS = 'title summary name subject query sql path table id key text message body'.split(' ');
const REFERENCE =
  /"(?:id|identifier|key|number|iid|ts|sha)"\s*:\s*"?([^\s",}]{1,64})|(https?:\/\/[^\s"'<>)\\]+)/g;
const MAX_REFERENCES = 3;
const MAX_SUBJECT_BYTES = 120;
const MAX_RESULT_BYTES = 300;
const MAX_READ_CHARACTERS = 16_384;

export function mcpEntries(
  { privacy, settings, worktree }: Project,
  { server, tool, input, output }: Extract<DialogueAction, { type: 'mcp' }>,
): EntryBody[] {
  const subject = SUBJECT_KEYS.map((key) => input[key]).find((value) => typeof value === 'string');
  if (NO_EFFECT.test(server) || !changesSomething(tool, input) || FAILURE.test(output)) return [];
  const isShown =
    subject && !privacy.excludes(path.isAbsolute(subject) ? projectPath(worktree, subject) : subject);
  const result = settings.privacy.record_output && referencesIn(privacy.redact(output));
  return [
    {
      type: 'mcp_call',
      call: clip(privacy.redact(`${server} ${tool}`), MAX_SUBJECT_BYTES),
      subject: isShown ? clip(privacy.redact(subject), MAX_SUBJECT_BYTES) : undefined,
      result: result ? clip(result, MAX_RESULT_BYTES) : undefined,
    },
  ];
}

function changesSomething(tool: string, { method, query, sql }: Record<string, unknown>): boolean {
  const words = `${tool} ${typeof method === 'string' ? method : ''}`
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  const verb = words.find((word) => CHANGES.has(word) || READS.has(word));
  if (verb) return CHANGES.has(verb) && !words.includes('read');
  return [query, sql].some((text) => typeof text === 'string' && WRITING_SQL.test(text));
}

/** The first ids and links of a record, or the start of a message. Later ones belong to its author, team and so on. */
function referencesIn(output: string): string {
  const text = output.slice(0, MAX_READ_CHARACTERS).trim();
  const found = [...text.matchAll(REFERENCE)];
  const ids = [...new Set(found.flatMap(([, id]) => id ?? []))].slice(0, MAX_REFERENCES - 1);
  const own = /"(?:html_url|web_url|permalink|url)"\s*:\s*"(http[^"]+)"/.exec(text)?.[1];
  const link = own ?? found.find(([, , url]) => url)?.[2];
  if (/^[[{]/.test(text) && found.length > 0) return [...ids, link].filter(Boolean).join(' ');
  const start = clip(text, MAX_SUBJECT_BYTES);
  return link && !start.includes(link) ? `${start} ${link}` : start;
}
