import { rememberLast } from '../remember-last.ts';
import type { Hinted, Span } from './spans.ts';

const run = (characters: string, atLeast: number): string => `[${characters}]{${atLeast}}[${characters}]*`;
const ALPHANUMERIC = 'A-Za-z0-9';
const URL_SAFE = '\\w-';
const BASE64 = '\\w+/=-';
/** Tells a token from a name such as `sk-learn-compatible-estimators`. */
const WORD = '(?:[A-Za-z][a-z]{0,14}\\d{0,2}|\\d{1,4})';
const NOT_WORDS = `(?!${WORD}(?:[-_]{1,2}${WORD}){1,16}(?![\\w-]))`;

/** Prefixes, separated by spaces, and the pattern of what follows them. */
type Format = readonly [prefixes: string, rest: string];

/** No word ends in these, so they count even when glued to other text. */
const ANYWHERE: readonly Format[] = [
  ['ghp_ gho_ ghu_ ghs_ ghr_ github_pat_', NOT_WORDS + run('\\w', 20)],
  ['glpat- gldt- glrt- glptt- glcbt- gloas-', `${run(URL_SAFE, 20)}(?:\\.\\w{2}\\.\\w{9})?`],
  ['xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-', `(?=\\d|\\w{12})${run('\\w%-', 10)}`],
  ['sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1-', NOT_WORDS + run(URL_SAFE, 16)],
  ['shpat_ shpca_ shppa_ shpss_ lin_api_ whsec_ dckr_pat_ sb_secret_', run(BASE64, 20)],
  ['dop_v1_ doo_v1_ dor_v1_ pscale_tkn_ pscale_pw_ sntrys_ sntryu_ glsa_ lsv2_', run(BASE64, 30)],
  ['AIza GOCSPX- ya29. ya29.c. ATATT3 PMAK- NRAK- sq0atp- sq0csp- AGE-SECRET-KEY-1', run('\\w=-', 20)],
  ['pypi-AgE ops_ey xkeysib- rubygems_', NOT_WORDS + run(BASE64, 40)],
  ['dp.sa. dp.ct. EAAAl ATBB ATCTT3 AKCp cmVmdGtu CFPAT- fm2_ dt0c01.', NOT_WORDS + run('\\w+/=.-', 28)],
  // A PEM block, encoded once more.
  ['LS0tLS1CRUdJTi', run(BASE64, 40)],
];

const AT_WORD_START: readonly Format[] = [
  ['sk- xai- pplx- nvapi- tskey- figd_', NOT_WORDS + run(URL_SAFE, 20)],
  ['sk_live_ sk_test_ rk_live_ rk_test_', run(ALPHANUMERIC, 16)],
  ['npm_ hf_ gsk_ r8_ sbp_ ntn_ nfp_ secret_ glc_', `${run(ALPHANUMERIC, 30)}\\w*`],
  ['AKIA ASIA ABIA ACCA AGPA AIDA AIPA ANPA ANVA AROA', '[A-Z0-9]{16}(?![A-Z0-9])'],
  ['SG.', `[${URL_SAFE}]{16,64}\\.${run(URL_SAFE, 16)}`],
  ['hvs. hvb. dp.pt. dp.st.', NOT_WORDS + run('\\w.-', 24)],
  ['dapi key- pul-', run('0-9a-f', 32)],
  [
    're_ sk_ rnd_ phx_ sqp_ squ_ sqa_ pat_ pcsk_ napi_ tvly- fw_ bkua_ hcaik_ CCIPAT_ vcp_ sgp_ waka_',
    `(?=\\w{0,30}\\d)(?![a-z\\d]{0,12}_[a-z]{2,12}_)${NOT_WORDS}${run('\\w', 24)}`,
  ],
  ['SK', '[0-9a-f]{32}(?!\\w)'],
  ['1//0 sl. sk.eyJ EAA', `(?=[\\w.-]{0,40}\\d)${NOT_WORDS}${run('\\w.-', 60)}`],
  ['pat', '[A-Za-z0-9]{14}\\.[0-9a-f]{64}'],
  // A JSON web token, signed or encrypted. A long first part counts alone, which also covers one that was cut.
  ['eyJ', `(?:[${URL_SAFE}]{8,200}\\.${run('\\w.-', 8)}(?<!\\.)|${run('\\w.-', 200)})`],
];

/** Known by their outline alone: Telegram, Mailchimp and stream keys. */
const OUTLINES: readonly [hint: string, RegExp][] = [
  [':aa', /\b\d{8,10}:AA[\w-]{30,100}/g],
  ['-us', /\b[\da-f]{32}-us\d{1,2}\b/g],
  ['live_', /\blive_\d{4,12}_[A-Za-z\d]{20,100}/g],
];

/** An escape such as `\n` or `%3D` ends a word too. */
const WORD_START = '(?<=^|[^A-Za-z0-9]|\\\\[nrt]|%[0-9A-F]{2}|\\[[0-9;]{0,12}m)';

/** Every token has such a run (the shortest is Slack's), and most prose and test output has none. */
const hasUnbrokenRun = rememberLast((text) => /[\w%+/=.-]{15}/.test(text));

/** Tokens that say who issued them. Only formats whose prefix occurs are compiled. */
export const PROVIDER_FINDERS: readonly Hinted[] = [
  ...ANYWHERE.map((format) => formatFinder(format, true)),
  ...AT_WORD_START.map((format) => formatFinder(format, false)),
  ...OUTLINES.map(([hint, outline]): Hinted => ({ hints: [hint], find: (text) => spansOf(text, outline) })),
];

/** These hold no fixed text that could be a hint. */
export function findDiscordTokens(text: string): Span[] {
  const mayHoldOne = /\.[GX-Z][\w-]{5}\./.test(text);
  return mayHoldOne ? spansOf(text, /\b[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{25,100}/g) : [];
}

function formatFinder([prefixes, rest]: Format, mayBeGlued: boolean): Hinted {
  const find = (text: string): Span[] => {
    const present = prefixes.split(' ').filter((prefix) => text.includes(prefix));
    if (present.length === 0 || !hasUnbrokenRun(text)) return [];
    const prefix = `(?:${present.join('|').replaceAll('.', '\\.')})`;
    const start = mayBeGlued ? prefix : `${prefix}(?<=${WORD_START}${prefix})`;
    // Documentation shows a format with a run of x's or zeros.
    return spansOf(text, new RegExp(start + rest, 'g')).filter(
      (span) => !/^.{0,14}[xX0_-]{16,200}$/.test(text.slice(...span)),
    );
  };
  return { hints: prefixes.toLowerCase().split(' '), find };
}

function spansOf(text: string, pattern: RegExp): Span[] {
  return Array.from(text.matchAll(pattern), ({ 0: token, index }) => [index, index + token.length]);
}
