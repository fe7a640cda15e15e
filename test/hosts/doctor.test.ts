import fs from 'node:fs';
import { expect, test } from 'vitest';
import { doctor, editJson } from '../setup/doctor/run-doctor.ts';
import { HOOK_FILES, scratch } from '../support/index.ts';
import { realClaudeCode, realCodex } from './support/index.ts';

test('doctor agrees with Codex about which hooks are approved and firing', async () => {
  const box = scratch();
  const host = await realCodex(box);
  const examine = (flags = []) => doctor(box, { env: host.env, flags });
  box.write(
    HOOK_FILES.codex,
    JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] } }),
  );
  box.harn(['init', '--adapter', 'codex', '--yes']);

  const unapproved = await host.open({ approveHooks: false });
  await unapproved.prompt('hello');
  await unapproved.close();
  expect(examine().found).toEqual(['pending approval', 'problem firing']);

  const session = await host.open();
  await session.prompt('hello');
  await session.close();
  expect(examine()).toMatchObject({ verdict: 'working', found: [] });

  box.write(HOOK_FILES.codex, box.read(HOOK_FILES.codex).replace('"timeout": 15', '"timeout": 16'));
  const edited = await host.open({ approveHooks: false });
  const { hooks } = await edited.listHooks();
  await edited.close();
  expect(hooks.filter(({ trustStatus }) => trustStatus !== 'trusted')).toHaveLength(1);
  expect(examine().problems).toEqual(['out_of_date', 'approval']);
  expect(examine(['--fix']).verdict).toBe('working');
});

test('doctor agrees with Claude Code about the values that void a settings file', async () => {
  const box = scratch();
  const { env } = await realClaudeCode(box);
  box.harn(['init', '--adapter', 'claude-code', '--yes']);
  const file = HOOK_FILES['claude-code'];
  const wired = box.read(file);
  const valid = [{ unknownKey: 1 }, { permissions: { defaultMode: 'plan', allow: ['odd('] } }];
  for (const keys of [
    ...valid,
    { model: 5 },
    { permissions: { defaultMode: 'yolo' } },
    { enabledPlugins: [] },
  ]) {
    fs.rmSync(box.path('.harnery/seen'), { recursive: true, force: true });
    box.write(file, wired);
    editJson(box, file, (settings) => Object.assign(settings, keys));
    const { problems } = doctor(box, { env });
    box.run('claude', ['--init-only'], { env });
    expect([problems, box.exists('.harnery/seen')]).toEqual(
      valid.includes(keys) ? [[], true] : [['host_settings'], false],
    );
  }
});
