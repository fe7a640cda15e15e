import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { HOOK_FILES, PACKAGE_ROOT, scratch } from '../support/index.ts';

test('the status line and the MCP server start from an odd path, after the pinned Node has gone', () => {
  const box = scratch();
  const dist = path.join(box.root, `my tools/it's "$here"/dist`);
  fs.cpSync(path.join(PACKAGE_ROOT, 'dist'), dist, { recursive: true });
  box.write(
    '.claude/settings.json',
    JSON.stringify({ statusLine: { type: 'command', command: 'echo mine' } }),
  );
  const hosts = ['--adapter', 'claude-code', '--adapter', 'codex'];
  const init = () =>
    box.run(process.execPath, [`${dist}/harn.cjs`, 'init', ...hosts, '--mcp', '--statusline', '--yes']);
  init();
  for (const file of [HOOK_FILES['claude-code'], '.mcp.json', '.codex/config.toml'])
    box.write(file, box.read(file).replaceAll(process.execPath, '/gone/node'));
  expect(init().stdout).toContain('Nothing to change.');

  const { command } = JSON.parse(box.read(HOOK_FILES['claude-code'])).statusLine;
  const input = JSON.stringify({ session_id: 'a', cwd: box.repo });
  expect(box.run('/bin/sh', ['-c', command], { input }).stdout).toBe('mine\nharn: observing\n');
  const request = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })}\n`;
  for (const server of [
    JSON.parse(box.read('.mcp.json')).mcpServers.harn,
    parse(box.read('.codex/config.toml')).mcp_servers.harn,
  ]) {
    const { status, stdout } = box.run(server.command, server.args, { input: request });
    expect([status, JSON.parse(stdout).result.tools.length]).toEqual([0, 7]);
  }
});
