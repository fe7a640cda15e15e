import { createHash, generateKeyPairSync } from 'node:crypto';
import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

// Every fake is assembled when the tests run, so that no file in the repository looks like a credential.
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
const CAPITALS = LETTERS.slice(26);
const HEX = '0123456789abcdef';
let drawn = 0;

export function noise(length, alphabet = LETTERS) {
  const bytes = createHash('shake256', { outputLength: length }).update(String(drawn++)).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** The formats that secretlint knows too. */
export const JUDGED_TOKENS = {
  github: `ghp_${noise(36)}`,
  'github fine-grained': `github_pat_${noise(22)}_${noise(59)}`,
  npm: `npm_${noise(36)}`,
  slack: ['xoxb', noise(12, '0123456789'), noise(24)].join('-'),
  openai: `sk-proj-${noise(74)}${btoa('OpenAI')}${noise(74)}`,
  anthropic: `sk-ant-api03-${noise(93)}AA`,
  linear: `lin_api_${noise(40)}`,
  sendgrid: `SG.${noise(22)}.${noise(43)}`,
  shopify: `shpat_${noise(32, HEX)}`,
};

export const TOKENS = {
  ...JUDGED_TOKENS,
  aws: `AKIA${noise(16, CAPITALS)}`,
  gitlab: `glpat-${noise(20)}`,
  google: `AIza${noise(35)}`,
  'google oauth': `ya29.${noise(80)}`,
  'google service account': `ya29.c.${noise(120)}`,
  'shortest of all': ['xoxb', `1${noise(9)}`].join('-'),
  stripe: `sk_live_${noise(24)}`,
  'stripe webhook': `whsec_${noise(32)}`,
  'plain sk': `sk-${noise(32, HEX)}`,
  'hugging face': `hf_${noise(34, LETTERS.slice(0, 52))}`,
  groq: `gsk_${noise(52)}`,
  pypi: `pypi-AgE${noise(90)}`,
  docker: `dckr_pat_${noise(27)}`,
  digitalocean: `dop_v1_${noise(64, HEX)}`,
  vault: `hvs.${noise(90)}`,
  databricks: `dapi${noise(32, HEX)}`,
  age: `AGE-SECRET-KEY-1${noise(58, CAPITALS)}`,
  '1password': `ops_${encoded({ key: noise(120) })}`,
  jwt: [encoded({ alg: 'HS256' }), encoded({ sub: noise(12) }), noise(43)].join('.'),
};

export const PRIVATE_KEY = generateKeyPairSync('rsa', { modulusLength: 1024 })
  .privateKey.export({ type: 'pkcs1', format: 'pem' })
  .trim();
export const KEY_LINES = PRIVATE_KEY.split('\n').slice(1, -1);

export function urlWith(password, scheme = 'https') {
  return [`${scheme}://deploy`, `${password}@db.internal.io/app`].join(':');
}

/** What secretlint finds in a text, by rule. Its rule for disabling comments is left out. */
export async function secretlintFindings(content) {
  const scanners = rules.filter(({ meta }) => !meta.id.endsWith('-filter-comments'));
  const { messages } = await lintSource({
    source: { content, filePath: 'text.txt', ext: '.txt', contentType: 'text' },
    options: {
      noPhysicFilePath: true,
      config: { rules: scanners.map((rule) => ({ id: rule.meta.id, rule })) },
    },
  });
  return messages.map((message) => message.ruleId);
}

/** The pieces of `secret`, eight characters long, that `text` holds. */
export function leakedPieces(text, secret) {
  const pieces = Array.from({ length: secret.length - 7 }, (_, start) => secret.slice(start, start + 8));
  return pieces.filter((piece) => text.includes(piece));
}
