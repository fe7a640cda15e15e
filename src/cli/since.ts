import { InvalidArgumentError } from 'commander';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '#base/text/format';

const UNITS: [RegExp, number][] = [
  [/^s(?:ec(?:ond)?s?)?$/, 1000],
  [/^m(?:in(?:ute)?s?)?$/, MINUTE_MS],
  [/^h(?:ours?|rs?)?$/, HOUR_MS],
  [/^d(?:ays?)?$/, DAY_MS],
  [/^w(?:eeks?)?$/, 7 * DAY_MS],
];
const AMOUNT = /(\d+(?:\.\d+)?) ?([a-z]+) ?/g;
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** A moment, in milliseconds since the epoch, typed as a time or as how long ago it was. */
export function sinceTime(value: string): number {
  const typed = value.trim();
  const moment = [parseTime(typed.toUpperCase()), Date.now() - parseDuration(typed.toLowerCase())].find(
    Number.isFinite,
  );
  if (moment !== undefined) return moment;
  throw new InvalidArgumentError(
    'Expected a duration such as 30m, 2h or 3d, or a real date such as 2026-03-01 or 2026-03-01T09:30.',
  );
}

/** Local time, unless it has an offset. */
function parseTime(text: string): number {
  const [, date = '', time = '00:00', offset = ''] = TIME.exec(text) ?? [];
  // Date.parse would turn 30 February into a day in March.
  const isRealDay = date !== '' && new Date(date).toJSON()?.startsWith(date);
  return isRealDay ? Date.parse(`${date}T${time}${offset}`) : Number.NaN;
}

function parseDuration(text: string): number {
  const amounts = [...text.matchAll(AMOUNT)];
  if (amounts.length === 0 || !['', 'ago'].includes(text.replace(AMOUNT, ''))) return Number.NaN;
  return amounts.reduce((sum, [, amount, unit = '']) => {
    const unitMs = UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN;
    return sum + Number(amount) * unitMs;
  }, 0);
}
