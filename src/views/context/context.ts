import type { Project } from '#base/project/project';
import { git } from '#checkout/git';
import { parseStatus, STATUS_ARGUMENTS } from '#checkout/status';
import { currentStream } from '#checkout/stream';
import { type LatestReport, latestReport } from '#recovery/reports';
import type { Instance } from '#session/instance';
import { chosenTask } from '#tasks/binding';
import { decisionsFor, linkedTasks, openItemsOf } from '#tasks/details';
import {
  type DecisionJson,
  decisionJson,
  type ItemJson,
  itemJson,
  type LinkedTaskJson,
  linkedTaskJson,
  type TaskJson,
  taskJson,
} from '#tasks/json';
import { projectIdentity, trustedLedger } from '#tasks/ledger/ledger';
import { type RecentEvent, recentEvents } from '#tasks/recent-events';
import { buildGraph, compactGraph, type Graph } from './graph.ts';

export interface ContextRequest {
  /** A reference to a task; by default the bound one. */
  task?: string;
  includeEvents?: boolean;
  /** Like `since`, it implies the events. */
  maxEvents?: number;
  /** Milliseconds since the epoch. */
  since?: number;
  includeDecisions?: boolean;
  includeRelatedTasks?: boolean;
  includeGraph?: boolean;
  /** It implies the graph. */
  file?: string;
  full?: boolean;
  compact?: boolean;
}

interface Position {
  branch: string | null;
  head: string | null;
  /** Why the two are not known. Without it, null means detached, or no commit yet. */
  checkoutUnknown?: string;
}

export interface TaskContext extends Position {
  projectId: string;
  projectName: string;
  stream: string;
  currentTask: TaskJson | null;
  /** The task's open items. */
  progress: ItemJson[];
  recentEvents?: RecentEvent[];
  /** Comes with the events, which only count a report's entries. */
  latestReport?: LatestReport | null;
  decisions?: DecisionJson[];
  relatedTasks?: LinkedTaskJson[];
  graph?: Graph;
}

/** What a prompt needs to know of the project and the task. */
export async function gatherContext(
  project: Project,
  reader: Instance | undefined,
  request: ContextRequest,
): Promise<TaskContext> {
  const { full, file, since, maxEvents: limit } = request;
  const [position, stream, ledger] = await Promise.all([
    readPosition(project),
    currentStream(project),
    trustedLedger(project),
  ]);
  const task = chosenTask(project, ledger, reader, request.task);
  const { id, name } = projectIdentity(project, ledger);
  const context: TaskContext = {
    projectId: id,
    projectName: project.privacy.redact(name),
    ...position,
    stream,
    currentTask: task ? taskJson(task) : null,
    progress: openItemsOf(ledger, task).map(itemJson),
  };
  if (full || request.includeEvents || since !== undefined || limit !== undefined) {
    context.recentEvents = await recentEvents(project, ledger, { taskId: task?.id, since, limit });
    context.latestReport = await latestReport(project, task ? { taskId: task.id } : { stream });
  }
  if (full || request.includeDecisions) context.decisions = decisionsFor(ledger, task).map(decisionJson);
  if (full || request.includeRelatedTasks) {
    const links = task ? linkedTasks(ledger, task) : [];
    context.relatedTasks = links.map(linkedTaskJson);
  }
  if (full || request.includeGraph || file !== undefined) {
    const graph = await buildGraph(project, task, file);
    context.graph = request.compact ? compactGraph(graph) : graph;
  }
  return context;
}

async function readPosition(project: Project): Promise<Position> {
  const unknown = (reason: string): Position => ({ branch: null, head: null, checkoutUnknown: reason });
  if (!project.gitDirectory) return unknown('not a Git repository');
  try {
    // No tracked path is under .git, so Git gives the heading without looking at any file.
    const { branch, head } = parseStatus(await git(project, [...STATUS_ARGUMENTS, '--', '.git']));
    return { branch: branch && project.privacy.redact(branch), head };
  } catch (error) {
    return unknown(project.privacy.reasonFor(error));
  }
}
