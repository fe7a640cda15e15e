import fs from 'node:fs';
import path from 'node:path';
import type { Script } from 'node:vm';
import { pluginDataFolder } from '#adapters/plugin-data';
import { dataDirectory } from '#base/settings/home';

/** A hash of all bundles, set by the build. V8 itself checks only the length of a cache's source. */
declare const BUILD_ID: string;

/** V8's compiled code for the bundles. Any failure here only makes the next start slower. */
export class CodeCache {
  private readonly folder: string;
  private readonly isInPackage: boolean;

  /**
   * It sits beside the code that it was made from, so whoever can write one can already write the other. But a host
   * may distrust a plugin whose folder changes. Our own plugin has a file named `cache`, for when no host says where.
   */
  constructor(dist: string) {
    const beside = path.join(dist, 'cache');
    const isBarred = (): boolean | undefined => fs.statSync(beside, { throwIfNoEntry: false })?.isFile();
    const data = pluginDataFolder(process.env) ?? (isBarred() ? dataDirectory() : undefined);
    this.folder = data ? path.join(data, 'cache') : beside;
    this.isInPackage = !data;
  }

  read(name: string): Buffer | undefined {
    try {
      return fs.readFileSync(this.fileOf(name));
    } catch {
      return undefined;
    }
  }

  save(name: string, script: Script): void {
    const file = this.fileOf(name);
    const temporary = `${file}.${process.pid}`;
    try {
      // In the package, recursion would bring back an installation that was removed meanwhile.
      if (!fs.existsSync(this.folder)) fs.mkdirSync(this.folder, { recursive: !this.isInPackage });
      fs.accessSync(this.folder, fs.constants.W_OK);
      fs.writeFileSync(temporary, script.createCachedData(), { flush: true });
      fs.renameSync(temporary, file);
      if (!this.isInPackage) this.dropOtherBuilds(name);
    } catch {
      if (fs.existsSync(temporary)) fs.unlinkSync(temporary);
    }
  }

  /** A data folder outlasts upgrades. */
  private dropOtherBuilds(name: string): void {
    for (const other of fs.readdirSync(this.folder))
      if (other.startsWith(`${name}.`) && !other.includes(BUILD_ID))
        fs.rmSync(path.join(this.folder, other), { force: true });
  }

  private fileOf(name: string): string {
    return path.join(this.folder, `${name}.${BUILD_ID}.${process.arch}.${process.versions.v8}`);
  }
}
