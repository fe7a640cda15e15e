import { HarnError } from '#base/errors';
import { printable } from '#base/text/quote';
import type { Capsule } from '#capsule/schema';
import { documentBody, MAX_LINES, type Screened, sectionLines } from '#views/markdown/document-body';
import { SECTION_NAMES, type SectionName, type Sections } from '#views/markdown/sections';
import { type Body, parseBody } from './body.ts';
import { type Facts, frontMatterLines, readFrontMatter, withoutFrontMatter } from './front-matter.ts';

/** The document that is being rewritten. */
export interface Earlier extends Body {
  text: string;
  /** From its file name. */
  date: string | undefined;
}

export interface Draft extends ReturnType<typeof documentBody> {
  text: string;
  created: string;
}

const MAX_FRONT_MATTER_LINES = 100;

export function readEarlier(text: string, date: string | undefined): Earlier {
  return { text, date, ...parseBody(withoutFrontMatter(printable(text))) };
}

/** The whole file. Of an earlier one it keeps the sections that `stays` accepts, and all that a person added. */
export function composeDocument(
  { capsule_id, created_at, repo }: Capsule,
  screened: Screened,
  earlier?: Earlier & { stays(name: SectionName): boolean },
): Draft {
  const earlierText = printable(earlier?.text ?? '');
  const created = earlier
    ? (readFrontMatter(earlierText).facts.created ?? earlier.date ?? 'unknown')
    : created_at;
  // The branch and commit are for a reader who does not have the capsule.
  const facts: Facts = {
    created,
    updated: created_at,
    capsule: capsule_id,
    branch: repo.branch ?? undefined,
    commit: repo.head ?? undefined,
  };
  const frontMatter = frontMatterLines(facts, earlierText);
  if (frontMatter.length > MAX_FRONT_MATTER_LINES) {
    throw new HarnError(
      'handoff_too_long',
      `The document's front matter has over ${MAX_FRONT_MATTER_LINES} lines. Shorten it, or add --new.`,
    );
  }
  const [before = [], after = []] = [earlier?.before, earlier?.after].map((lines) =>
    lines?.length ? ['', ...lines] : [],
  );
  const staying: Partial<Sections> = Object.fromEntries(
    SECTION_NAMES.filter((name) => earlier?.stays(name)).map((name) => [name, earlier?.sections[name] ?? []]),
  );
  // A person who made it longer than the limit meant to, so nothing of theirs is cut.
  const length = earlierText.trimEnd().split('\n').length;
  const isHandMade = length > MAX_LINES || before.length + after.length > 0;
  const body = documentBody(screened, MAX_LINES - frontMatter.length + (isHandMade ? length : 0), staying);
  const lineEnd = earlier?.text.includes('\r\n') ? '\r\n' : '\n';
  const lines = [...frontMatter, ...before, ...sectionLines(body.content), ...after, ''];
  return { ...body, text: lines.join(lineEnd), created };
}
