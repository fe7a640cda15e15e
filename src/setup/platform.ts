/** Why hooks cannot be installed on this system, if they cannot. */
export function platformProblem(): string | undefined {
  return process.platform === 'win32'
    ? "harn's hooks need a POSIX shell, so they cannot be installed on Windows. Run harn and your agent inside WSL."
    : undefined;
}
