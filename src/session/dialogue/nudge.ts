import type { Request } from './schema.ts';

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

const VERDICT =
  /^\W*(?:yes|yea|yeah|yep|yup|y|ok|okay|sure|agreed?|right|correct|exactly|fine|go ahead|go for it|do (?:it|that|both|so)|let'?s do|please do|sounds|that (?:sounds|works)|lgtm|approved?|both|neither|no|nope|nah|not (?:yet|now)|sí|si|vale|oui|non|ja|nein|sim|não|sì|да|нет|ок|tak|nie|evet|hayır|네|아니)(?![A-Za-z\u00c0-\u04ff'’])|^(?:好|可以|行|对|是的|不用|不要|不行|はい|いいえ|いや|うん)/i;

/** Whether a prompt opens with yes or no, and so means little without what it answers. */
export function opensWithVerdict(prompt: string): boolean {
  return VERDICT.test(prompt.slice(0, 40)) || isNudge(prompt);
}

/** What a request asks for. A bare "yes" names nothing, and a paste with no word around it is the request. */
export function askOf({ text, steps }: Request): string | undefined {
  const ask = text || steps?.find(({ kind }) => kind === 'paste')?.data;
  return ask && !isNudge(ask) ? ask : undefined;
}
