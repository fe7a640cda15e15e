import { type Fields, fields, list, text } from '../../payload.ts';
import { SESSION_VARIABLE, SUBAGENT_VARIABLE } from '../protocol.ts';
import type { Relay } from './relay.ts';
import type { Session } from './session.ts';
import { Sessions } from './sessions.ts';

export type Hook = (input: Fields, output: Fields) => void | Promise<void>;

/** They change nothing and are called often, so they are not worth a process. */
const UNRECORDED_TOOLS: unknown[] = ['glob', 'grep', 'list', 'lsp', 'skill', 'webfetch', 'websearch'];

/** The host's hooks, by its names. Each may change `output`. */
export function hooksFor(relay: Relay): Record<string, Hook> {
  const sessions = new Sessions(relay);
  return {
    event: ({ event }) => sessions.follow(fields(event).type, fields(fields(event).properties)),

    'command.execute.before'({ sessionID, command, arguments: rest }) {
      sessions.get(sessionID).command = `/${command} ${text(rest) ?? ''}`;
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      const session = sessions.get(sessionID);
      sendPrompt(session, fields(message), parts);
      await relay.settled();
      session.storeIn(fields(message), list(parts));
    },

    'chat.params'({ model }) {
      sessions.windows.set(text(fields(model).id), fields(fields(model).limit).context);
    },

    'experimental.text.complete'({ sessionID }, output) {
      const session = sessions.get(sessionID);
      session.said = [session.said, text(output.text)].filter(Boolean).join('\n\n');
    },

    'tool.execute.before'({ tool, sessionID }, { args }) {
      // A subagent that is taken up again may be from an earlier process.
      if (tool === 'task' && text(fields(args).task_id)) sessions.get(fields(args).task_id, sessionID);
    },

    async 'tool.execute.after'({ tool, sessionID, callID, args }, { output, metadata, content, isError }) {
      if (UNRECORDED_TOOLS.includes(tool)) return;
      const result = tool === 'read' ? {} : { output, metadata, content, isError };
      sessions.get(sessionID).sendCall({ tool, callID, args, result });
      await relay.settled();
    },

    async 'experimental.session.compacting'({ sessionID }, { context }) {
      const session = sessions.get(sessionID);
      session.compaction = 'running';
      const payload = { remark: session.takeSaid() };
      session.send('experimental.session.compacting', payload, (request) => list(context).push(request));
      await relay.settled();
    },

    async 'experimental.chat.messages.transform'(_, output) {
      const messages = list(output.messages).map(fields);
      const session = sessions.get(fields(messages.at(-1)?.info).sessionID);
      session.hasFailedCall = false;
      // Some providers number the calls of each reply from the start.
      session.reportedCalls.clear();
      // This request is the summariser's.
      if (session.compaction === 'running') return;
      if (session.compaction === 'ended') {
        session.compaction = undefined;
        session.send('experimental.chat.messages.transform', {}, session.hold);
        await relay.settled();
      }
      session.showIn(messages);
    },

    'shell.env'({ sessionID }, { env }) {
      if (!text(sessionID)) return;
      const { root, parent, id } = sessions.get(sessionID);
      Object.assign(fields(env), { [SESSION_VARIABLE]: root.id, [SUBAGENT_VARIABLE]: parent ? id : '' });
    },

    async dispose() {
      for (const session of sessions.started()) session.send('dispose');
      await relay.settled();
    },
  };
}

function sendPrompt(session: Session, message: Fields, parts: unknown): void {
  const { source, command, parent } = session;
  const messageIDs = session.removedIDs.splice(0);
  const replies: string[] = [];
  const onContext = (context: string): void => {
    replies.push(context);
    session.hold(replies.join('\n\n'));
  };
  session.source = session.command = undefined;
  session.modelID = text(fields(message.model).modelID);
  // The host makes a session before its first prompt, but only a prompt can carry context.
  if (source && !parent) session.send('session.created', { source }, onContext);
  if (messageIDs.length > 0) session.send('message.removed', { messageIDs });
  session.turnID ??= text(message.id);
  // An attached file's content is in parts of its own, which harn has no use for.
  const texts = Array.isArray(parts) ? parts.filter((part) => fields(part).type === 'text') : undefined;
  session.send('chat.message', { parts: texts, command, isOneShot: process.argv.includes('run') }, onContext);
}
