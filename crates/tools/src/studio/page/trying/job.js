// Slow requests, which the user can stop.

export class Job {
  name = crypto.randomUUID();
  isStopped = false;

  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
  }

  /**
   * Asks once the server has all that was typed.
   * @param {string} method
   * @param {object} params
   */
  async ask(method, params) {
    await settle(this.shell);
    if (this.isStopped) return null;
    const stop = () => this.stop();
    addEventListener("pagehide", stop);
    return this.shell.connection.ask(method, { ...params, run: this.name }).finally(() => removeEventListener("pagehide", stop));
  }

  stop() {
    this.isStopped = true;
    if (this.shell.connection.isOpen) this.shell.run({ run: () => this.shell.connection.ask("run/stop", { run: this.name }) });
  }
}

/**
 * Resolves once the server has every edit.
 * @param {Shell} shell
 */
export async function settle(shell) {
  await shell.editor?.settle?.();
  await Promise.all([...shell.documents.all.values()].filter((it) => it.typed).map((it) => it.send()));
}
