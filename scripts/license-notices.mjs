import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** The licence of each library that went into the bundles: shipping its code means shipping this. */
export function licenseNotices(root, builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(
    inputs.flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  return [...folders]
    .sort()
    .map((folder) => {
      const read = (file) => readFileSync(path.join(root, folder, file), 'utf8');
      const { name, version, license } = JSON.parse(read('package.json'));
      const file = readdirSync(path.join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
      return `== ${name} ${version} (${license})\n\n${file ? read(file).trim() : ''}\n`;
    })
    .join('\n');
}
