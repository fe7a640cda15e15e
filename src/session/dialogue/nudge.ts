const NUDGE_WORDS = new Set(
  `ok okay okey k kk yes yep yeah yup y sure alright right fine cool nice perfect go on ahead for continue proceed carry keep
  going working resume next please pls plz thanks thank you thx ty do it that sounds looks good great lgtm and try again retry
  sí si vale sigue seguí continúa continua continuar adelante dale gracias por favor perfecto
  oui continuez vas-y merci d'accord parfait s'il te vous plaît ja weiter weitermachen mach bitte danke passt gut
  sim prossiga pode seguir obrigado obrigada valeu beleza sì vai avanti prosegui procedi grazie va bene ga door verder bedankt
  да давай дальше продолжай продолжи продолжить спасибо ок хорошо ага пожалуйста так далі продовжуй дякую
  tak dalej kontynuuj dzięki ano pokračuj devam et tamam evet fortsätt tack jatka tiếp tục đi lanjut lanjutkan ya
  계속 계속해 계속해줘 계속해주세요 진행해 진행해줘 네 응 좋아 تابع استمر أكمل نعم شكرا हाँ जारी रखो ठीक है`.split(
    /\s+/,
  ),
);
/** Scripts without spaces run these together. */
const UNSPACED_NUDGE =
  /^(?:继续|繼續|请|請|吧|好的?|可以|行|嗯|谢谢|謝謝|はい|続けて|続きを?|続行|進めて|ください|お願いします|お願い|どうぞ|ありがとう|ต่อ|เลย|ครับ|ค่ะ)+$/;
const SEPARATOR = /[\s.,!?…¡¿。，、！？।،]|👍|🙏|👌|✅|\+1/;

/** A prompt that only says "go on". Missing one is harmless: it is then quoted as a short request. */
export function isNudge(prompt: string): boolean {
  const text = prompt.trim();
  if (text.length > 40) return false;
  const words = text.toLowerCase().replaceAll('’', "'").split(SEPARATOR);
  return words.every((word) => word === '' || NUDGE_WORDS.has(word) || UNSPACED_NUDGE.test(word));
}
