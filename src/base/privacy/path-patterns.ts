const MAX_ALTERNATIVES = 200;

/** Forms that would be accepted as `.gitignore` patterns and then match nothing, with what to write instead. */
const MISTAKES: [RegExp, string][] = [
  [
    /^\^|\$$|\||\(\?|\\[.dw][\w+*{]|\/\.[*+]$|^\.[*+]\//,
    'is a regular expression. Write a glob, such as "*.pem" or customers/',
  ],
  [
    /[,;](?:\s|$|\*)|\/[,;\s]|\s-\s.*\/$|\s(?:- )?\*|\n./,
    'looks like several paths. Give each its own entry',
  ],
  [/^[“”‘’`]|[“”‘’`]$/, 'has quotes that YAML does not know. Use straight ones'],
  [
    /^(?:\$\{?[A-Z_]+\}?|%\w+%|~\w+|[A-Za-z]:)[/\\]/,
    'starts with a variable or a drive. Write it from the top of the project',
  ],
  [/[?*+@!]\(.*\)|\{[^{}]*\.\.[^{}]*\}/, 'is an extended glob. Write each path as .gitignore would'],
  [/^!?\s*$/, 'is empty'],
];

/** Why an entry of `exclude_paths` is refused. */
export function pathPatternProblem(pattern: string): string | undefined {
  const forms = withoutBraces(pattern.trim());
  if (forms.length > MAX_ALTERNATIVES) return `has over ${MAX_ALTERNATIVES} alternatives`;
  return MISTAKES.find(([mistake]) => forms.some((form) => mistake.test(form)))?.[1];
}

/** The `.gitignore` patterns that an entry may stand for. Where it can be read in two ways, both count. */
export function spellingsOf(pattern: string): string[] {
  const typed = pattern.normalize('NFC').trim();
  const forms = [typed, ...withoutBraces(typed)]
    .flatMap((form) => [form, form.replaceAll('\\', '/')])
    .filter((form) => !form.endsWith('\\'))
    .map((form) =>
      form
        .replace(/\/(?:\.?\/)+/g, '/')
        .replace(/^\.?\/?$/, '*')
        .replace(/^#/, '\\#')
        .replace(/(^|\/)\*\*(?=[^/*])/g, '$1**/*'),
    )
    // Web frameworks name folders `[id]`.
    .flatMap((form) => [form, form.replace(/(?<!\\)[[\]]/g, '\\$&')]);
  return [...new Set(forms)];
}

function withoutBraces(pattern: string): string[] {
  const forms = [pattern];
  for (let index = 0; index < forms.length && forms.length <= MAX_ALTERNATIVES; ) {
    const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(forms[index] ?? '') ?? [];
    if (choices === undefined) index++;
    else forms.splice(index, 1, ...choices.split(',').map((choice) => before + choice.trim() + after));
  }
  return forms;
}
