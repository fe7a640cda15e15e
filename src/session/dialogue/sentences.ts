import { byteLength, GAP } from '#base/text/clip';

/** A stretch of a prompt that is kept or left out as a whole. It has no white space at either end. */
export interface Span {
  start: number;
  end: number;
  /** Inside a code fence. */
  isCode: boolean;
}

const FLOOD = 8000;
const FLOOD_EDGE = 200;
const FENCE = /^\s*(?:```|~~~)[\w+-]*\s*$/;
/** A full stop needs a space after it, unlike the marks of scripts that are written without spaces. */
const SENTENCE_END = /[.!?]["')»”*]?(?=\s)|[。！？؟।۔።။][」』）”]?(?![。！？])/g;
const NOT_AN_END =
  /(?:^[\s#*-]*\d+|(?:^|[\s(.])[^\s\d]|\b(?:Dr|Mrs?|Ms|Sra?|vs|etc|cf|ex|ej|np|bzw|ggf|ca|incl|approx)|\.)\.$/;
const MACHINE_LINE =
  /^(?:\[?\d{2,4}[-/:]\d\d[-/:]\d|\[?(?:ERROR|WARN|INFO|DEBUG|TRACE|FATAL|FAIL|PASS|HINT|DETAIL)|[\w.]*(?:Error|Exception|Warning)(?:\[\w+\])?:|(?:error|warning|fatal|hint|panic|remote)(?:\[\w+\])?: |npm (?:ERR|WARN|warn|error)|at \S+(?: \(|$)|at \S+\(|File "|Traceback |[VDIWE]\/\w+: |[\w./-]+[:(]\d+[:,)]|[$✓✗×●|@<{}]|#+ |\/[/*]|\+|E {2})|[{}]$|[)\]'"];$/;
/** Most sentences have no digit or symbol, and need no closer look. */
const NOT_PROSE = /[#-&(-+/-:<->@[-`{-~]|\.\w|^[^A-Za-z\u00c0-\u1fff\u3040-\ud7af]/;
const PLAIN_WORD = /(?<!\S)[("'¿¡«“]?[A-Za-z\u00c0-\u1fff\uac00-\ud7af'’-]+[)"»”.,;:!?]*(?!\S)/g;
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]/g;
const CLAUSE_BREAKS = [/[,;，；、]\s*/, /\s+/];

/** Cuts a prompt at lines, sentence ends and earlier gaps, and further where a span would pass `maxBytes`. */
export function splitSentences(text: string, maxBytes: number): Span[] {
  const spans: Span[] = [];
  let offset = 0;
  for (const part of text.split(GAP)) {
    const lines = part.split('\n');
    // A fence that is never closed, as after an earlier cut, must not swallow the words that follow it.
    let fencesLeft = part.includes('```') || part.includes('~~~') ? lines.filter(isFence).length : 0;
    let fenced = false;
    for (const line of lines) {
      const atFence = fencesLeft > 0 && isFence(line);
      if (atFence) fenced = --fencesLeft > 0 && !fenced;
      const isCode = fenced || atFence;
      let from = 0;
      for (const to of isCode ? [line.length] : sentenceEnds(line)) {
        for (const piece of pieces(text, offset + from, offset + to, isCode, maxBytes)) spans.push(piece);
        from = to;
      }
      offset += line.length + 1;
    }
    offset += GAP.length - 1;
  }
  return joinFlood(spans, maxBytes);
}

/** Tens of thousands of tiny sentences are not worth judging one by one, so those in the middle are run together. */
function joinFlood(cuts: Span[], maxBytes: number): Span[] {
  if (cuts.length <= FLOOD) return cuts;
  const joined = cuts.slice(0, FLOOD_EDGE);
  for (const cut of cuts.slice(FLOOD_EDGE, -FLOOD_EDGE)) {
    const last = joined.at(-1);
    const isAdjacent = last && cut.start - last.end < GAP.length;
    if (isAdjacent && cut.end - last.start <= maxBytes / 3) last.end = cut.end;
    else joined.push(cut);
  }
  return joined.concat(cuts.slice(-FLOOD_EDGE));
}

function isFence(line: string): boolean {
  return FENCE.test(line);
}

function sentenceEnds(line: string): number[] {
  const ends: number[] = [];
  SENTENCE_END.lastIndex = 0;
  while (SENTENCE_END.test(line)) {
    const end = SENTENCE_END.lastIndex;
    if (!NOT_AN_END.test(line.slice(Math.max(0, end - 8), end))) ends.push(end);
  }
  ends.push(line.length);
  return ends;
}

/** Cuts from the end, where the point of a run-on message tends to be. */
function pieces(text: string, from: number, to: number, isCode: boolean, maxBytes: number): Span[] {
  const found: Span[] = [];
  let end = to;
  while (end > from) {
    let start = Math.max(from, end - maxBytes);
    while (3 * (end - start) > maxBytes && byteLength(text.slice(start, end)) > maxBytes)
      start += Math.ceil((end - start) / 8);
    if (start > from) start += firstBreak(text.slice(start, (start + end) >> 1));
    const piece = text.slice(start, end);
    const trimmed = piece.trim();
    const indent = piece.length - piece.trimStart().length;
    if (trimmed) found.push({ start: start + indent, end: start + indent + trimmed.length, isCode });
    end = start;
  }
  return found.reverse();
}

function firstBreak(text: string): number {
  for (const pattern of CLAUSE_BREAKS) {
    const match = pattern.exec(text);
    if (match) return match.index + match[0].length;
  }
  return /^[\udc00-\udfff]/.test(text) ? 1 : 0;
}

/** Like a log or code, and not like something typed to the agent. */
export function looksPasted(sentence: string): boolean {
  if (MACHINE_LINE.test(sentence)) return true;
  if (!NOT_PROSE.test(sentence)) return false;
  if ((sentence.match(UNSPACED)?.length ?? 0) * 8 > sentence.length) return false;
  const outsideCode = sentence.replace(/`[^`]*`/g, '');
  const plain = outsideCode.match(PLAIN_WORD)?.length ?? 0;
  const all = outsideCode.match(/\S*\w\S*|=/g)?.length ?? 0;
  return plain === 0 || (plain < 6 && plain * 2 < all) || (plain < 4 && / = |\w\(.*\)/.test(outsideCode));
}
