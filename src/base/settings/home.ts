/** Loads `node:os` only when the environment does not say, since journal hooks come here. */
export function homeDirectory(): string {
  return process.env.HOME || process.getBuiltinModule('node:os').homedir();
}

/** harn's folder among the user's data. Only the plugin has a use for it. */
export function dataDirectory(): string {
  const { XDG_DATA_HOME: chosen } = process.env;
  return `${chosen?.startsWith('/') ? chosen.replace(/\/+$/, '') : `${homeDirectory().replace(/\/+$/, '')}/.local/share`}/harn`;
}
