import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compileFinder } from '../../../src/base/privacy/custom-patterns.ts';
import { redactSecrets } from '../../../src/base/privacy/secrets.ts';
import {
  JUDGED_TOKENS,
  KEY_LINES,
  leakedPieces,
  noise,
  PRIVATE_KEY,
  secretlintFindings,
  TOKENS,
  urlWith,
} from './fake-secrets.ts';

const [BEGIN, END] = [PRIVATE_KEY.split('\n')[0], PRIVATE_KEY.split('\n').at(-1)];
const lines = (text) => text.trim().split(/\n\s*/);

/** `§` stands for the secret. */
const ANY_VALUE = lines(String.raw`
  DB_PASSWORD=§ npm test
  export PGPASSWORD=§; psql
  DB_PASS=§&&make
  log in with password=§, user=ann
  **Password:** §
  password：§。
  API key: §
  machine git.internal.io login ann password §
  SECRET_KEY_BASE=§
  API_KEY_2='§'
  GITHUB_TOKEN_PROD="§"
  password: §
  client_secret: § # rotated in May
  POSTGRES_PASSWORD: §
  password = §
  {"apiKey":"§","user":"ann"}
  {\"password\": \"§\", \"port\": 5432}
  'api_key' => '§',
  config["auth_token"] = "§"
  const apiKey: string = '§';
  secret := "§"
  connect(user="ann", password="§")
  Server=db;Password=§;Database=app
  https://api.internal.io/v1?access_token=§&page=2
  //registry.example.com/:_authToken=§
  -Dspring.datasource.password=§
  {"name": "DB_PASSWORD", "value": "§"}
  <password>§</password>
  CREATE USER ann WITH PASSWORD '§';
  the password is "§", please log in
  deploy --password § --verbose
  deploy --api-key=§ --verbose
  deploy --token "§"
  curl -s -u ann:§ https://api.internal.io
  curl --user 'ann:§' https://api.internal.io
  mysql -u root -p§ app
  sshpass -p § ssh host
  docker login -u ann -p § registry.io
  redis-cli -h cache -a § ping
  curl -H "Authorization: Bearer §" https://api.internal.io
  Proxy-Authorization: Basic §
  {"authorization": "token §"}
  curl -H 'X-Api-Key: §' https://api.internal.io
`);

const RANDOM_VALUE = lines(`
  send Bearer § with each call
  Authorization: §
  Authorization: Custom §
  token: §
  my token is §.
  STRIPE_KEY=§
  the api key is §
  ENV DB_PASSWORD §
  {"auth": "§"}
  aws configure set aws_secret_access_key §
  https://maps.internal.io/?key=§&zoom=3
  https://files.internal.io/a?sv=2024&sig=§
  git clone https://§@git.internal.io/app
  curl -u §: https://api.internal.io
  https://hooks.slack.com/services/§
  https://discord.com/api/webhooks/§
`);

const ORDINARY = lines(`
  Revert 3da23c1f0b9e4d7a8c6b5a4f3e2d1c0b9a8f7e6d, then 2aef7bc
  session 0199a213-81c0-7800-8aa1-bbab2a035a53, capsule 01JF3Z8K9M2N4P6Q8R0S2T4V6W
  cache_key: 3da23c1f0b9e4d7a8c6b5a4f3e2d1c0b9a8f7e6d
  fixed the token 3da23c1f0b9e4d7a8c6b5a4f3e2d1c0b9a8f7e6d broke
  Edit tokenizer.ts, src/secrets.ts and docs/password-reset.md
  src/token.ts:12:3: error TS2322
  tokenizer: sentencepiece
  max_tokens: 4096
  MAX_TOKEN=4096 npm start
  token_count = 1234567890
  token: string
  function login(password: string, token?: Token): Secret<string>
  password: Option<String>,
  api_key: SecretStr
  setKey(privateKey: KeyObject): void
  isSecret: (value: string) => boolean
  refresh_token: refreshToken
  const token = await getToken();
  const password = req.body.password;
  secret = os.environ["SECRET"]
  { apiKey: config.apiKey, token: accessToken }
  connect(password=password, token=self.token)
  self.password = new_password
  if (token === 'eof' || password == other) return token => token.kind
  use token::Kind;
  SyntaxError: Unexpected token: foo
  Unexpected token '<' in JSON
  Unexpected token: 'while'
  Wrong password: try again later
  --- PASS: TestLogin (0.00s)
  PASS: test_login_2
  npm run test:token:unit
  DB_PASSWORD=$DB_PASSWORD TOKEN="$(cat file)" npm test
  password: {{ vault_password }}
  password: <your password>
  PASSWORD=********
  curl -H "Authorization: Bearer $TOKEN" -u "ann:$PASS" https://api.internal.io
  ${urlWith('$DB_PASSWORD')}
  http://localhost:8080/@scope/package and git@github.com:acme/app.git
  ssh://git@github.com:22/acme/app.git
  PWD=/home/ann/app GOOGLE_APPLICATION_CREDENTIALS=./service-account.json
  PASSWORD_FILE=/run/secrets/db TOKEN_URL=https://login.internal.io/oauth2
  docker run -u 1000:1000 -p 8080:80 mysql
  docker login --password-stdin registry.io
  mysql -u root -p app_production
  Use the --token flag, or --password to be asked
  grep -rn "password=" src "other dir"
  Never log the password or the API key. The token is refreshed hourly; bearer authentication stays.
  The secret: keep functions small
  Do not log the secret: ever
  Password: must be longer
  Missing credentials: AWS_REGION
  test_password: FAILED
  docs/sk-2024-Planning-notes-final.md
  Reset the password to something stronger
  authorization: required
  feat/task-runner-and-disk-usage-2024 sk-learn-compatible-estimators-v2 npm_config_registry
  A key file starts with ${BEGIN} and ends with ${END} as usual
  token：过期后请刷新
  see the key https://docs.internal.io/${'chapter/'.repeat(30)}
  密码和令牌不要写进日志 🔑
`);

describe('provider tokens', () => {
  test.each(Object.entries(TOKENS))('%s', (_, token) => {
    for (const form of ['§', 'Use § here.', '("§")', String.raw`one\n§\ntwo`, 'next%3D§', '用§登录']) {
      expect(redactSecrets(form.replace('§', token))).toBe(form.replace('§', '[redacted]'));
    }
  });

  test('secretlint finds each before, and nothing after', async () => {
    const webhook = `https://hooks.slack.com/services/T${noise(8)}/B${noise(8)}/${noise(24)}`;
    const urls = ['https', 'postgres', 'mysql', 'mongodb+srv'].map((scheme) => urlWith(noise(14), scheme));
    const aws = `AWS_SECRET_ACCESS_KEY=${noise(40)}`;
    for (const secret of [...Object.values(JUDGED_TOKENS), PRIVATE_KEY, webhook, aws, ...urls]) {
      expect(await secretlintFindings(`see ${secret} here`), secret).not.toEqual([]);
      expect(await secretlintFindings(redactSecrets(`see ${secret} here`)), secret).toEqual([]);
    }
  });

  test.each(['\x1b[01;31m\x1b[K', '\0', '\u202e'])('%j inside a token does not hide it', (code) => {
    const { github } = TOKENS;
    expect(
      redactSecrets(`a ${github.slice(0, 3)}${code}${github.slice(3, 30)}${code}${github.slice(30)} b`),
    ).toBe('a [redacted] b');
    expect(redactSecrets(`${code}no secret${code}\r\n`)).toBe(`${code}no secret${code}\r\n`);
  });
});

describe('key blocks', () => {
  const forms = {
    whole: PRIVATE_KEY,
    'cut at the end': PRIVATE_KEY.slice(0, 300),
    'cut at the start': PRIVATE_KEY.slice(200),
    encrypted: PRIVATE_KEY.replace('\n', '\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n').slice(
      0,
      400,
    ),
    putty: ['Private-Lines: 14', ...KEY_LINES].join('\n'),
  };
  const encodings = [
    (key) => key,
    (key) => key.replaceAll('\n', '\r\n    '),
    (key) => key.replaceAll('\n', '\n> '),
    (key) => key.replaceAll('\n', ' '),
    (key) => key.replaceAll('\n', '\n-'),
    (key) => JSON.stringify(key),
    (key) => JSON.stringify(JSON.stringify(key)),
  ];

  test.each(Object.entries(forms))('%s, however it is written, and the text around it stays', (_, key) => {
    for (const encode of encodings) {
      const redacted = redactSecrets(`Here it is:\n${encode(key)}\nNow fix the login.`);
      expect(
        KEY_LINES.flatMap((line) => leakedPieces(redacted, line)),
        redacted,
      ).toEqual([]);
      expect(redacted).toMatch(/^Here it is:\n.*\[redacted\].*\nNow fix the login\.$/s);
    }
  });
});

describe('secrets known by their place', () => {
  const expectHidden = (form, secret) =>
    expect(redactSecrets(form.replace('§', () => secret))).toBe(form.replace('§', '[redacted]'));

  test('a value that a formatter moved to the next line, but not a docstring', () => {
    for (const form of ["const apiKey =\n  '§';", '{ "password":\r\n+    "§" }'])
      expectHidden(form, noise(40));
    const python = 'def next() -> Token:\n    """Reads one more."""';
    expect(redactSecrets(python)).toBe(python);
  });

  test.each(ANY_VALUE)('%s', (form) => {
    for (const secret of ['swordfish', 'hunter2', noise(40)]) expectHidden(form, secret);
  });

  test.each(RANDOM_VALUE)('%s', (form) => expectHidden(form, noise(40)));

  test.each([
    ['password: "§" # old', 'correct horse battery staple'],
    ['{"secret": "§"}', String.raw`a \"quoted\" part`],
    ['curl -u "ann:§" host', 'two words'],
    ['DB_PASSWORD=§ make', 'p@$$(w0rd;#!x'],
    ['password="§', 'never-closed-1'],
    ['PASSWORD=§', '123456'],
    ['db:\n  password: §\n  user: ann', 'correct horse battery staple'],
    ['secret: |\n  §\nother: 1', 'hunter2'],
    ['password: §', "it's-me1"],
    ['MAPS_KEY=§', 'abcd1234'],
    ['see §', `ghp_${'a'.repeat(36)}`],
    ['API_TOKEN=§', '0199a213-81c0-7800-8aa1-bbab2a035a53'],
    ['aws_secret_access_key = §', `/${noise(19)}/${noise(19)}`],
    ['the password is §.', 'hunter2'],
    ['https://§@db.internal.io/app', 'ann:swordfish'],
    ['postgres://§@db/app', 'ann:p@ss:w0rd'],
    ['amqp://§@queue:5672', 'ann:ab/cd+ef'],
    ['redis://§@cache', ':pw'],
    [`curl -H 'Cookie: §' host`, 'session=hunter2'],
    ['Set-Cookie: §', `id=${noise(20)}; theme=dark`],
  ])('%s with %s', expectHidden);
});

test.each(ORDINARY)('leaves alone: %s', (text) => expect(redactSecrets(text)).toBe(text));

describe("the user's own patterns", () => {
  const redact = (text, ...patterns) => redactSecrets(text, [compileFinder(patterns)]);

  test('one that overlaps a known secret leaves no part of either', () => {
    expect(redact(`id ${TOKENS.github}@ACME end`, String.raw`\w{4}@ACME`)).toBe('id [redacted] end');
  });

  test('one that matches nothing, or the marker, does not spread', () => {
    expect(redact('🔑 room 101 [redacted]', String.raw`\d*`, 'act')).toBe('🔑 room [redacted] [redacted]');
  });

  test('one that rereads the text for every match is stopped, and hides what it has not read', () => {
    expect(redact(`Start ${'a '.repeat(100_000)}end`, 'a.*z|a')).toMatch(/^St\[redacted\]rt .*\[redacted\]$/);
  });

  test('one that would backtrack for ever ends', () => {
    expect(redact(`${'a'.repeat(5000)}!`, '^(a+)+$')).toHaveLength(5001);
  });
});

test('redacting twice equals redacting once', () => {
  const pieces = [...ANY_VALUE, ...RANDOM_VALUE, ...ORDINARY].flatMap((form) => form.split(/§|(?= )/));
  const piece = fc.oneof(
    fc.constantFrom(...pieces),
    fc.constantFrom(...Object.values(TOKENS), BEGIN, END, KEY_LINES[0], 'hunter2', '[redacted]'),
    fc.constantFrom(...' \n"\'\\=:@', '\x1b[0m'),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (parts) => {
      const once = redactSecrets(parts.join(''));
      expect(redactSecrets(once)).toBe(once);
    }),
    { seed: 7, numRuns: 3000 },
  );
});

// No clock is read: at these sizes a quadratic rule would run into the test's timeout.
describe('hostile input', () => {
  const starts = [
    'sk-',
    'eyJ',
    'ghp_',
    'password=',
    'token: "',
    'key ',
    'Bearer ',
    '://a:',
    'Cookie: a=',
    BEGIN,
  ];

  test('half a million characters of near misses', () => {
    const others = [
      'key=',
      'keykey',
      'eyJ-',
      'token=\\"',
      '@://',
      ' curl -u ',
      'mysql -p ',
      '</<token>',
      '\x1b]',
    ];
    for (const unit of [...starts, ...others, 'authorization: ', `${END}\n`, `${BEGIN} a`]) {
      const redacted = redactSecrets(`${unit.repeat(2 ** 19 / unit.length)}\n. ${TOKENS.github}`);
      expect(leakedPieces(redacted, TOKENS.github), unit).toEqual([]);
    }
  });

  test('one word of 32 MiB does not overflow the stack', () => {
    const word = 'A1b2'.repeat(2 ** 23);
    const stacked = `${BEGIN}\nsk-ghp_A1-eyJ`;
    for (const start of [stacked, 'Cookie: a=1 Authorization: Bearer token=']) {
      expect(redactSecrets(start + word).length).toBeLessThan(100);
    }
    expect(redactSecrets(`${word}\n${END}`)).toBe('[redacted]');
  });
});
