import { type Fields, fields } from '#adapters/payload';
import { JsonText } from '#base/edits/json-edit';

/** One server in a host's MCP settings. Edits keep every byte outside its entry. */
export interface ServerEntry {
  read(text: string): Fields | undefined;
  write(text: string, entry: Fields): string;
  /** Gives undefined if nothing else was in the file. */
  remove(text: string): string | undefined;
}

export function jsonServerEntry(file: string, table: string, name: string): ServerEntry {
  return {
    read(text) {
      const entry = new JsonText(text, file).get([table, name]);
      return entry === undefined ? undefined : fields(entry);
    },
    write(text, entry) {
      const json = new JsonText(text, file);
      json.set([table, name], entry);
      return json.text;
    },
    remove(text) {
      const json = new JsonText(text, file);
      json.remove([table, name]);
      const keysAt = (...path: string[]): string[] => Object.keys(fields(json.get(path)));
      // An empty table stays: a host may refuse a file that lacks it.
      return keysAt(table).length === 0 && keysAt().length === 1 ? undefined : json.text;
    },
  };
}
