const TOKEN =
  /\/\/.*|\/\*|[bc]?r(#*)"[\s\S]*?(?:"\1|$)|"(?:\\[\s\S]|[^\\"])*"?|'(?:\\.[^'\n]{0,8}|[^\\'])'|(?:r#)?(\p{ID_Continue}+)|([{};,])/gu;
const COMMENT_EDGE = /\/\*|\*\//g;
const MAX_PATH_SEGMENTS = 32;

/** Words, braces, commas and semicolons, without comments, strings and character literals. */
export function rustTokens(text: string): string[] {
  const tokens: string[] = [];
  const scanner = new RegExp(TOKEN);
  for (let match = scanner.exec(text); match; match = scanner.exec(text)) {
    const [whole, , word, mark] = match;
    if (whole === '/*') scanner.lastIndex = endOfComment(text, scanner.lastIndex);
    const token = word ?? mark;
    if (token) tokens.push(token);
  }
  return tokens;
}

/** Each path in the `use` tree that starts at `start`: `a::{b, c::D}` gives `a::b` and `a::c::D`. */
export function usePaths(tokens: string[], start: number): string[][] {
  const paths: string[][] = [];
  const prefixes: string[][] = [];
  let current: string[] | undefined = [];
  for (let index = start; current === undefined || current.length <= MAX_PATH_SEGMENTS; index++) {
    const token = tokens[index] ?? ';';
    if (token === '{') prefixes.push([...(current ?? [])]);
    else if (!['as', ',', '}', ';'].includes(token)) current?.push(token);
    else {
      if (current && current.length > (prefixes.at(-1)?.length ?? 0)) paths.push(current);
      if (token === ';' || (token === '}' && !prefixes.pop())) break;
      current = token === ',' ? [...(prefixes.at(-1) ?? [])] : undefined;
    }
  }
  return paths;
}

/** Rust's block comments nest. */
function endOfComment(text: string, start: number): number {
  const edges = new RegExp(COMMENT_EDGE);
  edges.lastIndex = start;
  for (let depth = 1; depth > 0; ) {
    const edge = edges.exec(text);
    if (!edge) return text.length;
    depth += edge[0] === '/*' ? 1 : -1;
  }
  return edges.lastIndex;
}
