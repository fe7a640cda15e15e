import * as v from 'valibot';
import { type Schema, UNKNOWN_TYPE } from './records.ts';

type Typed = v.ObjectSchema<{ type: v.LiteralSchema<string, undefined> } & v.ObjectEntries, undefined>;

/** Like `v.variant('type', …)`, which tries each option in turn and words a complaint about every one that fails. */
export function byType<const Options extends readonly Typed[]>(
  options: Options,
): Schema<v.InferOutput<Options[number]>> {
  const schemas = new Map<unknown, Options[number]>(
    options.map((option) => [option.entries.type.literal, option]),
  );
  return v.lazy((input) => {
    const type = input && typeof input === 'object' && 'type' in input && input.type;
    return schemas.get(type) ?? v.never(typeof type === 'string' ? UNKNOWN_TYPE : undefined);
  });
}
