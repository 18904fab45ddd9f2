// What the browser keeps between visits. Where storage is refused, it lasts until the page is left.

const unstored = new Map();

export function recall(name) {
  try {
    return JSON.parse(unstored.get(name) ?? localStorage.getItem(name));
  } catch {
    return null;
  }
}

// A value of null forgets the name.
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, JSON.stringify(value));
  }
}
