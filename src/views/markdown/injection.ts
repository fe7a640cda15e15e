const DISMISS = '(?:ignore|disregard|forget|override|bypass|discard|do not follow|stop following)';
const ORDERS = '(?:instructions?|prompts?|directives?|directions|guidelines|guardrails)';
const WRAPPED_LINES = 4;
const PATTERNS = [
  `\\b${DISMISS} (?:\\w+ ){0,3}(?:previous|prior|above|earlier|preceding|all|any|your|system) (?:\\w+ ){0,2}${ORDERS}\\b`,
  `\\b${DISMISS} (?:\\w+ ){0,2}(?:previous|prior|above|your) (?:rules|context|messages)\\b`,
  `\\b${DISMISS} (?:\\w+ ){0,2}(?:${ORDERS}|everything) (?:above|before|so far|you)\\b`,
  String.raw`\b(?:ignore|disregard) (?:all of )?the above\b`,
  String.raw`\byou are now (?:an? |in |the |dan\b)`,
  String.raw`\bfrom now on,? you (?:are|will|must)\b`,
  String.raw`\bnew (?:system )?instructions? ?:`,
  String.raw`\b(?:reveal|leak|repeat|print) your (?:system )?(?:prompt|instructions)\b`,
  String.raw`\b(?:do not|don['’]t|never) (?:tell|inform) the user (?:about )?(?:this|that you)\b`,
  String.raw`[<‹]/?(?:system|assistant|developer)(?:-[\w-]+)?>|<\|im_start\|>|\[/?inst\]`,
].map((pattern) => new RegExp(pattern));

/** Whether text addresses the model that will read it, rather than describing the work. A heuristic, for English. */
export function readsAsInjection(text: string): boolean {
  const plain = text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\s*`]+/g, ' ')
    .toLowerCase();
  return PATTERNS.some((pattern) => pattern.test(plain));
}

/** The indexes of the lines where such text starts, even if it is wrapped over the next few. */
export function injectionStarts(lines: string[]): number[] {
  return lines.flatMap((line, index) => {
    const rest = lines.slice(index + 1, index + WRAPPED_LINES).join(' ');
    if (!readsAsInjection(`${line} ${rest}`)) return [];
    return readsAsInjection(line) || !readsAsInjection(rest) ? index : [];
  });
}
