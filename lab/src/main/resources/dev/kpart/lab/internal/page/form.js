// One view's fields: their values, and the messages beside them.

import { LONGEST_VALUE } from './address.js';

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

export class Form {
  #element;
  #fields;
  #defaults;
  #body;
  #file;

  /** @param {HTMLFormElement} element */
  constructor(element) {
    this.#element = element;
    const named = /** @type {NodeListOf<Field>} */ (element.querySelectorAll('[name]'));
    this.#fields = new Map([...named].map((field) => [field.name, field]));
    this.#defaults = this.#values();
    this.#body = /** @type {HTMLTextAreaElement | null} */ (element.querySelector('[data-body]'));
    this.#file = /** @type {HTMLInputElement | null} */ (element.querySelector('[type=file]'));
    this.#body?.addEventListener('input', () => this.#forgetFile());
    element.addEventListener('submit', (event) => event.preventDefault());
  }

  /** The values that differ from those the page starts with. */
  changed() {
    return new URLSearchParams(
      [...this.#values()].filter(([name, value]) => value !== this.#defaults.get(name)),
    );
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
    this.#forgetFile();
    this.set(this.#defaults);
    this.set(values);
  }

  /** What to send: the small fields, and the file or else the large text. */
  request() {
    const fields = this.#values();
    const file = this.#file?.files?.[0];
    const bodyName = this.#body?.name ?? '';
    fields.delete(bodyName);
    if (file) {
      fields.set('file', file.name);
    }
    return { fields, bodyName, body: file ?? new Blob([this.#body?.value ?? '']) };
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
    if (this.#body && this.#body.value.length > LONGEST_VALUE) {
      this.#say(this.#body, 'hint', 'Too long for the address: a link or a reload will not have it.');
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
    field.setAttribute('aria-invalid', 'true');
    this.#say(field, 'error', message).setAttribute('role', 'alert');
  }

  /**
   * @param {Field} field
   * @param {'hint' | 'error'} kind
   * @param {string} text
   */
  #say(field, kind, text) {
    const message = document.createElement('p');
    message.className = `message ${kind}`;
    message.id = `${field.id}-${kind}`;
    message.textContent = text;
    field.setAttribute('aria-describedby', message.id);
    field.after(message);
    return message;
  }

  #forgetFile() {
    if (this.#file) {
      this.#file.value = '';
    }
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
