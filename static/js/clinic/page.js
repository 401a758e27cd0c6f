/** What the clinic's scripts share. */

import { request } from "../api.js";
import { CHARACTERS, html, PHONETIC } from "../elements.js";

/** @type {(root: Element) => Record<string, HTMLElement>} */
export const partsOf = (root) =>
  Object.fromEntries([...root.querySelectorAll("[data-part]")].map((p) => [p.dataset.part, p]));

/** @type {(path: string, fields?: Record<string, string>, key?: string) => Promise<any>} */
export const post = (path, fields = {}, key = undefined) =>
  request(`clinic/${path}`, { method: "POST", body: new URLSearchParams(fields), key });

/** @param {{characters: string, phonetic: string}} word */
export function written({ characters, phonetic }) {
  const hanzi = characters && html("span", { class: "hanzi", lang: CHARACTERS }, characters);
  return html("span", {}, hanzi, " ", html("span", { lang: PHONETIC }, phonetic));
}
