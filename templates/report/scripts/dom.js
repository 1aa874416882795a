// Making and finding elements. A package's text enters the page only as text nodes.

const numberFormat = new Intl.NumberFormat("en");

export const byId = (id) => document.getElementById(id);
export const grouped = (number) => numberFormat.format(number);
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
export const topOf = (target) => target.getBoundingClientRect().top;
export const bottomOf = (target) => target.getBoundingClientRect().bottom;

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}
