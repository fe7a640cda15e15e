import type { ChecklistChange, ChecklistSweep } from '../events.ts';

type Change = ChecklistChange | ChecklistSweep;
type Status = ChecklistChange['status'];
/** Gives the text of a value, or undefined for an expression. */
type Lookup = (value: string | undefined) => string | undefined;

const COMMENT_OR_STRING = /--.*|\/\*[\s\S]*?\*\/|'((?:[^']|'')*)'|"((?:[^"]|"")*)"/g;
const INSERT =
  /^(?:insert(?: or \w+)?|replace) into todos ?(?:\(([^)]*)\))? ?values ?(.*?)(?: ?on conflict.*)?$/;
const UPDATE = /^update todos set (.*?)(?: where (.*))?$/;
const DELETE = /^delete from todos(?: where (.*))?$/;
const CONDITION = /^(id|status) ?(=|!=|<>|in|not in) ?\(?([?\d, ]+)\)?$/;
const COLUMNS = 'id,title,description,status';
const STATUSES = new Map<string | undefined, Status>([
  ['pending', 'pending'],
  ['blocked', 'pending'],
  ['in_progress', 'in_progress'],
  ['done', 'completed'],
]);

/**
 * The host's checklist is a table that the model writes to in SQL. This follows the statements that set plain
 * values in rows chosen by id or by status, and makes no guess at any other.
 */
export function todoChanges(query: string): Change[] {
  const strings: string[] = [];
  const bare = query.replace(COMMENT_OR_STRING, (_, single?: string, double?: string) => {
    const value = single?.replaceAll("''", "'") ?? double?.replaceAll('""', '"');
    return value === undefined ? ' ' : `?${strings.push(value) - 1}`;
  });
  const lookup: Lookup = (value) => {
    const [, mark, digits] = /^ ?(\??)(\d+) ?$/.exec(value ?? '') ?? [];
    return mark ? strings[Number(digits)] : digits;
  };
  return bare
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .split(';')
    .flatMap((statement) => changesBy(statement.trim(), lookup));
}

function changesBy(statement: string, lookup: Lookup): Change[] {
  const insert = INSERT.exec(statement);
  if (insert) return inserted((insert[1] ?? COLUMNS).replaceAll(' ', '').split(','), insert[2] ?? '', lookup);
  const deletion = DELETE.exec(statement);
  if (deletion) return inRows(deletion[1], { status: 'deleted' }, lookup);
  const [, assignments, condition] = UPDATE.exec(statement) ?? [];
  if (!assignments) return [];
  const assigned = (column: string): string | undefined =>
    lookup(new RegExp(`(?:^|, ?)${column} ?=([^,]*)`).exec(assignments)?.[1]);
  const [text, status] = [assigned('title'), STATUSES.get(assigned('status'))];
  return text || status ? inRows(condition, { text, status }, lookup) : [];
}

function inserted(columns: string[], rows: string, lookup: Lookup): Change[] {
  // Without the arguments of calls such as datetime('now'), each pair of brackets is a row.
  return [...rows.replace(/(?<=\w)\([^()]*\)/g, '').matchAll(/\(([^()]*)\)/g)].flatMap(([, row = '']) => {
    const value = (column: string): string | undefined => lookup(row.split(',')[columns.indexOf(column)]);
    const id = value('id');
    return id ? { id, text: value('title'), status: STATUSES.get(value('status')) ?? 'pending' } : [];
  });
}

function inRows(
  condition: string | undefined,
  change: Omit<ChecklistChange, 'id'>,
  lookup: Lookup,
): Change[] {
  const { status } = change;
  if (condition === undefined) return status ? [{ status }] : [];
  const [, column, operator, given = ''] = CONDITION.exec(condition) ?? [];
  const values = given.split(',').flatMap((value) => lookup(value) ?? []);
  const isAmong = operator === '=' || operator === 'in';
  if (column === 'id' && isAmong) return values.map((id) => ({ id, ...change }));
  if (column !== 'status' || !status) return [];
  return (['pending', 'in_progress', 'done'] as const)
    .filter((name) => values.includes(name) === isAmong)
    .map((name) => ({ having: STATUSES.get(name), status }));
}
