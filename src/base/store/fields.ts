import * as v from 'valibot';

/** Field types that stored records share. */
export const Timestamp = v.pipe(
  v.string(),
  v.regex(/^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/),
);
/** Bounded, because adding one to a huge number changes nothing, and a search for a free one would never end. */
export const Count = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(1e15));
export const Ulid = v.pipe(v.string(), v.regex(/^[0-9A-HJKMNP-TV-Z]{26}$/));
/** What `Store.hash` gives. */
export const HASH_PATTERN = /^[0-9a-f]{16}$/;
export const Hashed = v.pipe(v.string(), v.regex(HASH_PATTERN));
export const Commit = v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/));
export const Texts = v.array(v.string());
