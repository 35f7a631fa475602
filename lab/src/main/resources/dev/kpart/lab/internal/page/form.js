// One view's fields: their values, and the messages beside them.

import { ChosenFile } from './file.js';

/** @import { Choices } from './server.js' */

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/** The small fields go in the request's address, and a server hangs up on one that is too long. */
const LONGEST_FIELD = 100_000;

export class Form {
  #element;
  #fields;
  #defaults;
  #body;
  #file;
  #choices;

  /** The large text as it came in the address, where it may therefore stay. */
  #linkedText = '';

  /**
   * @param {HTMLFormElement} element
   * @param {Choices} choices
   */
  constructor(element, choices) {
    this.#choices = choices;
    this.#element = element;
    const named = /** @type {NodeListOf<Field>} */ (element.querySelectorAll('[name]'));
    this.#fields = new Map([...named].map((field) => [field.name, field]));
    this.#defaults = this.#values();
    this.#body = /** @type {HTMLTextAreaElement | null} */ (element.querySelector('[data-body]'));
    const file = /** @type {HTMLInputElement | null} */ (element.querySelector('[type=file]'));
    this.#file = file && new ChosenFile(file, choices.mostBytes);
    this.#body?.addEventListener('input', () => this.#file?.forget());
    for (const field of named) {
      const { resets } = field.dataset;
      if (resets) {
        field.addEventListener('input', () => this.set(new URLSearchParams({ [resets]: '' })));
      }
    }
    element.addEventListener('submit', (event) => event.preventDefault());
  }

  /** The values that differ from those the page starts with. */
  changed(values = this.#values()) {
    return new URLSearchParams([...values].filter(([name, value]) => value !== this.#defaults.get(name)));
  }

  /** The same without pasted keys or records, since a browser's history keeps every address. */
  forAddress() {
    const values = this.#values();
    const body = this.#body;
    if (body && (this.hasFile() || ![this.#linkedText, body.defaultValue].includes(body.value))) {
      values.set(body.name, '');
    }
    return this.changed(values);
  }

  hasFile() {
    return Boolean(this.#file?.content);
  }

  /** @param {URLSearchParams} values the fields to set; the others keep their values */
  set(values) {
    for (const [name, value] of values) {
      const field = this.#fields.get(name);
      if (isCheckbox(field)) {
        field.checked = value !== '';
      } else if (field) {
        field.value = value;
        // Only a list can refuse a value, and a link may name one that it lacks.
        if (field instanceof HTMLSelectElement && field.value !== value) {
          field.add(new Option(value, value, false, true));
        }
      }
    }
  }

  /** @param {URLSearchParams} values the fields to set; the others go back to their defaults */
  restore(values) {
    this.#file?.forget();
    this.set(this.#defaults);
    this.set(values);
    this.#linkedText = this.#body?.value ?? '';
  }

  /** What to send: the small fields, and the file or else the large text. */
  request() {
    const fields = this.#values();
    const file = this.#file?.content;
    fields.delete(this.#body?.name ?? '');
    if (file) {
      fields.set('file', file.name);
    }
    return { fields, body: file ?? new Blob([this.#body?.value ?? '']) };
  }

  /** The field that is too large to send, if there is one. */
  oversized() {
    const { fields, body } = this.request();
    if (body.size > this.#choices.mostBytes) {
      return { field: this.#body?.name ?? '', message: this.#choices.tooLarge };
    }
    const long = [...fields].find((field) => `${new URLSearchParams([field])}`.length > LONGEST_FIELD);
    return long && { field: long[0], message: 'This is too long for the lab; use the command.' };
  }

  /** Shows the fields that the choices made so far call for, and clears old messages. */
  refresh() {
    for (const field of this.#element.querySelectorAll('[data-when]')) {
      const [name, value] = (field.getAttribute('data-when') ?? '').split('=');
      field.toggleAttribute('hidden', this.#fields.get(name)?.value !== value);
    }
    this.#element.querySelectorAll('.message').forEach((message) => message.remove());
    for (const field of this.#fields.values()) {
      field.removeAttribute('aria-invalid');
      field.removeAttribute('aria-describedby');
    }
  }

  /**
   * @param {string} name
   * @param {string} message
   */
  reject(name, message) {
    const field = this.#fields.get(name);
    if (!field) {
      throw new Error(message);
    }
    const error = document.createElement('p');
    error.className = 'message error';
    error.id = `${field.id}-error`;
    error.role = 'alert';
    error.textContent = message;
    field.setAttribute('aria-invalid', 'true');
    field.setAttribute('aria-describedby', error.id);
    field.after(error);
  }

  #values() {
    const values = new URLSearchParams();
    for (const [name, field] of this.#fields) {
      values.set(name, isCheckbox(field) && !field.checked ? '' : field.value);
    }
    return values;
  }
}

/**
 * @param {Field | undefined} field
 * @returns {field is HTMLInputElement & { type: 'checkbox' }}
 */
function isCheckbox(field) {
  return field?.type === 'checkbox';
}
