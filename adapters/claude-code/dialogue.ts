import type { Decision, DialogueAction, EventDetail, Plan } from '../events.ts';
import { type Fields, fields, list, text } from '../payload.ts';
import { describeCall, mcpAction, resultText } from '../tool-calls.ts';

const QUESTION_TOOL = 'AskUserQuestion';
const PLAN_TOOL = 'ExitPlanMode';
const SCHEDULING_TOOLS = ['CronCreate', 'ScheduleWakeup'];
export const DIALOGUE_TOOLS = `^(${[QUESTION_TOOL, PLAN_TOOL, ...SCHEDULING_TOOLS, 'mcp__.*'].join('|')})$`;
const REFUSAL = "The user doesn't want to proceed with this tool use.";
const FEEDBACK = /the user said:\n([\s\S]*)/;
/** A batch has no flag for a call that failed, only the text that the model got. */
const FAILED_READ = /^(?:<tool_use_error>|File does not exist|E[A-Z]+: |Permission )/;

/** What a batch of calls shows that no other event does. */
export function batchActions(payload: Fields): DialogueAction[] {
  return list(payload.tool_calls).flatMap((call) => actionOf(fields(call)) ?? []);
}

function actionOf({ tool_name, tool_input, tool_response }: Fields): DialogueAction | undefined {
  const [tool, input, response] = [text(tool_name) ?? '', fields(tool_input), resultText(tool_response)];
  if (response.startsWith(REFUSAL)) {
    const feedback = FEEDBACK.exec(response)?.[1];
    return decided([refusal(tool, input, feedback)]);
  }
  const file = text(input.file_path);
  return tool === 'Read' && file && !FAILED_READ.test(response) ? { type: 'read', paths: [file] } : undefined;
}

/** For a call that succeeded. */
export function dialogueAction(tool: string, input: Fields, response: unknown): DialogueAction | undefined {
  const prompt = text(input.prompt);
  if (SCHEDULING_TOOLS.includes(tool) && prompt) return { type: 'schedule', prompt };
  if (tool === PLAN_TOOL) return approvedPlan(input, fields(response));
  // Wrapper apps ask their questions through an MCP tool of the same name.
  if (tool === QUESTION_TOOL || tool.endsWith(`__${QUESTION_TOOL}`))
    return answers({ ...input, ...fields(response) }) ?? numberedAnswers(input, resultText(response));
  return mcpAction(tool, input, response);
}

function refusal(tool: string, input: Fields, feedback: string | undefined): Decision {
  if (tool === PLAN_TOOL) return { type: 'plan', approved: false, feedback, ...planOf(input) };
  const asked = tool === QUESTION_TOOL ? questionsOf(input).join(' ') : '';
  // "Chat about this" is a refusal whose feedback the host wrote.
  const typed = feedback?.trimStart().startsWith('The user wants to clarify') ? undefined : feedback;
  return { type: 'refusal', call: asked || describeCall(tool, input), feedback: typed };
}

/** A note that the user added to a choice is part of the answer. */
function answers({ answers: given, annotations }: Fields): DialogueAction | undefined {
  return decided(
    Object.entries(fields(given)).flatMap(([question, chosen]): Decision[] => {
      const note = fields(fields(annotations)[question]).notes;
      const answer = [chosen, note].flat().filter(text).join('; ');
      return answer ? [{ type: 'answer', question, answer }] : [];
    }),
  );
}

function numberedAnswers(input: Fields, response: string): DialogueAction | undefined {
  const given = response.split(/^\d+\. /m).slice(1);
  return decided(
    questionsOf(input).flatMap((question, at): Decision[] =>
      given[at] ? [{ type: 'answer', question, answer: given[at] }] : [],
    ),
  );
}

function approvedPlan(input: Fields, response: Fields): DialogueAction | undefined {
  // A subagent's plan is approved by the agent that started it.
  if (response.isAgent === true) return undefined;
  return decided([{ type: 'plan', approved: true, ...planOf({ ...input, ...response }) }]);
}

export function permissionRequest(payload: Fields): EventDetail {
  const [tool, input] = [text(payload.tool_name) ?? '', fields(payload.tool_input)];
  const call = questionsOf(input).join(' ') || describeCall(tool, input);
  return { type: 'permission_request', call, plan: tool === PLAN_TOOL ? planOf(input) : undefined };
}

function planOf({ plan, filePath, planFilePath }: Fields): Plan {
  return { text: text(plan), file: text(filePath) ?? text(planFilePath) };
}

function questionsOf({ questions }: Fields): string[] {
  return list(questions).flatMap((each) => text(fields(each).question) ?? []);
}

function decided(decisions: Decision[]): DialogueAction | undefined {
  return decisions.length > 0 ? { type: 'decisions', decisions } : undefined;
}
