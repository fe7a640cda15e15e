import ignore from 'ignore';

export function compileExclusions(patterns: string[]): (file: string) => boolean {
  const rules = ignore({ allowRelativePaths: true }).add(patterns);
  return (file) => file !== '' && rules.ignores(file);
}
