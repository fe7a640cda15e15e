import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compileExclusions } from '../../../src/base/privacy/excluded-paths.ts';
import { homeDirectory } from '../../../src/base/settings/home.ts';
import { resolveSettings } from '../../../src/base/settings/resolve.ts';
import { defaultSettings, recordingUnder } from '../../../src/base/settings/settings.ts';
import { agent, scratch } from '../../support/index.ts';

const resolve = (...texts) =>
  resolveSettings(
    texts.map((text) => ({ file: 'settings', bytes: Buffer.from(text), inode: 1 })),
    defaultSettings(),
  );
const excluding = (...patterns) =>
  `privacy:\n  exclude_paths:\n${patterns.map((p) => `    - '${p}'\n`).join('')}`;

describe('a broken file is taken at the strictest that it could have meant', () => {
  test.each([
    ['privacy:\n  record_prompts:false\n', 2],
    ['privacy:\n  record_output: true\n  record_prompts:false\n', 3],
    ['privacy:\n  record_prompts: false\nprivacy:\n  record_output: true\n', 3],
    ['privacy:\n  record_prompts: false\nPrivacy:\n  record_output: true\n', 3],
    ['privacy:\n  record_prompts = false\n', 1],
    ['privacy:\n\trecord_prompts: false\n', 2],
    ['privacy:\n  record_promts: false\n', 2],
    ['privcy:\n  record_prompts: false\n', 1],
    ['briefing:\n  max_bytes: 2000\n  record_prompts: false\n', 3],
    ['stream: a\n---\nprivacy:\n  record_prompts: false\n', 2],
    ['<<<<<<< HEAD\nprivacy:\n  record_prompts: false\n=======\n>>>>>>> main\n', 1],
  ])('no prompts or output with %j', (text, line) => {
    const { settings, problem } = resolve(text);
    expect(recordingUnder(settings)).toBe('work is recorded without prompts or output');
    expect(problem).toContain(`line ${line}:`);
  });

  test.each([
    'checkpoints:\n  mode: off\nbriefing:\n  max_byte: 1\n',
    'checkpoints:\n  mode:off\n',
    'checkpoints:\n  mode: false\n',
    'checkpoints:\n  mod: "off"\n',
    'checkpoints: off\n',
    'checkpoints.mode = off\n',
    'mode: off\n',
    'enabled: false\n',
    'disabled: true\n',
    'privacy:\n  exclude: [customers/]\n',
    'privacy:\n  excludePaths:\n    - customers/\n',
    'privacy:\n  exclude_paths: [customers/\n',
    'privacy:\n  exclude_paths: [a/]\n  exclude_paths: [b/]\n',
    'privacy:\n  exclude_paths:\n    - #drafts\n',
    'privacy:\n  redact_patterns: ["ACME-\\d+"]\n',
    'privacy:\n  redact_patterns: ["(?<=id )x"]\n',
    Buffer.from('\ufeffstream: a', 'utf16le'),
  ])('nothing with %j', (text) => {
    const { settings, problem } = resolve(text);
    expect([settings.checkpoints.mode, typeof problem]).toEqual(['off', 'string']);
  });

  test('a slip that cannot bear on privacy costs no prompts', () => {
    const { settings } = resolve(`briefing:\n  max_byte: 5000\n  steer_summary: false\n${excluding('a/')}`);
    expect(recordingUnder(settings)).toBe('the last valid settings apply');
    expect(settings.privacy.exclude_paths).toEqual(['a/']);
  });

  test("the user's own valid file still turns recording off", () => {
    expect(resolve('checkpoints: { mode: off }', 'typo: 1').settings.checkpoints.mode).toBe('off');
  });
});

describe('exclude_paths', () => {
  const matcher = (...texts) => {
    const { settings, problem } = resolve(...texts);
    expect(problem).toBeNull();
    return compileExclusions(settings.privacy.exclude_paths, [`${homeDirectory()}/code/app`]);
  };

  test.each([
    ...[
      './customers/',
      './customers',
      '/customers/',
      'Customers',
      ' customers/ ',
      'customers//',
      'customers/*',
    ],
    ...['customers\\', '.\\customers\\eu', 'customers\\*', './customers/**/*.csv', 'customers/**.csv'],
    ...['*.{csv,pem}', '{customers,staff}/', '~/code/app/customers/', '../app/customers'],
    `${homeDirectory()}/code/app/customers`,
  ])('%j works', (pattern) => {
    const excludes = matcher(excluding(pattern));
    expect([excludes('customers/eu/list.csv'), excludes('src/main.ts')]).toEqual([true, false]);
  });

  test.each([
    ['app/[id]/', 'app/[id]/page.tsx'],
    ['#drafts', '#drafts/a.md'],
    ['caf\u00e9/', 'cafe\u0301/menu.md'],
    ['My Documents/', 'My Documents/a.md'],
    ['app/(admin)/', 'app/(admin)/page.tsx'],
    ['~/notes', `${homeDirectory()}/notes/a.md`],
  ])('%j excludes %j', (pattern, file) => expect(matcher(excluding(pattern))(file)).toBe(true));

  test.each([
    '^customers/',
    '.*\\.pem',
    'a|b',
    'customers/, staff/',
    'customers/ staff/',
    '*.pem *.key',
    '“customers/”',
    '$HOME/notes',
    'C:\\app\\customers',
    '*.@(pem|key)',
  ])('%j is refused, with its line', (pattern) => {
    const { settings, problem } = resolve(excluding('fine/', pattern));
    expect(problem).toContain(`line 4: privacy.exclude_paths: ${JSON.stringify(pattern)}`);
    expect(settings.checkpoints.mode).toBe('off');
  });

  test("a project cannot take back its user's exclusion", () => {
    expect(matcher(excluding('*.pem'), excluding('*.pem', '!*.pem'))('a.pem')).toBe(true);
    expect(matcher(excluding('*.pem', '!public.pem'))('public.pem')).toBe(false);
  });
});

test.each(['claude-code', 'codex'])(
  '%s: the user is told of each mistake once, and nothing leaks',
  (host) => {
    const box = scratch();
    const session = agent(box, host);
    const told = () => {
      const input = JSON.stringify(session.payload('UserPromptSubmit', { prompt: 'the aardvark plan' }));
      const { stdout } = box.run('/bin/sh', ['-c', session.command('UserPromptSubmit')], { input });
      return stdout && JSON.parse(stdout).systemMessage;
    };
    box.write('.harnery.yaml', 'privacy:\n  record_prompts:false\n');
    expect(told()).toMatch(/\.harnery\.yaml, line 2: put a space after the colon\. .* without prompts/);
    expect(told()).toBe('');
    box.write('.harnery.yaml', 'privacy:\n  record_prompts: false\n  exclude_paths: [./private/]\n');
    expect(told()).toBe('');
    session.edit('private/aardvark.ts');
    fs.rmSync(box.path('.harnery.yaml'));
    fs.symlinkSync('unmounted/settings.yaml', box.path('.harnery.yaml'));
    expect(told()).toMatch(/link to a file that is missing\. .* nothing is recorded\.$/);
    session.shell('make aardvark');
    expect(box.storedText()).not.toContain('aardvark');
  },
);
