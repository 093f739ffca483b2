import { EventEmitter } from 'node:events';
import { existsSync, type FSWatcher, mkdirSync, realpathSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { debounce } from 'es-toolkit';
import type { StoreApi } from 'zustand/vanilla';
import { describeError } from '../../lib/errors';
import { CONFIG_FILE, THEME_DIRECTORY } from './files';
import { loadSettings } from './load-settings';
import type { Settings } from './settings';

/** An editor saves in several steps, between which the file is missing or empty. */
const RELOAD_DEBOUNCE_MS = 100;

/** Keeps `settings` equal to the last valid config. Emits `reload` when a saved change has taken effect. */
export class ConfigWatcher extends EventEmitter<{ reload: []; validation: [error: string | undefined] }> {
  #watchers: FSWatcher[] = [];
  #validationError: string | undefined;

  constructor(
    private readonly configDirectory: string,
    private readonly settings: StoreApi<Settings>,
    private readonly bindableActionNames: readonly string[],
    private readonly log: (line: string) => void,
  ) {
    super();
  }

  start(): void {
    this.#loadConfig();
  }

  readonly #scheduleReload = debounce(() => {
    if (this.#loadConfig()) this.emit('reload');
  }, RELOAD_DEBOUNCE_MS);

  /** Watches directories, since editors replace the file. The config may be a symlink into another directory. */
  #watchDirectories(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
    mkdirSync(this.configDirectory, { recursive: true, mode: 0o700 });
    const file = join(this.configDirectory, CONFIG_FILE);
    const directories = [this.configDirectory, join(this.configDirectory, THEME_DIRECTORY)].filter(
      existsSync,
    );
    if (existsSync(file)) directories.push(dirname(realpathSync(file)));
    for (const directory of new Set(directories))
      this.#watchers.push(watch(directory, this.#scheduleReload).on('error', this.#scheduleReload));
  }

  /** Returns whether the config is valid and either differs from `settings` or was invalid before. */
  #loadConfig(): boolean {
    try {
      this.#watchDirectories();
    } catch (error) {
      this.log(`cannot watch the config: ${describeError(error)}`);
    }
    const wasInvalid = this.#validationError !== undefined;
    try {
      const loaded = loadSettings(this.configDirectory, this.bindableActionNames);
      const hasChanged = !isDeepStrictEqual(loaded, this.settings.getState());
      if (hasChanged) this.settings.setState(loaded, true);
      this.#setValidationError(undefined);
      return hasChanged || wasInvalid;
    } catch (error) {
      this.#setValidationError(describeError(error));
      return false;
    }
  }

  #setValidationError(error: string | undefined): void {
    if (error === this.#validationError) return;
    this.#validationError = error;
    if (error) this.log(error);
    this.emit('validation', error);
  }
}
