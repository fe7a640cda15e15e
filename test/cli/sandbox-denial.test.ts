import { expect, test } from 'vitest';
import { agent, CLI, scratch } from '../support/index.ts';

/** Permissions do not stop root, so this makes the store read-only from inside the process. */
const READ_ONLY_STORE = `
const fs = require('node:fs');
const { openSync } = fs;
fs.openSync = (file, flags, mode) => {
  if (!String(file).includes('.harnery/') || !(flags & fs.constants.O_WRONLY)) return openSync(file, flags, mode);
  throw Object.assign(new Error("EROFS: read-only file system, open '" + file + "'"), { code: 'EROFS' });
};`;

test('a denied write names the MCP tool for the command, but only inside the sandbox', () => {
  const box = scratch();
  const earlier = agent(box, 'codex', 'earlier');
  earlier.prompt('Add retries');
  earlier.end();
  agent(box, 'codex', 'confined').start();
  box.write('../read-only.cjs', READ_ONLY_STORE);
  const denied = (args, env = { CODEX_SESSION_ID: 'confined' }) =>
    box.run(process.execPath, ['--require', '../read-only.cjs', CLI, ...args], { env });

  expect(denied(['resume'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Add retries'),
    stderr: expect.stringContaining("inside Codex's sandbox. Call harn's MCP tool load_checkpoint"),
  });
  expect(JSON.parse(denied(['pin', 'Use pnpm', '--json']).stderr).error).toMatchObject({
    code: 'sandbox_denied',
    message: expect.stringContaining('MCP tool pin'),
  });
  expect(denied(['checkpoint'], { SANDBOX_RUNTIME: '1' }).stderr).toContain("inside Claude Code's sandbox");
  expect(JSON.parse(denied(['pin', 'Use pnpm', '--json'], {}).stderr).error.code).toBe('access_denied');
});
