// Numbers as text.

export function percent(chance, digits = 0) {
  const [text, step] = [Math.abs(100 * chance).toFixed(digits), 10 ** -digits];
  if (+text === 0 && chance > 1e-9) return `<${step}%`;
  if (+text === 100 && chance < 1 - 1e-9) return `>${100 - step}%`;
  return `${text}%`;
}

export const counted = (number, one, many = `${one}s`) => `${number} ${`${number}` === "1" ? one : many}`;
