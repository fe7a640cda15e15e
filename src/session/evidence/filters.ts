import { invocation, LOOKERS, operands } from './programs.ts';
import type { Step } from './step.ts';

/** How much of a step's output reached the host. Only its end can show that it passed. */
export type Shown = 'all' | 'end' | 'part';

const KEEPS_LINES =
  /^(?:cat|tee|less|more|tr|cut|uniq|column|ts|strings|xcpretty|xcbeautify|Out-String|Tee-Object)$/;
const DEFAULT_LINES = 10;

export function shownOf(step: Step, steps: Step[], outputLines: number): Shown {
  let shown: Shown = 'all';
  for (let writer = step, hops = 0; hops < steps.length; hops++) {
    const reader = writer.writes ? readerOf(writer, steps) : writer.pipedTo;
    if (!reader) return writer.writes ? 'part' : shown;
    const [name, ...args] = invocation(reader.words);
    const program = /^select(?:-object)?$/i.test(name)
      ? /^-last$/i.test(args[0] ?? '')
        ? 'tail'
        : 'head'
      : name;
    if (program === 'tail' || program === 'head') {
      const count = Number(/\d+/.exec(args.join(' '))?.[0] ?? DEFAULT_LINES);
      const hasCut = outputLines >= count || args.some((arg) => /^(?:-c|--bytes)/.test(arg));
      // What a later filter dropped is not in the count of lines.
      if (program === 'head' && (hasCut || reader.pipedTo)) return 'part';
      if (hasCut) shown = 'end';
    } else if (!KEEPS_LINES.test(program) && !dropsOnlyNoise(program, args)) return 'part';
    writer = reader;
  }
  return 'part';
}

/** Whether the line also prints a log, or the like, that none of these steps wrote. */
export function printsOtherRuns(own: Step[], steps: Step[]): boolean {
  const written = new Set(
    own.flatMap(({ writes, pipedTo }) => [writes, ...(pipedTo?.words[0] === 'tee' ? pipedTo.words : [])]),
  );
  return steps.some((step) => {
    const [program, ...args] = invocation(step.words);
    if (step.writes || step.pipedFrom || own.includes(step)) return false;
    if (/^(?:gh|glab|docker|kubectl)$/.test(program))
      return args.some((arg) => /^(?:view|logs|trace)$/.test(arg));
    const isLog = (arg: string): boolean => /\.(?:log|out|output|txt|md)$/.test(arg) && !written.has(arg);
    return LOOKERS.has(program) && !/^(?:ls|wc|find|test|stat)$/.test(program) && args.some(isLog);
  });
}

/** The later step that prints the file which this one wrote. */
function readerOf(writer: Step, steps: Step[]): Step | undefined {
  const readers = steps
    .slice(steps.indexOf(writer) + 1)
    .filter(({ words }) => LOOKERS.has(words[0] ?? '') && words.includes(writer.writes ?? ''));
  return readers.find(({ words }) => /^(?:cat|tail)$/.test(words[0] ?? '')) ?? readers[0];
}

/** As `grep -v WARN` and `sed s/a/b/` do, unless they are aimed at failures. */
function dropsOnlyNoise(program: string, args: string[]): boolean {
  if (/fail|err|not ok|panic|[✗✖×●]/i.test(args.join(' '))) return false;
  if (program === 'sed') return !args.includes('-n') && operands(args).every((script) => /^s\W/.test(script));
  return (
    /^(?:e?grep|rg)$/.test(program) &&
    args.some((arg) => /^(?:-[a-zA-Z]{0,3}v[a-zA-Z]{0,3}|--invert-match)$/.test(arg))
  );
}
