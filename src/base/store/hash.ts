import xxhash from 'xxhash-wasm';

/** xxh64, as 16 hex digits. */
export type Hash = (data: string | Uint8Array) => string;

let compiling: ReturnType<typeof xxhash> | undefined;

/** The first call compiles it on another thread, so a hook makes that call before it needs the result. */
export async function loadHash(): Promise<Hash> {
  compiling ??= xxhash();
  const { h64, h64Raw } = await compiling;
  return (data) => (typeof data === 'string' ? h64(data) : h64Raw(data)).toString(16).padStart(16, '0');
}
