import type { Command } from '../work.ts';

const MAX_OTHER_FAILURES = 3;
/** These fail when they find nothing, which is an answer and not a fault. */
const LOOKS_ONLY =
  /^(?:cd \S+ && )?(?:ls|cat|head|tail|grep|rg|find|which|type|command -v|test|\[|stat|diff|cmp|git (?:grep|diff|show|log))(?: [^;&]*)?(?: 2>&1)?$/;

/** With no target these run a default one, which covers no other. */
const DEFAULT_TARGET_ONLY = /(?:^|: )(?:g?make|ninja)(?: -j ?\d*| -k| -C \S+| \w+=\S*)*$/;
/** To these, a further word is a further target rather than a filter. */
const TAKES_TARGETS = /(?:^|: )(?:g?make|ninja|just|task|rake|gradlew?|mvnw?|sbt) /;
/** Arguments that bring in more code, or other code. */
const WIDENS =
  /\.\.\.(?: |$)| --?(?:all[\w-]*|workspaces?|features|(?:include-)?ignored|race|tags|config|project)(?:[ =]|$)/;

/** The latest few failures among commands that are neither checks nor lasting, oldest first. */
export function otherFailures(commands: Command[]): Command[] {
  return commands
    .filter(
      ({ kind, outcome, command }) => kind === 'other' && outcome === 'failed' && !LOOKS_ONLY.test(command),
    )
    .slice(-MAX_OTHER_FAILURES);
}

/** Whether one check, by its key, runs only a part of another: `pytest tests/one.py` of `pytest`. */
export function isNarrowerCheck(key: string, wider: string): boolean {
  if (!key.startsWith(`${wider} `) || DEFAULT_TARGET_ONLY.test(wider)) return false;
  const added = key.slice(wider.length);
  return !WIDENS.test(added) && (!TAKES_TARGETS.test(wider) || /^ (?:-|\w+=)/.test(added));
}
