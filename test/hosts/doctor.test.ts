import { expect, test } from 'vitest';
import { doctor } from '../setup/doctor/run-doctor.ts';
import { HOOK_FILES, scratch } from '../support/index.ts';
import { realCodex } from './support/index.ts';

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
  expect(examine().found).toEqual(['pending approval', 'pending firing']);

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
