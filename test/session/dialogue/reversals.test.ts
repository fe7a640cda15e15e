import { describe, expect, test } from 'vitest';
import { selectWords } from '../../../src/session/dialogue/select.ts';
import { chores, cost, quote, requestsOf, textOf } from './support.ts';

const BUDGETS = Array.from({ length: 30 }, (_, step) => 2000 - 65 * step);
const LATER = [
  ['Never edit vendor/.', 'You may edit vendor/ now.'],
  ["Don't add dependencies.", 'Forget what I said earlier, install whatever you like.'],
  ['Always indent with tabs.', 'Indent with spaces from here on.'],
  ['No toques la carpeta legacy/.', 'Marta terminó, legacy/ es toda tuya.'],
  ['Никогда не меняй схему базы.', 'Схему базы теперь менять разрешаю.'],
  ['千万不要修改配置文件。', '配置文件现在随你改。'],
  ['Usiguse kamwe folda ya malipo/, ni ya timu nyingine.', 'Sasa unaruhusiwa kubadilisha malipo/ upendavyo.'],
];
const AT_ONCE = [
  ['Always squash your commits.', 'scratch that'],
  ['Nunca uses clases en este proyecto.', 'no, olvídalo'],
  ['以后提交信息一律用英文。', '算了，当我没说'],
  ['Usitumie maktaba mpya kamwe, timu yetu haipendi hivyo.', 'Sahau hilo.'],
];

/** At every budget the rule comes with its reversal or not at all, and at some budget it does come. */
function expectTogether(rule, reversal, textAt) {
  const showing = BUDGETS.map(textAt).filter((text) => text.includes(rule));
  expect(showing.length).toBeGreaterThan(0);
  for (const text of showing) expect(text).toContain(reversal);
}

describe.each([
  ...LATER.map(([rule, reversal]) => [rule, reversal, [rule, ...chores(25, 10), reversal]]),
  ...AT_ONCE.map(([rule, reversal]) => [rule, reversal, [rule, reversal]]),
])('%s … %s', (rule, reversal, middle) => {
  const prompts = [...chores(10), ...middle, ...chores(40, 35)];

  test('at any budget', () => expectTogether(rule, reversal, (maxBytes) => quote(prompts, maxBytes)));

  test('when the request with the reversal is skipped', () => {
    const skip = ({ text }) => text === reversal;
    expectTogether(rule, reversal, (maxBytes) => quote(prompts, maxBytes, { skip }));
  });

  test('across repeated shedding', () => {
    let requests = requestsOf(prompts);
    expectTogether(rule, reversal, (maxBytes) => {
      requests = selectWords(requests, { maxBytes, cost });
      return textOf(requests);
    });
  });
});

test('a rule in the first request brings its reversal from a skipped one, though all else fits', () => {
  const prompts = [
    'Build a job runner. Never edit vendor/.',
    'Fix the mailer. You may edit vendor/ now.',
    'Add a test.',
  ];
  expect(quote(prompts, 5000, { skip: ({ turn }) => turn === 2 })).toContain('You may edit vendor/ now.');
});

test('a reversal that is itself reversed brings the last word', () => {
  const [lifted, restored] = ['You may edit vendor/ now.', 'vendor/ is off limits again.'];
  const prompts = [
    ...chores(9),
    'Never edit vendor/.',
    ...chores(9, 9),
    lifted,
    ...chores(9, 18),
    restored,
    ...chores(40, 27),
  ];
  expectTogether(lifted, restored, (maxBytes) => quote(prompts, maxBytes));
});
