import { encodeTime } from 'ulid';

/** A ULID. Ids are no secret, and loading `node:crypto` for their 80 random bits would slow every hook that has one. */
export function newId(): string {
  const fortyBits = (): string => encodeTime(Math.floor(Math.random() * 2 ** 40), 8);
  return encodeTime(Date.now(), 10) + fortyBits() + fortyBits();
}
