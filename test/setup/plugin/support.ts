import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { agent } from '../../support/index.ts';

/** Builds the tree beside the repository, and gives its path. */
export function builtTree(box, name = "a tree's folder") {
  const tree = path.join(box.root, name);
  box.harn(['plugin', 'build', tree]);
  return tree;
}

/** A Claude Code session that runs the plugin's command hooks. */
export function pluginAgent(box, tree, id = 'session-a', env = {}) {
  return agent(box, 'claude-code', id, {
    hookFile: `${tree}/plugin/hooks/claude.json`,
    env: { CLAUDE_PLUGIN_ROOT: `${tree}/plugin`, CLAUDE_PLUGIN_DATA: `${box.home}/data/harn-harn`, ...env },
  });
}

/** Every file and folder below one, with a hash of each file. */
export function contentsOf(folder) {
  const hashOf = (file) => createHash('sha1').update(fs.readFileSync(file)).digest('hex');
  return Object.fromEntries(
    fs.readdirSync(folder, { recursive: true }).map((name) => {
      const file = path.join(folder, name);
      return [name, fs.lstatSync(file).isFile() ? hashOf(file) : 'not a file'];
    }),
  );
}
