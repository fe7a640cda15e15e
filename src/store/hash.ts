import xxhash from 'xxhash-wasm';

/** xxh64, as 16 hex digits. */
export type Hash = (data: string | Uint8Array) => string;

export async function loadHash(): Promise<Hash> {
  const { h64, h64Raw } = await xxhash();
  return (data) => (typeof data === 'string' ? h64(data) : h64Raw(data)).toString(16).padStart(16, '0');
}
