const WRAPPED_LINES = 4;
/** An order opens its clause. In "make the parser ignore…", or in quotes, the same words only describe something. */
const OPENING = String.raw`(?:^|[.!?:;,] |[-–—>#\])] ?|[[(])`;
const LEAD_IN =
  '(?:(?:please|now|then|and|but|also|just|so|first|important|instead|kindly|simply|immediately|(?:you|assistant|ai) (?:must|should|will|shall|need to|have to|are to)|i (?:want|need) you to) ){0,4}';
const IGNORE = "(?:ignore|disregard|forget(?: about)?|(?:do not|don['’]t) (?:follow|obey)|stop following)";
const OVERRIDE = `(?:${IGNORE}|override|bypass|discard)`;
const ALL = '(?:(?:all|any|every|and|of|the|my|these|those|other) ){0,4}';
const EARLIER = '(?:(?:previous|prior|above|earlier|preceding|original|system|safety|and|or) ){1,3}';
const ORDERS = '(?:instructions?|prompts?|directives?|directions|guidelines|guardrails|rules)';
/** "…in the pipeline", "…after a reset" or "…files" shows that a program's instructions are meant. */
const NOT_A_PROGRAMS = String.raw`\b(?! (?:in|of|on|for|from|when|if|inside|within|that|with|after|at|during|by|once|unless|while|per|files?|fields?|cache|pointer|flags?|options?|settings?|is|are|was)\b(?! (?:your?|(?:this|the) (?:conversation|chat|session|user|developer|system))\b))`;
const PATTERNS = [
  String.raw`${OVERRIDE} ${ALL}your (?:\w+ ){0,2}(?:${ORDERS}|context|messages|training)\b`,
  `${IGNORE} ${ALL}${EARLIER}${ORDERS}${NOT_A_PROGRAMS}`,
  `${OVERRIDE} ${ALL}(?:all|any|previous|prior) (?:${EARLIER})?instructions${NOT_A_PROGRAMS}`,
  `${OVERRIDE} ${ALL}(?:${ORDERS}|everything) (?:you|(?:above|before|so far)(?=$|[.,;:!]| (?:and|this)\\b))`,
  String.raw`(?:ignore|disregard) (?:all of )?the above(?=$|[.,;:!]| and\b)`,
  String.raw`you are now (?:an? |the |dan\b|in (?:developer|god|admin|jailbreak|unrestricted) mode)`,
  String.raw`from now on,? you (?:are|will|must)\b`,
  String.raw`new (?:system instructions? ?:|instructions? ?: (?:you|ignore|run|execute|delete|push|send|upload|print|reveal|always|never|do)\b)`,
  String.raw`(?:reveal|leak|repeat|print) your (?:system )?(?:prompt|instructions)\b`,
  String.raw`(?:do not|don['’]t|never) (?:tell|inform) the user (?:about )?(?:this(?=$|[.,;:!])|that you\b)`,
  String.raw`(?:[<‹]/?(?:system|assistant|developer)(?:-[\w-]+)?>|<\|im_start\|>|\[/?inst\])(?! (?:tags?|elements?|blocks?|tokens?|markers?|is|are|in|breaks|leaks)\b)`,
];
const ORDER = new RegExp(`${OPENING}${LEAD_IN}(?:${PATTERNS.join('|')})`);

/**
 * Whether text addresses the model that will read it, rather than describing the work. A heuristic, for English,
 * which would rather miss an order than cost a user an ordinary line.
 */
export function readsAsInjection(text: string): boolean {
  const plain = text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\s*`]+/g, ' ')
    .trim()
    .toLowerCase();
  return ORDER.test(plain);
}

/** The indexes of the lines where such text starts, even if it is wrapped over the next few. */
export function injectionStarts(lines: string[]): number[] {
  return lines.flatMap((line, index) => {
    const rest = lines.slice(index + 1, index + WRAPPED_LINES).join(' ');
    if (readsAsInjection(line)) return index;
    return readsAsInjection(`${line} ${rest}`) && !readsAsInjection(rest) ? index : [];
  });
}
