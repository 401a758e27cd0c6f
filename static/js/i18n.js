import messages from "../../messages.js";

/**
 * An English sentence in the visitor's language, with its %(name)s places filled.
 * @param {string} sentence
 * @param {Record<string, string|number>} [values]
 */
export function _(sentence, values = {}) {
  return (messages[sentence] ?? sentence).replace(/%\((\w+)\)s/g, (_place, name) => values[name]);
}
