import { agent } from '../../support/index.ts';

/** A session that has edited a file and is still in its turn. */
export function started(box, id, request, { host = 'claude-code', ...options } = {}) {
  const session = agent(box, host, id, options);
  session.prompt(request);
  session.edit(`${id}.ts`);
  return session;
}

export function limited(...args) {
  const session = started(...args);
  session.hitLimit();
  session.end();
  return session;
}

export function finished(...args) {
  const session = started(...args);
  session.reply();
  session.end();
  return session;
}

export function askQuestion(box, id = 'question', question = 'What does HTTP 418 mean?') {
  const session = agent(box, 'claude-code', id);
  session.prompt(question);
  session.reply('It is a teapot.');
  session.end();
}

let offered = 0;

/** What a new session is told. It then leaves, so that it is not live. */
export function offer(box, options) {
  const session = agent(box, 'claude-code', `new-${++offered}`, options);
  const text = session.start();
  session.end();
  return text;
}

export function resumedSession(box, args = [], options = {}) {
  return box.json(['resume', ...args], options).latestCheckpoint?.sessionId;
}
