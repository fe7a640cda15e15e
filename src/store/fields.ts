import * as v from 'valibot';

/** Field types that stored records share. */
export const Timestamp = v.pipe(
  v.string(),
  v.regex(/^\d{4}-[01]\d-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d\.\d{3}Z$/),
);
export const Count = v.pipe(v.number(), v.integer(), v.minValue(0));
export const Ulid = v.pipe(v.string(), v.regex(/^[0-9A-HJKMNP-TV-Z]{26}$/));
export const Commit = v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/));
export const Texts = v.array(v.string());
