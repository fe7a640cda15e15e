import type { ChecklistChange } from './events.ts';

/** A JSON object from a host. Each field is checked as it is read, so one odd field costs only itself. */
export type Fields = Record<string, unknown>;

export type Environment = Record<string, string | undefined>;

const MAX_ID_LENGTH = 256;

export function fields(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function identifier(value: unknown): string | undefined {
  const id = typeof value === 'number' ? String(value) : text(value);
  return id && id.length <= MAX_ID_LENGTH ? id.toWellFormed() : undefined;
}

export function integer(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isSafeInteger(value) ? value : undefined;
}

export function amount(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function parseFields(json: string): Fields {
  try {
    return fields(JSON.parse(json));
  } catch {
    return {};
  }
}

export function checklistStatus(value: unknown): ChecklistChange['status'] {
  return (['pending', 'in_progress', 'completed', 'deleted'] as const).find((status) => status === value);
}

/** A whole to-do list, whose items carry their text under `textKey`. */
export function checklistItems(value: unknown, textKey: string): ChecklistChange[] {
  return list(value)
    .map(fields)
    .map((item, index) => ({
      id: String(index + 1),
      text: text(item[textKey]),
      status: checklistStatus(item.status),
    }));
}
