// The part of the address after `#`: a target to go to, and the view in which to show it.
//
// A target is { section }, { file, line }, { finding }, or { cause }: the lines behind a finding.
// The view is the state of the controls that have a `name`. Only what differs from the default is written.

import { element } from "./dom.js";

const TARGET_KEYS = ["section", "file", "line", "finding", "cause"];
const viewControls = [...document.querySelectorAll("input[name]")];
let linkedView = "";

const isCheckbox = (control) => control.type === "checkbox";
const valueOf = (control) => (isCheckbox(control) ? String(Number(control.checked)) : control.value);
const defaultOf = (control) => (isCheckbox(control) ? String(Number(control.defaultChecked)) : control.defaultValue);
const readable = (value) => encodeURIComponent(value).replace(/%2F|%3A/g, decodeURIComponent);
const encoded = (pairs) => pairs.map(([key, value]) => `${key}=${readable(value)}`).join("&");
const withView = (target) => `#${[target, linkedView].filter(Boolean).join("&")}`;

function parametersIn(hash) {
  const text = hash.replace(/^#/, "");
  return new URLSearchParams(text && !text.includes("=") ? { section: text } : text);
}

export function targetIn(hash) {
  return Object.fromEntries([...parametersIn(hash)].filter(([key]) => TARGET_KEYS.includes(key)));
}

export function setControlsFrom(hash) {
  const parameters = parametersIn(hash);
  for (const control of viewControls) {
    const value = parameters.get(control.name) ?? defaultOf(control);
    if (isCheckbox(control)) control.checked = value === "1";
    else control.value = value;
  }
}

export function linkTo(target, className, ...children) {
  const link = element("a", className, ...children);
  link.dataset.target = encoded(Object.entries(target));
  link.href = withView(link.dataset.target);
  return link;
}

// Writes the address, and gives every link the present view, so that a copy of either shows the same.
export function writeAddress(target) {
  const changed = viewControls.filter((control) => valueOf(control) !== defaultOf(control));
  const view = encoded(changed.map((control) => [control.name, valueOf(control)]));
  if (view !== linkedView) {
    linkedView = view;
    for (const link of document.querySelectorAll("a[data-target]")) link.href = withView(link.dataset.target);
  }
  const hash = withView(encoded(Object.entries(target)));
  if (hash !== (location.hash || "#")) history.replaceState(history.state, "", hash);
}
