// The strip at the bottom of the window, for a word about the link that was followed.

import { byId } from "./dom.js";

export function showMessage(...children) {
  byId("message-text").replaceChildren(...children);
  byId("message").hidden = false;
}

export function hideMessage() {
  byId("message").hidden = true;
}

byId("message").querySelector("button").addEventListener("click", hideMessage);
