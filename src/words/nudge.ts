const NUDGE_WORDS = new Set(
  `ok okay k yes yep yeah y sure go on ahead continue proceed carry keep going resume next please pls thanks thank you
  thx do it sounds good great lgtm and try again retry sí si vale sigue continúa continua adelante dale gracias por favor
  oui continuez vas-y merci ja weiter mach bitte danke sim prossiga obrigado vai avanti grazie да давай дальше продолжай
  продолжи спасибо ок 继续 继续吧 请继续 繼續 好 好的 谢谢 はい 続けて 続けてください 続き お願いします 계속 계속해 계속해줘 네 tak dalej devam`.split(
    /\s+/,
  ),
);

/** A prompt that only says "go on". Missing one is harmless: it is then quoted as a short request. */
export function isNudge(prompt: string): boolean {
  if (prompt.length > 40) return false;
  const words = prompt.toLowerCase().split(/[\s.,!?…¡¿。，、！？👍]+/u);
  return words.every((word) => word === '' || NUDGE_WORDS.has(word));
}
