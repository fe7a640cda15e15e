import * as z from 'zod';
import { briefingBytes } from '#base/settings/settings';
import { quoteName } from '#base/text/quote';
import { openSession } from '#capsule/session';
import { operatorInstance } from '#session/resolve';
import { addPin, listPins, listProjectPins, renderPin } from '#tasks/pins';
import { readSharedPins } from '#tasks/shared-pins';
import { sharedPinsSection } from '#views/briefing/shared-pins-section';
import { describeChoice } from '#views/describe-work';
import { describeRecall } from '#views/history/describe-recall';
import { DEFAULT_RECALL_LIMIT, recall } from '#views/history/recall';
import { TOOL_NAMES } from './names.ts';
import { defineTool, requirePrivate, SessionInput } from './tool.ts';

export const pinTool = defineTool({
  name: TOOL_NAMES.pin,
  description:
    "Keep a rule in every briefing after compaction. A pin is shown as the user's own words, so pin only what the user said or asked you to pin, as they put it. Without `text`, list the pins.",
  readOnly: false,
  inputSchema: z.strictObject({
    text: z.string().optional().describe('The rule, such as "Never edit vendor/".'),
    project: z.boolean().optional().describe('Pin it for all sessions in the project, not only this one.'),
    session: SessionInput,
  }),
  async run(call, { text, project: forProject }) {
    const { project } = call;
    if (text === undefined) {
      requirePrivate(call, 'Pins are');
      const pins = await (forProject
        ? listProjectPins(project)
        : listPins(project, (await call.choose({})).instance));
      const shared = sharedPinsSection(readSharedPins(project), pins)(briefingBytes(project.settings)).value;
      const leftOut = shared.leftOut.map((what) => `Left out: ${what}.`);
      return [...pins.map(renderPin), shared.text, ...leftOut].filter(Boolean).join('\n') || 'No pins.';
    }
    const {
      instance,
      work,
      project: holder,
    } = forProject
      ? { instance: operatorInstance(project), work: undefined, project }
      : await call.choose({ isWrite: true });
    if (!forProject && text.trim()) await openSession(holder, instance);
    await addPin(holder, instance, text, forProject ? 'project' : 'session');
    if (forProject) return 'Pinned for every session in this project.';
    if (work && instance.source === 'operator' && instance.adapterId)
      return `Pinned for session ${quoteName(instance.sessionId)}, whose work is meant here.`;
    return instance.source === 'operator'
      ? 'Pinned, but for no agent: harn does not know this session. Pin it with `project` to have it in briefings.'
      : 'Pinned for this session.';
  },
});

export const recallTool = defineTool({
  name: TOOL_NAMES.recall,
  description:
    "Search what harn recorded (the user's prompts, replies, commands, notes and compaction summaries) for something that is no longer in your context, or that a briefing left out. A match holds every word, in any order and letter case.",
  readOnly: true,
  inputSchema: z.strictObject({
    query: z.string().describe('A few distinctive words.'),
    all_sessions: z.boolean().optional().describe("Search all of the project's sessions, not only this one."),
    limit: z
      .int()
      .min(1)
      .max(100)
      .optional()
      .describe(`How many matches. By default ${DEFAULT_RECALL_LIMIT}.`),
    session: SessionInput,
  }),
  async run(call, { query, all_sessions: allSessions, limit }) {
    requirePrivate(call, 'What recall searches is');
    const chosen = allSessions ? undefined : await call.choose({});
    const result = await recall(chosen?.project ?? call.project, query, { of: chosen?.instance, limit });
    const lines = describeRecall(result, undefined, { limit: '`limit`', allSessions: '`all_sessions`' });
    return [describeChoice(chosen?.work) ?? [], lines].flat().join('\n');
  },
});
