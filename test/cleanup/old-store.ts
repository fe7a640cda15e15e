import fs from 'node:fs';
import path from 'node:path';
import { ulid } from 'ulid';
import xxhash from 'xxhash-wasm';

export const DAY = 24 * 60 * 60 * 1000;
const { h64 } = await xxhash();

export function hashOf(text) {
  return h64(text).toString(16).padStart(16, '0');
}

export function folderOf(sessionId) {
  return `.harnery/context/${hashOf(sessionId)}`;
}

/** Dates a file, or a folder and all that is in it, `ms` back. */
export function backdate(box, name, ms) {
  const time = new Date(Date.now() - ms);
  const top = box.path(name);
  const below = fs.statSync(top).isDirectory() ? fs.readdirSync(top, { recursive: true }) : [];
  for (const file of ['.', ...below]) fs.lutimesSync(path.join(top, file), time, time);
}

export function diskUsage(box) {
  return 1024 * Number.parseInt(box.run('du', ['-sk', '.harnery']).stdout, 10);
}

export function generations(box, sessionId) {
  return box.files(`${folderOf(sessionId)}/capsules`).map((file) => Number.parseInt(path.basename(file), 10));
}

/** Copies a finished session under new ids, as if each copy had ended `ageOf(index)` ms ago. */
export function cloneSession(box, sessionId, copies, ageOf) {
  const files = box.files(folderOf(sessionId)).map((file) => [file, box.read(file)]);
  const capsules = box.capsules().filter(({ session }) => session.session_id === sessionId);
  return Array.from({ length: copies }, (_, index) => {
    const id = `${sessionId}-copy-${index}`;
    const at = new Date(Date.now() - ageOf(index)).toISOString();
    const newIds = capsules.map(({ capsule_id }) => [capsule_id, ulid()]);
    for (const [file, text] of files.filter(([name]) => /journal|capsules/.test(name))) {
      const renamed = [[sessionId, id], ...newIds].reduce((result, pair) => result.replaceAll(...pair), text);
      box.write(
        file.replace(folderOf(sessionId), folderOf(id)),
        renamed.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, at),
      );
    }
    backdate(box, folderOf(id), ageOf(index));
    return id;
  });
}
