import type { McpConvention } from '#adapters/host-setup';
import { type Fields, fields, list } from '#adapters/payload';
import { JsonText } from '#base/edits/json-edit';

/** One server in a host's MCP settings. Edits keep every byte outside its entry. */
export interface ServerEntry {
  read(text: string): Fields | undefined;
  write(text: string, entry: Fields): string;
  /** Gives undefined if nothing else was in the file. */
  remove(text: string): string | undefined;
}

export function jsonServerEntry(file: string, convention: McpConvention, name: string): ServerEntry {
  const { table, hasArgsInCommand } = convention;
  return {
    read(text) {
      const entry = new JsonText(text, file, convention).get([table, name]);
      if (entry === undefined) return undefined;
      return hasArgsInCommand
        ? { ...fields(entry), args: list(fields(entry).command).slice(1) }
        : fields(entry);
    },
    write(text, entry) {
      const json = new JsonText(text, file, convention);
      const { args, ...rest } = entry;
      json.set([table, name], hasArgsInCommand ? { ...rest, command: [rest.command, ...list(args)] } : entry);
      return json.text;
    },
    remove(text) {
      const json = new JsonText(text, file, convention);
      json.remove([table, name]);
      const keysAt = (...path: string[]): string[] => Object.keys(fields(json.get(path)));
      if (keysAt(table).length > 0) return json.text;
      if (keysAt().length === 1 && !json.hasComments) return undefined;
      // Otherwise an empty table stays: a host may refuse a file that lacks it.
      if (convention.isTableOptional) json.remove([table]);
      return json.text;
    },
  };
}
