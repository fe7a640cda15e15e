/** A file that an agent loads by itself at the start of every session. */
export interface InstructionFile {
  id: string;
  /** From the top of the checkout. */
  file: string;
  /** What the file must start with before its host loads it. */
  preamble?: { lines: string[]; required: RegExp; advice: string };
  /** Where a host is known to stop reading. */
  limit?: { bytes: number; host: string };
}

export const DEFAULT_INSTRUCTION_FILE: InstructionFile = {
  id: 'agents',
  file: 'AGENTS.md',
  limit: { bytes: 32_768, host: 'Codex' },
};

export const INSTRUCTION_FILES: readonly InstructionFile[] = [
  DEFAULT_INSTRUCTION_FILE,
  { id: 'claude', file: 'CLAUDE.md' },
  { id: 'gemini', file: 'GEMINI.md' },
  {
    id: 'cursor',
    file: '.cursor/rules/harn.mdc',
    preamble: {
      lines: ['---', 'description: The state of the work in progress', 'alwaysApply: true', '---'],
      required: /^alwaysApply: *true\b/im,
      advice: 'Cursor loads it in every session only with `alwaysApply: true` in its front matter.',
    },
  },
  { id: 'copilot', file: '.github/copilot-instructions.md' },
];
