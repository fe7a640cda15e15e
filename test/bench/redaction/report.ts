import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { redactCommand } from '#base/privacy/commands';
import { withoutDoubtfulArguments } from '#base/privacy/doubtful-arguments';
import { loadPrivacy } from '#base/privacy/privacy';
import { redactStrictly } from '#base/privacy/strict';

/** Each shape of secret is tried with so many values. */
const DRAWS = 5;
/** A secret has leaked if so many of its characters in a row are left. */
const LEAKED_RUN = 6;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const DIGITS = '0123456789';
const ALPHANUMERIC = LETTERS + LETTERS.toUpperCase() + DIGITS;
const ALPHABETS = {
  a: ALPHANUMERIC,
  b: `${ALPHANUMERIC}+/`,
  d: DIGITS,
  h: `${DIGITS}abcdef`,
  u: LETTERS.toUpperCase() + DIGITS,
  p: `${ALPHANUMERIC}!#%&*+=^~`,
};
const THOUGHT_OF = ['Winter2026!', 'plum-otter-47', 'tr0mb0ne_x', 'marzipan88', 'GreenKettleSong'];

export async function reportRedaction() {
  const privacy = await loadPrivacy({ redact_patterns: [], exclude_paths: [] });
  const stored = ({ text, isCommand }) => (isCommand ? redactCommand(privacy, text) : privacy.redact(text));
  const committed = (one) =>
    redactStrictly(privacy, one.isCommand ? withoutDoubtfulArguments(stored(one)) : stored(one));
  const secrets = readCases('secrets.txt').flatMap((shape) =>
    Array.from({ length: DRAWS }, (_, draw) => fill(shape, draw)),
  );
  const harmless = readCases('harmless.txt');
  const share = (cases, holds) => {
    const count = cases.filter(holds).length;
    return `${count} of ${cases.length} (${((100 * count) / cases.length).toFixed(1)}%)`;
  };
  console.log(`Secrets caught before storing: ${share(secrets, (one) => !leaks(stored(one), one))}`);
  console.log(`Secrets kept from Git: ${share(secrets, (one) => !leaks(committed(one), one))}`);
  console.log(`Look-alikes damaged before storing: ${share(harmless, (one) => stored(one) !== one.text)}`);
}

function readCases(file) {
  const cases = [];
  let isCommand = false;
  for (const line of readFileSync(new URL(file, import.meta.url), 'utf8').split('\n')) {
    if (line === '[command]' || line === '[text]') isCommand = line === '[command]';
    else if (line !== '' && !line.startsWith('# '))
      cases.push({ text: line.replaceAll('⏎', '\n'), isCommand });
  }
  return cases;
}

function fill({ text: shape, isCommand }, draw) {
  const marked = shape.replace(/\{(?:w|p|([abdhu])(\d+))\}/g, (slot, kind = 'p', length = 14, at) => {
    if (slot === '{w}') return THOUGHT_OF[draw];
    const bytes = createHash('shake256', { outputLength: Number(length) }).update(`${shape}${draw}${at}`);
    return [...bytes.digest()].map((byte) => ALPHABETS[kind][byte % ALPHABETS[kind].length]).join('');
  });
  const [, secret] = /«(.*)»/.exec(marked);
  // A provider's prefix is no secret, so only the random part counts.
  const prefix = /«([^{]*)/.exec(shape)[1];
  return { text: marked.replace(/[«»]/g, ''), secret: secret.slice(prefix.length), isCommand };
}

function leaks(text, { secret }) {
  const starts = Array.from({ length: secret.length - LEAKED_RUN + 1 }, (_, start) => start);
  return starts.some((start) => text.includes(secret.slice(start, start + LEAKED_RUN)));
}
