import path from 'node:path';
import { parse } from 'smol-toml';
import { readUserText } from '#base/edits/user-files';
import type { Environment, Fields } from '../payload.ts';
import { codexHome } from './home.ts';

export function userConfigFile(home: string, env: Environment): string {
  return path.join(codexHome(home, env), 'config.toml');
}

/**
 * Undefined if the file cannot be read as TOML. Codex does not start with such a file, and says why. The parser's
 * message is dropped, since it quotes the file, which may hold keys.
 */
export function readConfig(file: string): Fields | undefined {
  try {
    return parse(readUserText(file) ?? '');
  } catch {
    return undefined;
  }
}
