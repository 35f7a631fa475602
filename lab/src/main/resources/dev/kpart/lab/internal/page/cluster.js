// The views of a live cluster. The address alone says which one shows.

import { addressOf } from './address.js';
import { build, find } from './dom.js';
import { copy, showResult } from './result.js';
import { readCluster } from './server.js';

/** @import { Tree } from './dom.js' */
/** @import { ClusterLine } from './server.js' */

const MOST_REMEMBERED = 20;

export class ClusterView {
  name = 'cluster';
  #section = find(document, '[data-view=cluster]', HTMLElement);
  #frame = find(this.#section, '.frame', HTMLElement);
  #result = find(this.#section, '.result', HTMLElement);
  #reading = find(this.#section, '.reading', HTMLElement);
  #failure = find(this.#section, '.failure', HTMLElement);
  #tab = find(document, 'nav [href="#cluster"]', HTMLAnchorElement);
  #fields = new URLSearchParams();
  #read = new AbortController();

  /**
   * Going back shows what was read before, with its time, and does not read the cluster again.
   * @type {Map<string, ClusterLine[]>}
   */
  #remembered = new Map();

  constructor() {
    this.#tab.hidden = false;
    this.#section.addEventListener('click', (event) => this.#press(event));
    this.#section.addEventListener('submit', (event) => this.#submit(event));
  }

  /** @param {URLSearchParams} fields those in the address */
  async show(fields) {
    this.#fields = fields;
    this.#section.hidden = false;
    this.#tab.setAttribute('aria-current', 'page');
    this.#read.abort();
    const read = (this.#read = new AbortController());
    this.#failure.hidden = true;
    this.#setBusy(true);
    try {
      for await (const line of this.#remembered.get(`${fields}`) ?? this.#ask(fields, read.signal)) {
        this.#take(line);
      }
    } catch (error) {
      if (!read.signal.aborted) {
        this.#fail(error instanceof Error ? error.message : String(error));
      }
    } finally {
      if (read === this.#read) {
        this.#setBusy(false);
      }
    }
  }

  hide() {
    this.#read.abort();
    this.#section.hidden = true;
    this.#tab.removeAttribute('aria-current');
  }

  /**
   * @param {URLSearchParams} fields
   * @param {AbortSignal} signal
   */
  async *#ask(fields, signal) {
    /** @type {ClusterLine[]} */
    const kept = [];
    for await (const line of readCluster(fields, signal)) {
      if ('frame' in line || 'view' in line) {
        kept.push(line);
      }
      if ('view' in line) {
        this.#remembered.set(`${fields}`, kept);
        [...this.#remembered.keys()].slice(0, -MOST_REMEMBERED).forEach((old) => this.#remembered.delete(old));
      }
      yield line;
    }
  }

  /** @param {ClusterLine} line */
  #take(line) {
    if ('frame' in line) {
      this.#drawFrame(line.frame);
    } else if ('progress' in line) {
      find(this.#reading, 'p', HTMLElement).textContent = line.progress;
      const bar = find(this.#reading, 'progress', HTMLProgressElement);
      if (line.share < 0) {
        bar.removeAttribute('value');
      } else {
        bar.value = line.share;
      }
    } else if ('view' in line) {
      // The link that was followed is gone, and the keyboard must go on from somewhere.
      const isLost = document.activeElement === document.body || this.#reading.contains(document.activeElement);
      showResult(this.#result, line.view, isLost ? '' : null);
    } else {
      this.#frame.querySelector(`[name="${CSS.escape(line.field ?? '')}"]`)?.setAttribute('aria-invalid', 'true');
      this.#fail(line.message);
    }
  }

  /** @param {Tree} tree */
  #drawFrame(tree) {
    const focused = this.#frame.contains(document.activeElement) ? document.activeElement?.id : '';
    this.#frame.replaceChildren(build(tree));
    if (focused) {
      document.getElementById(focused)?.focus();
    }
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    if (busy) {
      this.#result.replaceChildren();
      this.#take({ progress: 'connecting', share: -1 });
    }
    this.#reading.hidden = !busy;
    this.#result.setAttribute('aria-busy', String(busy));
  }

  /** @param {string} message */
  #fail(message) {
    find(this.#failure, 'p', HTMLElement).textContent = message;
    this.#failure.hidden = false;
  }

  /** @param {MouseEvent} event */
  async #press({ target }) {
    const button = target instanceof Element ? target.closest('button') : null;
    if (button?.dataset.cancel !== undefined) {
      this.#read.abort();
      this.#fail('The read was cancelled.');
      find(this.#failure, 'button', HTMLElement).focus();
    } else if (button?.dataset.again !== undefined) {
      await this.#readAgain();
    } else if (button?.dataset.copy !== undefined) {
      await copy(button);
    }
  }

  /** @param {SubmitEvent} event */
  async #submit(event) {
    event.preventDefault();
    const entries = [...new FormData(/** @type {HTMLFormElement} */ (event.target))];
    this.#fields = new URLSearchParams(entries.filter(([, value]) => value).map(([name, value]) => [name, `${value}`]));
    history.pushState(null, '', addressOf(this.name, this.#fields));
    await this.#readAgain();
  }

  #readAgain() {
    this.#remembered.delete(`${this.#fields}`);
    return this.show(this.#fields);
  }
}
