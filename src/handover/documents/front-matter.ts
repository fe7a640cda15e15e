import { Document, isMap, isScalar, type Pair, parseDocument } from 'yaml';

const KEYS = ['created', 'updated', 'capsule', 'branch', 'commit'] as const;
/** Every value is text, so that a commit made of digits stays a commit. */
const YAML_OPTIONS = { schema: 'failsafe' } as const;
const FRONT_MATTER = /^\s*---[ \t]*\n((?:(?!## ).*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const OUR_ENTRY = new RegExp(`^(?:${KEYS.join('|')}) *:.*\\n(?:[ \\t].*\\n)*`, 'gim');

export type Facts = Partial<Record<(typeof KEYS)[number], string>>;

export interface FrontMatter {
  facts: Facts;
  state: 'read' | 'missing' | 'broken';
}

/** Takes what it can from front matter that a person may have edited. `text` has `\n` line ends. */
export function readFrontMatter(text: string): FrontMatter {
  const source = FRONT_MATTER.exec(text)?.[1];
  if (source !== undefined) {
    const document = parsed(source);
    if (document) return { facts: factsIn([document]), state: 'read' };
  } else if (!/^\s*---/.test(text)) return { facts: {}, state: 'missing' };
  // One bad line, or a lost closing line, should not cost the others.
  const lines = (source ?? text).split('\n', 20);
  return { facts: factsIn(lines.flatMap((line) => parsed(line) ?? [])), state: 'broken' };
}

/** The lines of new front matter, keeping whatever else a person had added to that of `earlier`. */
export function frontMatterLines(facts: Facts, earlier = ''): string[] {
  const source = FRONT_MATTER.exec(earlier)?.[1] ?? '';
  const valid = parsed(source);
  const document = valid ?? new Document({}, YAML_OPTIONS);
  for (const key of KEYS) {
    const spelled = pairOf(document, key)?.key ?? key;
    if (facts[key] === undefined) document.delete(spelled);
    else document.set(spelled, facts[key]);
  }
  // What is not valid YAML is still the person's, and is kept as they wrote it.
  const text = document.toString({ lineWidth: 0 }) + (valid ? '' : source.replace(OUR_ENTRY, ''));
  return ['---', ...text.trimEnd().split('\n'), '---'];
}

/** Where the closing line is lost, what a person added to the front matter counts as part of the body. */
export function withoutFrontMatter(text: string): string {
  if (FRONT_MATTER.test(text)) return text.replace(FRONT_MATTER, '');
  return text.replace(/^\s*---[ \t]*\n((?:.+\n)*)/, (_, entries: string) => entries.replace(OUR_ENTRY, ''));
}

function parsed(source: string): Document | undefined {
  const document = parseDocument(source, YAML_OPTIONS);
  return document.errors.length === 0 && isMap(document.contents) ? document : undefined;
}

function factsIn(documents: Document[]): Facts {
  const facts: Facts = {};
  for (const key of KEYS) {
    const value = documents.map((document) => pairOf(document, key)).find(Boolean)?.value;
    if (isScalar(value) && value.value) facts[key] = String(value.value).trim();
  }
  return facts;
}

function pairOf({ contents }: Document, key: string): Pair | undefined {
  return isMap(contents) ? contents.items.find((pair) => String(pair.key).toLowerCase() === key) : undefined;
}
