import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';

const TOML = '.codex/config.toml';
const init = (host, ...flags) => ['init', '--adapter', host, '--yes', '--no-skills', ...flags];
const jsonEntry = (box, file = '.mcp.json') => JSON.parse(box.read(file)).mcpServers.harn;

test('--include-private is added in private mode, with a warning, and follows --sensitivity', () => {
  const box = scratch();
  expect(box.tryHarn(init('claude-code', '--mcp')).stderr).toMatch(/warning:.*--include-private/);
  expect(jsonEntry(box).args).toContain('--include-private');
  expect(box.tryHarn(init('claude-code', '--sensitivity', 'project')).stderr).toBe('');
  expect(jsonEntry(box).args).not.toContain('--include-private');
  expect(box.harn(init('claude-code', '--mcp'))).toContain('Nothing to change.');
});

test('a flag that the user took out stays out, and --checkpoints off leaves the server', () => {
  const box = scratch();
  box.harn(init('cursor', '--mcp', '--checkpoints', 'off'));
  expect(box.files('.cursor')).toEqual(['.cursor/mcp.json']);
  box.write('.cursor/mcp.json', box.read('.cursor/mcp.json').replace(/,\s*"--include-private"/, ''));
  box.harn(init('cursor'));
  box.harn(init('cursor', '--checkpoints', 'off'));
  expect(jsonEntry(box, '.cursor/mcp.json').args).not.toContain('--include-private');
});

test.each([
  ['claude-code', '.mcp.json', '{\r\n\t"mcpServers": {\r\n\t\t"db": {"command": "db"}\r\n\t}\r\n}', []],
  ['claude-code', '../home/.claude.json', '{\n  "userID": "u",\n  "mcpServers": {}\n}\n', ['--global']],
  [
    'codex',
    TOML,
    '\ufeff# mine\r\nmodel   = "m" # why\r\n\r\n[mcp_servers.db]\r\ncommand = \'db\'\r\n\r\n',
    [],
  ],
  [
    'codex',
    `../home/${TOML}`,
    'big = 9007199254740993\nday = 2020-01-01\n[a]\nb = [\n  [1],\n]',
    ['--global'],
  ],
])('%s: %s keeps its other bytes through init and uninstall', (host, file, before, flags) => {
  const box = scratch();
  box.write(file, before);
  box.harn(init(host, '--mcp', ...flags));
  expect(box.read(file)).toContain('harn.cjs');
  if (host === 'codex') expect(box.read(file).startsWith(before)).toBe(true);
  expect(box.harn(init(host, '--mcp', ...flags))).toContain('Nothing to change.');
  box.harn(['uninstall', '--yes', ...flags]);
  expect(box.read(file)).toBe(before);
});

test('what the host or the user adds to our TOML table survives an update, and what follows it survives removal', () => {
  const box = scratch();
  box.harn(init('codex', '--mcp'));
  const theirs = '\n# about db\n[mcp_servers.db]\ncommand = "db"\n';
  const added = 'startup_timeout_sec = 30\n\n[mcp_servers.harn.tools.pin]\napproval_mode = "approve"\n';
  box.write(TOML, box.read(TOML) + added + theirs);
  expect(box.harn(init('codex', '--mcp'))).toContain('Nothing to change.');
  box.harn(init('codex', '--sensitivity', 'project'));
  const { harn } = parse(box.read(TOML)).mcp_servers;
  expect(harn).toMatchObject({ startup_timeout_sec: 30, tools: { pin: { approval_mode: 'approve' } } });
  expect(harn.args).not.toContain('--include-private');
  box.harn(['uninstall', '--yes']);
  expect(box.read(TOML)).toBe(theirs);
});

test("a server of the user's own named harn is left alone", () => {
  const box = scratch();
  const before = '[mcp_servers.harn]\ncommand = "mine"\n';
  box.write(TOML, before);
  expect(box.tryHarn(init('codex', '--mcp')).stderr).toMatch(/of\s+your\s+own/);
  box.harn(['uninstall', '--yes']);
  expect(box.read(TOML)).toBe(before);
});

test.each([
  ['model = "m"\nbroken\n', 'config.toml, line 2'],
  ['mcp_servers = { db = { command = "db" } }\n', 'its own [mcp_servers.NAME] table'],
])('TOML that cannot be edited safely is refused, and nothing is written: %j', (before, cause) => {
  const box = scratch();
  box.write(TOML, before);
  expect(box.tryHarn(init('codex', '--mcp'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(cause),
  });
  expect(box.files('.codex')).toEqual([TOML]);
  box.harn(init('codex'));
  expect(box.read(TOML)).toBe(before);
});
