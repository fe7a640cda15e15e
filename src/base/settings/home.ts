/** Loads `node:os` only when the environment does not say, since journal hooks come here. */
export function homeDirectory(): string {
  return process.env.HOME || process.getBuiltinModule('node:os').homedir();
}
