// A weak map for keys that mostly live one at a time, as encoders do.
//
// A WeakMap must hash each new key, and makes every garbage collection dearer. Here the latest key
// is held in a field, and goes into one only if another comes before it is taken.

/** @template T */
export class Recent {
  /** @type {object | undefined} */
  #key;
  /** @type {T | undefined} */
  #value;
  /** @type {WeakMap<object, T | undefined>} */
  #earlier = new WeakMap();

  /**
   * @param {object} key one that it does not hold yet
   * @param {T} value
   */
  set(key, value) {
    if (this.#key) this.#earlier.set(this.#key, this.#value);
    this.#key = key;
    this.#value = value;
  }

  /** @param {object} key */
  get(key) {
    return key === this.#key ? this.#value : this.#earlier.get(key);
  }

  /** Gives a key's value, and forgets it. @param {object} key */
  take(key) {
    const value = this.get(key);
    if (key === this.#key) this.#key = this.#value = undefined;
    else this.#earlier.delete(key);
    return value;
  }
}
