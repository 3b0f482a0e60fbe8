// Requests to the server, and its events.

const RETRY_MS = 1000;

export class Connection {
  isOpen = false;
  #lastId = 0;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void, isRoutine: boolean}>} */
  #waiting = new Map();
  /** @type {Map<string, ((data: any) => void)[]>} */
  #listeners = new Map();
  /** @type {WebSocket | undefined} */
  #socket;

  /** Connects, and does so again whenever the connection is lost. */
  start() {
    const socket = (this.#socket = new WebSocket(`ws://${location.host}${location.pathname}socket`));
    socket.addEventListener("message", ({ data }) => this.#take(JSON.parse(data)));
    socket.addEventListener("close", () => {
      this.isOpen = false;
      for (const { reject } of this.#waiting.values()) reject(stopped());
      this.#waiting.clear();
      document.body.ariaBusy = "false";
      this.#take({ event: "lost" });
      setTimeout(() => this.start(), RETRY_MS);
    });
  }

  /**
   * Besides the server's events there is `lost`. Each connection begins with `hello`.
   * @param {string} event
   * @param {(data: any) => void} listener
   */
  on(event, listener) {
    this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener]);
  }

  /**
   * @param {string} method
   * @param {object} params
   * @param {boolean} isRoutine Whether the page asks it all the time, and so is not busy meanwhile.
   * @returns {Promise<any>} Rejected with a sentence for the user.
   */
  ask(method, params = {}, isRoutine = false) {
    return new Promise((resolve, reject) => {
      if (!this.isOpen) return reject(stopped());
      this.#waiting.set(++this.#lastId, { resolve, reject, isRoutine });
      if (!isRoutine) document.body.ariaBusy = "true";
      // Half of a surrogate pair is no text, and the server would refuse the whole message.
      this.#socket?.send(JSON.stringify({ id: this.#lastId, method, params }, (_, it) => (typeof it === "string" ? it.replace(/\p{Surrogate}/gu, "\ufffd") : it)));
    });
  }

  /** @param {{event?: string, data?: unknown, id?: number, result?: unknown, error?: string}} message */
  #take({ event, data, id = 0, result, error }) {
    if (event === "hello") this.isOpen = true;
    if (event) return this.#listeners.get(event)?.forEach((listener) => listener(data));
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error === undefined) waiting?.resolve(result);
    else waiting?.reject(new Error(error));
    // An answer often leads straight to the next request.
    setTimeout(() => (document.body.ariaBusy = `${[...this.#waiting.values()].some((it) => !it.isRoutine)}`));
  }
}

function stopped() {
  return new Error("the studio is not running");
}
