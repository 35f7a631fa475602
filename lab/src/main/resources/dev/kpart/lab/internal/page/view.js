// Keeps one view's result in step with its form.

import { addressOf } from './address.js';
import { find } from './dom.js';
import { Form } from './form.js';
import { copy, showResult } from './result.js';
import { fetchView } from './server.js';

/** @import { Tree } from './dom.js' */
/** @import { Answer, Choices } from './server.js' */

/** Chat tools cut or refuse a longer one. */
const LONGEST_LINK = 30_000;

export class View {
  #section;
  #result;
  #tab;
  #form;
  #linkStatus;
  #asking = false;
  #outdated = false;

  /**
   * @param {string} name
   * @param {Choices} choices
   */
  constructor(name, choices) {
    this.name = name;
    this.#section = find(document, `[data-view=${name}]`, HTMLElement);
    this.#result = find(this.#section, '.result', HTMLElement);
    this.#tab = find(document, `nav [href="#${name}"]`, HTMLAnchorElement);
    const form = find(this.#section, 'form', HTMLFormElement);
    this.#form = new Form(form, choices);
    form.addEventListener('input', () => this.#update());
    this.#result.addEventListener('click', (event) => this.#press(event));
    this.#linkStatus = find(form, '.share [role=status]', HTMLElement);
    find(form, '.share button', HTMLElement).addEventListener('click', async () => {
      this.#linkStatus.textContent = await this.#copyLink();
    });
    document.addEventListener('keydown', ({ key }) => {
      if (key === 'Escape' && !this.#section.hidden) {
        /** @type {HTMLElement | null} */ (this.#result.querySelector('#unpin'))?.click();
      }
    });
  }

  /** @param {URLSearchParams} fields those in the address */
  show(fields) {
    // The view's own address lacks the pasted text, which must not be lost.
    if (addressOf(this.name, fields) !== addressOf(this.name, this.#form.forAddress())) {
      this.#form.restore(fields);
    }
    this.#section.hidden = false;
    this.#tab.setAttribute('aria-current', 'page');
    this.#update();
  }

  hide() {
    this.#section.hidden = true;
    this.#tab.removeAttribute('aria-current');
  }

  /** @param {MouseEvent} event */
  async #press({ target }) {
    const button = target instanceof Element ? target.closest('button') : null;
    if (button?.dataset.set !== undefined) {
      this.#form.set(new URLSearchParams(button.dataset.set));
      await this.#update();
    } else if (button?.dataset.copy !== undefined) {
      button.textContent = await copy(button.dataset.copy);
    }
  }

  /** @returns {Promise<string>} what became of it */
  async #copyLink() {
    const link = location.origin + location.pathname + addressOf(this.name, this.#form.changed());
    if (this.#form.hasFile()) {
      return 'A link cannot hold a file. Send the file itself.';
    }
    return link.length > LONGEST_LINK
      ? `Not copied: this is too long for a link, at ${link.length.toLocaleString('en')} characters. Send it as a file.`
      : copy(link);
  }

  /** Asks one question at a time, so that fast typing never queues work or shows an old answer. */
  async #update() {
    this.#outdated = true;
    this.#linkStatus.textContent = '';
    if (this.#asking) {
      return;
    }
    const trouble = find(document, '#trouble', HTMLElement);
    this.#asking = true;
    this.#result.setAttribute('aria-busy', 'true');
    try {
      let answer;
      do {
        this.#outdated = false;
        answer = await this.#ask();
      } while (this.#outdated);
      trouble.textContent = '';
      this.#form.refresh();
      this.#result.classList.toggle('stale', !('view' in answer));
      if ('view' in answer) {
        this.#draw(answer.view);
      } else {
        this.#form.reject(answer.field, answer.message);
      }
    } catch (error) {
      trouble.textContent = error instanceof Error ? error.message : String(error);
      this.#result.classList.add('stale');
    } finally {
      this.#asking = false;
      this.#result.setAttribute('aria-busy', 'false');
      this.#remember();
    }
  }

  /** @returns {Promise<Answer>} */
  async #ask() {
    const { fields, body } = this.#form.request();
    return this.#form.oversized() ?? fetchView(this.name, fields, body);
  }

  /** @param {Tree} tree */
  #draw(tree) {
    const focused = this.#result.contains(document.activeElement) ? document.activeElement : null;
    showResult(this.#result, tree, focused?.id ?? null);
    // The browser then keeps whatever has the focus clear of the pinned card.
    const pinned = this.#result.querySelector('.pinned');
    if (pinned) {
      document.documentElement.style.setProperty('--pinned', `${pinned.clientHeight}px`);
      if (focused && !pinned.contains(document.activeElement)) {
        document.activeElement?.scrollIntoView({ block: 'nearest' });
      }
    }
  }

  #remember() {
    const address = addressOf(this.name, this.#form.forAddress());
    this.#tab.setAttribute('href', address);
    if (!this.#section.hidden) {
      history.replaceState(null, '', address);
    }
  }
}
