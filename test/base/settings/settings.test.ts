import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { defaultSettings } from '../../../src/base/settings/settings.ts';
import { agent, PACKAGE_ROOT, scratch } from '../../support/index.ts';

const EXAMPLE = fs.readFileSync(`${PACKAGE_ROOT}/.harnery.example.yaml`, 'utf8');

test("the example file equals the schema's defaults", () => {
  expect(parse(EXAMPLE)).toEqual(defaultSettings());
});

test.each([
  [
    'briefing:\n  max_byte: 5000\n',
    'line 2: unknown key "briefing.max_byte". Did you mean "briefing.max_bytes"?',
  ],
  [
    '# note\nrecord_prompts: false\n',
    'line 2: unknown key "record_prompts". Did you mean "privacy.record_prompts"?',
  ],
  ['\nbriefing:\n  max_bytes: 20000\n', 'line 3: briefing.max_bytes: expected <=9500, but found 20000.'],
  ['tasks:\n  required: maybe\n', 'line 2: tasks.required: expected true or false, but found "maybe".'],
  ['briefing:\n\tmax_bytes: 5000\n', 'line 2: Tabs are not allowed'],
  ['privacy:\n  redact_patterns: ["(?<=a)b"]\n', 'line 2: privacy.redact_patterns:'],
  ['transcript:\u00a0counters\n', 'line 1 (which has a no-break space)'],
  ['privacy:\n  exclude_paths:\n    - *.pem\n', 'line 3: put quotes around a value that starts with *.'],
  ['privacy:\n  exclude_paths:\n    - !keep\n', 'line 2: privacy.exclude_paths: a value is empty.'],
  ['privacy:\n  exclude_paths: secrets/\n', 'line 2: privacy.exclude_paths: expected a list'],
  ['privacy:\n  - record_prompts: false\n', 'line 1: privacy: expected indented lines'],
  ['tasks.required: true\n', 'line 1: write "tasks.required" as "tasks:", with "required:"'],
  ['stream: &loop [*loop]\n', '.harnery.yaml: '],
  ['- a list\n', 'line 1: expected lines of "key: value"'],
  [Buffer.from('\ufeffstream: a', 'utf16le'), 'is not UTF-8'],
])('an error names the file, line and key: %j', (content, message) => {
  const box = scratch();
  box.write('.harnery.yaml', content);
  const { status, stderr } = box.tryHarn(['checkpoint', 'create']);
  expect(status).toBe(1);
  expect(stderr).toContain(box.path('.harnery.yaml'));
  expect(stderr).toContain(message);
});

test.each([
  ['CRLF and a BOM', '\ufeffstream: Mine\r\ntranscript: off\r\n'],
  ['bare carriage returns', 'transcript: off\rstream: Mine\r'],
  ['other letter case and no final newline', 'Transcript: OFF\nSTREAM: Mine'],
  ['a section that is commented out', 'briefing:\n  # max_bytes: 1\nstream: Mine # why\n'],
  ['the example, edited', EXAMPLE.replace('stream: null', 'stream: Mine')],
])('settings with %s read as clean ones do', (_, content) => {
  const box = scratch();
  box.write('.harnery.yaml', content);
  box.harn(['checkpoint', 'create']);
  expect(box.capsules()[0].stream).toBe('Mine');
});

test('with broken settings hooks carry on under the last valid ones, and status reports it', () => {
  const box = scratch();
  const session = agent(box);
  box.write('.harnery.yaml', 'privacy:\n  record_prompts: false\n');
  session.prompt('first secret plan');
  box.write('.harnery.yaml', 'privcy: [\n');
  session.prompt('second secret plan');
  session.edit('a.ts');
  expect(session.compact()).toContain('a.ts');
  expect(box.storedText()).not.toContain('secret plan');
  expect(session.status().settings_error).toContain('.harnery.yaml, line');
  box.write('.harnery.yaml', '');
  session.prompt('open plan');
  expect(session.compact()).toContain('open plan');
  expect(session.status().settings_error).toBeNull();
});

test('what a broken file restricts is honoured, and a project cannot loosen what its user restricts', () => {
  const box = scratch();
  const session = agent(box);
  box.write(`${box.home}/.harnery.yaml`, 'stream: from-home\nprivacy: { record_output: false }');
  box.write('.harnery.yaml', 'privacy: { record_output: true }');
  session.shell('npm test', { exit: 1, output: 'Error: secret output' });
  box.write('.harnery.yaml', 'typo: 1\nprivacy: { record_prompts: no }');
  session.prompt('secret prompt');
  session.preCompact();
  expect(box.capsules()[0].stream).toBe('from-home');
  expect(box.storedText()).not.toContain('secret');
});

test.each([
  ['an unquoted glob', 'privacy:\n  record_prompts: false\n  exclude_paths:\n    - *.Secret\n'],
  ['dotted keys', 'privacy.record_prompts: false\nprivacy.exclude_paths: ["*.Secret"]\n'],
  ['keys outside their section', 'privacy:\nrecord_prompts: false\nexclude_paths: ["*.Secret"]\n'],
])('a first settings file with %s still restricts what hooks record', (_, content) => {
  const box = scratch();
  const session = agent(box);
  box.write('.harnery.yaml', content);
  session.prompt('the aardvark plan');
  session.edit('aardvark.Secret');
  session.edit('open.ts');
  expect(session.compact()).toContain('open.ts');
  expect(box.storedText()).not.toContain('aardvark');
});

test('a hook prints none of the YAML parser’s warnings', () => {
  const box = scratch();
  const session = agent(box);
  box.write('.harnery.yaml', '[a]: 1\n');
  const input = JSON.stringify(session.payload('SessionEnd'));
  expect(box.run('/bin/sh', ['-c', session.command('SessionEnd')], { input }).stderr).toBe('');
});
