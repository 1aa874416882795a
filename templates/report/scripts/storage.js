// What the browser remembers. Storage is refused in some frames and private windows; the page then forgets.

const STORAGE_PREFIX = "sdkgen:";

class Store {
  constructor(area) {
    this.area = area;
  }

  get(key) {
    try {
      return JSON.parse(this.area().getItem(STORAGE_PREFIX + key));
    } catch {
      return null;
    }
  }

  // Null removes the key.
  set(key, value) {
    try {
      if (value === null) this.area().removeItem(STORAGE_PREFIX + key);
      else this.area().setItem(STORAGE_PREFIX + key, JSON.stringify(value));
    } catch {}
  }

  // The rest of each key that starts so.
  keysAfter(start) {
    const whole = STORAGE_PREFIX + start;
    try {
      return Object.keys(this.area()).filter((key) => key.startsWith(whole)).map((key) => key.slice(whole.length));
    } catch {
      return [];
    }
  }
}

export const lasting = new Store(() => localStorage);
export const thisTab = new Store(() => sessionStorage);
