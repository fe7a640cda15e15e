/** A failure that a person can act on: the message names the cause and the next step. */
export class HarnError extends Error {
  override readonly name = 'HarnError';

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Goes by name, because each lazy bundle holds its own copy of the class. */
export function isHarnError(error: unknown): error is HarnError {
  return error instanceof Error && error.name === 'HarnError';
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs a file operation for which the given error codes are an answer rather than a failure. */
export function unless<T>(codes: readonly string[], operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (codes.includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

export const MISSING: readonly string[] = ['ENOENT', 'ENOTDIR'];
