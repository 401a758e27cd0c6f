/** The pictures that the package build puts in place. */

import { html, svg } from "../elements.js";

/** @param {string} name */
export function pictureUrl(name) {
  // As `picture_file` in mandarin/pictures.py: our own drawings are named with their ".svg".
  const file = name.endsWith(".svg") ? `pictures/${name}` : `vendor/pictures/${name}.svg`;
  return new URL(`../../${file}`, import.meta.url);
}

/** @param {string} name */
export const picture = (name, attributes = {}) =>
  html("img", { src: pictureUrl(name), alt: "", draggable: false, ...attributes });

/** A picture within a drawing, centred on a point. @param {string} name */
export function sprite(name, x, y, size, attributes = {}) {
  const box = { x: x - size / 2, y: y - size / 2, width: size, height: size };
  return svg("image", { href: pictureUrl(name), ...box, ...attributes });
}
