// Keeps one view's result in step with its form.

import { addressOf } from './address.js';
import { find } from './dom.js';
import { Form } from './form.js';
import { copy, showResult } from './result.js';
import { fetchView } from './server.js';

/** @import { Tree } from './dom.js' */
/** @import { Answer, Choices } from './server.js' */

export class View {
  #section;
  #result;
  #tab;
  #form;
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
  }

  /** @param {URLSearchParams} fields those in the address */
  show(fields) {
    // The view's own address may lack text that was too long for it, and that must not be lost.
    if (addressOf(this.name, fields) !== addressOf(this.name, this.#form.changed())) {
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
      await copy(button);
    }
  }

  /** Asks one question at a time, so that fast typing never queues work or shows an old answer. */
  async #update() {
    this.#outdated = true;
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
  }

  #remember() {
    const address = addressOf(this.name, this.#form.changed());
    this.#tab.setAttribute('href', address);
    if (!this.#section.hidden) {
      history.replaceState(null, '', address);
    }
  }
}
