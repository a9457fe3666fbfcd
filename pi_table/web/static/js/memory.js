// What this browser remembers. Where storage is forbidden, it lasts as long as the page.

const fallback = new Map();

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`pi-table.${name}`)) ?? fallback.get(name);
  } catch {
    return fallback.get(name);
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`pi-table.${name}`, JSON.stringify(value));
  } catch {
    fallback.set(name, value);
  }
}
