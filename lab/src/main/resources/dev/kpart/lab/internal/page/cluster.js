// The views of a live cluster. The history's current entry says which one shows.

import { pushAddress } from './address.js';
import { build, find } from './dom.js';
import { copy, showResult } from './result.js';
import { readCluster } from './server.js';

/** @import { Tree } from './dom.js' */
/** @import { ClusterLine } from './server.js' */

const MOST_REMEMBERED = 20;
const AGO = new Intl.RelativeTimeFormat('en');

export class ClusterView {
  name = 'cluster';
  #section = find(document, '[data-view=cluster]', HTMLElement);
  #frame = find(this.#section, '.frame', HTMLElement);
  #result = find(this.#section, '.result', HTMLElement);
  #reading = find(this.#section, '.reading', HTMLElement);
  #failure = find(this.#section, '.failure', HTMLElement);
  #age = find(this.#section, '.age', HTMLElement);
  #tab = find(document, 'nav [href="#cluster"]', HTMLAnchorElement);
  #fields = new URLSearchParams();
  #read = new AbortController();
  #readAt = 0;

  /** A request that fails at once leaves the frame of the view before. */
  #hasOwnFrame = false;

  /**
   * A view that is returned to shows what was read before, with its age.
   * @type {Map<string, { lines: ClusterLine[], at: number }>}
   */
  #remembered = new Map();

  constructor() {
    this.#tab.hidden = false;
    this.#age.remove();
    this.#section.addEventListener('click', (event) => this.#press(event));
    this.#section.addEventListener('submit', (event) => this.#submit(event));
    setInterval(() => this.#showAge(), 1000);
  }

  /**
   * @param {URLSearchParams} fields those in the address
   * @param {boolean} [typed] whether they come from the frame, which then stays as it is, with its caret
   */
  async show(fields, typed = false) {
    fields.sort();
    this.#fields = fields;
    this.#hasOwnFrame = typed;
    this.#section.hidden = false;
    this.#tab.setAttribute('aria-current', 'page');
    this.#read.abort();
    const read = (this.#read = new AbortController());
    this.#failure.hidden = true;
    this.#setBusy(true);
    this.#frame.querySelector('[aria-invalid]')?.removeAttribute('aria-invalid');
    const before = this.#remembered.get(`${fields}`);
    try {
      for await (const line of before?.lines ?? this.#ask(fields, read.signal)) {
        this.#readAt = before?.at ?? Date.now();
        if (!(typed && 'frame' in line)) {
          this.#take(line);
        }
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
      if ('view' in line && line.keeps) {
        this.#remembered.set(`${fields}`, { lines: kept, at: Date.now() });
        [...this.#remembered.keys()].slice(0, -MOST_REMEMBERED).forEach((old) => this.#remembered.delete(old));
      }
      yield line;
    }
  }

  /** @param {ClusterLine} line */
  #take(line) {
    if ('frame' in line) {
      this.#drawFrame(line.frame);
      this.#hasOwnFrame = true;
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
      find(this.#result, '.subject', HTMLElement).append(this.#age);
      this.#showAge();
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

  #showAge() {
    const minutes = Math.floor((Date.now() - this.#readAt) / 60_000);
    const ago = minutes < 120 ? AGO.format(-minutes, 'minute') : AGO.format(-Math.floor(minutes / 60), 'hour');
    find(this.#age, 'span', HTMLElement).textContent = `Read ${minutes < 1 ? 'just now' : ago}.`;
    this.#result.classList.toggle('old', minutes >= 1);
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
  async #press(event) {
    const pressed = event.target instanceof Element ? event.target.closest('button, a') : null;
    if (pressed instanceof HTMLAnchorElement && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      scrollTo(0, 0);
      await this.#go(new URLSearchParams(pressed.hash.split('?')[1]), false);
    } else if (pressed?.matches('[data-cancel]')) {
      this.#read.abort();
      this.#fail('The read was cancelled.');
      find(this.#failure, 'button', HTMLElement).focus();
    } else if (pressed?.matches('[data-again]')) {
      await this.#readAsTyped();
    } else if (pressed?.matches('[data-copy]')) {
      pressed.textContent = await copy(pressed.getAttribute('data-copy') ?? '');
    }
  }

  /** @param {SubmitEvent} event */
  async #submit(event) {
    event.preventDefault();
    await this.#readAsTyped();
  }

  #readAsTyped() {
    const form = this.#hasOwnFrame ? this.#frame.querySelector('form') : null;
    const entries = [...(form ? new FormData(form) : this.#fields)].map(([name, value]) => [name, `${value}`]);
    return this.#go(new URLSearchParams(entries.filter(([, value]) => value)), form !== null);
  }

  /**
   * Asking for what shows already reads it again.
   * @param {URLSearchParams} fields
   * @param {boolean} typed
   */
  #go(fields, typed) {
    fields.sort();
    const isShown = `${fields}` === `${this.#fields}`;
    if (isShown || typed) {
      this.#remembered.delete(`${fields}`);
    }
    if (!isShown) {
      pushAddress(this.name, fields);
    }
    return this.show(fields, typed);
  }
}
