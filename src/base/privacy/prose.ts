import { FOREIGN_PASSWORD } from './secret-names.ts';
import type { Span } from './spans.ts';
import {
  isHashOrUuid,
  isPassphrase,
  isPath,
  isReference,
  isRunTogether,
  looksChosen,
  looksRandom,
  looksStrong,
} from './values.ts';

const PASSWORD_WORD = `(?<![\\w./-])(?:pass(?:word|wd|phrase|code)s?|pwd?|pass(?=:| is| \\S+$)|creds|credentials|log ?in (?:is|with|as|using)|logins?(?=:)|sign in (?:with|as))(?![\\w/(-]|\\.\\w)|${FOREIGN_PASSWORD}`;
const TOKEN_WORD =
  /(?<![a-z])(?:keys?|tokens?|secrets?|credentials?|creds|bearer|pat|clave|clé|schlüssel)(?![a-z])|ключ|токен|密钥|令牌|キー|トークン/i;
/** Words after which a random string is a name for something, and opens nothing. */
const PUBLIC_WORD =
  /(?:(?<![a-z])(?:ids?|pub|rev|ref|sum|cid|h1|tx|pod|run|job|file|image|etag|ssh-\w+|ecdsa-\S+)(?![a-z])|[a-z]I[dD]\b|sha-?\d|md5|hash|digest|checksum|integrity|commit|public|publishable|fingerprint|nonce|base64|cert|uuid|trace|request|cursor|page|cache|idempoten|address|session|signature|site.?key|encoded|slug|build|data\b)/i;
const MAY_NAME_PASSWORD = new RegExp(`pass(?!ed|ing| \\d+\\b)|pw|cred|log ?in|sign in|${FOREIGN_PASSWORD}`);
/** What stands between "password" and the password itself, when nothing else does or a clause ends in it. */
const LINK =
  /(?:^|\b(?:is|are|was|be|now|lautet|ist|es|est|set to|changed to|as \S+ with)|^ to|^ \S+ with|[:=/は是-])\s*["'`]?$/;
const NAMING_WORD = / (?:in|on|for|by|at|from|the|an?|or|and|than|via|since|uses?|before|after) $/;
const WORD = /[^\s"'`“”‘’\u3000-\ud7af\uff00-\uffef]{1,300}/g;
const WORDS_AFTER = 12;

/** Secrets that a sentence gives away: "log in as ann with …", "here is the new key, …". */
export function* findInProse(text: string, lower: string): Iterable<Span> {
  yield* findRandom(text, (value, before, after) => {
    if (isPublic(value, before)) return false;
    const isNamed =
      TOKEN_WORD.test(before) ||
      /^["'`]? (?:is|as) (?:the|my|our|your)\b.{0,20}(?:key|token|secret)/.test(after);
    // Hex of these lengths is as likely a commit.
    if (isHashOrUuid(value))
      return (
        isNamed &&
        value.length >= 32 &&
        (!/^[\da-f]{40}$/.test(value) || /(?::|\bis|token|key)\s+["'`]?$/.test(before)) &&
        /(?:key|token|secret)\b[^.,;=_]*$/i.test(before) &&
        /(?:(?:api|access|secret|private|signing|auth|my|our|new|this|prod\w*|staging|encryption|master|license|admin) (?:key|token)|secret\b)/i.test(
          before,
        )
      );
    return (
      isNamed ||
      (/^[A-Za-z\d]{24,128}=?=?$/.test(value) &&
        hasAllKinds(value) &&
        /(?:^|\s|[\s(=]["'`]|[A-Z]=)$/.test(before))
    );
  });
  if (/[!#$%^&*]/.test(text)) {
    for (const { 0: word, index } of text.matchAll(
      /(?<![^\s"'`(])[\w!@#$%^&*-]{8,100}(?=[\s"'`,)]|\.(?!\S)|\\[rn]|$)/g,
    ))
      if (looksStrong(word)) yield [index, index + word.length];
  }
  if (text.includes(' / ')) {
    for (const { 1: login = '', 2: word = '', index } of text.matchAll(
      /(\b(?:admin|root)|@\w{1,60}\.\w{2,10}|\w(?= \/ \S{6,100} to log ?in)) \/ (\S{6,100})/g,
    ))
      yield* chosen(word, index + `${login} / `.length, true);
  }
  if (!MAY_NAME_PASSWORD.test(lower)) return;
  let readTo = 0;
  for (const match of text.matchAll(new RegExp(PASSWORD_WORD, 'gi'))) {
    const end = match.index + match[0].length;
    if (/^PASS$|^PWD$/.test(match[0])) continue;
    // A chosen password has a digit, a symbol, hyphens or a capital in its middle.
    if (!/[\d!#$%^&*+~?@=]\S|\w\d|\w[A-Z]|-\w+-/.test(text.slice(Math.max(0, match.index - 100), end + 200)))
      continue;
    const lead = /(\S{6,100}?)["'`]?(?: is| as| for|,) (?:the|my|our|your|a)(?: \w+){0,2} $/.exec(
      text.slice(Math.max(0, match.index - 100), match.index),
    );
    if (lead?.[1])
      yield* chosen(
        lead[1].replace(/^["'`]/, ''),
        text.lastIndexOf(lead[1], match.index) + Number(/^["'`]/.test(lead[1])),
        /["'`]? (?:is|as) (?:the|my|our|your)(?: \w+)? $/.test(lead[0]) &&
          /^[\s.,?!]*(?:$|for )/.test(text.slice(end, end + 8)),
      );
    if (end < readTo) continue;
    // To the end of the sentence, or of the next line after a colon. Brackets and `=` mean that this is code.
    const rest =
      /^(?:[^\n.={;]|[.={;](?=\S)(?<=[^\s]{3}))*(?:(?<=:\s{0,2})\n\s*(?:```\w*\n)?\S+(?=\s*$|\r?\n))?/.exec(
        text.slice(end, end + 200),
      )?.[0] ?? '';
    readTo = end + rest.length / 2;
    for (const word of [...rest.matchAll(WORD)].slice(0, WORDS_AFTER)) {
      // In "the password field fails on Safari17" the number is a product's.
      const isNamed =
        NAMING_WORD.test(rest.slice(0, word.index)) && /^[A-Za-z]+-?\d{1,3}[a-z]{0,2}\W?$/.test(word[0]);
      if (isNamed) continue;
      if (word.index > 0 || match[0] > '\u3000')
        yield* chosen(word[0], end + word.index, LINK.test(rest.slice(0, word.index)));
    }
  }
}

/** Every long random string that `isSecret` accepts, given the text around it. */
export function* findRandom(
  text: string,
  isSecret: (value: string, before: string, after: string) => boolean,
): Iterable<Span> {
  for (const { 0: run, index } of text.matchAll(/(?<![\w+/~.-])[\w+/~.-]{16}[\w+/~.-]*={0,2}/g)) {
    const value = run.length > 2000 ? '' : run.replace(/\.+$/, '');
    if (!looksRandom(value) || isPath(value) || isReference(value) || value.startsWith('//')) continue;
    // A path or a name with a hash in it has words between its separators.
    if (
      /(?:^|[/._-])(?:[a-z]{2,}[/._-]+[a-z]{3,}|[a-z]{3,}\/[a-z\d]{2,})[/._-]|^[a-z-]{3,}-[a-f\d]{7,10}(?:-|$)/.test(
        value,
      )
    )
      continue;
    const end = index + value.length;
    const before =
      /[^\n]*(?::\s*(?:```\w*\s+)?[^\n]*)?$/.exec(text.slice(Math.max(0, index - 80), index))?.[0] ?? '';
    if (isSecret(value, before, text.slice(end, end + 40))) yield [index, end];
  }
}

/** An id with its type in front, a checksum, or a string that the nearest telling word calls public. */
export function isPublic(value: string, before: string): boolean {
  if (
    /^(?:sha\d+-|pk[_.]|AAAA[BCE]|MII|iVBOR|Qm|0x[\da-f]{40}$|(?:cus|sub|pi|ch|in|evt|acct|price|prod|msg|req|toolu|call|resp|run|file|org|user|chatcmpl|dpl|prj)[_-])/i.test(
      value,
    )
  )
    return true;
  const clause = before.split(/[.,;] /).at(-1) ?? '';
  return PUBLIC_WORD.test(clause.replace(/^.*(?:(?:api|secret|private|access).?(?:key|token)|secret)/is, ''));
}

function hasAllKinds(value: string): boolean {
  const isEncodedText = /^[ -~\n]+$/.test(Buffer.from(value, 'base64').toString('latin1'));
  return /[a-z]/.test(value) && /[A-Z]/.test(value) && /\d/.test(value) && !isEncodedText;
}

/** The word without the sentence's punctuation, and without a user's name in front as in `ann:…` or `ann/…`. */
function* chosen(word: string, at: number, isLinked = false): Iterable<Span> {
  const [, lead = '', value = ''] =
    /^((?:\(|\*\*)?(?:[a-z][\w.@-]*[:/](?!\/))?)(.*?)(?:\*\*)?[.,;:?)\\]*$/i.exec(word) ?? [];
  const isCode =
    /^[-<{[@]|^[\w.$]+[(=[]|[a-z]\.[a-z]{2}|^[a-z-]+\/[a-z]|^#?\d+$|^\W*[A-Za-z][a-z]*(?:[A-Z][a-z]{2,})*\W*$/.test(
      value,
    );
  const isName =
    /^(?:[A-Z]?[a-z]+[-_]?){1,6}[Vv]?\d(?:[-_]?[A-Z]?[a-z]{3,})*$|^[a-z]+(?:-[a-z]+)*-\d+$|^[A-Z\d_]+$/.test(
      value.slice(0, 40),
    );
  if (isLinked && isRunTogether(value)) return yield [at + lead.length, at + lead.length + value.length];
  // Where a password is due, a word with a number is one, though elsewhere it would be a name.
  const isDue =
    isLinked && /^(?:[A-Za-z][a-z]{4,}\d|[A-Z]{3,}\d{2,}[A-Z\d]*|[a-z_]+\d\d+|\w+\(\w*\)\w+)$/.test(value);
  if (
    (isDue || (!isCode && !isName)) &&
    (isLinked || !isPassphrase(value)) &&
    !word.endsWith('=') &&
    !isHashOrUuid(value) &&
    !isReference(word.replace(/[.,;:?)]+$/, '')) &&
    (looksChosen(value) || (looksRandom(value) && !isPublic(value, '')))
  )
    yield [at + lead.length, at + lead.length + value.length];
}
