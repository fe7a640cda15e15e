/** A variable, a template slot or a mask: it stands where a secret would. */
const STAND_IN =
  /^(?:\$[{(]|\$(?:env:)?(?:[A-Z_][A-Z0-9_]*|[a-z][A-Za-z_]*|\d)(?![\w$!@#])|[#%]?\{[{\w.]*(?:[ }]|$)|<[\w -]*>?$|%\w+%$|%s$|\[redacted|(?:process\.env|os\.environ|import\.meta\.env)\b|[*x.…•_-]*$)/;

/** What code and prose put after a secret's name: types, constants, states and small words. */
const ORDINARY_WORDS = new Set(
  `true false null none nil undefined yes off string str number int bool boolean any unknown bytes text object
  await new required optional missing invalid expired empty unset not the and for with from was will when that
  flag option argument header value here token passed failed skipped error`.split(/\s+/),
);

export function isStandIn(value: string): boolean {
  return value.length < 3 || ORDINARY_WORDS.has(value.toLowerCase()) || STAND_IN.test(value);
}

/** Long, unbroken, and changing between letters and digits or between cases more often than names do. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || /[^\w+/=.~%-]/.test(value)) return false;
  const changes = value.slice(0, 64).match(/[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0;
  return changes >= Math.max(3, Math.min(value.length, 64) / 10);
}

export function isHashOrUuid(value: string): boolean {
  return /^[0-9a-f-]+$/i.test(value);
}

export function isPath(value: string): boolean {
  const isBase64 = looksRandom(value) && !/[._-]/.test(value);
  return /^(?:[.~]{1,2}\/|\/[a-z][\w.-]*(?:\/|$)|\/Users\/|[A-Z]:\\)[\w./\\@ -]*$/.test(value) && !isBase64;
}
