import { selectWords } from '../../../src/session/dialogue/select.ts';

const VERBS = [
  'Add a test for',
  'Fix the crash in',
  'Explain the caching in',
  'Refactor',
  'Speed up',
  'Add logging to',
];
const PARTS = ['importer', 'cart', 'search page', 'mailer', 'scheduler', 'login form', 'report'];

export const cost = ({ text }) => Buffer.byteLength(text) + 12;

export function requestsOf(prompts) {
  return prompts.map((text, at) => ({ turn: at + 1, at: '2025-01-01T00:00:00.000Z', text, status: 'ended' }));
}

/** One-off requests, no two alike. */
export function chores(amount, from = 0) {
  return Array.from({ length: amount }, (_, at) => {
    const n = from + at;
    return `${VERBS[n % VERBS.length]} the ${PARTS[n % PARTS.length]} and show me the diff for step ${n}.`;
  });
}

export function log(lines) {
  return Array.from(
    { length: lines },
    (_, n) => `2025-01-01 10:00:00 ERROR worker ${n} must never block`,
  ).join('\n');
}

export function textOf(requests) {
  return requests.map(({ text }) => text).join('\n');
}

export function quote(prompts, maxBytes, options = {}) {
  return textOf(selectWords(requestsOf(prompts), { maxBytes, cost, ...options }));
}
