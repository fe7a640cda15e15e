import { toJsonSchema } from '@valibot/to-json-schema';
import { expect, test } from 'vitest';
import { settingsSchema } from '../../src/base/settings/schema.ts';
import { CapsuleSchema } from '../../src/capsule/schema.ts';

// `npm run schemas` writes these files again.
test.each([
  ['capsule', CapsuleSchema],
  ['settings', settingsSchema()],
])('the published %s schema is generated from its validator', async (name, validator) => {
  const schema = { title: `harn ${name}`, ...toJsonSchema(validator) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    `../../schemas/${name}.schema.json`,
  );
});
