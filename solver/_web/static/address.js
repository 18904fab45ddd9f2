// The page's address. What it names wins over what is remembered.

export const queryOf = (fields) =>
  new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== "" && value !== false && value != null));

export const addressFields = () => Object.fromEntries(new URLSearchParams(location.search));

// Those of these fields that the address names, or null if it names none.
export function named(...names) {
  const found = Object.entries(addressFields()).filter(([name]) => names.includes(name));
  return found.length ? Object.fromEntries(found) : null;
}

export function setAddress(fields, { asStep = false } = {}) {
  const query = `${queryOf(fields)}`;
  history[asStep ? "pushState" : "replaceState"](null, "", `${location.pathname}${query && `?${query}`}${location.hash}`);
}
