import { clip } from '#base/text/clip';
import { quoteInline, quoteName } from '#base/text/quote';
import { flagValue, operands } from '../programs.ts';
import { type Act, type Deed, firstLine, HARM, ran, shownBy } from './deed.ts';

const NOUNS: Record<string, string> = { pr: 'pull request', mr: 'merge request', issue: 'issue' };
const VERBS: Record<string, string> = {
  create: 'opened',
  merge: 'merged',
  close: 'closed',
  reopen: 'reopened',
  delete: 'deleted',
  comment: 'commented on',
  note: 'commented on',
  review: 'reviewed',
  edit: 'edited',
  update: 'edited',
  ready: 'changed the draft state of',
};
const FORGE_WRITES = /^(?:create|delete|edit|upload|fork|run|rerun|cancel|set|add|remove|archive|rename)$/;
const FORGE_REFUSAL =
  /^(?:GraphQL: |HTTP [45]\d\d|gh: |X |.{0,200} (?:create failed|already exists):|could not |failed to |no pull requests found|aborted: |unknown flag|To get started with)/m;
const WRITES = /^(?:POST|PUT|PATCH|DELETE)$/i;
const MAX_TARGET_BYTES = 140;

/** `gh` and `glab`. `nth` counts the earlier steps of the line with the same subcommands. */
export function forgeDeeds(act: Act, nth: number): Deed[] {
  const [subject = '', action = '', given = ''] = operands(
    act.args,
    /^(?:-[RtbFm]|--(?:repo|title|body|body-file|base|reason|comment))$/,
  );
  if (subject === 'api') return apiDeeds(act);
  if (!Object.hasOwn(NOUNS, subject) || !Object.hasOwn(VERBS, action)) {
    if (!FORGE_WRITES.test(action) || /^(?:config|alias|auth)$/.test(subject)) return [];
    return [
      ran(act, 'forge', HARM.much, {
        isLocal: true,
        shown: shownBy(act.output(), /^(?:https:|✓ )/m, FORGE_REFUSAL),
      }),
    ];
  }
  const output = act.output();
  const named = /(?:^#?|\/)(\d+)$/.exec(given)?.[1];
  const links = [
    ...output.matchAll(/^https:\/\/\S{1,200}\/(?:pull|issues|merge_requests)\/(\d+)(#\S+)?$/gm),
  ].filter(
    ([url, number, comment]) =>
      (!named || number === named) &&
      (action !== 'create' || (!comment && url.includes('/issues/') === (subject === 'issue'))),
  );
  const link = links[named ? 0 : nth];
  const ticked = [...output.matchAll(/^✓ .{0,200}?#(\d+)/gm)].map(([, each]) => each);
  // In a loop, one step stands for several.
  const number =
    named ?? link?.[1] ?? (given.includes('$') ? ticked.slice(0, 10).join(', #') || undefined : ticked[0]);
  const title = action === 'create' && flagValue(act.args, /^(?:-t|--title)$/);
  const repository = flagValue(act.args, /^(?:-R|--repo)$/);
  const what = [
    number ? `${NOUNS[subject]} #${number}` : `${subject === 'issue' ? 'an' : 'a'} ${NOUNS[subject]}`,
    ...(title ? [quoteInline(clip(firstLine(title), 80))] : []),
    ...(repository ? [`in ${quoteName(repository)}`] : []),
    ...(link?.[2] ? [`(${quoteName(link[2].slice(1))})`] : []),
  ].join(' ');
  const isState = /^(?:create|merge|close|reopen|delete)$/.test(action);
  return [
    {
      key: `${isState ? subject : action} ${subject} ${repository ?? ''}#${number ?? title}`,
      did: act.args.includes('--auto') ? 'turned on auto-merge for' : (VERBS[action] ?? action),
      what,
      harm: /^(?:edit|update|ready)$/.test(action) ? HARM.some : HARM.much,
      isLocal: !repository,
      shown: shownBy(output, link ? /^/ : /^✓ /m, FORGE_REFUSAL),
    },
  ];
}

function apiDeeds(act: Act): Deed[] {
  const { args } = act;
  const [, target = ''] = operands(
    args,
    /^(?:-[XfFHqtp]|--(?:method|field|raw-field|header|jq|input|template|hostname))$/,
  );
  const hasBody = args.some((arg) => /^(?:-[fF]|--(?:field|raw-field|input))/.test(arg));
  const mutation = /\bmutation\b[^{]{0,200}\{\s*(\w+)/.exec(`${args.join(' ')} ${act.step.input}`)?.[1];
  if (target === 'graphql') return mutation ? [request(act, 'mutation', mutation)] : [];
  const method = methodOf(args) ?? (hasBody ? 'POST' : 'GET');
  return WRITES.test(method) ? [request(act, method.toUpperCase(), target)] : [];
}

/** curl, wget and HTTPie. */
export function httpDeeds(act: Act): Deed[] {
  const { program, args } = act;
  const has = (flag: RegExp): boolean => args.some((arg) => flag.test(arg));
  const isHttpie = program !== 'curl' && program !== 'wget';
  const hasBody = isHttpie
    ? has(/^[\w.[\]-]+:?=(?!=)/)
    : has(/^(?:-[sSLfkiv]*[dF]|--(?:data|json|form|post-))/) && !has(/^(?:-[sSLfkiv]*G[sSLfkiv]*|--get)$/);
  const stated = isHttpie
    ? args.find((arg) => /^(?:GET|HEAD|POST|PUT|PATCH|DELETE)$/.test(arg))
    : methodOf(args);
  const method = stated ?? (has(/^(?:-T|--upload-file)$/) ? 'PUT' : hasBody ? 'POST' : 'GET');
  if (!WRITES.test(method)) return [];
  const words = operands(
    args,
    /^(?:-[sSLfkiv]*[XHdFoubwTAem]|--(?:request|header|data.*|json|form|output|user|max-time))$/,
  );
  const target =
    words.find((word) => /^https?:\/\//.test(word)) ?? words.find((word) => word !== stated) ?? '';
  // A query is sent by POST too.
  if (/graphql|\/_?search\b/.test(target) && !has(/\bmutation\b/)) return [];
  return [request(act, method.toUpperCase(), target.replace(/\?.*/s, ''))];
}

function methodOf(args: string[]): string | undefined {
  const joined = args.map((arg) => /^-[a-zA-Z]{0,5}X([A-Za-z]+)$/.exec(arg)?.[1]).find(Boolean);
  return joined ?? flagValue(args, /^(?:-[a-zA-Z]{0,5}X|--request|--method)$/);
}

/** "Sent" is all that is known: a client exits 0 whatever the server answered. */
function request({ output }: Act, method: string, target: string): Deed {
  const opens = method === 'POST' && /\/(?:issues|pulls)$/.test(target);
  const number = opens && /https:\/\/[^\s"]{1,200}\/(?:issues|pulls?)\/(\d+)/.exec(output())?.[1];
  const what = `${method} ${quoteName(clip(target, MAX_TARGET_BYTES))}${number ? ` (#${number})` : ''}`;
  const refusal = /^(?:curl: \(\d+\)|gh: |HTTP\/[\d.]+ [45]\d\d)/m;
  const isOwnMachine = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|:\d)/.test(target);
  const shown = shownBy(output(), /"(?:html_url|created_at)": ?"|^https:\S+$|^HTTP\/[\d.]+ 2\d\d/m, refusal);
  return { key: `request ${what}`, did: 'sent', what, harm: isOwnMachine ? HARM.little : HARM.much, shown };
}
